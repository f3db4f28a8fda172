"""The `Runs` of this process's own database and store."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from db import batches, runs, status
from db import verdicts as stored_verdicts
from db.batches import Scope
from db.results import Results, StoredRows
from sensemill import progress
from sensemill.errors import InputError, NotFoundError
from sensemill.files.writing import CONLLU, FORMATS, Export
from sensemill.inputs import listing
from sensemill.inputs.choice import Named, located
from sensemill.jobs import kind_named
from sensemill.resources.resource import Resource
from sensemill.runs import InputFile, JobReport, Request, ResourceInfo, ResultPage, Run
from workers.backend import Backend
from workers.queue.cleaning import clean_if_due
from workers.queue.older_verdicts import file_by_lemma
from workers.queue.runner import Runner
from workers.queue.sweeper import sweep
from workers.queue.validity import Validities
from workers.service import intake
from workers.service.exports import as_conllu, with_verdicts, without_unlisted
from workers.service.submission import submit

_PAGE_JOBS = 5000
_PAGE_SENTENCES = 1000  # each has a dozen rows


class Service:
    """With `own`, as for a command, the runs that it submits or retries are worked by `wait`."""

    remote = False

    def __init__(self, backend: Backend, *, own: bool):
        self.backend = backend
        self._database = backend.database
        self._own = own
        self.validities = Validities(backend)

    def reference(self, ref: str) -> str:
        return ref

    def start(self, request: Request, file: InputFile | None = None, *, key: str = "") -> Run:
        named = Named.in_request(request, self.backend.store)
        reads = kind_named(request.kind).reads
        jobs = intake.of_file(reads, file, request.encoding, lambda: named.language) if file else None
        return self.submit(request, jobs, key=key)

    def submit(
        self, request: Request, jobs: intake.Intake | None = None, *, key: str = "", earlier: int | None = None
    ) -> Run:
        """Start a run on jobs that are read already, perhaps those of an `earlier` run."""
        return self.run(submit(self.backend, request, jobs, own=self._own, key=key, earlier=earlier))

    def run(self, run_id: int) -> Run:
        with self._database.read() as connection:
            return status.run(connection, run_id)

    def is_active(self, run_id: int) -> bool:
        with self._database.read() as connection:
            return runs.is_active(connection, run_id)

    def runs(self, limit: int = 50, before: int = 0) -> list[Run]:
        with self._database.read() as connection:
            return status.latest(connection, limit, before)

    def job(self, run_id: int, position: int) -> JobReport:
        with self._database.read() as connection:
            return status.job(connection, run_id, position)

    def failures(self, run_id: int, start: int = 0, limit: int = 100) -> list[JobReport]:
        with self._database.read() as connection:
            return status.failed_jobs(connection, run_id, start, limit)

    def wait(self, run_id: int, watch: Callable[[Run], object] = lambda run: None) -> Run:
        """Work on the run in this process until it ends, showing `watch` its progress."""
        scope = Scope(run_id=run_id)
        runner = Runner(self.backend, scope)
        while (run := self.run(run_id)).active:
            watch(run)
            if not self._step(runner, scope):
                time.sleep(0.2)
        clean_if_due(self.backend)
        return run

    def results(self, run_id: int, start: int = 0, limit: int = 1000) -> ResultPage:
        """The rows of up to `limit` jobs, stopping at the first that is still to come."""
        results = self._results(run_id, jobs=True)
        rows, next = self._page(results, start, limit, gaps=False)
        return ResultPage(rows=results.records(rows), next=next)

    def rows(self, run_id: int) -> Iterator[dict[str, Any]]:
        """Every row of a run in order, as they come."""
        results = self._results(run_id, jobs=True)
        pages = self._pages(results, follow=self.is_active(run_id))
        return (row for _, page in pages for row in results.records(page))

    def export(
        self,
        run_id: int,
        format: str = "tsv",
        *,
        follow: bool = False,
        credits: bool = False,
        verdicts: bool = False,
        max_unlisted: float = 1,
        places: Iterable[tuple[int, int]] | None = None,
    ) -> Iterator[bytes]:
        """A file of the results stored so far or, with `follow`, of all as they come.

        `places` chooses items and their order, each by its job and row.
        """
        run = self.run(run_id)
        if follow:
            run.require_unbroken()
        if format == CONLLU:
            if kind_named(run.kind).reads != "text" or credits or verdicts or max_unlisted < 1:
                raise InputError(
                    "CoNLL-U holds a tag run's sentences whole, with no credits, verdicts or filter"
                )
            return as_conllu(
                self._database, run_id, self._pages(self._results(run_id, jobs=True), follow=follow)
            )
        results = self._results(run_id, jobs=False, identity=verdicts)
        pages = (page for _, page in self._pages(results, follow=follow))
        export = Export(
            results.columns,
            pages if places is None else self._chosen(results, places),
            run.credits if credits else (),
        )
        if max_unlisted < 1:
            export = without_unlisted(export, max_unlisted)
        if verdicts:
            self.file_older_verdicts()
            export = with_verdicts(self._database, run, export, self.validities.outdated(run))
        return FORMATS[format].chunks(export)

    def file_older_verdicts(self) -> None:
        with self._database.read() as connection:
            is_needed = bool(stored_verdicts.of_version_0_1(connection))
        if is_needed:
            with self._database.write() as connection:
                file_by_lemma(connection, self.backend.store)

    def cancel(self, run_id: int) -> Run:
        with self._database.write() as connection:
            runs.cancel(connection, run_id)
        return self.run(run_id)

    def retry(self, run_id: int, position: int | None = None) -> Run:
        """Do the failed jobs again, or one of them, and go on with a run that was stopped."""
        size = kind_named(self.run(run_id).kind).batch_size
        with self._database.write() as connection:
            runs.retry(connection, run_id, size, own=self._own, position=position)
        sweep(self.backend, Scope(run_id=run_id))
        return self.run(run_id)

    def delete(self, run_id: int) -> None:
        with self._database.write() as connection:
            runs.remove(connection, run_id)

    def resources(self) -> list[ResourceInfo]:
        with self._database.read() as connection:
            used = runs.by_resource(connection)
        return listing.listing(self.backend.store, used)

    def stored(self, name: str) -> Resource:
        if resource := self.backend.store.stored(name):
            return resource
        raise NotFoundError(f"there is no stored resource {name[:100]!r}")

    def describe(self, name: str) -> ResourceInfo:
        """One resource with all that needs it, which takes a look at every resource and run."""
        id = self.stored(name).id
        return next(info for info in self.resources() if info.id == id)

    def add_resource(
        self, kind: str, refs: Sequence[str], *, name: str = "", lang: str = "", encoding: str = ""
    ) -> ResourceInfo:
        store = self.backend.store
        sources = [located(store, ref) for ref in refs]
        with progress.collecting() as notices:
            added = listing.add(store, kind, sources, name=name, language=lang, encoding=encoding)
        return replace(added, notices=notices)

    def delete_resource(self, name: str) -> None:
        id = self.backend.store.id_of(name)
        with self._database.read() as connection:
            if needing := runs.needing(connection, id):
                raise InputError(f"run {needing[0]} needs {name}; wait for the run to end, or cancel it")
        self.backend.store.delete(id)

    def _chosen(self, results: Results, places: Iterable[tuple[int, int]]) -> Iterator[StoredRows]:
        remaining = iter(places)
        while page := list(islice(remaining, _PAGE_SENTENCES)):
            with self._database.read() as connection:
                rows = results.at(connection, page)
            yield rows

    def _step(self, runner: Runner, scope: Scope) -> bool:
        """Do a batch or, if there is none to do, look for lost ones."""
        if not (worked := runner.step()):
            sweep(self.backend, scope)
        return worked

    def _results(self, run_id: int, *, jobs: bool, identity: bool = False) -> Results:
        with self._database.read() as connection:
            return Results(runs.get(connection, run_id), jobs=jobs, identity=identity)

    def _pages(self, results: Results, *, follow: bool) -> Iterator[tuple[range, StoredRows]]:
        """The positions of some jobs, and their rows. To `follow` a run of one's own is to work on it."""
        run = self.run(results.run_id)
        size = _PAGE_SENTENCES if kind_named(run.kind).reads == "text" else _PAGE_JOBS
        scope = Scope(run_id=run.id)
        runner = Runner(self.backend, scope) if self._own else None
        start: int | None = 0
        while start is not None:
            rows, next = self._page(results, start, size, gaps=not follow)
            yield range(start, run.total if next is None else next), rows
            if next == start and not (runner and self._step(runner, scope)):
                time.sleep(0.05)
            start = next
        if follow:
            self.run(results.run_id).require_unbroken()

    def _page(self, results: Results, start: int, limit: int, *, gaps: bool) -> tuple[StoredRows, int | None]:
        """A page, and where the next starts. Without `gaps` it ends before whatever is still to come."""
        with self._database.read() as connection:
            run = status.run(connection, results.run_id)
            coming = run.active and not gaps
            if coming and (results.ranked_by or run.state == "preparing"):
                return [], start
            if results.ranked_by:
                rows = results.best(connection, start, limit)
                return rows, start + limit if len(rows) == limit else None
            unfinished = batches.frontier(connection, run.id) if coming else None
            stop = max(start, min(start + limit, run.total if unfinished is None else unfinished))
            return results.of_jobs(connection, start, stop), stop if stop < run.total else None
