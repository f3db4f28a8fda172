"""All verdicts: who gave how many, how far they agree, where they conflict, and the senses that they add."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Form, Query, Request, Response

from api import access
from api.access import needs
from api.context import LARGEST, Desk, Start
from api.pages.rendering import page, page_router, redirect, reviewer_of
from api.verdicts import signed
from db import verdicts
from db.status import iso
from sensemill.errors import NotFoundError
from sensemill.review.verdicts import by_subject
from workers.review.additions import additions, join
from workers.service.repeating import repeat

router = page_router(prefix="/desk/verdicts")

Text = Annotated[str, Form()]
Number = Annotated[int, Form(ge=0, le=LARGEST)]
_SHOWN = 15


@router.get("")
def overview(
    request: Request,
    desk: Desk,
    start: Start = 0,
    skip: Start = 0,
    q: Annotated[str, Query(max_length=500, pattern="^[^\\x00]*$")] = "",
    answer: Literal["", "accepted", "rejected", "unlisted", "unclear"] = "",
) -> Response:
    """`start` counts the conflicts, and `skip` the verdicts that were searched for."""
    added = additions(desk.service.backend)
    filters = {"words": [q] if q.strip() else None, "answer": answer}
    with desk.database.read() as connection:
        total, disputed = verdicts.conflicts(connection, start, _SHOWN)
        return page(
            request,
            "verdicts",
            counts=verdicts.counts(connection),
            agreement=verdicts.agreement(connection),
            additions=added,
            titles={
                own.lexicon: desk.store.opened(own.lexicon).meta["title"]
                for own in added
                if own.lexicon in desk.store
            },
            imports=[
                own._asdict() | {"created_at": iso(own.created_at)} for own in verdicts.imports(connection)
            ],
            recent=[[verdict] for verdict in verdicts.newest(connection, _SHOWN, start=skip, **filters)],
            found=verdicts.count(connection, **filters),
            search={"q": q, "answer": answer},
            skip=skip,
            conflicts=list(by_subject(disputed).values()),
            total=total,
            start=start,
            step=_SHOWN,
        )


@router.post("/undo", dependencies=[needs("review")])
def take_back(request: Request, desk: Desk, verdict: Number, reviewer: Text, next: Text = "/") -> Response:
    desk.undo(verdict, reviewer=signed(request.state.caller, reviewer))
    return redirect(access.own_path(next))


@router.post("/adopt", dependencies=[needs("review")])
def adopt(request: Request, desk: Desk, verdict: Number) -> Response:
    desk.adopt(verdict, reviewer=reviewer_of(request))
    return redirect("/desk/verdicts")


@router.post("/join", dependencies=[needs("review"), needs("submit")])
def join_lexicon(desk: Desk, language: Text, naming: Text) -> Response:
    """Then the run in which the last sense was accepted is run again, if it is still here."""
    backend = desk.service.backend
    lexicon = join(backend, language, naming).resource.id
    (added,) = additions(backend, language, naming)
    with suppress(NotFoundError):
        run = desk.service.run(
            max((own.verdict for own in added.senses), key=lambda own: own.created_at).run or 0
        )
        return redirect(f"/desk/runs/{repeat(desk.service, run, {language: lexicon}).id}/changes")
    return redirect(f"/desk/resources/{lexicon}")


@router.get("/{subject}")
def revisit(desk: Desk, subject: str) -> Response:
    """Lead to a subject in the queue of a run that has it, or else to its word."""
    with desk.database.read() as connection:
        given = verdicts.newest(connection, _SHOWN, subjects=[subject] if subject.isalnum() else [])
    for verdict in given:
        with suppress(NotFoundError):
            index = desk.indexes.of(desk.service.run(verdict.run or 0), wait=True)
            for item in index.about(subject)[0]:
                at = "{}.{}".format(*index.place(item))
                return redirect(
                    f"/desk/runs/{verdict.run}/review", at=at, judged="conflict" if len(given) > 1 else ""
                )
    if not given:
        raise NotFoundError("no verdict stands on this")
    return redirect("/desk/verdicts", q=given[0].word)
