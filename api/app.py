"""Puts the server together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI

from api import access, errors, health, resources, runs
from api.gate import Gate
from sensemill import __version__
from workers.background import ServerBackend
from workers.service import Service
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
    app.state.loopback = loopback
    app.state.service = Service(backend, own=False)
    errors.install(app)
    for module in (health, runs, resources):
        app.include_router(module.router)
    return app
