"""The review pages, rendered on the server."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from api.pages import front, labels, queue, reports, resources, runs, signing, submit, verdicts, words
from api.pages.rendering import error_for_people as error_for_people


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for module in (signing, front, submit, runs, queue, words, labels, reports, verdicts, resources):
        app.include_router(module.router, include_in_schema=False)
