"""Importing labels: a file is uploaded, the page shows what it would do, and a person confirms."""

from dataclasses import asdict, dataclass
from typing import Annotated

from fastapi import Depends, Form, Request, Response

from api.access import needs
from api.context import Desk
from api.gate import body_up_to
from api.pages.forms import ListForm, RunForm
from api.pages.rendering import page, page_router, redirect, reviewer_of
from api.verdicts import signed
from sensemill import limits, runs
from sensemill.errors import InputError
from sensemill.resources import uploads
from sensemill.review.verdicts import Imported

router = page_router(prefix="/desk/labels", dependencies=[needs("review"), needs("submit")])

Text = Annotated[str, Form()]


class LabelsForm(RunForm, ListForm):
    reviewer: str = ""
    score: bool = False


@dataclass(frozen=True)
class PendingImport:
    """An uploaded file with the form's choices, as the address holds them."""

    upload: str
    lang: str = ""
    lexicon: str = ""
    model: str = ""
    encoding: str = ""
    reviewer: str = ""
    score: bool = False


Pending = Annotated[PendingImport, Depends()]


@router.post("", dependencies=[body_up_to(limits.TABLE_BYTES)])
def receive(desk: Desk, form: Annotated[LabelsForm, Form()]) -> Response:
    if not (source := form.source()):
        raise InputError("choose a file")
    upload = uploads.of_file(desk.store, source.name, [source.data])
    return redirect("/desk/labels", upload=upload, **form.model_dump(include=set(asdict(PendingImport("")))))


@router.get("")
def preview(request: Request, desk: Desk, pending: Pending) -> Response:
    outcome = _import(request, desk, pending, preview=True)
    name = uploads.path_of(desk.store, pending.upload).name
    return page(request, "labels", outcome=outcome, pending=asdict(pending), name=name)


@router.post("/confirm")
def confirm(request: Request, desk: Desk, pending: Pending) -> Response:
    imported = _import(request, desk, pending, preview=False)
    return redirect(f"/desk/runs/{imported.run}/report" if imported.run else "/desk/verdicts")


@router.post("/undo")
def undo(request: Request, desk: Desk, batch: Text, reviewer: Text) -> Response:
    desk.undo_import(batch, reviewer=signed(request.state.caller, reviewer))
    return redirect("/desk/verdicts")


def _import(request: Request, desk: Desk, pending: PendingImport, *, preview: bool) -> Imported:
    path = uploads.path_of(desk.store, pending.upload)
    lexicon, model = ([ref] if ref else [] for ref in (pending.lexicon, pending.model))
    asked = runs.Request(lang=pending.lang, lexicon=lexicon, model=model, encoding=pending.encoding)
    reviewer = signed(request.state.caller, pending.reviewer.strip() or reviewer_of(request))
    return desk.import_labels(
        asked,
        path.read_bytes(),
        path.name,
        reviewer=reviewer,
        preview=preview,
        confirmed=True,
        score=pending.score,
    )
