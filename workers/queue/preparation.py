"""Gets a run ready to start: its resources, its jobs if it came with none, and its verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from db import batches, jobs, outcomes, runs
from db.batches import Batch
from sensemill.errors import InputError, Unavailable
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs
from sensemill.jobs import kind_named
from sensemill.kinds import JobKind
from sensemill.resources.store import Store
from sensemill.runs import Request
from workers.backend import Backend
from workers.queue import effects
from workers.queue.spool import Spool, spooling
from workers.queue.tasks import Task


@dataclass(frozen=True)
class Prepared:
    """A task for each language or else its error, and what the resources are credited as."""

    tasks: list[Task]
    credits: list[str]
    errors: dict[str, str]


def prepare(
    backend: Backend,
    request: Request,
    options: Any,
    languages: Sequence[str],
    store: Store,
    *,
    is_whole_run: bool = True,
) -> Prepared:
    """Choose each language's resources in `store`, downloading and compiling them if it is patient.

    A language whose resources cannot be had gets an error, unless that leaves the run with none.
    """
    kind = kind_named(request.kind)
    named = Named.in_request(request, store)
    tasks = []
    credits = []
    errors = {}
    for language in languages:
        try:
            inputs = Inputs(language, kind.choose(named.choice(language), options), store)
        except Unavailable as error:
            errors[language] = str(error)
            if is_whole_run and len(errors) == len(languages):
                raise
            continue
        tasks.append(Task(backend, kind, language, options, inputs.ids()))
        credits += [resource.credit for role in inputs.chosen for resource in inputs.resources(role)]
    return Prepared(tasks, credits, errors)


def prepare_later(backend: Backend, batch: Batch) -> None:
    """Do the batch that a submission left: get the run's resources, and its jobs if it came with none."""
    with backend.database.read() as connection:
        run = runs.get(connection, batch.run_id)
        parts = runs.languages_of(connection, run.id)
    totals = {part.language: part.total for part in parts}
    unready = [part.language for part in parts if part.resources is None]
    kind = kind_named(run.kind)
    options = kind.options.of(run.options)
    prepared = prepare(
        backend,
        Request(**run.request),
        options,
        unready,
        backend.store,
        is_whole_run=len(unready) == len(parts),
    )
    with spooling(kind.batch_size) as spool:
        if not any(totals.values()):
            add_own_jobs(spool, prepared)
        with backend.database.write() as connection:
            if not outcomes.take(connection, batch):
                return
            if spool.totals:
                store_jobs(connection, run.id, spool, own=batch.queue == batches.COMMAND, held=False)
            start(connection, run.id, prepared)
    wake(backend, (spool.totals or totals).items(), kind)


def add_own_jobs(spool: Spool, prepared: Prepared) -> None:
    """The jobs of a run that was given none: all words, or the single job of a kind that reads none."""
    (task,) = prepared.tasks
    kind = task.kind
    words = kind.all_words(task.inputs(), task.options) if kind.all_words else [kind.title]
    spool.add(((task.language, word, "") for word in words), lambda: task.language)
    if not spool.totals:
        raise InputError("no word has enough uses, or the lexicon has none of them")


def store_jobs(connection: Connection, run_id: int, spool: Spool, *, own: bool, held: bool) -> None:
    for chunk in spool.chunks():
        jobs.add(connection, run_id, chunk)
    for language, total in spool.totals.items():
        runs.count(connection, run_id, language, "total", total)
    runs.enqueue(connection, run_id, spool.plans(), own=own, held=held)


def start(connection: Connection, run_id: int, prepared: Prepared) -> None:
    """Record the resources and verdicts of a run whose jobs are stored, and let the work begin."""
    notices = []
    for task in prepared.tasks:
        if task.inputs().asks_babelnet:
            from workers.queue.paying import estimate

            notices.append(estimate(task, connection, run_id))
        notices += effects.snapshot(connection, run_id, task)
    resources = {task.language: task.resources for task in prepared.tasks}
    runs.start(connection, run_id, resources, prepared.credits, notices)
    for language, error in prepared.errors.items():
        for batch in batches.of_language(connection, run_id, language):
            outcomes.fail(connection, batch, error)


def wake(backend: Backend, totals: Iterable[tuple[str, int]], kind: JobKind) -> None:
    """Tell workers of so many new jobs in each queue."""
    for queue, total in totals:
        backend.wake(queue, -(-total // kind.batch_size))
