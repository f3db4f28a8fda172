"""All verdicts: who gave how many, how far they agree, and where they conflict."""

from contextlib import suppress

from fastapi import Request, Response

from api.context import Desk, Start
from api.pages.rendering import page, page_router, redirect
from db import verdicts
from sensemill.errors import NotFoundError
from sensemill.review.verdicts import by_subject

router = page_router(prefix="/desk/verdicts")

_SHOWN = 15


@router.get("")
def overview(request: Request, desk: Desk, start: Start = 0) -> Response:
    with desk.database.read() as connection:
        total, disputed = verdicts.conflicts(connection, start, _SHOWN)
        return page(
            request,
            "verdicts",
            counts=verdicts.counts(connection),
            agreement=verdicts.agreement(connection),
            accepted=verdicts.accepted(connection),
            recent=[[verdict] for verdict in verdicts.newest(connection, _SHOWN)],
            conflicts=list(by_subject(disputed).values()),
            total=total,
            start=start,
            step=_SHOWN,
        )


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
    return redirect("/desk/word", language=given[0].language, word=given[0].word)
