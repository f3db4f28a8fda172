"""Turns a request and its input into a stored run."""

import dataclasses
import json
import logging
from contextlib import suppress
from pathlib import Path

from db import batches, runs
from db.batches import PREPARATION
from sensemill.errors import InputError
from sensemill.files.readers import check_text
from sensemill.inputs.choice import Named, located
from sensemill.jobs import kind_named
from sensemill.kinds import JobKind
from sensemill.options import Options
from sensemill.resources.sources import digest_of
from sensemill.resources.store import NotReady, Store
from sensemill.runs import ROLES, Request
from workers.backend import Backend
from workers.queue import preparation
from workers.queue.spool import spooling
from workers.service.intake import Intake, of_paths

log = logging.getLogger("sensemill.server")


def submit(
    backend: Backend,
    request: Request,
    intake: Intake | None,
    *,
    own: bool,
    key: str = "",
    earlier: int | None = None,
) -> int:
    """Store a run whole or not at all, and return its id.

    A command works its `own` run, and waits here for downloads. A server does not: a run whose resources
    are not ready gets a batch that prepares them.
    """
    kind = kind_named(request.kind)
    intake = _with_files(request, intake, backend.store)
    _check_input(kind, request, intake)
    options = _storable_options(kind, request)
    named = Named.in_request(request, backend.store)
    store = backend.store if own else backend.store.impatient
    with spooling(kind.batch_size) as spool:
        spool.add(intake.rows if intake else (), lambda: named.language)
        if intake and not spool.totals:
            raise InputError(f"the {'text' if intake.reads == 'text' else 'list'} holds no words")
        languages = list(spool.totals) or [named.language]
        digest = digest_of([dataclasses.asdict(request), spool.digest])
        prepared = None
        with suppress(NotReady):
            if intake or own:
                prepared = preparation.prepare(backend, request, options, languages, store)
        if prepared and not intake:
            preparation.add_own_jobs(spool, prepared)
        with backend.database.write() as connection:
            if key and (same := runs.with_key(connection, key)):
                if same.digest != digest:
                    raise InputError(f"the idempotency key was used for run {same.id}, with other content")
                return same.id
            run_id = runs.create(
                connection,
                languages,
                kind=request.kind,
                title=request.title,
                request=dataclasses.asdict(request) | {"options": {}},  # the next column has them, checked
                options=dataclasses.asdict(options),
                input_columns=list(intake.columns) if intake else [],
                notices=[f"Read as {intake.description}"] if intake and intake.description else [],
                idempotency_key=key or None,
                digest=digest,
                earlier=earlier,
            )
            preparation.store_jobs(connection, run_id, spool, own=own, held=not prepared)
            if prepared:
                preparation.start(connection, run_id, prepared)
            else:
                runs.enqueue(connection, run_id, [batches.planned("", [])], own=own, held=False)
    log.info("accepted a run", extra={"run": run_id, "kind": request.kind, "jobs": spool.totals.total()})
    preparation.wake(backend, spool.totals.items() if prepared else [(PREPARATION, 1)], kind)
    return run_id


def _with_files(request: Request, intake: Intake | None, store: Store) -> Intake | None:
    if not request.files:
        return intake
    if intake:
        raise InputError("give the texts either as files or in the submission, not both")
    paths = {}
    for ref in request.files:
        source = located(store, ref)
        assert isinstance(source, str | Path)
        # An upload goes by the name that it was sent under.
        paths[source.name if isinstance(source, Path) else ref] = store.path_of(source, "text")
    if len(paths) < len(request.files):
        raise InputError("two of the texts have one name, so their rows could not be told apart")
    return of_paths(paths, request.encoding)


def _check_input(kind: JobKind, request: Request, intake: Intake | None) -> None:
    if intake and intake.reads != kind.reads:
        raise InputError(f"a {kind.name} run reads {kind.reads}")
    kind.check_input(request.options, is_given=intake is not None)
    for role in ROLES:
        if getattr(request, role) and role not in kind.roles:
            raise InputError(f"a {kind.name} run takes no {role}")
    check_text(request.title)


def _storable_options(kind: JobKind, request: Request) -> Options:
    options = kind.options.of(request.options)
    try:
        # Python reads NaN and half characters from JSON, but neither can be stored or sent back.
        json.dumps(dataclasses.asdict(options), allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError) as error:
        raise InputError(f"an option has a value that cannot be stored ({error})") from None
    return options
