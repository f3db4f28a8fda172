"""The evaluation workflow: draw a sample, and watch the AUC report fill in."""

import secrets
from typing import Annotated

from fastapi import Form, Request, Response

from api.access import needs
from api.context import Desk, RunId, Start
from api.pages.forms import RunForm, choices
from api.pages.rendering import page, page_router, redirect
from api.pages.runs import run_page
from api.runs import download
from db.browsing import review_of
from sensemill.errors import InputError
from sensemill.evaluation.pages import roc_figure
from sensemill.files.readers import words_in
from sensemill.files.wordlists import word_table
from sensemill.runs import InputFile
from sensemill.scoring.job import SCORE
from workers.review.index import is_current

router = page_router(prefix="/desk")

_FIGURES = 24
_WORDS = 200


class SampleForm(RunForm):
    words: str = ""
    size: int = 50


@router.get("/evaluate", dependencies=[needs("submit")])
def forms(request: Request, desk: Desk) -> Response:
    preset = {name: request.query_params.get(name, "") for name in ("words", "model", "lexicon", "corpus")}
    return page(request, "evaluate", choices=choices(desk.service, *preset.values()), preset=preset)


@router.post("/samples", dependencies=[needs("submit")])
def draw(desk: Desk, form: Annotated[SampleForm, Form()]) -> Response:
    words = [word.word for word in words_in(word_table(form.words.encode(), "Words"))]
    asked = form.request(SCORE)
    key = form.key_for(asked, InputFile(f"{form.size} {words}".encode(), ""))
    run = desk.sample(asked, words, form.size, int(key[:5], 16) if key else secrets.randbelow(10**6), key=key)
    return redirect(f"/desk/runs/{run.id}/review")


@router.get("/runs/{run_id}/report")
def report(request: Request, desk: Desk, run_id: RunId, seen: str = "", start: Start = 0) -> Response:
    """A poll says which state it has `seen`, and gets 204 until there is another."""
    run = desk.service.run(run_id)
    if review_of(run.kind).verdict != "use":
        raise InputError("only a run that scores uses has an AUC report")
    index = desk.indexes.of(run)
    live = desk.reports.of(run_id, index, desk.service.validities.outdated(run))
    if seen == live.state:
        return Response(status_code=204)
    lines = zip(live.report.rows, live.report.curves, strict=True) if live.report else ()
    words = sorted(((row, curve) for row, curve in lines if row.word), key=lambda line: -line[0].n)
    context = live._asdict() | {
        "words": [row for row, _ in words[start : start + _WORDS]],
        "start": start,
        "step": _WORDS,
        "total": len(words),
        "curves": [(row, curve) for row, curve in words[start:] if curve][:_FIGURES],
        "roc": roc_figure,
    }
    if seen:
        return page(request, "parts/report", run=run, **context)
    return run_page(request, desk, run, "report", behind=not is_current(index, run), **context)


@router.get("/runs/{run_id}/report.html")
def download_report(desk: Desk, run_id: RunId) -> Response:
    run = desk.service.run(run_id)
    index = desk.indexes.of(run, wait=True)
    report = desk.reports.of(run_id, index, desk.service.validities.outdated(run), wait=True).report
    if not report:
        raise InputError("no use of this run has a clear verdict yet")
    text = report.to_html(f"Unlisted senses in {run.title or f'run {run.id}'}", run.credits)
    return download(iter([text.encode()]), "text/html; charset=utf-8", f"report-{run_id}.html")
