"""Submit, poll and fetch runs."""

import asyncio
import time
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Header, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from api.access import needs
from api.context import Position, RunId, Runs, Start
from api.gate import body_up_to
from api.submissions import FileSubmission, JsonSubmission, content_of
from sensemill import limits
from sensemill.files.writing import CONLLU, FORMATS
from sensemill.runs import JobReport, ResultPage, Run

router = APIRouter(prefix="/runs", tags=["runs"], dependencies=[needs("read")])
_SUBMIT = needs("submit")

Key = Annotated[
    str,
    Header(
        alias="Idempotency-Key", max_length=200, description="A repeat under the same key gives the same run"
    ),
]
Limit = Annotated[int, Query(ge=1, le=10_000)]


@router.post("", status_code=202, dependencies=[_SUBMIT, body_up_to(limits.JSON_BYTES)])
def submit(service: Runs, body: JsonSubmission, key: Key = "") -> Run:
    """Start a run on a list of words, uses or texts."""
    return service.submit(body.request(), body.jobs(), key=key)


@router.post("/file", status_code=202, dependencies=[_SUBMIT, body_up_to(limits.TABLE_BYTES)])
def submit_file(
    service: Runs, form: Annotated[FileSubmission, Form(media_type="multipart/form-data")], key: Key = ""
) -> Run:
    """Start a run on a file: text, CSV, TSV, JSON Lines or xlsx."""
    return service.start(form.request(), content_of(form.file), key=key)


@router.get("")
def list_runs(service: Runs, limit: Annotated[int, Query(ge=1, le=1000)] = 50, before: Start = 0) -> list[Run]:
    """The newest runs, or those whose id is below `before`."""
    return service.runs(limit, before)


@router.get("/{run_id}")
async def progress(service: Runs, run_id: RunId, wait: Annotated[float, Query(ge=0, le=60)] = 0) -> Run:
    """A run's progress, as soon as it ends or after `wait` seconds."""
    began = time.monotonic()
    while await run_in_threadpool(service.is_active, run_id) and (waited := time.monotonic() - began) < wait:
        # Short runs are noticed at once, and long ones cost few queries.
        await asyncio.sleep(min(0.004 + waited / 4, 0.5, wait - waited))
    return await run_in_threadpool(service.run, run_id)


@router.get("/{run_id}/results")
def results(service: Runs, run_id: RunId, start: Start = 0, limit: Limit = 1000) -> ResultPage:
    """The rows of up to `limit` jobs from `start`, in input order, also while the run goes on."""
    return service.results(run_id, start, limit)


@router.get("/{run_id}/export", response_class=StreamingResponse)
def export(
    service: Runs,
    run_id: RunId,
    format: Literal["tsv", "csv", "jsonl", "parquet", "xlsx", "conllu"] = "tsv",
    follow: bool = False,
    credits: bool = False,
    verdicts: bool = False,
    max_unlisted: Annotated[float, Query(ge=0, le=1, description="Leave out rows that score higher")] = 1,
) -> StreamingResponse:
    """The results stored so far as a file or, with `follow`, all of them as they come."""
    chunks = service.export(
        run_id, format, follow=follow, credits=credits, verdicts=verdicts, max_unlisted=max_unlisted
    )
    media_type = "text/plain; charset=utf-8" if format == CONLLU else FORMATS[format].media_type
    return download(chunks, media_type, f"run-{run_id}.{format}")


def download(chunks: Iterator[bytes], media_type: str, name: str) -> StreamingResponse:
    # Taking the first chunk now lets a failure still be answered with its status.
    content = chain([next(chunks, b"")], chunks)
    return StreamingResponse(
        content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


@router.get("/{run_id}/failures")
def failures(service: Runs, run_id: RunId, start: Start = 0, limit: Limit = 100) -> list[JobReport]:
    """The failed jobs from position `start`, with their errors."""
    return service.failures(run_id, start, limit)


@router.get("/{run_id}/jobs/{position}")
def job(service: Runs, run_id: RunId, position: Position) -> JobReport:
    """One job, by its place in the input from 0."""
    return service.job(run_id, position)


@router.post("/{run_id}/jobs/{position}/retry", dependencies=[_SUBMIT])
def retry_job(service: Runs, run_id: RunId, position: Position) -> Run:
    """Do one failed job again."""
    return service.retry(run_id, position)


@router.post("/{run_id}/retry", dependencies=[_SUBMIT])
def retry(service: Runs, run_id: RunId) -> Run:
    """Do the failed jobs again, and go on with a run that was stopped."""
    return service.retry(run_id)


@router.post("/{run_id}/cancel", dependencies=[_SUBMIT])
def cancel(service: Runs, run_id: RunId) -> Run:
    """Stop a run and keep its results so far."""
    return service.cancel(run_id)


@router.delete("/{run_id}", status_code=204, dependencies=[_SUBMIT])
def delete(service: Runs, run_id: RunId) -> None:
    """Remove a run with its jobs and results. Verdicts stay."""
    service.delete(run_id)
