"""The evaluation workflow: draw a sample or import labels, and watch the AUC report fill in."""

import secrets
from typing import Annotated

from fastapi import Form, Request, Response

from api.access import needs
from api.context import Desk, RunId
from api.gate import body_up_to
from api.pages.forms import ListForm, RunForm, choices
from api.pages.rendering import page, page_router, redirect, reviewer_of
from api.pages.runs import run_page
from api.pages.wording import LANGUAGES
from api.verdicts import signed
from db.browsing import review_of
from sensemill import limits, runs
from sensemill.errors import InputError
from sensemill.evaluation.pages import roc_figure
from sensemill.files.readers import words_in
from sensemill.files.wordlists import word_table
from sensemill.scoring.job import SCORE
from workers.review.index import is_current

router = page_router(prefix="/desk")

_FIGURES = 24
_WORDS = 200


class SampleForm(RunForm):
    words: str = ""
    size: int = 50


class LabelsForm(RunForm, ListForm):
    reviewer: str = ""


@router.get("/evaluate", dependencies=[needs("submit")])
def forms(request: Request, desk: Desk, words: str = "", model: str = "", lexicon: str = "") -> Response:
    preset = {"words": words, "model": model, "lexicon": lexicon}
    return page(request, "evaluate", choices=choices(desk.service), languages=LANGUAGES, preset=preset)


@router.post("/samples", dependencies=[needs("submit")])
def draw(desk: Desk, form: Annotated[SampleForm, Form()]) -> Response:
    words = [word.word for word in words_in(word_table(form.words.encode(), "Words"))]
    run = desk.sample(form.request(SCORE), words, form.size, secrets.randbelow(10**6))
    return redirect(f"/desk/runs/{run.id}/review")


@router.post("/labels", dependencies=[needs("review"), needs("submit"), body_up_to(limits.TABLE_BYTES)])
def import_labels(request: Request, desk: Desk, form: Annotated[LabelsForm, Form()]) -> Response:
    if not (source := form.source()):
        raise InputError("choose a file")
    unscored = runs.Request(lang=form.lang, lexicon=[form.lexicon] if form.lexicon else [])
    name = signed(request.state.caller, form.reviewer.strip() or reviewer_of(request))
    imported = desk.import_labels(form.request(SCORE) if form.model else unscored, *source, reviewer=name)
    return redirect(f"/desk/runs/{imported.run}/report" if imported.run else "/desk/verdicts")


@router.get("/runs/{run_id}/report")
def report(request: Request, desk: Desk, run_id: RunId, seen: str = "") -> Response:
    """A poll says which state it has `seen`, and gets 204 until there is another."""
    run = desk.service.run(run_id)
    if review_of(run.kind).verdict != "use":
        raise InputError("only a run that scores uses has an AUC report")
    index = desk.indexes.of(run)
    live = desk.reports.of(run_id, index)
    if seen == live.state:
        return Response(status_code=204)
    lines = zip(live.report.rows, live.report.curves, strict=True) if live.report else ()
    words = sorted(((row, curve) for row, curve in lines if row.word), key=lambda line: -line[0].n)
    context = live._asdict() | {
        "words": [row for row, _ in words[:_WORDS]],
        "curves": [(row, curve) for row, curve in words if curve][:_FIGURES],
        "roc": roc_figure,
    }
    if seen:
        return page(request, "parts/report", run=run, **context)
    return run_page(request, desk, run, "report", behind=not is_current(index, run), **context)
