"""The usual way to write such a service, with no computation: a task and a committed INSERT for each word."""

import os
from functools import cache

import psycopg2
from celery import Celery

app = Celery("plain", broker=os.environ.get("SENSEMILL_BROKER_URL"))


@cache
def connection():
    return psycopg2.connect(os.environ["SENSEMILL_DATABASE_URL"])


@app.task(name="store", ignore_result=True)
def store(position, word):
    with connection() as open, open.cursor() as cursor:
        cursor.execute("INSERT INTO plain VALUES (%s, %s)", (position, word))
