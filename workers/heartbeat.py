"""Keeps a batch's lease while it is worked on."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from db import batches
from db.batches import Batch
from sensemill import progress
from sensemill.errors import TransientError
from workers.backend import Backend


class LeaseLost(BaseException):
    """Ends a long job whose run was cancelled, or whose batch went to another worker."""


class Heartbeat(progress.Reporter):
    """As a reporter, it also tells those who watch the run what a long job is doing."""

    def __init__(self, backend: Backend, batch: Batch):
        self._backend, self._batch = backend, batch
        self._stop, self._lost = threading.Event(), False
        self._activity: str | None = None

    @contextmanager
    def beating(self) -> Iterator[None]:
        threading.Thread(target=self._beat, daemon=True).start()
        try:
            yield
        finally:
            self._stop.set()

    @contextmanager
    def step(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        outer, done, began = self._activity, 0.0, time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done
            if self._lost:
                raise LeaseLost
            done += amount
            if total and done:
                left = (time.monotonic() - began) * max(0, total - done) / done
                self._activity = f"{title}: {min(done / total, 1):.0%}, about {left:,.0f} s left"

        self._activity = title
        try:
            yield advance
        finally:
            self._activity = outer

    def _beat(self) -> None:
        settings = self._backend.settings
        while not self._lost and not self._stop.wait(settings.beat_seconds):
            with suppress(TransientError), self._backend.database.write() as connection:
                self._lost = not batches.renew(connection, self._batch, settings.lease_seconds, self._activity)
