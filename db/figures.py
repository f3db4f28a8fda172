"""What those who run a fleet watch. Each figure comes from the small tables."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, case, func, select

from db.database import now
from db.tables import batches, run_languages, runs


def runs_by_state(connection: Connection) -> Sequence[Sequence[Any]]:
    return connection.execute(select(runs.c.state, func.count()).group_by(runs.c.state)).all()


def jobs_by_language(connection: Connection) -> Sequence[Sequence[Any]]:
    """The jobs that are done, and those that failed."""
    sums = (func.sum(column) for column in run_languages.c["done", "failed"])
    return connection.execute(select(run_languages.c.language, *sums).group_by(run_languages.c.language)).all()


def batches_by_queue(connection: Connection) -> Sequence[Sequence[Any]]:
    """For each queue and state, the batches and their jobs."""
    state = case(
        (batches.c.lease.is_not(None), "leased"),
        (batches.c.not_before > now(connection), "postponed"),
        else_="ready",
    )
    open_ = select(batches.c.queue, state.label("state"), batches.c.size).where(~batches.c.held).subquery()
    keys = open_.c["queue", "state"]
    return connection.execute(select(*keys, func.count(), func.sum(open_.c.size)).group_by(*keys)).all()
