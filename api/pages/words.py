"""A word's page. Its address names the word, so it outlives any run."""

from collections import Counter
from contextlib import suppress
from typing import Annotated, NamedTuple

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from api.context import LARGEST, Desk
from api.pages.rendering import page, page_router
from db import verdicts
from sensemill.errors import NotFoundError
from sensemill.files.readers import checked_word
from sensemill.jobs import JOBS
from sensemill.review.verdicts import UNLISTED, by_subject
from sensemill.runs import Run
from workers.review.portrait import Portrait, jobs_of, portrait
from workers.review.sources import ShownSense

router = page_router()

Choice = Annotated[int, BeforeValidator(lambda text: text or 0), Query(ge=0, le=LARGEST)]

_OFFERED_RUNS = 20
_SEARCHED_RUNS = 8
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
    recent = [each for each in desk.service.runs(_OFFERED_RUNS) if _serves(each, language)]
    first = _named(desk, run, language) or _holding(desk, recent, language, word)
    language = language or (first and _language_in(desk, first, word)) or ""
    chosen = [(first, job), (first and _named(desk, beside, language), None)]
    portraits = [portrait(desk, own, language, word, hint) for own, hint in chosen if own]
    lemmas = {row.lemma for each in portraits if each.verdict_kind == "usual" for row in each.rows}
    with desk.database.read() as connection:
        given = verdicts.newest(connection, _VERDICTS, language=language, words=[word, *filter(None, lemmas)])
    offered = {
        each.id: each for each in [*recent, *(shown.run for shown in portraits)] if _serves(each, language)
    }
    return page(
        request,
        "word",
        word=word,
        language=language,
        portraits=portraits,
        badges=_badges(portraits),
        offered=list(offered.values()),
        gone=run if run and not (first and first.id == run) else None,
        subjects=list(by_subject(given).values()),
    )


def _serves(run: Run, language: str) -> bool:
    return bool(JOBS[run.kind].review) and any(language in ("", part.language) for part in run.languages)


def _named(desk: Desk, run_id: int, language: str) -> Run | None:
    with suppress(NotFoundError):
        return run if _serves(run := desk.service.run(run_id), language) else None
    return None


def _holding(desk: Desk, recent: list[Run], language: str, word: str) -> Run | None:
    for run in recent[:_SEARCHED_RUNS]:
        if jobs_of(desk, run, language or _language_in(desk, run, word), word):
            return run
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
    badges = {
        id: Badge(str(place), colours.get(id, "c0"), sense, place, largest.get(id, 0) < _MINOR)
        for place, (id, sense) in enumerate(senses.items(), 1)
    }
    return badges | {
        UNLISTED: Badge("?", "none", ShownSense("", gloss="No listed sense"), len(badges) + 1, False)
    }
