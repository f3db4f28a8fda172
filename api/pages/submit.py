"""The form that starts a run, and its preview of how a list was read."""

from itertools import islice
from typing import Annotated, Literal

from fastapi import Form, Request, Response

from api.access import needs
from api.context import Runs
from api.gate import body_up_to
from api.pages.forms import ListForm, RunForm, choices
from api.pages.rendering import page, page_router, redirect
from api.pages.wording import LANGUAGES
from db.jobs import Job
from sensemill import limits
from sensemill.errors import InputError
from sensemill.resources import catalogue
from workers import intake
from workers.kinds import kind_named

router = page_router(prefix="/desk/new", dependencies=[needs("submit"), body_up_to(limits.TABLE_BYTES)])

_COUNTED, _SHOWN = 5000, 8


class NewRun(RunForm, ListForm):
    kind: Literal["mfs", "link", "score", "discover"] = "mfs"
    blind: bool = False
    all_senses: bool = False


@router.get("")
def form(request: Request, service: Runs, lexicon: str = "", model: str = "", vectors: str = "") -> Response:
    preset = {"lexicon": lexicon, "model": model, "vectors": vectors}
    return page(request, "new_run", choices=choices(service), languages=LANGUAGES, preset=preset)


@router.post("")
def submit(service: Runs, form: Annotated[NewRun, Form()]) -> Response:
    # BabelNet's other senses cannot be looked up later, and a reviewer has to choose among them.
    source, every = form.source(), form.all_senses or catalogue.is_babelnet(form.lexicon)
    options = {"blind": form.blind, "all_senses": every, "explain": every} if form.kind == "mfs" else {}
    request = form.request(form.kind, source[1] if source else "Every word", **options)
    if not source and not kind_named(form.kind).words:
        raise InputError("paste a list or choose a file")
    run = service.submit_file(request, *source) if source else service.submit(request)
    return redirect(f"/desk/runs/{run.id}")


@router.post("/preview")
def preview(request: Request, form: Annotated[NewRun, Form()]) -> Response:
    if not (source := form.source()):
        return page(request, "parts/preview", jobs=[], problem="")
    try:
        read = intake.of_file(kind_named(form.kind).reads, *source)
        jobs = [Job(0, *row[:6]) for row in islice(read.rows, _COUNTED + 1)]
    except InputError as error:
        return page(request, "parts/preview", jobs=[], problem=str(error))
    count = {"count": min(len(jobs), _COUNTED), "more": len(jobs) > _COUNTED}
    return page(request, "parts/preview", jobs=jobs[:_SHOWN], problem="", read=read, name=source[1], **count)
