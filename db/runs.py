"""Runs: creating, changing and removing them."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, case, delete, insert, literal, select, true, update

from db import batches as queue
from db import presence
from db.batches import COMMAND, PREPARATION
from db.database import lock, lock_text
from db.tables import RESULT_KEY, RESULTS, batches, failures, jobs, metadata, run_languages, runs
from sensemill import __version__
from sensemill.errors import NotFoundError
from sensemill.runs import ACTIVE, RunState

Resources = Mapping[str, Sequence[str]]
"""The ids of one language's resources, by role."""

_LARGEST_ID = 2**31 - 1
# How long a command, perhaps a detached one, may take to start on its run.
_START_SECONDS = 30
_MOST_NOTICES = 100


def create(connection: Connection, languages: Sequence[str], **columns: Any) -> int:
    """A run in preparation, with no jobs yet."""
    fixed = {"state": "preparing", "version": __version__, "created_at": datetime.now(UTC), "credits": []}
    run_id = connection.execute(insert(runs).values(fixed | columns).returning(runs.c.id)).scalar_one()
    connection.execute(
        insert(run_languages), [{"run_id": run_id, "language": language} for language in languages]
    )
    return run_id


def get(connection: Connection, run_id: int) -> Row[Any]:
    if 0 < run_id <= _LARGEST_ID and (
        row := connection.execute(select(runs).where(runs.c.id == run_id)).first()
    ):
        return row
    raise NotFoundError(f"there is no run {run_id}")


def is_active(connection: Connection, run_id: int) -> bool:
    return connection.scalar(select(runs.c.state).where(runs.c.id == run_id)) in ACTIVE


def with_key(connection: Connection, key: str) -> Row[Any] | None:
    """The run submitted under an idempotency key. Others who ask for it wait until this transaction ends."""
    lock_text(connection, key)
    return connection.execute(select(runs).where(runs.c.idempotency_key == key)).first()


def languages_of(connection: Connection, run_id: int) -> Sequence[Row[Any]]:
    columns = [column for column in run_languages.c if column.name != "verdicts"]  # which may be large
    query = select(*columns).where(run_languages.c.run_id == run_id).order_by(run_languages.c.language)
    return connection.execute(query).all()


def task_of(connection: Connection, run_id: int, language: str) -> Row[Any] | None:
    """What a worker needs for the jobs of one run and language."""
    query = select(*runs.c["kind", "options", "last_turn"], *run_languages.c["resources", "verdicts"])
    query = query.join(run_languages)
    return connection.execute(query.where(runs.c.id == run_id, run_languages.c.language == language)).first()


def needing(connection: Connection, id: str) -> list[int]:
    """The active runs that use a resource."""
    return [run_id for run_id, used in _resources(connection, runs.c.state.in_(ACTIVE)) if used == id]


def by_resource(connection: Connection, *, unfinished: bool = False) -> dict[str, list[int]]:
    """The runs that use each resource, or only those that still have jobs to do or to retry."""
    has_failures = run_languages.c.failed > 0
    used: dict[str, list[int]] = {}
    for run_id, id in _resources(connection, (runs.c.state != "done") | has_failures if unfinished else true()):
        used.setdefault(id, []).append(run_id)
    return used


def unprepared_requests(connection: Connection) -> Sequence[dict[str, Any]]:
    """The requests of the runs that have not got their resources yet."""
    waiting = select(run_languages.c.run_id).where(run_languages.c.resources.is_(None))
    return connection.scalars(select(runs.c.request).where(runs.c.id.in_(waiting))).all()


def resources_of_troubled(connection: Connection) -> list[tuple[int, str]]:
    """The id of each resource, by run, of the active runs with a batch that was given back for a reason."""
    troubled = select(batches.c.run_id).where(batches.c.reason.is_not(None), ~batches.c.held)
    return _resources(connection, runs.c.id.in_(troubled))


def _resources(connection: Connection, chosen: ColumnElement[bool]) -> list[tuple[int, str]]:
    parts = connection.execute(select(runs.c.id, run_languages.c.resources).join(run_languages).where(chosen))
    return sorted({(run_id, id) for run_id, kinds in parts for ids in (kinds or {}).values() for id in ids})


def enqueue(
    connection: Connection, run_id: int, plans: Sequence[dict[str, Any]], *, own: bool, held: bool
) -> None:
    """Queue planned batches, for the command that submits them if `own`, else for workers."""
    queues = [COMMAND if own else plan["language"] or PREPARATION for plan in plans]
    first = queue.current_turn(connection, set(queues))
    same = {"run_id": run_id, "held": held}
    rows = [
        plan | same | {"turn": first + number, "queue": queues[number]} for number, plan in enumerate(plans)
    ]
    if own:
        presence.attend(connection, run_id, _START_SECONDS)
    queue.add(connection, rows)
    connection.execute(update(runs).where(runs.c.id == run_id).values(last_turn=first + len(plans)))


def count(connection: Connection, run_id: int, language: str, counter: str, change: int) -> None:
    where = and_(run_languages.c.run_id == run_id, run_languages.c.language == language)
    connection.execute(update(run_languages).where(where).values({counter: run_languages.c[counter] + change}))


