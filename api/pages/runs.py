"""The list of runs, and one run's progress, results, failures and exports."""

import time
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Depends, Form, Query, Request, Response

from api.access import needs
from api.context import LARGEST, Desk, RunId, Runs, Start
from api.pages.rendering import page, page_router, redirect, reviewer_of
from api.pages.wording import url
from api.runs import download
from db import presence
from db.browsing import review_of
from sensemill.errors import NotFoundError
from sensemill.files.writing import FORMATS
from sensemill.jobs import JOBS
from sensemill.records import Word
from sensemill.runs import Run
from workers.review.index import is_current
from workers.review.items import item_type
from workers.review.selection import Selection, Wanted
from workers.service.repeating import differences, repeat

router = page_router()

_RUNS = 20
_ROWS = 50
_COMPARED_JOBS = 500
_SUBMIT = [needs("submit")]


async def _wanted(
    q: Annotated[str, Query(max_length=500)] = "",
    show: str = "",
    language: str = "",
    judged: Literal["", "yes", "no", "conflict"] = "",
    sort: Literal["", "input", "doubt", "weight", "word"] = "",
) -> Wanted:
    return Wanted(q, show, language, judged, sort)


Filters = Annotated[Wanted, Depends(_wanted)]


@router.get("/desk/runs")
def runs(request: Request, service: Runs, before: Start = 0, poll: bool = False) -> Response:
    listed = service.runs(_RUNS + 1, before)
    older = listed[_RUNS - 1].id if len(listed) > _RUNS else None
    context = {"runs": listed[:_RUNS], "older": older, "before": before, "workers": _workers(service)}
    return page(request, "parts/runs" if poll else "runs", **context)


@router.get("/desk/runs/{run_id}")
def results(request: Request, desk: Desk, run_id: RunId, wanted: Filters, start: Start = 0) -> Response:
    run = desk.service.run(run_id)
    if not (review := JOBS[run.kind].review):
        return run_page(request, desk, run, "outcome", rows=desk.service.results(run_id).rows)
    selection = Selection(desk, run, replace(wanted, sort=wanted.sort or review.listed_by))
    unjudged = 0
    if run.options.get("sample") and request.state.caller.can("review"):
        unjudged = selection.keep_judged_by(reviewer_of(request))
    return run_page(
        request,
        desk,
        run,
        "results",
        unjudged=unjudged,
        wanted=asdict(wanted),
        items=selection.page(start, _ROWS),
        total=len(selection),
        start=start,
        step=_ROWS,
        groups={} if unjudged else selection.index.group_sizes,
        proposed_in=item_type(run).proposed_in,
        gloss_of=partial(_gloss_of, desk),
        behind=not is_current(selection.index, run),
    )


@router.get("/desk/runs/{run_id}/progress")
def progress(
    request: Request, desk: Desk, run_id: RunId, since: float = 0, ended: Start = 0, quiet: bool = False
) -> Response:
    """Polled by a run's pages, which load again on 205: when the run has ended and can be searched."""
    run = desk.service.run(run_id)
    if not run.active and (not JOBS[run.kind].review or is_current(desk.indexes.of(run), run)):
        return Response(status_code=205)
    if quiet:
        return Response(status_code=204)
    return page(request, "parts/progress", run=run, behind=True, **_pace(desk.service, run, since, ended))


@router.get("/desk/runs/{run_id}/failures")
def failures(request: Request, desk: Desk, run_id: RunId, start: Start = 0) -> Response:
    failed = desk.service.failures(run_id, start, _ROWS + 1)
    more = failed[-1].position if len(failed) > _ROWS else None
    return run_page(request, desk, desk.service.run(run_id), "failures", failed=failed[:_ROWS], more=more)


@router.get("/desk/runs/{run_id}/export")
def export(request: Request, desk: Desk, run_id: RunId, wanted: Filters) -> Response:
    run = desk.service.run(run_id)
    total = len(_selected(desk, run, wanted)) if any(asdict(wanted).values()) else None
    return run_page(request, desk, run, "export", wanted=asdict(wanted), total=total)


