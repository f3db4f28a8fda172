"""The form that starts a run, and its preview of how a list was read."""

from itertools import islice
from typing import Annotated

from fastapi import Form, Request, Response

from api.access import needs
from api.context import Runs
from api.gate import body_up_to
from api.pages.forms import OFFERED, OPTION_FIELDS, ListForm, RunForm, choices
from api.pages.rendering import page, page_router, redirect
from db.jobs import Job
from sensemill import limits
from sensemill.errors import InputError
from sensemill.jobs import kind_named
from sensemill.language.codes import read_language
from sensemill.runs import ROLES
from workers.service import intake

router = page_router(prefix="/desk/new", dependencies=[needs("submit"), body_up_to(limits.TABLE_BYTES)])

_COUNTED = 5000
_SEARCHED = 200_000  # further rows, for their languages
_SHOWN = 8
_TAKING = {role: [kind for kind in OFFERED if role in kind.roles] for role in ROLES}


class NewRun(RunForm, ListForm):
    kind: str = OFFERED[0].name


@router.get("")
def form(request: Request, service: Runs, kind: str = OFFERED[0].name) -> Response:
    preset = {role: request.query_params.get(role, "") for role in ROLES} | {"kind": kind}
    return page(
        request,
        "new_run",
        choices=choices(service, *preset.values()),
        preset=preset,
        offered=OFFERED,
        taking=_TAKING,
        option_fields=OPTION_FIELDS,
    )


@router.post("")
def submit(service: Runs, form: Annotated[NewRun, Form()]) -> Response:
    kind = kind_named(form.kind)
    source = form.source()
    if kind not in OFFERED:
        raise InputError(f"this form starts no {kind.name} run")
    asked = form.request(kind, source.name if source else "Every word")
    if not source and kind.needs_input(asked.options):
        raise InputError("paste a list or choose a file")
    run = service.start(asked, source, key=form.key_for(asked, source))
    return redirect(f"/desk/runs/{run.id}")


@router.post("/preview")
def preview(request: Request, service: Runs, form: Annotated[NewRun, Form()]) -> Response:
    if not (source := form.source()):
        return page(request, "parts/preview", jobs=[], problem="")
    try:
        read = intake.of_file(kind_named(form.kind).reads, source, form.encoding)
        jobs = [Job(0, *row[:6]) for row in islice(read.rows, _COUNTED + 1)]
        codes = {job.language for job in jobs} | {row[0] for row in islice(read.rows, _SEARCHED)}
        mixed = sorted({code or read_language(form.lang) or "en" for code in codes})
    except InputError as error:
        return page(request, "parts/preview", jobs=[], problem=str(error))
    count = {"count": min(len(jobs), _COUNTED), "more": len(jobs) > _COUNTED}
    context = {
        "read": read,
        "name": source.name,
        "mixed": mixed if len(mixed) > 1 else [],
        "typed": form.model_extra,
    }
    return page(
        request,
        "parts/preview",
        jobs=jobs[:_SHOWN],
        problem="",
        choices=choices(service),
        general=form.lexicon,
        **context,
        **count,
    )
