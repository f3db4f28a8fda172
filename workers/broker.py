"""Celery on Redis. A message carries no work: it only tells a worker to look in the database."""

import logging
from contextlib import suppress

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

from db import presence
from db.batches import COMMAND, PREPARATION
from db.database import Database
from sensemill.errors import InputError
from workers.settings import Settings

WAKE = "sensemill.wake"
log = logging.getLogger("sensemill.broker")


def queue_of(language: str) -> str:
    """A worker listens on its languages' queues, or on that of the empty language if it serves all."""
    return f"sensemill.{language or 'all'}"


def celery_app(settings: Settings) -> Celery:
    if not settings.broker_url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise InputError("SENSEMILL_BROKER_URL must be set, like redis://:PASSWORD@HOST:6379/0")
    app = Celery("sensemill", broker=settings.broker_url, fixups=[])
    app.conf.update(
        # Kombu's default is to wait on a dead connection for ever.
        broker_transport_options={"socket_timeout": 10, "socket_connect_timeout": 2, "max_retries": 0},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        # A running task needs no broker, and leases fence its writes.
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


def send_wakes(app: Celery, database: Database, language: str, batches: int) -> None:
    """Wake as many of the language's live workers as have a batch to take. Failing to is no loss."""
    if language in (PREPARATION, COMMAND):
        return
    with database.read() as connection:
        serving = [worker for worker in presence.alive(connection) if worker.serves(language)]
    queues = [queue_of(language if worker.languages else "") for worker in serving for _ in range(worker.slots)]
    # Each queue gets its own share, since the workers of one may all be busy.
    for queue in dict.fromkeys(queues):
        send(app, queue, min(batches, queues.count(queue)))


def send(app: Celery, queue: str, messages: int) -> None:
    try:
        with app.producer_or_acquire() as producer:
            waiting = 0
            with suppress(*producer.connection.channel_errors):  # Redis has no key for an empty queue
                waiting = producer.channel.queue_declare(queue, passive=True).message_count
            for _ in range(messages - waiting):
                app.send_task(WAKE, queue=queue, producer=producer, ignore_result=True)
    except (KombuError, RedisError, OSError) as error:
        log.warning("cannot reach Redis (%s); the sweeper will wake workers later", type(error).__name__)
