"""Turns a request and its words into a stored run."""

import dataclasses
import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from tempfile import SpooledTemporaryFile
from typing import Any

from sqlalchemy import Connection

from db import batches, jobs, outcomes, runs
from db.batches import PREPARATION, Batch
from sensemill.errors import InputError
from sensemill.resources.sources import digest_of
from sensemill.resources.store import NotReady, Store
from sensemill.runs import RESOURCE_KINDS, Request
from sensemill.tables.inputs import check_text
from workers.backend import Backend
from workers.choices import Choice, default_language
from workers.intake import Intake, Spool
from workers.kinds import kind_named
from workers.review import effects
from workers.tasks import Kind, Task

log = logging.getLogger("sensemill.server")


@dataclass(frozen=True)
class _Prepared:
    tasks: list[Task]
    credits: list[str]


def submit(
    backend: Backend, request: Request, intake: Intake | None, *, own: bool, key: str | None = None
) -> int:
    """Store a run whole or not at all, and return its id.

    A command works its `own` run, and waits here for downloads. A server does not: a run whose resources
    are not ready gets a batch that prepares them.
    """
    kind = kind_named(request.kind)
    options = _checked_options(kind, request, intake)
    language = cache(partial(default_language, request, backend.store))
    store = backend.store if own else Store(backend.store.home, paths=False, patient=False)
    with _spool(kind) as spool:
        spool.add(intake.rows if intake else (), language)
        if intake and not spool.totals:
            raise InputError("the list holds no words")
        languages = list(spool.totals) or [language()]
        digest = digest_of([dataclasses.asdict(request), spool.digest])
        prepared = None
        with suppress(NotReady):
            if intake or own:
                prepared = _prepare(backend, request, options, languages, store)
        if prepared and not intake:
            _add_own_words(spool, kind, prepared)
        with backend.database.write() as connection:
            if key and (earlier := runs.with_key(connection, key)):
                if earlier.digest != digest:
                    raise InputError(f"the idempotency key was used for run {earlier.id}, with other content")
                return earlier.id
            run_id = runs.create(
                connection,
                languages,
                kind=request.kind,
                title=request.title,
                request=dataclasses.asdict(request) | {"options": {}},  # the next column has them, checked
                options=dataclasses.asdict(options),
                input_columns=list(intake.columns) if intake else [],
                notices=[f"Read as {intake.description}"] if intake and intake.description else [],
                idempotency_key=key,
                digest=digest,
            )
            _store_jobs(connection, run_id, spool, own=own, held=not prepared)
            if prepared:
                _start(connection, run_id, kind, prepared)
            else:
                runs.enqueue(connection, run_id, [batches.planned("", [])], own=own, held=False)
    log.info("accepted a run", extra={"run": run_id, "kind": request.kind, "jobs": spool.totals.total()})
    _wake(backend, spool.totals.items() if prepared else [(PREPARATION, 1)], kind)
    return run_id


def prepare_later(backend: Backend, batch: Batch) -> None:
    """Do the batch that `submit` left: get the run's resources, and its words if it came with none."""
    with backend.database.read() as connection:
        run = runs.get(connection, batch.run_id)
        totals = {part.language: part.total for part in runs.languages_of(connection, run.id)}
    kind = kind_named(run.kind)
    prepared = _prepare(backend, Request(**run.request), kind.options(**run.options), totals, backend.store)
    with _spool(kind) as spool:
        if not any(totals.values()):
            _add_own_words(spool, kind, prepared)
        with backend.database.write() as connection:
            if not outcomes.take(connection, batch):
                return
            if spool.totals:
                _store_jobs(connection, run.id, spool, own=batch.queue == batches.COMMAND, held=False)
            _start(connection, run.id, kind, prepared)
    _wake(backend, (spool.totals or totals).items(), kind)


def _checked_options(kind: Kind, request: Request, intake: Intake | None) -> Any:
    if intake.reads != kind.reads if intake else not kind.words:
        raise InputError(f"a {request.kind} run reads {kind.reads}")
    for resource in RESOURCE_KINDS:
        if getattr(request, resource) and resource not in kind.takes:
            raise InputError(f"a {request.kind} run takes no {resource}")
    check_text(request.title)
    known = [option.name for option in dataclasses.fields(kind.options)]  # type: ignore[arg-type]
    if unknown := sorted(request.options.keys() - known):
        raise InputError(f"{request.kind} has no option {unknown[0][:40]!r}; it has {', '.join(known)}")
    try:
        options = kind.options(**request.options)
        # Python reads NaN and half characters from JSON, but neither can be stored or sent back.
        json.dumps(dataclasses.asdict(options), allow_nan=False, ensure_ascii=False).encode()
        return options
    except (TypeError, ValueError, AttributeError, KeyError) as error:
        raise InputError(f"an option is missing or of the wrong type ({error})") from None


@contextmanager
def _spool(kind: Kind) -> Iterator[Spool]:
    with SpooledTemporaryFile(4 << 20) as file:
        yield Spool(file, kind.batch_size)


def _prepare(
    backend: Backend, request: Request, options: Any, languages: Iterable[str], store: Store
) -> _Prepared:
    tasks, credits = [], []
    for language in languages:
        chosen = kind_named(request.kind).resolve(Choice(request, language, store), options)
        ids = {kind: [resource.id for resource in resources] for kind, resources in chosen.items() if resources}
        tasks.append(Task(backend, language, options, ids))
        credits += [resource.credit for resources in chosen.values() for resource in resources]
    return _Prepared(tasks, list(dict.fromkeys(credits)))


def _add_own_words(spool: Spool, kind: Kind, prepared: _Prepared) -> None:
    (task,) = prepared.tasks
    assert kind.words
    spool.add(((task.language, word, "") for word in kind.words(task)), lambda: task.language)
    if not spool.totals:
        raise InputError("the lexicon and the model have no word in common")


def _store_jobs(connection: Connection, run_id: int, spool: Spool, *, own: bool, held: bool) -> None:
    for chunk in spool.chunks():
        jobs.add(connection, run_id, chunk)
    for language, total in spool.totals.items():
        runs.count(connection, run_id, language, "total", total)
    runs.enqueue(connection, run_id, spool.plans(), own=own, held=held)


def _start(connection: Connection, run_id: int, kind: Kind, prepared: _Prepared) -> None:
    resources = {
        task.language: {name: list(ids) for name, ids in task.resources.items()} for task in prepared.tasks
    }
    notices = [notice for task in prepared.tasks for notice in kind.notices(task, connection, run_id)]
    notices += [notice for task in prepared.tasks for notice in effects.snapshot(connection, run_id, task)]
    runs.start(connection, run_id, resources, prepared.credits, notices)


def _wake(backend: Backend, totals: Iterable[tuple[str, int]], kind: Kind) -> None:
    for queue, total in totals:
        backend.wake(queue, -(-total // kind.batch_size))
