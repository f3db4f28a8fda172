"""The Celery worker: a parent that announces itself and sweeps, and children that do batches."""

import logging
import mmap
import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from celery import Celery, bootsteps, signals

from db import presence
from db.batches import COMMAND, PREPARATION, Scope
from db.database import Database
from sensemill import __version__
from sensemill.client.runs import Client
from sensemill.errors import InputError, SensemillError, TransientError
from workers.backend import Backend
from workers.celery import broker
from workers.celery.copies import Copies
from workers.queue.cleaning import clean_if_due
from workers.queue.heartbeat import patiently
from workers.queue.runner import Runner
from workers.queue.sweeper import repeat, sweep
from workers.settings import Settings

log = logging.getLogger("sensemill.worker")


class _Stop:
    """Set in the parent and seen by its children. It takes no lock that a killed child could leave held."""

    def __init__(self) -> None:
        self._shared = mmap.mmap(-1, 1)
        self._parent = os.getpid()

    def set(self, **signal: object) -> None:
        self._shared[0] = 1

    def is_set(self) -> bool:
        # Celery has orphans killed on Linux alone.
        return bool(self._shared[0]) or self._parent not in (os.getpid(), os.getppid())


@dataclass(frozen=True)
class _WorkerBackend(Backend):
    app: Celery
    me: presence.Worker
    stop: _Stop

    @property
    def stopping(self) -> bool:
        return self.stop.is_set()

    def remind(self, ready: Mapping[str, int]) -> None:
        languages = {queue: count for queue, count in ready.items() if queue not in (PREPARATION, COMMAND)}
        broker.wake(self.app, [self.me], languages)


def run_worker(settings: Settings, languages: Sequence[str], concurrency: int) -> int:
    """Work until SIGTERM, and return the exit status."""
    if not settings.database_url:
        raise InputError("a worker needs SENSEMILL_DATABASE_URL and SENSEMILL_BROKER_URL")
    app = broker.celery_app(settings)
    stop = _Stop()
    me = presence.Worker(presence.own_name(), __version__, list(languages), concurrency)

    def backend(*, pooled: bool) -> Backend:
        client = (
            Client(settings.server, settings.token, patience=settings.beat_seconds) if settings.server else None
        )
        store = Copies(settings.home, client, partial(patiently, pause=settings.beat_seconds / 4))
        return _WorkerBackend(settings, Database(settings.database, pooled=pooled), store, app, me, stop)

    # The parent keeps no connection, and each child makes its own after the fork.
    parent = backend(pooled=False)
    parent.database.check()
    runner = cache(lambda: Runner(backend(pooled=True), Scope(tuple(languages))))

    @app.task(name=broker.WAKE)
    def wake() -> None:
        try:
            while not stop.is_set() and runner().step():
                pass
        except SensemillError as error:
            log.warning("%s", error)

    # Celery leaves logging alone once anything listens to this.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_shutting_down.connect(stop.set, weak=False)
    app.conf.task_queues = [broker.queue_of(me.name)]
    app.steps["worker"].add(_housekeeping(parent, me))
    worker = app.Worker(
        hostname=f"sensemill@{me.name}",
        concurrency=concurrency,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    log.info("started", extra={"worker": me.name, "languages": me.languages, "processes": concurrency})
    worker.start()
    log.info("stopped", extra={"worker": me.name})
    return worker.exitcode or 0


def _housekeeping(backend: Backend, me: presence.Worker) -> type:
    """A thread, since Celery's timers stand still while Redis is away, and a slow one holds up its messages."""
    settings = backend.settings
    closed = threading.Event()
    beating = threading.Lock()
    # A child that is forked in the middle of a beat could inherit a library's lock, held for ever.
    os.register_at_fork(before=beating.acquire, after_in_parent=beating.release, after_in_child=beating.release)

    def beat() -> bool:
        with beating:
            if not closed.is_set():
                backend.database.check()
                sweep(backend, me=me)
                clean_if_due(backend)
        return False

    class Housekeeping(bootsteps.StartStopStep):  # type: ignore[misc]
        requires = ("celery.worker.components:Pool",)

        def start(self, worker: Any) -> None:
            threading.Thread(target=repeat, args=(beat, closed, settings.beat_seconds), daemon=True).start()

        def close(self, worker: Any) -> None:
            closed.set()
            with beating, suppress(TransientError), backend.database.write(patient=False) as connection:
                presence.leave(connection, me.name)

    return Housekeeping
