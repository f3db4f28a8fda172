"""Verdicts. A reviewer's new verdict on a subject replaces the standing one, which comes back on undo."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, delete, func, insert, select, update

from db.database import lock_text
from db.status import iso
from db.tables import verdicts
from sensemill.errors import NotFoundError
from sensemill.language.spelling import key_of
from sensemill.review.verdicts import ACCEPTED, NEW_SENSES, UNCLEAR, UNLISTED, Agreement, Verdict, kappa

_AT_ONCE = 1000
_GIVEN = ("answer", "gloss", "descriptor", "pos")


def add(connection: Connection, given: Sequence[Verdict]) -> None:
    """Store one reviewer's verdicts. One that repeats the standing verdict changes nothing."""
    lock_text(connection, verdicts.name)
    distinct = list({verdict.subject: verdict for verdict in given}.values())
    now = datetime.now(UTC)
    for start in range(0, len(distinct), _AT_ONCE):
        part = distinct[start : start + _AT_ONCE]
        earlier = standing(connection, reviewer=part[0].reviewer, subjects=[new.subject for new in part])
        same = {_content(old) for old in earlier}
        if fresh := [new for new in part if _content(new) not in same]:
            replaced = _where(reviewer=part[0].reviewer, subjects=[new.subject for new in fresh])
            connection.execute(update(verdicts).where(replaced).values(standing=False))
            rows = [
                new._asdict() | {"created_at": now, "key": key_of(new.word), "standing": True} for new in fresh
            ]
            connection.execute(insert(verdicts), [{k: v for k, v in row.items() if k != "id"} for row in rows])


def undo(connection: Connection, id: int, reviewer: str) -> Verdict:
    """Remove one of a reviewer's verdicts, and let the one before it stand."""
    lock_text(connection, verdicts.name)
    own = verdicts.c.reviewer == reviewer
    for verdict in _fetched(connection, _all().where(own, verdicts.c.id == id)):
        connection.execute(delete(verdicts).where(verdicts.c.id == id))
        last = connection.scalar(
            select(func.max(verdicts.c.id)).where(own, verdicts.c.subject == verdict.subject)
        )
        connection.execute(update(verdicts).where(verdicts.c.id == last).values(standing=True))
        return verdict
    raise NotFoundError(f"{reviewer} has no verdict {id}")


def standing(
    connection: Connection, *, after: int = 0, limit: int | None = None, **filters: Any
) -> list[Verdict]:
    """Standing verdicts, oldest first. The filters are columns, `subjects` or `words`."""
    query = _all().where(_where(**filters), verdicts.c.id > after).order_by(verdicts.c.id).limit(limit)
    return _fetched(connection, query)


def newest(connection: Connection, limit: int, **filters: Any) -> list[Verdict]:
    return _fetched(connection, _all().where(_where(**filters)).order_by(verdicts.c.id.desc()).limit(limit))


def stamp(connection: Connection) -> tuple[Any, ...]:
    """Something that changes whenever a verdict is added or removed."""
    return tuple(connection.execute(select(func.count(), func.max(verdicts.c.id))).one())


def subjects(connection: Connection, kind: str, *, reviewer: str = "", disputed: bool = False) -> str:
    """The subjects with a verdict, or with conflicting ones, in one string: far quicker than a row each."""
    query = _disputed() if disputed else select(verdicts.c.subject)
    chosen = query.where(_where(kind=kind, reviewer=reviewer)).subquery()
    return connection.scalar(select(func.aggregate_strings(chosen.c.subject, ""))) or ""


def answers(connection: Connection, kind: str) -> Sequence[Any]:
    """Each standing verdict of a kind as its subject and answer."""
    return connection.execute(select(*verdicts.c["subject", "answer"]).where(_where(kind=kind))).all()


