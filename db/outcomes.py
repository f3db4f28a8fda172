"""Ends a batch. Deleting its row under the lease, in the transaction that stores what became of its jobs,
is what gives each job exactly one result or error."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, exists, select, update

from db import batches as queue
from db import bulk, jobs, runs
from db.batches import Batch
from db.database import lock
from db.tables import RESULT_KEY, RESULTS, batches, failures, run_languages
from db.tables import runs as runs_table
from sensemill.jobs import JOBS

MAX_ATTEMPTS = 5
_PARTS = 32  # two rounds of splitting leave each of a batch's 1,000 jobs alone


def take(connection: Connection, batch: Batch) -> bool:
    """Remove the batch from the queue. If this fails, someone else answers for its jobs now."""
    lock(connection, batch.run_id, shared=True)
    return connection.execute(delete(batches).where(batch.is_ours)).rowcount == 1


def store(
    connection: Connection,
    batch: Batch,
    kind: str,
    *,
    results: Mapping[int, Sequence[tuple[Any, ...]]] = {},
    errors: Mapping[int, str] = {},
    later: Sequence[dict[str, Any]] = (),
) -> bool:
    """Store each job's rows or error by position, and queue the rest as the batches in `later`."""
    if not take(connection, batch):
        return False
    table = RESULTS[kind]
    run_id = batch.run_id
    if results:
        rows = [(run_id, position, n, *row) for position, own in results.items() for n, row in enumerate(own)]
        bulk.load_filled(connection, table, [*RESULT_KEY, *JOBS[kind].columns], rows)
    if errors:
        bulk.load(connection, failures, failures.c.keys(), ((run_id, *error) for error in errors.items()))
        named = "document" if "document" in table.c else "word"
        fields = {"language": "language", named: "word", "pos": "pos"}
        known = {column: field for column, field in fields.items() if column in table.c}
        failed = [
            (run_id, job.position, 0, "failed", *(getattr(job, field) for field in known.values()))
            for job in jobs.fetch(connection, run_id, sorted(errors))
        ]
        bulk.load(connection, table, [*RESULT_KEY, "status", *known], failed)
    queue.add(connection, later)
    # The batches of a run pass this lock one at a time, so the last of them sees that none is left.
    connection.execute(select(runs_table.c.id).where(runs_table.c.id == run_id).with_for_update(key_share=True))
    connection.execute(
        update(run_languages)
        .where(run_languages.c.run_id == run_id, run_languages.c.language == batch.language)
        .values(done=run_languages.c.done + len(results), failed=run_languages.c.failed + len(errors))
    )
    if not connection.scalar(select(exists().where(batches.c.run_id == run_id))):
        runs.end(connection, run_id, "done")
    return True


def fail(connection: Connection, batch: Batch, error: str) -> None:
    """Give every job of the batch the error or, if it was preparing its run, fail the run."""
    if batch.positions:
        if kind := connection.scalar(select(runs_table.c.kind).where(runs_table.c.id == batch.run_id)):
            store(connection, batch, kind, errors=dict.fromkeys(batch.positions, error))
    elif take(connection, batch):
        runs.end(connection, batch.run_id, "failed", error)


def rescue(connection: Connection, batch: Batch, grace: float = 0) -> bool:
    """Requeue a batch whose worker went silent, in parts, so that a word that kills workers ends up alone.

    With a `grace`, its worker first gets so many more seconds, once.
    """
    lock(connection, batch.run_id, shared=True)
    if not queue.hold_expired(connection, batch) or (grace and queue.extend_once(connection, batch, grace)):
        return False
    if len(batch.positions) > 1:
        take(connection, batch)
        size = -(-len(batch.positions) // _PARTS)
        starts = range(0, len(batch.positions), size)
        queue.add(connection, [batch.part(batch.positions[start : start + size]) for start in starts])
    elif batch.attempts < MAX_ATTEMPTS:
        queue.release(connection, batch, free=False)
    else:
        fail(connection, batch, f"the process that worked on it died or went silent {batch.attempts} times")
    return True