@router.get("/desk/runs/{run_id}/download")
def download_results(
    desk: Desk,
    run_id: RunId,
    wanted: Filters,
    format: Literal["tsv", "csv", "jsonl", "parquet", "xlsx"] = "xlsx",
    credits: bool = False,
    verdicts: bool = False,
) -> Response:
    """The rows that the filters show, in their order."""
    run = desk.service.run(run_id)
    places = _selected(desk, run, wanted).places() if any(asdict(wanted).values()) else None
    chunks = desk.service.export(run_id, format, credits=credits, verdicts=verdicts, places=places)
    return download(chunks, FORMATS[format].media_type, f"run-{run_id}.{format}")


@router.post("/desk/runs/{run_id}/again", dependencies=_SUBMIT)
def again(service: Runs, run_id: RunId, key: Annotated[str, Form(max_length=100)] = "") -> Response:
    return redirect(f"/desk/runs/{repeat(service, service.run(run_id), key=key).id}/changes")


@router.get("/desk/runs/{run_id}/changes")
def changes(request: Request, desk: Desk, run_id: RunId, start: Start = 0) -> Response:
    run = desk.service.run(run_id)
    if not run.earlier:
        raise NotFoundError(f"run {run_id} repeats no other")
    positions = range(min(start, run.total), min(start + _COMPARED_JOBS, run.total))
    found = None
    with suppress(NotFoundError):
        found = differences(desk.service, run, desk.service.run(run.earlier), positions)
    return run_page(request, desk, run, "changes", differences=found, start=start, step=_COMPARED_JOBS)


@router.post("/desk/runs/{run_id}/retry", dependencies=_SUBMIT)
def retry(service: Runs, run_id: RunId, job: Annotated[int | None, Form(ge=0, le=LARGEST)] = None) -> Response:
    service.retry(run_id, job)
    return redirect(f"/desk/runs/{run_id}")


@router.post("/desk/runs/{run_id}/cancel", dependencies=_SUBMIT)
def cancel(service: Runs, run_id: RunId) -> Response:
    service.cancel(run_id)
    return redirect(f"/desk/runs/{run_id}")


@router.post("/desk/runs/{run_id}/delete", dependencies=_SUBMIT)
def delete(service: Runs, run_id: RunId) -> Response:
    service.delete(run_id)
    return redirect("/desk/runs")


def run_page(
    request: Request, desk: Desk, run: Run, tab: str, *, behind: bool = False, **context: Any
) -> Response:
    """One of a run's tabs. It is `behind` if it shows less than the run has."""
    frame = {"run": run, "tab": tab, "behind": behind, "judgeable": bool(JOBS[run.kind].review)}
    frame["missing"] = list(dict.fromkeys(role for part in run.languages for role in desk.missing(part)))
    return page(request, f"run/{tab}", **frame, **_pace(desk.service, run, 0, 0), **context)


def _selected(desk: Desk, run: Run, wanted: Wanted) -> Selection:
    desk.indexes.of(run, wait=True)
    return Selection(desk, run, replace(wanted, sort=wanted.sort or review_of(run.kind).listed_by))


def _pace(service: Runs, run: Run, since: float, ended: int) -> dict[str, Any]:
    """The rate since the page first saw results, so that downloads and waits before that do not count."""
    now = time.time()
    count = run.done + run.failed
    rate = count / max(now - datetime.fromisoformat(run.created_at).timestamp(), 1)
    if 0 < ended <= count and now - since > 3:
        rate = (count - ended) / (now - since)
    mark = {"since": since, "ended": ended} if 0 < ended <= count else {"since": round(now, 2), "ended": count}
    return {
        "poll": url(f"/desk/runs/{run.id}/progress", **mark),
        "rate": rate,
        "left": (run.total - count) / rate if rate > 0 else None,
        "workers": _workers(service) if run.active else [],
    }


def _gloss_of(desk: Desk, row: Any) -> str:
    """Version 0.1 stored none with a score."""
    sense = (
        None if row.gloss else desk.sources(row.run_id, row.language).sense(row.sense, Word(row.word, row.pos))
    )
    return sense.gloss if sense else row.gloss


def _workers(service: Runs) -> list[presence.Worker]:
    with service.backend.database.read() as connection:
        return presence.alive(connection)
