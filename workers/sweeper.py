"""Finds work that was dropped. Every server and worker sweeps, so none of them is needed for it."""

import logging

from db import batches, outcomes
from db.batches import Scope
from workers.backend import Backend

log = logging.getLogger("sensemill.sweeper")


def sweep(backend: Backend, scope: Scope | None = None) -> None:
    """Requeue batches whose lease ran out, and wake workers for all that wait: a message may be lost."""
    with backend.database.read() as connection:
        expired = batches.expired(connection, scope)
    for batch in expired:
        log.warning("a lease ran out", extra={"run": batch.run_id, "batch": batch.id})
        with backend.database.write() as connection:
            outcomes.rescue(connection, batch)
    with backend.database.read() as connection:
        ready = batches.ready_by_queue(connection)
    for queue, count in ready.items():
        backend.wake(queue, count)
