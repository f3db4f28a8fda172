"""A word's page. Its address names the word, so it outlives any run."""

from collections import Counter
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from api.context import LARGEST, Desk
from api.pages.rendering import page, page_router, redirect, reviewer_of
from db import status, verdicts
from sensemill.errors import NotFoundError
from sensemill.files.readers import checked_word
from sensemill.jobs import JOBS
from sensemill.review.verdicts import UNLISTED, by_subject
from sensemill.runs import Run
from workers.review.portrait import Portrait, jobs_of, portrait, runs_with
from workers.review.sources import ShownSense

router = page_router()

Choice = Annotated[int, BeforeValidator(lambda text: text or 0), Query(ge=0, le=LARGEST)]

_COLOURS = 7
_VERDICTS = 60
_MINOR = 0.02  # senses with less than this share in every run are folded away


class Badge(NamedTuple):
    """How a sense is marked all over the page: by its number in the lexicon, and by a colour if it matters."""

    number: str
    colour: str
    sense: ShownSense
    place: int
    minor: bool


@router.get("/desk/word")
def word_page(
    request: Request,
    desk: Desk,
    word: str,
    language: str = "",
    run: Choice = 0,
    beside: Choice = 0,
    job: Annotated[int | None, Query(ge=0, lt=LARGEST)] = None,
) -> Response:
    word, _, language = checked_word(word, "", language)
    with desk.database.read() as connection:
        outlines = [
            own
            for own in status.outlines(connection)
            if JOBS[own.kind].review and language in ("", own.language)
        ]
    named = [own for id in dict.fromkeys([run, beside]) if (own := _named(desk, id, language))]
    gone = [id for id in (run, beside) if id and all(own.id != id for own in named)]
    shown = named or [desk.service.run(own.id) for own in runs_with(desk, outlines, word)[:1]]
    if not shown:
        return redirect("/desk/lookup", word=word, lang=language)
    language = language or _language_in(desk, shown[0], word)
    shown = [own for own in shown if _serves(own, language)]
    reviewer = reviewer_of(request) if request.state.caller.can("review") else ""
    portraits = [portrait(desk, own, language, word, job if own.id == run else None, reviewer) for own in shown]
    offered = [own for own in outlines if own.language == language]
    return page(request, "word", offered=offered, gone=gone, **word_context(desk, word, language, portraits))


def word_context(desk: Desk, word: str, language: str, portraits: list[Portrait]) -> dict[str, Any]:
    """What the parts of a word's page need."""
    lemmas = {row.lemma for each in portraits for row in each.rows}
    hidden = {id for each in portraits for id in each.hidden}
    with desk.database.read() as connection:
        given = verdicts.newest(connection, _VERDICTS, language=language, words=[word, *filter(None, lemmas)])
    subjects = by_subject(verdict for verdict in given if hidden.isdisjoint(verdict.answer.split()))
    return {
        "word": word,
        "language": language,
        "portraits": portraits,
        "badges": _badges(portraits),
        "subjects": list(subjects.values()),
    }


def _serves(run: Run, language: str) -> bool:
    return bool(JOBS[run.kind].review) and any(language in ("", part.language) for part in run.languages)


def _named(desk: Desk, run_id: int, language: str) -> Run | None:
    with suppress(NotFoundError):
        return run if _serves(run := desk.service.run(run_id), language) else None
    return None


def _language_in(desk: Desk, run: Run, word: str) -> str:
    languages = [part.language for part in run.languages]
    return next((code for code in languages if jobs_of(desk, run, code, word)), languages[0])


def _badges(portraits: list[Portrait]) -> dict[str, Badge]:
    senses = {id: sense for each in portraits for id, sense in each.senses.items()}
    largest: dict[str, float] = {}
    for each in portraits:
        shares = [(share.answer, share.share) for own in each.distributions for share in own.shares]
        shares += [(link.sense, link.prior) for link in each.links if link.sense]
        shares += [
            (answer, n / len(each.lines)) for answer, n in Counter(own.answer for own in each.lines).items()
        ]
        largest |= {answer: share for answer, share in sorted(shares) if share >= largest.get(answer, 0)}
    listed = sorted(largest.keys() - {UNLISTED}, key=lambda id: (-largest[id], id))
    senses |= {id: ShownSense(id) for id in listed if id not in senses}
    colours = {id: f"c{number}" for number, id in enumerate(listed[:_COLOURS], 1)}
    numbers = _numbers(portraits[0], list(senses))
    # The senses that nothing links to are what a reviewer of links looks for.
    least = 0 if portraits[0].verdict_kind == "link" else _MINOR
    badges = {
        id: Badge(str(numbers[id]), colours.get(id, "c0"), sense, place, largest.get(id, 0) < least)
        for place, (id, sense) in enumerate(senses.items(), 1)
    }
    return badges | {
        UNLISTED: Badge("?", "none", ShownSense("", gloss="No listed sense"), len(badges) + 1, False)
    }


def _numbers(first: Portrait, ids: list[str]) -> dict[str, int]:
    """As the queue has them: in the lexicon's order, and for a usual sense from 1 in each entry."""
    numbers = {id: number for number, id in enumerate(ids, 1)}
    for entry in first.distributions if first.verdict_kind == "usual" else ():
        numbers |= {share.answer: share.listed for share in entry.shares if share.listed}
    return numbers
