"""Keeps a batch's lease while it is worked on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from db import batches, presence
from db.batches import Batch
from sensemill import progress
from sensemill.errors import TransientError
from workers.backend import Backend

Result = TypeVar("Result")
_PATIENCE_SECONDS = 600


class Abandoned(BaseException):
    """Ends a long job that was cancelled or went to another worker, or whose process must end."""


class Heartbeat(progress.Reporter):
    """As a reporter, it also tells those who watch the run what a long job is doing."""

    def __init__(self, backend: Backend, batch: Batch, *, command: bool):
        self._backend = backend
        self._batch = batch
        self._command = command
        self._stop = threading.Event()
        self._lost = False
        self._activity: str | None = None
        self.notices: list[str] = []
        # A command goes on showing the steps of its own run.
        self._outer = progress.current()

    @contextmanager
    def beating(self) -> Iterator[None]:
        threading.Thread(target=self._beat, daemon=True).start()
        try:
            with progress.reporting(self):
                yield
        finally:
            self._stop.set()

    @contextmanager
    def step(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        outer = self._activity
        done = 0.0
        began = time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done
            if self._lost or self._backend.stopping:
                raise Abandoned
            show(amount)
            done += amount
            if total and done:
                left = (time.monotonic() - began) * max(0, total - done) / done
                self._activity = f"{title}: {min(done / total, 1):.0%}, about {left:,.0f} s left"

        self._activity = title
        try:
            with self._outer.step(title, total) as show:
                yield advance
        finally:
            self._activity = outer

    def notice(self, message: str) -> None:
        if self._command:
            self._outer.notice(message)
        else:
            self.notices.append(message)

    def _beat(self) -> None:
        settings = self._backend.settings
        while not self._lost and not self._stop.wait(settings.beat_seconds):
            with suppress(TransientError), self._backend.database.write() as connection:
                if self._command:
                    presence.attend(connection, self._batch.run_id, settings.lease_seconds)
                self._lost = not batches.renew(connection, self._batch, settings.lease_seconds, self._activity)


def patiently(title: str, call: Callable[[], Result], pause: float) -> Result:
    """Repeat the last step of a job through an outage, so that the work before it is not done again."""
    with suppress(TransientError):
        return call()
    from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

    with progress.step(title) as advance:

        def sleep(seconds: float) -> None:
            time.sleep(seconds)
            advance(0)  # which ends the wait of a job that was cancelled

        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            stop=stop_after_delay(_PATIENCE_SECONDS),
            wait=wait_fixed(pause),
            sleep=sleep,
            reraise=True,
        )
        return retrying(call)
