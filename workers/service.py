"""Everything that can be done with runs. `sensemill.Client` offers the same over HTTP."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from db import batches, runs, status
from db.batches import Scope
from db.results import Results, Rows
from sensemill.errors import InputError
from sensemill.resources import listing
from sensemill.runs import JobReport, Request, ResourceInfo, ResultPage, Run
from sensemill.tables.writing import FORMATS, Export
from workers import intake
from workers.backend import Backend
from workers.choices import located
from workers.kinds import kind_named
from workers.runner import Runner
from workers.submission import submit
from workers.sweeper import sweep

_PAGE_JOBS = 5000


class Service:
    """With `own`, as for a command, the runs that it submits or retries are worked by `wait`."""

    def __init__(self, backend: Backend, *, own: bool):
        self.backend, self._database, self._own = backend, backend.database, own

    def submit(self, request: Request, jobs: intake.Intake | None = None, *, key: str | None = None) -> Run:
        return self.run(submit(self.backend, request, jobs, own=self._own, key=key))

    def submit_file(self, request: Request, data: bytes, name: str, *, key: str | None = None) -> Run:
        return self.submit(request, intake.of_file(kind_named(request.kind).reads, data, name), key=key)

    def run(self, run_id: int) -> Run:
        with self._database.read() as connection:
            return status.run(connection, run_id)

    def is_active(self, run_id: int) -> bool:
        with self._database.read() as connection:
            return runs.is_active(connection, run_id)

    def runs(self, limit: int = 50, before: int | None = None) -> list[Run]:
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
            if not runner.step():
                sweep(self.backend, scope)
                time.sleep(0.2)
        return run

    def results(self, run_id: int, start: int = 0, limit: int = 1000) -> ResultPage:
        """The rows of up to `limit` jobs, stopping at the first that is still to come."""
        results = self._results(run_id, jobs=True)
        rows, next = self._page(results, start, limit, gaps=False)
        return ResultPage(rows=results.records(rows), next=next)

    def rows(self, run_id: int) -> Iterator[dict[str, Any]]:
        """Every row of a run in order, as they come."""
        results = self._results(run_id, jobs=True)
        return (row for page in self._pages(results, follow=True) for row in results.records(page))

    def export(
        self,
        run_id: int,
        format: str = "tsv",
        *,
        follow: bool = False,
        credits: bool = False,
        verdicts: bool = False,
        max_unlisted: float = 1,
    ) -> Iterator[bytes]:
        """A file of the results stored so far or, with `follow`, of all as they come."""
        results = self._results(run_id, jobs=False, identity=verdicts)
        run = self.run(run_id)
        export = Export(results.columns, self._pages(results, follow=follow), run.credits if credits else ())
        if max_unlisted < 1:
            export = _without_unlisted(export, max_unlisted)
        if verdicts:
            from workers.review.exports import with_verdicts

            export = with_verdicts(self._database, run, export)
        return FORMATS[format].chunks(export)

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
        return listing.listing(self.backend.store)

    def add_resource(self, kind: str, refs: Sequence[str], *, name: str = "", lang: str = "") -> ResourceInfo:
        store = self.backend.store
        return listing.add(store, kind, [located(store, ref) for ref in refs], name=name, language=lang)

    def delete_resource(self, name: str) -> None:
        id = self.backend.store.id_of(name)
        with self._database.read() as connection:
            if needing := runs.needing(connection, id):
                raise InputError(f"run {needing[0]} needs {name}; wait for the run to end, or cancel it")
        self.backend.store.delete(id)

    def _results(self, run_id: int, *, jobs: bool, identity: bool = False) -> Results:
        with self._database.read() as connection:
            return Results(runs.get(connection, run_id), jobs=jobs, identity=identity)

    def _pages(self, results: Results, *, follow: bool) -> Iterator[Rows]:
        start: int | None = 0
        while start is not None:
            rows, next = self._page(results, start, _PAGE_JOBS, gaps=not follow)
            if next == start:
                time.sleep(0.05)
            yield rows
            start = next

    def _page(self, results: Results, start: int, limit: int, *, gaps: bool) -> tuple[Rows, int | None]:
        """A page, and where the next starts. Without `gaps` it ends before whatever is still to come."""
        with self._database.read() as connection:
            run = status.run(connection, results.run_id)
            coming = run.active and not gaps
            if coming and (results.ranked or run.state == "preparing"):
                return [], start
            if results.ranked:
                rows = results.best(connection, start, limit)
                return rows, start + limit if len(rows) == limit else None
            unfinished = batches.frontier(connection, run.id) if coming else None
            stop = max(start, min(start + limit, run.total if unfinished is None else unfinished))
            return results.of_jobs(connection, start, stop), stop if stop < run.total else None


def _without_unlisted(export: Export, most: float) -> Export:
    """A use without a score stays: nothing speaks against it."""
    if export.columns.get("unlisted") is not float:
        raise InputError("these results have no `unlisted` score to filter on")
    column = list(export.columns).index("unlisted")
    pages = ([row for row in page if (row[column] or 0) <= most] for page in export.pages)
    return Export(export.columns, pages, export.credits)
