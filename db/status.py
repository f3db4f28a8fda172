"""What a user sees of runs and jobs. Progress comes from counters, so it costs the same at any size."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from db import batches, jobs, presence, results, runs, tables
from sensemill.errors import NotFoundError
from sensemill.runs import ACTIVE, JobReport, JobState, LanguageProgress, Run


def run(connection: Connection, run_id: int) -> Run:
    return _described(connection, runs.get(connection, run_id))


def latest(connection: Connection, limit: int, before: int | None = None) -> list[Run]:
    query = select(tables.runs).order_by(tables.runs.c.id.desc()).limit(limit)
    rows = connection.execute(query.where(tables.runs.c.id < before) if before else query).all()
    return [_described(connection, row) for row in rows]


def outlines(connection: Connection) -> Sequence[Row[Any]]:
    """Every run's `id`, `kind`, `title` and `total` in each of its languages, the newest first."""
    query = select(*tables.runs.c["id", "kind", "title"], *tables.run_languages.c["language", "total"])
    return connection.execute(query.join(tables.run_languages).order_by(tables.runs.c.id.desc())).all()


def active(connection: Connection, limit: int) -> list[Run]:
    """The oldest runs that have not ended."""
    query = select(tables.runs).where(tables.runs.c.state.in_(ACTIVE)).order_by(tables.runs.c.id).limit(limit)
    return [_described(connection, row) for row in connection.execute(query).all()]


def job(connection: Connection, run_id: int, position: int) -> JobReport:
    row = runs.get(connection, run_id)
    found = jobs.fetch(connection, run_id, [position]) if 0 <= position < 2**31 else []
    if not found:
        raise NotFoundError(f"run {run_id} has no job {position}")
    asked = {"position": position, "language": found[0].language, "word": found[0].word, "pos": found[0].pos}
    if batch := batches.holding(connection, run_id, position):
        stopped: dict[str, JobState] = {"cancelled": "cancelled", "failed": "failed"}
        state = stopped.get(row.state, "running" if batch.lease else "queued")
        return JobReport(**asked, state=state, error=row.error)  # type: ignore[arg-type]
    table = tables.failures
    error = connection.scalar(
        select(table.c.error).where(table.c.run_id == run_id, table.c.position == position)
    )
    stored = results.Results(row)
    rows = stored.records(stored.of_jobs(connection, position, position + 1))
    return JobReport(**asked, state="done" if error is None else "failed", error=error, rows=rows)  # type: ignore[arg-type]


def failed_jobs(connection: Connection, run_id: int, start: int, limit: int) -> list[JobReport]:
    runs.get(connection, run_id)
    failures = tables.failures
    asked = tables.jobs
    query = (
        select(*asked.c["position", "language", "word", "pos"], failures.c.error)
        .join(asked, (asked.c.run_id == failures.c.run_id) & (asked.c.position == failures.c.position))
        .where(failures.c.run_id == run_id, failures.c.position >= start)
        .order_by(failures.c.position)
        .limit(limit)
    )
    return [JobReport(**row._asdict(), state="failed") for row in connection.execute(query)]


def _described(connection: Connection, row: Row[Any]) -> Run:
    parts = [
        LanguageProgress(
            language=part.language,
            total=part.total,
            done=part.done,
            failed=part.failed,
            resources=part.resources or {},
            naming=part.naming,
        )
        for part in runs.languages_of(connection, row.id)
    ]
    queues = batches.outstanding(connection, row.id) if row.state in ACTIVE else []
    reasons = [reason for queue in queues if (reason := _why_waiting(connection, row.id, queue))]
    return Run(
        **{
            name: getattr(row, name) for name in ("id", "kind", "title", "state", "options", "version", "error")
        },
        **{name: sum(getattr(part, name) for part in parts) for name in ("total", "done", "failed")},  # type: ignore[arg-type]
        languages=parts,
        earlier=row.earlier,
        notices=row.notices,
        credits=row.credits,
        created_at=iso(row.created_at),
        finished_at=row.finished_at and iso(row.finished_at),
        waiting="; ".join(dict.fromkeys(reasons)) or None,
        activity=next((queue.activity for queue in queues if queue.activity), None),
    )


def _why_waiting(connection: Connection, run_id: int, queue: Row[Any]) -> str | None:
    if queue.queue == batches.COMMAND and not presence.is_attended(connection, run_id):
        return f"the command that worked on it has ended; `sensemill runs retry {run_id}` goes on from here"
    if queue.leased:
        return None
    if queue.postponed:
        return (
            f"{queue.reason}; next try at {datetime.fromtimestamp(queue.not_before, UTC):%Y-%m-%d %H:%M:%S} UTC"
        )
    if queue.queue in (batches.PREPARATION, batches.COMMAND):
        return queue.reason
    serving = [worker for worker in presence.alive(connection) if worker.serves(queue.queue, worker.version)]
    if not serving:
        return f"no live worker serves {queue.queue}"
    if all(worker.version != queue.version for worker in serving):
        return f"no live worker has version {queue.version}; `sensemill runs retry {run_id}` updates the run"
    return queue.reason


def iso(moment: datetime) -> str:
    # SQLite keeps no time zone, and we store UTC.
    return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat(
        "T", "milliseconds"
    )