def record_verdicts(
    connection: Connection, run_id: int, language: str, naming: str, options: Mapping[str, Any]
) -> None:
    where = and_(run_languages.c.run_id == run_id, run_languages.c.language == language)
    connection.execute(update(run_languages).where(where).values(naming=naming, verdicts=options))


def start(
    connection: Connection,
    run_id: int,
    resources: Mapping[str, Resources],
    credits: list[str],
    notices: list[str],
) -> None:
    """Record each language's resources, and let the work begin."""
    for language, ids in resources.items():
        where = and_(run_languages.c.run_id == run_id, run_languages.c.language == language)
        connection.execute(update(run_languages).where(where).values(resources=ids))
    connection.execute(update(batches).where(batches.c.run_id == run_id, batches.c.held).values(held=False))
    run = get(connection, run_id)
    changes = {
        "state": "running",
        "credits": list(dict.fromkeys(run.credits + credits)),
        "notices": run.notices + notices,
    }
    connection.execute(update(runs).where(runs.c.id == run_id).values(changes))


def add_notices(connection: Connection, run_id: int, notices: Sequence[str]) -> None:
    """Keep what a job had to tell, for a user who is on another machine."""
    mine = runs.c.id == run_id
    known = connection.scalar(select(runs.c.notices).where(mine).with_for_update(key_share=True)) or []
    merged = list(dict.fromkeys([*known, *notices]))[: max(len(known), _MOST_NOTICES)]
    connection.execute(update(runs).where(mine).values(notices=merged))


def end(connection: Connection, run_id: int, state: RunState, error: str | None = None) -> None:
    changes = {"state": state, "error": error, "finished_at": datetime.now(UTC)}
    connection.execute(update(runs).where(runs.c.id == run_id).values(changes))


def cancel(connection: Connection, run_id: int) -> None:
    stop(connection, run_id, "cancelled")


def stop(connection: Connection, run_id: int, state: RunState, error: str | None = None) -> None:
    """End an unfinished run. Its results stay, and `retry` goes on from here."""
    if _locked(connection, run_id).state in ACTIVE:
        # Ending the leases keeps workers from storing what they are working on.
        changes = {"held": True, "lease": None, "activity": None}
        connection.execute(update(batches).where(batches.c.run_id == run_id).values(changes))
        end(connection, run_id, state, error)


def retry(
    connection: Connection, run_id: int, batch_size: int, *, own: bool, position: int | None = None
) -> None:
    """Queue the run's failed jobs, or one of them, again, and go on with any that are unfinished."""
    run = _locked(connection, run_id)
    mine = batches.c.run_id == run_id
    if own:
        presence.attend(connection, run_id, _START_SECONDS)
    _requeue_failures(connection, run, batch_size, position)
    if any(part.resources is None for part in languages_of(connection, run_id)):
        if run.state != "preparing" or own:
            connection.execute(delete(batches).where(mine, batches.c.size == 0))
            enqueue(connection, run_id, [queue.planned("", [])], own=own, held=False)
        state = "preparing"
        held = batches.c.size > 0
    else:
        state = "running"
        held = literal(False)
    home = COMMAND if own else case((batches.c.size == 0, PREPARATION), else_=batches.c.language)
    fresh = {
        "held": held,
        "queue": home,
        "version": __version__,
        # A batch that is still leased may be what killed the last command, and must go on counting.
        "attempts": case((batches.c.lease.is_(None), 0), else_=batches.c.attempts),
        "not_before": 0,
        "reason": None,
    }
    if connection.execute(update(batches).where(mine).values(fresh)).rowcount:
        changes = {"state": state, "error": None, "finished_at": None, "version": __version__}
        connection.execute(update(runs).where(runs.c.id == run_id).values(changes))


def remove(connection: Connection, run_id: int) -> None:
    _locked(connection, run_id)
    for table in metadata.tables.values():
        if table.primary_key.columns.keys()[:2] == list(RESULT_KEY[:2]):
            connection.execute(delete(table).where(table.c.run_id == run_id))
    connection.execute(delete(runs).where(runs.c.id == run_id))


def _locked(connection: Connection, run_id: int) -> Row[Any]:
    """The run, once no worker is storing any of its results."""
    get(connection, run_id)
    lock(connection, run_id)
    return get(connection, run_id)


def _requeue_failures(connection: Connection, run: Row[Any], batch_size: int, position: int | None) -> None:
    chosen = and_(failures.c.run_id == run.id, *([] if position is None else [failures.c.position == position]))
    failed = select(failures.c.position).where(chosen)
    query = select(jobs.c.language, jobs.c.position).where(jobs.c.run_id == run.id, jobs.c.position.in_(failed))
    plans = []
    for language, group in groupby(
        connection.execute(query.order_by(*jobs.c["language", "position"])).all(), lambda row: row[0]
    ):
        positions = [row.position for row in group]
        plans += [
            queue.planned(language, positions[i : i + batch_size]) for i in range(0, len(positions), batch_size)
        ]
        count(connection, run.id, language, "failed", -len(positions))
    results = RESULTS[run.kind]
    connection.execute(delete(results).where(results.c.run_id == run.id, results.c.position.in_(failed)))
    connection.execute(delete(failures).where(chosen))
    enqueue(connection, run.id, plans, own=False, held=False)
