"""The review queue: one item a page, and one key a verdict."""

from dataclasses import asdict, replace
from typing import Annotated

from fastapi import Form, Query, Request, Response

from api.access import needs
from api.context import LARGEST, Desk, RunId
from api.pages.rendering import page, page_router, redirect, reviewer_of
from api.pages.runs import Filters
from db import verdicts
from db.browsing import review_of
from workers.review.index import is_current
from workers.review.selection import Place, Selection

router = page_router(prefix="/desk/runs/{run_id}/review", dependencies=[needs("review")])

Text = Annotated[str, Form()]
Number = Annotated[int, Form(ge=0, le=LARGEST)]
Where = Annotated[str, Query(pattern=r"^([0-9]{1,9}\.[0-9]{1,9})?$")]

# Every digit and letter but those of the commands: yes, no, unclear, skip and undo.
_SENSE_KEYS = "1234567890abcdefghijklmopqrtvwxABCDEFGHIJKLMOPQRTVWX"


@router.get("")
def queue(
    request: Request, desk: Desk, run_id: RunId, wanted: Filters, at: Where = "", after: Where = ""
) -> Response:
    run = desk.service.run(run_id)
    reviewer = reviewer_of(request)
    selection = Selection(desk, run, replace(wanted, sort=wanted.sort or review_of(run.kind).judged_by))
    again = wanted.judged in ("yes", "conflict")
    turn = selection.turn(reviewer, _place(after), again=again)
    item = (place := _place(at) or turn.place) and desk.item(run, *place)
    with desk.database.read() as connection:
        last = verdicts.newest(connection, 1, reviewer=reviewer, run=run.id)
        given = (
            verdicts.standing(connection, subjects=[item.subject], without=selection.outdated) if item else []
        )
    context = {
        "run": run,
        "wanted": asdict(wanted),
        "turn": turn,
        "last": last[0] if last else None,
    }
    context["whole"] = is_current(selection.index, run) and not run.active
    if not item:
        ties = len(Selection(desk, run, replace(wanted, judged="conflict", sort="input")))
        failure = desk.service.failures(run.id, 0, 1) if run.failed else []
        return page(
            request, "finished", ties=ties, groups=selection.index.group_sizes, failure=failure, **context
        )
    own = [verdict for verdict in given if verdict.reviewer == reviewer]
    # Others' verdicts would sway a first answer, and so inflate agreement.
    seen = {"own": own[0] if own else None, "given": given if own or again else []}
    shown = {
        "item": item,
        "row": item.row,
        "shares": item.shares(),
        "senses": item.senses(),
        "keys": _SENSE_KEYS,
    }
    return page(request, "queue", **context, **seen, **shown)


@router.post("")
def judge(
    request: Request,
    desk: Desk,
    run_id: RunId,
    wanted: Filters,
    job: Number,
    row: Number,
    answer: Text,
    gloss: Text = "",
    descriptor: Text = "",
    pos: Text = "",
    headword: Text = "",
) -> Response:
    entry = {"gloss": gloss, "descriptor": descriptor, "pos": pos, "headword": headword}
    desk.judge(run_id, job, answer, row=row, reviewer=reviewer_of(request), repeats=True, **entry)
    return redirect(f"/desk/runs/{run_id}/review", **asdict(wanted), after=f"{job}.{row}")


@router.post("/undo")
def undo(request: Request, desk: Desk, run_id: RunId, wanted: Filters, verdict: Number) -> Response:
    index = desk.indexes.of(desk.service.run(run_id))
    items, _ = index.about(desk.undo(verdict, reviewer=reviewer_of(request)).subject)
    at = "{}.{}".format(*index.place(items[0])) if len(items) else ""
    return redirect(f"/desk/runs/{run_id}/review", **asdict(wanted), at=at)


def _place(where: str) -> Place | None:
    job, _, row = where.partition(".")
    return (int(job), int(row)) if where else None
