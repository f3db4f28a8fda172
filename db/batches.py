"""The queue: batches of jobs, claimed in turn under leases."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from sqlalchemy import ColumnElement, Connection, Row, and_, func, insert, select, tuple_, update

from db.database import has_our_schema, now
from db.tables import batches
from sensemill import __version__

PREPARATION = "preparation"
"""The queue of batches that have no jobs, but get a run's resources ready where the store is."""

COMMAND = "command"
"""The queue of runs that a command works itself. Every other queue is named after its language."""


@dataclass(frozen=True)
class Scope:
    """The work that a process takes: one run's, or else that of some queues (none: every language's)."""

    queues: tuple[str, ...] = ()
    run_id: int | None = None

    def condition(self) -> ColumnElement[bool]:
        if self.run_id is not None:
            return batches.c.run_id == self.run_id
        return (
            batches.c.queue.in_(self.queues) if self.queues else batches.c.queue.not_in([PREPARATION, COMMAND])
        )


@dataclass(frozen=True)
class Batch:
    """A claimed batch. `round` counts how often its jobs were put off until others had had their turn."""

    id: int
    run_id: int
    queue: str
    language: str
    version: str
    positions: Sequence[int]
    turn: int
    round: int
    attempts: int
    lease: str

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        positions = row.positions or range(row.first, row.first + row.size)
        named = {field.name: getattr(row, field.name) for field in fields(cls)}
        named["positions"] = positions
        return cls(**named)

    @property
    def about(self) -> dict[str, object]:
        """What the log says of it."""
        return {"run": self.run_id, "batch": self.id, "language": self.language, "jobs": len(self.positions)}

    @property
    def is_ours(self) -> ColumnElement[bool]:
        """Fences every write: it fails once the batch was swept, cancelled or deleted."""
        return and_(batches.c.id == self.id, batches.c.lease == self.lease)

    def part(self, positions: Sequence[int], **changes: Any) -> dict[str, Any]:
        """The row of a new batch with some of these jobs."""
        same = {name: getattr(self, name) for name in ("run_id", "queue", "version", "turn", "round")}
        return planned(self.language, positions) | same | changes


def planned(language: str, positions: Sequence[int]) -> dict[str, Any]:
    """The columns that say which jobs a batch holds."""
    first, last = (positions[0], positions[-1]) if positions else (0, -1)
    scattered = list(positions) if last - first + 1 != len(positions) else None
    return {"language": language, "first": first, "last": last, "size": len(positions), "positions": scattered}


def add(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        defaults = {"version": __version__, "held": False, "round": 0, "not_before": 0, "reason": None}
        connection.execute(insert(batches), [defaults | row for row in rows])


def _ready(connection: Connection) -> ColumnElement[bool]:
    return and_(batches.c.lease.is_(None), ~batches.c.held, batches.c.not_before <= now(connection))


def current_turn(connection: Connection, queues: Collection[str]) -> int:
    """A new run numbers its batches from here, so that it alternates with the runs that share its workers."""
    rivals = and_(_ready(connection), batches.c.queue.in_(queues), batches.c.version == __version__)
    return connection.scalar(select(func.min(batches.c.turn)).where(rivals)) or 0


def claim(
    connection: Connection, scope: Scope, seconds: float, shunned: Sequence[tuple[int, str]] = ()
) -> Batch | None:
    """Lease the batch whose turn it is. The attempt counts from here, since a crash reports nothing."""
    others = [tuple_(batches.c.run_id, batches.c.language).not_in(shunned)] if shunned else []
    first = (
        select(batches.c.id)
        .where(_ready(connection), scope.condition(), *others)
        .where(batches.c.version == __version__, has_our_schema())
        .order_by(batches.c.turn)
        .limit(1)
        .with_for_update(skip_locked=True)
    )
    row = connection.execute(
        update(batches)
        .where(batches.c.id == first.scalar_subquery())
        .values(lease=secrets.token_hex(8), expires=now(connection) + seconds, attempts=batches.c.attempts + 1)
        .values(overdue=None, reason=None)
        .returning(batches)
    ).first()
    return Batch.of(row) if row else None


def renew(connection: Connection, batch: Batch, seconds: float, activity: str | None) -> bool:
    changes = {"expires": now(connection) + seconds, "overdue": None, "activity": activity}
    return connection.execute(update(batches).where(batch.is_ours).values(changes)).rowcount == 1


def release(
    connection: Connection, batch: Batch, *, wait: float = 0, reason: str | None = None, free: bool
) -> None:
    """Give a batch back, to be claimed after `wait` seconds. A `free` release costs no attempt."""
    connection.execute(
        update(batches)
        .where(batch.is_ours)
        .values(lease=None, activity=None, not_before=now(connection) + wait, reason=reason)
        .values(attempts=batches.c.attempts - int(free))
    )


def extend_once(connection: Connection, batch: Batch, seconds: float) -> bool:
    """Give a lease that ran out a last extension. False if it has had one."""
    first = and_(batch.is_ours, batches.c.overdue.is_(None))
    changes = {"overdue": True, "expires": now(connection) + seconds}
    return connection.execute(update(batches).where(first).values(changes)).rowcount == 1


def hold_expired(connection: Connection, batch: Batch) -> bool:
    """Lock the batch if its lease is still out: its worker may have renewed it since the sweeper looked.

    One that is locked already is being stored.
    """
    query = select(batches.c.id).where(batch.is_ours, batches.c.expires < now(connection))
    return connection.scalar(query.with_for_update(skip_locked=True)) is not None


def expired(connection: Connection, scope: Scope | None = None) -> list[Batch]:
    query = select(batches).where(batches.c.lease.is_not(None), batches.c.expires < now(connection))
    return [Batch.of(row) for row in connection.execute(query.where(scope.condition()) if scope else query)]


def ready_by_queue(connection: Connection) -> dict[str, int]:
    """How many batches of each queue wait for nothing but a worker."""
    query = select(batches.c.queue, func.count()).where(_ready(connection)).group_by(batches.c.queue)
    return dict(connection.execute(query).all())


def frontier(connection: Connection, run_id: int) -> int | None:
    """The position of the run's first unfinished job."""
    return connection.scalar(select(func.min(batches.c.first)).where(batches.c.run_id == run_id))


def holding(connection: Connection, run_id: int, position: int) -> Batch | None:
    """The batch of an unfinished job."""
    query = select(batches).where(
        batches.c.run_id == run_id, batches.c.first <= position, batches.c.last >= position
    )
    return next(
        (batch for batch in map(Batch.of, connection.execute(query).all()) if position in batch.positions), None
    )


def of_language(connection: Connection, run_id: int, language: str) -> list[Batch]:
    query = select(batches).where(batches.c.run_id == run_id, batches.c.language == language)
    return list(map(Batch.of, connection.execute(query)))


def outstanding(connection: Connection, run_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """What the unfinished batches of a run are doing, by queue."""
    query = (
        select(
            batches.c.queue,
            batches.c.version,
            func.count(batches.c.lease).label("leased"),
            func.min(batches.c.not_before).label("not_before"),
            (func.min(batches.c.not_before) > now(connection)).label("postponed"),
            func.max(batches.c.reason).label("reason"),
            func.max(batches.c.activity).label("activity"),
        )
        .where(batches.c.run_id == run_id, ~batches.c.held)
        .group_by(batches.c.queue, batches.c.version)
    )
    return connection.execute(query).all()
