"""The review queue: one item a page, and one key a verdict."""

import json
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import Form, Query, Request, Response

from api.access import needs
from api.context import LARGEST, Desk, RunId
from api.pages.rendering import page, page_router, redirect, reviewer_of
from api.pages.runs import Filters
from api.pages.wording import TASKS
from db import verdicts
from workers.review.index import is_current
from workers.review.judging import Item
from workers.review.portrait import ranking
from workers.review.selection import Place, Selection

router = page_router(prefix="/desk/runs/{run_id}/review", dependencies=[needs("review")])

Text = Annotated[str, Form()]
Number = Annotated[int, Form(ge=0, le=LARGEST)]
Where = Annotated[str, Query(pattern=r"^([0-9]{1,9}\.[0-9]{1,9})?$")]

# Every digit and letter but those of the commands: yes, no, unclear, skip and undo.
_SENSE_KEYS = "1234567890abcdefghijklmopqrtvwxABCDEFGHIJKLMOPQRTVWX"
_EXAMPLES = 5


@router.get("")
def queue(
    request: Request, desk: Desk, run_id: RunId, wanted: Filters, at: Where = "", after: Where = ""
) -> Response:
    run, reviewer = desk.service.run(run_id), reviewer_of(request)
    selection = Selection(desk, run, replace(wanted, sort=wanted.sort or TASKS[run.kind].queue_sort))
    again = wanted.judged in ("yes", "conflict")
    turn = selection.turn(reviewer, _place(after), again=again)
    item = (place := _place(at) or turn.place) and desk.item(run, *place)
    with desk.database.read() as connection:
        last = verdicts.newest(connection, 1, reviewer=reviewer, run=run.id)
        given = verdicts.standing(connection, subjects=[item.subject]) if item else []
    context = {
        "run": run,
        "wanted": asdict(wanted),
        "turn": turn,
        "last": last[0] if last else None,
    }
    context["whole"] = is_current(selection.index, run) and not run.active
    if not item:
        return page(request, "queue/finished", **context)
    own = [verdict for verdict in given if verdict.reviewer == reviewer]
    # Others' verdicts would sway a first answer, and so inflate agreement.
    seen = {"own": own[0] if own else None, "given": given if own or again else []}
    return page(request, f"queue/{run.kind}", item=item, row=item.row, **context, **seen, **_evidence(item))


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
) -> Response:
    desk.judge(
        run_id, job, answer, row=row, reviewer=reviewer_of(request), gloss=gloss, descriptor=descriptor, pos=pos
    )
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


def _evidence(item: Item) -> dict[str, Any]:
    row, evidence, senses = item.row, item.evidence, item.senses()
    shares: dict[str, float] = {}
    examples, suggested = [], None
    if item.run.kind == "mfs":
        shares = {own.sense: own.probability for own in ranking(item.run, row, item.job_rows, evidence)}
    elif item.run.kind == "link":
        shares, examples = json.loads(row.probabilities), evidence.examples(row.word, row.prototype, _EXAMPLES)
    elif item.makes_sense:
        suggested = evidence.sense(row.suggestion)
    senses.sort(key=lambda sense: -shares.get(sense.id, 0))
    return {
        "senses": senses,
        "keys": _SENSE_KEYS,
        "shares": shares,
        "examples": examples,
        "suggested": suggested,
    }
