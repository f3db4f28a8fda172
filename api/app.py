"""Puts the server together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI

from api import access, answers, errors, health, metrics, pages, resources, runs, verdicts
from api.gate import Gate
from sensemill import __version__
from workers.review.desk import Desk
from workers.service.answers import Answers
from workers.service.background import ServerBackend
from workers.service.service import Service
from workers.settings import Settings


def create_app(settings: Settings, *, loopback: bool = False) -> FastAPI:
    """Only a server that listens on `loopback` alone may do without tokens."""
    backend = ServerBackend.open(settings, paths=False)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with backend.working():
            yield

    # FastAPI's own documentation pages load their scripts from other hosts.
    app = FastAPI(
        title="sensemill",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(access.authorise)],
    )
    app.add_middleware(Gate)
    app.state.registry = metrics.registry_of(backend.database)
    app.add_middleware(metrics.Watch, app.state.registry)
    app.state.loopback = loopback
    app.state.service = Service(backend, own=False)
    app.state.desk = Desk(app.state.service)
    app.state.answers = Answers(backend)
    errors.install(app, pages.error_for_people)
    for module in (health, metrics, answers, runs, verdicts, resources):
        app.include_router(module.router)
    pages.install(app)
    return app
