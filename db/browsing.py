"""A run's items: the result rows that a person looks through and judges. Every query uses the primary key."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Text, and_, case, cast, func, or_, select, true

from db.tables import RESULTS, findings, jobs, links, use_scores, usual_senses
from sensemill.errors import InputError


@dataclass(frozen=True)
class Items:
    """One kind of run's items. `identity` tells a subject from others: language, word, and what else it takes.

    `group` names the filter that an answered item falls under, and `certainty` and `weight` sort them.
    """

    identity: Sequence[ColumnElement[Any]]
    group: ColumnElement[Any]
    certainty: ColumnElement[Any]
    weight: ColumnElement[Any]
    which: ColumnElement[bool] = field(default_factory=true)


_usual, _link, _score, _finding = usual_senses.c, links.c, use_scores.c, findings.c
ITEMS = {
    "mfs": Items(
        (_usual.language, _usual.lemma, _usual.pos),
        case((_usual.senses == 1, "only sense"), (_usual.listed == 1, "agrees"), else_="disagrees"),
        _usual.probability,
        _usual.probability,
        or_(_usual.rank == 1, _usual.rank.is_(None)),
    ),
    "link": Items(
        (_link.language, _link.word, _link.prototype),
        case((_link.sense == "", "unlinked"), else_="linked"),
        _link.probability,
        _link.uses,
    ),
    "score": Items(
        (*_score["language", "word"], *jobs.c["text", "start"]),
        case((_score.unlisted >= 0.5, "likely unlisted"), else_="likely listed"),
        func.abs(_score.unlisted - 0.5),
        _score.unlisted,
    ),
    "discover": Items(
        (
            *_finding["language", "word", "kind"],
            case(
                (_finding.kind == "unattested sense", _finding.sense),
                else_=func.coalesce(cast(_finding.prototype, Text), ""),
            ),
        ),
        _finding.kind,
        _finding.score,
        _finding.score,
    ),
}


def identity(kind: str) -> list[ColumnElement[Any]]:
    if kind not in ITEMS:
        raise InputError(f"the results of a {kind} run take no verdicts")
    return [column.label(f"identity_{number}") for number, column in enumerate(ITEMS[kind].identity)]


def outline(connection: Connection, kind: str, run_id: int, start: int, stop: int) -> Sequence[Row[Any]]:
    """What sorting and searching need of the items of some jobs, and then each one's identity."""
    items, own = ITEMS[kind], RESULTS[kind].c
    answered = own.status == "ok"
    group = case((answered, items.group), else_=own.status)
    columns = (own.position, own.ordinal, own.word, group, answered, items.certainty, items.weight)
    query = _query(kind, run_id, *columns).where(items.which, own.position.between(start, stop - 1))
    if kind == "score":
        query = query.where(jobs.c.position.between(start, stop - 1))
    return connection.execute(query.order_by(own.position, own.ordinal)).all()


def rows(connection: Connection, kind: str, run_id: int, positions: Sequence[int]) -> Sequence[Row[Any]]:
    """The whole rows of some jobs, each with its identity last. A use has its text, too."""
    own = RESULTS[kind].c
    asked = jobs.c["pos", "text", "start", "end"] if kind == "score" else ()
    query = _query(kind, run_id, *own, *asked).where(own.position.in_(positions))
    if kind == "score":
        query = query.where(jobs.c.position.in_(positions))
    return connection.execute(query.order_by(own.position, own.ordinal)).all()


def _query(kind: str, run_id: int, *columns: ColumnElement[Any]) -> Select[Any]:
    table = RESULTS[kind]
    query = select(*columns, *identity(kind)).select_from(table).where(table.c.run_id == run_id)
    if kind != "score":
        return query
    return query.join(jobs, and_(jobs.c.run_id == run_id, jobs.c.position == table.c.position))
