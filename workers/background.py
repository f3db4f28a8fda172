"""A server's own threads: one sweeps, one prepares runs, and with no broker others do the jobs."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from db import presence
from db.batches import PREPARATION, Scope
from sensemill.errors import TransientError
from workers.backend import Backend
from workers.runner import Runner
from workers.sweeper import sweep

if TYPE_CHECKING:
    from celery import Celery

# With two, a long training does not keep every other run waiting.
_JOB_THREADS = 2
log = logging.getLogger("sensemill.server")


@dataclass(frozen=True)
class ServerBackend(Backend):
    _alarms: list[threading.Event] = field(default_factory=list)
    _pending: dict[str, int] = field(default_factory=dict)

    def wake(self, queue: str, batches: int) -> None:
        """Leave it to the threads, so that a submission never waits for Redis."""
        self._pending[queue] = batches
        for alarm in self._alarms:
            alarm.set()

    @contextmanager
    def working(self) -> Iterator[None]:
        stop, name = threading.Event(), presence.own_name()
        steps = [Runner(self, Scope((PREPARATION,))).step]
        if self.settings.broker_url:
            from workers import broker

            app = broker.celery_app(self.settings)
            steps.append(lambda: self._send_wakes(app))
        else:
            steps += [Runner(self, Scope()).step for _ in range(_JOB_THREADS)]
        self._alarms.extend(threading.Event() for _ in steps)

        def housekeeping() -> bool:
            if not self.settings.broker_url:
                with self.database.write() as connection:
                    presence.announce(connection, name, (), _JOB_THREADS, self.settings.lease_seconds)
            sweep(self)
            return False

        housekeeping()
        for step, alarm in [*zip(steps, self._alarms, strict=True), (housekeeping, stop)]:
            threading.Thread(target=self._repeat, args=(step, alarm, stop), daemon=True).start()
        try:
            yield
        finally:
            stop.set()
            with suppress(TransientError), self.database.write() as connection:
                presence.leave(connection, name)

    def _send_wakes(self, app: "Celery") -> bool:
        from workers import broker

        while self._pending:
            broker.send_wakes(app, self.database, *self._pending.popitem())
        return False

    def _repeat(self, step: Callable[[], bool], alarm: threading.Event, stop: threading.Event) -> None:
        while not stop.is_set():
            if alarm is not stop:
                alarm.clear()
            try:
                if step():
                    continue
            except Exception as error:  # the thread must outlive any failure
                log.warning("%s", error, exc_info=not isinstance(error, TransientError))
            alarm.wait(self.settings.beat_seconds)
