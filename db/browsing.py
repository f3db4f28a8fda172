"""A run's items: the result rows that a person looks through and judges. Every query uses the primary key."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    Text,
    and_,
    case,
    cast,
    func,
    literal,
    or_,
    select,
    true,
)

from db.tables import RESULTS, jobs
from sensemill.comparison.job import CHANGE, COMPARE
from sensemill.discovery.job import DISCOVER
from sensemill.errors import InputError
from sensemill.jobs import JOBS
from sensemill.kinds import Review
from sensemill.review.verdicts import LIKELY_UNLISTED


@dataclass(frozen=True)
class Items:
    """The items of one kind of verdict. `identity` tells a subject from others, and starts with its language.

    `group` names the filter that an answered item falls under, and `certainty` and `weight` sort them.
    """

    identity: Sequence[ColumnElement[Any]]
    group: ColumnElement[Any]
    certainty: ColumnElement[Any]
    weight: ColumnElement[Any]
    which: ColumnElement[bool] = field(default_factory=true)


def _lemma(row: Any) -> ColumnElement[Any]:
    return case((row.lemma != "", row.lemma), else_=row.word)


def _usual_senses(row: Any) -> Items:
    return Items(
        (row.language, row.lemma, row.pos),
        case((row.senses == 1, "only sense"), (row.listed == 1, "agrees"), else_="disagrees"),
        row.probability,
        row.probability,
        or_(row.rank == 1, row.rank.is_(None)),
    )


def _links(row: Any) -> Items:
    group = case((row.sense == "", "unlinked"), else_="linked")
    return Items((row.language, _lemma(row), row.prototype), group, row.probability, row.uses)


def _uses(row: Any) -> Items:
    return Items(
        (row.language, _lemma(row), jobs.c.text, jobs.c.start),
        case((row.unlisted >= LIKELY_UNLISTED, "likely unlisted"), else_="likely listed"),
        func.abs(row.unlisted - LIKELY_UNLISTED),
        row.unlisted,
    )


def _tagged_words(row: Any) -> Items:
    """A word is the same use as in a score run on its sentence."""
    return replace(_uses(row), identity=(row.language, row.lemma, jobs.c.text, row.start - jobs.c.start))


def _findings(row: Any) -> Items:
    about = case(
        (row.kind == "unattested sense", row.sense), else_=func.coalesce(cast(row.prototype, Text), row.group)
    )
    return Items((row.language, _lemma(row), row.kind, about), row.kind, row.score, rank(DISCOVER.name))


def _changes(row: Any) -> Items:
    identity = (row.language, _lemma(row), literal(CHANGE), row.pos + " " + row.sense + row.group)
    return Items(identity, case((row.trend == "", "steady"), else_=row.trend), row.change, row.change)


def rank(kind: str) -> ColumnElement[Any]:
    """What orders a whole run's rows, highest first. A score is at most 1."""
    job = JOBS[kind]
    own = RESULTS[kind].c
    if not job.ranked_apart:
        return own[job.ranked_by]
    sections = {name: 2 * place for place, name in enumerate(reversed(job.ranked_apart))}
    return own[job.ranked_by] + case(sections, value=own.kind)


# Each reads the columns of a table of results that takes this kind of verdict.
_ITEMS = {"usual": _usual_senses, "link": _links, "use": _uses, "finding": _findings}


def review_of(kind: str) -> Review:
    if review := JOBS[kind].review:
        return review
    raise InputError(f"the results of a {kind} run take no verdicts")


@cache
def _items(kind: str) -> Items:
    if JOBS[kind].reads == "text":
        return _tagged_words(RESULTS[kind].c)
    if kind == COMPARE.name:
        return _changes(RESULTS[kind].c)
    return _ITEMS[review_of(kind).verdict](RESULTS[kind].c)


def identity(kind: str) -> list[ColumnElement[Any]]:
    return [column.label(f"identity_{number}") for number, column in enumerate(_items(kind).identity)]


def outline(connection: Connection, kind: str, run_id: int, start: int, stop: int) -> Sequence[Row[Any]]:
    """What sorting and searching need of the items of some jobs, and then each one's identity."""
    items = _items(kind)
    own = RESULTS[kind].c
    answered = own.status == "ok"
    group = case((answered, items.group), else_=own.status)
    columns = (own.position, own.ordinal, _headword(kind), group, answered, items.certainty, items.weight)
    query = _query(kind, run_id, *columns).where(items.which, own.position.between(start, stop - 1))
    if has_text(kind):
        query = query.where(jobs.c.position.between(start, stop - 1))
    return connection.execute(query.order_by(own.position, own.ordinal)).all()


def rows(connection: Connection, kind: str, run_id: int, positions: Sequence[int]) -> Sequence[Row[Any]]:
    """The whole rows of some jobs, each with its identity last. A use has its text, too."""
    own = RESULTS[kind].c
    query = _query(kind, run_id, *_shown(kind)).where(own.position.in_(positions))
    if has_text(kind):
        query = query.where(jobs.c.position.in_(positions))
    return connection.execute(query.order_by(own.position, own.ordinal)).all()


def runs_with(connection: Connection, kind: str, run_ids: Sequence[int], word: str) -> set[int]:
    """Those of some runs that have a row for a word or lemma. Every row of theirs is read."""
    own = RESULTS[kind].c
    return set(connection.scalars(select(own.run_id).distinct().where(own.run_id.in_(run_ids), _is(own, word))))


def jobs_with(connection: Connection, kind: str, run_id: int, word: str) -> list[int]:
    own = RESULTS[kind].c
    return sorted(
        connection.scalars(select(own.position).distinct().where(own.run_id == run_id, _is(own, word)))
    )


def _is(row: Any, word: str) -> ColumnElement[bool]:
    spellings = {word, word.lower(), word.title(), word.upper()}
    return or_(row.word.in_(spellings), row.lemma.in_(spellings))


def has_text(kind: str) -> bool:
    """Whether an item is a word in its job's sentence."""
    return JOBS[kind].reads in ("uses", "text")


def _headword(kind: str) -> ColumnElement[Any]:
    """What an item is listed and searched under. For a word of running text, that is its lemma."""
    own = RESULTS[kind].c
    return _lemma(own) if JOBS[kind].reads == "text" else own.word


def _shown(kind: str) -> list[ColumnElement[Any]]:
    own = RESULTS[kind].c
    match JOBS[kind].reads:
        case "uses":
            return [*own, *jobs.c["pos", "text", "start", "end"]]
        case "text":
            found = [(own[edge] - jobs.c.start).label(f"found_{edge}") for edge in ("start", "end")]
            others = [column for column in own if column.name != "word"]
            return [*others, _headword(kind).label("word"), jobs.c.text, *found]
    return list(own)


def _query(kind: str, run_id: int, *columns: ColumnElement[Any]) -> Select[Any]:
    table = RESULTS[kind]
    query = select(*columns, *identity(kind)).select_from(table).where(table.c.run_id == run_id)
    if not has_text(kind):
        return query
    return query.join(jobs, and_(jobs.c.run_id == run_id, jobs.c.position == table.c.position))
