"""The Celery worker: a parent that announces itself and sweeps, and children that do batches."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from celery import Celery, bootsteps

from db import presence
from db.batches import Scope
from db.database import Database
from sensemill.client import Client
from sensemill.errors import InputError, SensemillError, TransientError
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store
from workers import broker
from workers.backend import Backend
from workers.runner import Runner
from workers.settings import Settings
from workers.sweeper import sweep

# A task ends after this long and sends the next, so that SIGTERM never waits for a whole run.
_TASK_SECONDS = 2
log = logging.getLogger("sensemill.worker")


@dataclass(frozen=True)
class _WorkerBackend(Backend):
    app: Celery
    client: Client | None

    def publish(self, resource: Resource, name: str) -> None:
        if self.client:
            self.client.put_resource(resource, name)
        else:
            super().publish(resource, name)

    def wake(self, queue: str, batches: int) -> None:
        broker.send_wakes(self.app, self.database, queue, batches)


def run_worker(settings: Settings, languages: Sequence[str], concurrency: int) -> int:
    """Work until SIGTERM, and return the exit status."""
    if not settings.database_url:
        raise InputError("a worker needs SENSEMILL_DATABASE_URL and SENSEMILL_BROKER_URL")
    app = broker.celery_app(settings)
    queues = [broker.queue_of(language) for language in languages or [""]]

    def backend(*, pooled: bool) -> Backend:
        client = Client(settings.server, settings.token) if settings.server else None
        store = Store(settings.home, paths=False, fetch=client.fetch_resource if client else None)
        return _WorkerBackend(settings, Database(settings.database, pooled=pooled), store, app, client)

    # The parent keeps no connection, and each child makes its own after the fork.
    parent = backend(pooled=False)
    parent.database.check()

    @cache
    def child() -> tuple[Database, Runner]:
        own = backend(pooled=True)
        return own.database, Runner(own, Scope(tuple(languages)))

    @app.task(name=broker.WAKE)
    def wake() -> None:
        database, runner = child()
        deadline = time.monotonic() + _TASK_SECONDS
        try:
            database.check()
            while runner.step():
                if time.monotonic() > deadline:
                    broker.send(app, queues[0], concurrency)
                    return
        except SensemillError as error:
            log.warning("%s", error)

    name = presence.own_name()
    app.steps["worker"].add(_housekeeping(parent, name, languages, concurrency))
    worker = app.Worker(
        hostname=f"sensemill@{name}",
        queues=queues,
        concurrency=concurrency,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    log.info("serving %s with %d processes", ", ".join(languages) or "all languages", concurrency)
    worker.start()
    return worker.exitcode or 0


def _housekeeping(backend: Backend, name: str, languages: Sequence[str], slots: int) -> type:
    settings = backend.settings

    def beat() -> None:
        try:
            with backend.database.write() as connection:
                presence.announce(connection, name, languages, slots, settings.lease_seconds)
            sweep(backend)
        except TransientError as error:
            log.warning("%s", error)

    class Housekeeping(bootsteps.StartStopStep):  # type: ignore[misc]
        requires = ("celery.worker.components:Pool",)

        def start(self, worker: Any) -> None:
            beat()
            worker.timer.call_repeatedly(settings.beat_seconds, beat)

        def close(self, worker: Any) -> None:
            with suppress(TransientError), backend.database.write() as connection:
                presence.leave(connection, name)

    return Housekeeping
