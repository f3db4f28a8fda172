"""Finds work that was dropped. Every server and worker sweeps, so none of them is needed for it."""

import logging
import threading
from collections.abc import Callable

from db import batches, outcomes, presence
from db.batches import Scope
from db.database import end_stalled_sessions
from sensemill.errors import SensemillError
from workers.backend import Backend

log = logging.getLogger("sensemill.sweeper")


def sweep(backend: Backend, scope: Scope | None = None, *, me: presence.Worker | None = None) -> None:
    """Requeue batches whose lease ran out, and wake workers for all that wait: a message may be lost.

    Without a `scope` this is a process's regular round, which wakes only its own workers. One that does jobs
    passes itself as `me`, to be counted among the living.
    """
    database = backend.database
    settings = backend.settings
    with database.read() as connection:
        if ended := end_stalled_sessions(connection, settings.lease_seconds):
            log.warning("ended %d database sessions whose process went silent in a transaction", ended)
        expired = batches.expired(connection, scope)
    if me:
        with database.write(patient=False) as connection:
            presence.announce(connection, me, settings.lease_seconds)
            presence.forget_the_gone(connection)
    for batch in expired:
        with database.write(patient=False) as connection:
            # After an outage of the database every lease has run out, and live workers need time to renew.
            rescued = outcomes.rescue(connection, batch, grace=0 if scope else 2 * settings.beat_seconds)
        if rescued:
            log.warning("a lease ran out", extra=batch.about)
    with database.read() as connection:
        ready = batches.ready_by_queue(connection)
    if scope:
        for queue, count in ready.items():
            backend.wake(queue, count)
    else:
        backend.remind(ready)


def repeat(
    step: Callable[[], bool], stop: threading.Event, seconds: float, alarm: threading.Event | None = None
) -> None:
    """A thread's loop. When `step` has no more to do, it waits so many seconds or for the alarm."""
    while not stop.is_set():
        try:
            if step():
                continue
        except Exception as error:  # the thread must outlive any failure
            log.warning("%s", error, exc_info=not isinstance(error, SensemillError))
        if (alarm or stop).wait(seconds) and alarm:
            alarm.clear()