def conflicts(connection: Connection, start: int, limit: int) -> tuple[int, list[Verdict]]:
    """How many subjects have conflicting verdicts, and the verdicts on some of them, newest conflict first."""
    query = _disputed().add_columns(func.count().over().label("total")).order_by(func.max(verdicts.c.id).desc())
    rows = connection.execute(query.offset(start).limit(limit)).all()
    places = {row[0]: place for place, row in enumerate(rows)}
    found = standing(connection, subjects=list(places))
    return rows[0].total if rows else 0, sorted(found, key=lambda verdict: places[verdict.subject])


def counts(connection: Connection) -> dict[str, Counter[str]]:
    """How many verdicts of each kind stand for each reviewer."""
    groups = verdicts.c.reviewer, verdicts.c.kind
    found: dict[str, Counter[str]] = defaultdict(Counter)
    query: Select[str, str, int] = select(*groups, func.count()).where(_where()).group_by(*groups)
    for reviewer, kind, number in connection.execute(query):
        found[reviewer][kind] = number
    return dict(sorted(found.items()))


def accepted(connection: Connection) -> Sequence[Any]:
    """Each language and naming that has accepted new senses."""
    query = select(*verdicts.c["language", "naming"]).distinct().order_by(*verdicts.c["language", "naming"])
    new = verdicts.c.finding.in_(NEW_SENSES)
    return connection.execute(query.where(_where(kind="finding", answer=ACCEPTED), new)).all()


def resources(connection: Connection) -> set[str]:
    """The ids of the lexicons and models that verdicts were given on."""
    pairs = connection.execute(select(verdicts.c.lexicon, verdicts.c.model).distinct())
    return {id for pair in pairs for id in pair if id}


def agreement(connection: Connection) -> list[Agreement]:
    one = verdicts.alias()
    other = verdicts.alias()
    pairs = (
        select(
            one.c.kind,
            one.c.reviewer,
            other.c.reviewer.label("other"),
            one.c.answer.in_([UNLISTED, ACCEPTED]).label("first"),
            other.c.answer.in_([UNLISTED, ACCEPTED]).label("second"),
            (one.c.answer == other.c.answer).label("same"),
        )
        .join(other, and_(one.c.subject == other.c.subject, one.c.reviewer < other.c.reviewer))
        .where(one.c.standing, other.c.standing, one.c.answer != UNCLEAR, other.c.answer != UNCLEAR)
        .subquery()
    )
    tables: dict[tuple[str, str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    alike = Counter[tuple[str, str, str]]()
    for kind, a, b, first, second, same, number in connection.execute(
        select(pairs, func.count()).group_by(*pairs.c)
    ):
        tables[kind, a, b][bool(first), bool(second)] += number
        alike[kind, a, b] += number * same
    return [
        Agreement(*pair, table.total(), alike[pair] / table.total(), kappa(table))
        for pair, table in sorted(tables.items())
    ]


def _where(
    *, subjects: Sequence[str] | None = None, words: Sequence[str] | None = None, **columns: Any
) -> ColumnElement[bool]:
    conditions = [verdicts.c[name] == value for name, value in columns.items() if value]
    if subjects is not None:
        conditions.append(verdicts.c.subject.in_(subjects))
    if words is not None:
        conditions.append(verdicts.c["key"].in_([key_of(word) for word in words]))
    return and_(verdicts.c.standing, *conditions)


def _disputed() -> Select[Any]:
    query = (
        select(verdicts.c.subject).where(_where(), verdicts.c.answer != UNCLEAR).group_by(verdicts.c.subject)
    )
    return query.having(func.min(verdicts.c.answer) != func.max(verdicts.c.answer))


def _all() -> Select[Any]:
    return select(*verdicts.c[Verdict._fields])


def _fetched(connection: Connection, query: Select[Any]) -> list[Verdict]:
    rows = connection.execute(query).all()
    return [Verdict._make(row)._replace(created_at=iso(row.created_at)) for row in rows]


def _content(verdict: Verdict) -> tuple[str, ...]:
    return verdict.subject, *(getattr(verdict, name) for name in _GIVEN)
