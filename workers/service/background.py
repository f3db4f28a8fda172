"""A server's own threads: one sweeps, some prepare runs, and with no broker others do the jobs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from db import presence, runs
from db.batches import COMMAND, PREPARATION, Scope
from sensemill import __version__
from sensemill.errors import NotFoundError, ResourceError, TransientError
from workers.backend import Backend
from workers.queue.cleaning import clean_if_due
from workers.queue.runner import Runner
from workers.queue.sweeper import repeat, sweep

if TYPE_CHECKING:
    from celery import Celery

# With two, a long training or compilation does not keep every other run waiting.
_THREADS = 2
_STOP_SECONDS = 5
log = logging.getLogger("sensemill.server")


@dataclass(frozen=True)
class ServerBackend(Backend):
    """The backend of a server, with the threads that work beside its requests."""

    _alarms: list[threading.Event] = field(default_factory=list)
    _pending: dict[str, int] = field(default_factory=dict)
    _stop: threading.Event = field(default_factory=threading.Event)

    @property
    def stopping(self) -> bool:
        return self._stop.is_set()

    def wake(self, queue: str, batches: int) -> None:
        """Leave it to the threads, so that a submission never waits for Redis."""
        if queue not in (PREPARATION, COMMAND):
            self._pending[queue] = batches
        self._ring()

    def remind(self, ready: Mapping[str, int]) -> None:
        if ready:
            self._ring()

    def _ring(self) -> None:
        for alarm in self._alarms:
            alarm.set()

    @contextmanager
    def working(self) -> Iterator[None]:
        runners = [Runner(self, Scope((PREPARATION,))) for _ in range(_THREADS)]
        steps: list[Callable[[], bool]] = []
        me = None
        if self.settings.broker_url:
            from workers.celery import broker

            steps.append(partial(self._send_wakes, broker.celery_app(self.settings)))
        else:
            runners += [Runner(self, Scope()) for _ in range(_THREADS)]
            me = presence.Worker(presence.own_name(), __version__, [], _THREADS)
            with self.database.write() as connection:
                presence.announce(connection, me, self.settings.lease_seconds)
        steps += [runner.step for runner in runners]
        self._alarms.extend(threading.Event() for _ in steps)
        threads = [self._started(step, alarm) for step, alarm in zip(steps, self._alarms, strict=True)]
        threads.append(self._started(partial(self._keep_house, me)))
        try:
            yield
        finally:
            self._end(threads, runners)

    def _started(self, step: Callable[[], bool], alarm: threading.Event | None = None) -> threading.Thread:
        arguments = (step, self._stop, self.settings.beat_seconds, alarm)
        thread = threading.Thread(target=repeat, args=arguments, daemon=True)
        thread.start()
        return thread

    def _end(self, threads: list[threading.Thread], runners: list[Runner]) -> None:
        """Let short batches finish and trainings save their state. Whatever takes longer is given back."""
        self._stop.set()
        self._ring()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        for runner in runners:
            runner.give_back()
        with suppress(TransientError), self.database.write(patient=False) as connection:
            presence.leave(connection, presence.own_name())

    def _send_wakes(self, app: "Celery") -> bool:
        from workers.celery import broker

        if ready := dict(self._pending.popitem() for _ in range(len(self._pending))):
            with self.database.read() as connection:
                workers = presence.alive(connection)
            broker.wake(app, workers, ready)
        return False

    def _keep_house(self, me: presence.Worker | None) -> bool:
        sweep(self, me=me)
        clean_if_due(self)
        with self.database.read() as connection:
            troubled = runs.resources_of_troubled(connection)
        for run_id, id in troubled:
            try:
                self.store.open(id)
            except (NotFoundError, ResourceError) as error:
                # The server has the original, so no worker will ever get this one.
                with self.database.write(patient=False) as connection:
                    runs.stop(connection, run_id, "failed", str(error))
                log.error("a run failed: %s", error, extra={"run": run_id})
        return False
