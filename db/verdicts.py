"""Verdicts. A reviewer's new verdict on a subject replaces the standing one, which comes back on undo."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    and_,
    bindparam,
    cast,
    delete,
    func,
    insert,
    literal_column,
    select,
    union_all,
    update,
)

from db.database import lock_text
from db.status import iso
from db.tables import verdicts
from sensemill.errors import NotFoundError
from sensemill.language.spelling import key_of
from sensemill.review.verdicts import ACCEPTED, NEW_SENSES, UNCLEAR, Agreement, Verdict, kappa

_AT_ONCE = 1000
_GIVEN = ("answer", "gloss", "descriptor", "pos", "headword", "seen")


def add(connection: Connection, given: Sequence[Verdict], *, repeats: bool = False) -> None:
    """Store one reviewer's verdicts. One like the standing verdict is stored only with `repeats`."""
    lock_text(connection, verdicts.name)
    distinct = list({verdict.subject: verdict for verdict in given}.values())
    now = datetime.now(UTC)
    for start in range(0, len(distinct), _AT_ONCE):
        part = distinct[start : start + _AT_ONCE]
        earlier = standing(connection, reviewer=part[0].reviewer, subjects=[new.subject for new in part])
        same = set() if repeats else set(map(_content, earlier))
        if fresh := [new for new in part if _content(new) not in same]:
            replaced = _where(reviewer=part[0].reviewer, subjects=[new.subject for new in fresh])
            connection.execute(update(verdicts).where(replaced).values(standing=False))
            rows = [
                new._asdict() | {"created_at": now, "key": key_of(new.word), "standing": True} for new in fresh
            ]
            connection.execute(insert(verdicts), [{k: v for k, v in row.items() if k != "id"} for row in rows])


def undo(connection: Connection, id: int, reviewer: str) -> Verdict:
    """Remove one of a reviewer's verdicts, and let the one before it stand."""
    for verdict in _removed(connection, reviewer, verdicts.c.id == id):
        return verdict
    raise NotFoundError(f"{reviewer} has no verdict {id}")


def undo_import(connection: Connection, batch: str, reviewer: str) -> int:
    """Remove what a reviewer's import stored, and let what it replaced stand. Says how many."""
    if batch.isalnum() and (removed := _removed(connection, reviewer, verdicts.c.batch == batch)):
        return len(removed)
    raise NotFoundError(f"{reviewer} has no import {batch[:40]!r}")


def imports(connection: Connection) -> Sequence[Any]:
    """Each import's `batch`, `reviewer`, `labels` and `created_at`, the newest first."""
    moment = func.max(verdicts.c.created_at).label("created_at")
    query = select(*verdicts.c["batch", "reviewer"], func.count().label("labels"), moment)
    query = query.where(verdicts.c.batch != "").group_by(*verdicts.c["batch", "reviewer"])
    return connection.execute(query.order_by(moment.desc())).all()


def _removed(connection: Connection, reviewer: str, chosen: ColumnElement[bool]) -> list[Verdict]:
    lock_text(connection, verdicts.name)
    own = verdicts.c.reviewer == reviewer
    removed = _fetched(connection, _all().where(own, chosen))
    connection.execute(delete(verdicts).where(own, chosen))
    let_newest_stand(connection, [verdict.subject for verdict in removed])
    return removed


def let_newest_stand(connection: Connection, subjects: Sequence[str]) -> None:
    """Of each reviewer's verdicts on each of these subjects."""
    for start in range(0, len(subjects), _AT_ONCE):
        about = verdicts.c.subject.in_(subjects[start : start + _AT_ONCE])
        last = select(func.max(verdicts.c.id)).where(about).group_by(*verdicts.c["subject", "reviewer"])
        connection.execute(
            update(verdicts).where(about).values(standing=verdicts.c.id.in_(last.correlate(None)))
        )


def of_version_0_1(connection: Connection) -> list[Verdict]:
    """Those that do not yet say which senses their reviewer saw, standing or not."""
    return _fetched(connection, _all().where(verdicts.c.inventory == ""))


def amend(connection: Connection, verdict: Verdict) -> None:
    changes = {name: getattr(verdict, name) for name in ("word", "subject", "seen", "inventory")}
    connection.execute(
        update(verdicts).where(verdicts.c.id == verdict.id).values(**changes, key=key_of(verdict.word))
    )


def from_elsewhere(connection: Connection, language: str, naming: str, inventory: str) -> list[Verdict]:
    """The standing verdicts that were given with other senses at hand than these."""
    is_other = (verdicts.c.inventory < inventory) | (verdicts.c.inventory > inventory)  # so the index is used
    return _fetched(connection, _all().where(_where(language=language, naming=naming), is_other))


def standing(
    connection: Connection, *, after: int = 0, limit: int | None = None, **filters: Any
) -> list[Verdict]:
    """Standing verdicts, oldest first. The filters are columns, `subjects`, `words` or ids to go `without`."""
    query = _all().where(_where(**filters), verdicts.c.id > after).order_by(verdicts.c.id).limit(limit)
    return _fetched(connection, query)


def newest(connection: Connection, limit: int, *, start: int = 0, **filters: Any) -> list[Verdict]:
    query = _all().where(_where(**filters)).order_by(verdicts.c.id.desc())
    return _fetched(connection, query.offset(start).limit(limit))


def count(connection: Connection, **filters: Any) -> int:
    return connection.scalar(select(func.count()).where(_where(**filters))) or 0


def stamp(connection: Connection) -> tuple[Any, ...]:
    """Something that changes whenever a verdict is added or removed."""
    return tuple(connection.execute(select(func.count(), func.max(verdicts.c.id))).one())


def subjects(connection: Connection, kind: str, *, tied: bool = False, **filters: Any) -> str:
    """The subjects with a verdict, or with a conflict, in one string: far quicker than a row each."""
    wanted = _where(kind=kind, **filters)
    chosen = (_tied(wanted) if tied else select(verdicts.c.subject).where(wanted)).subquery()
    return connection.scalar(select(func.aggregate_strings(chosen.c.subject, ""))) or ""


def answers(connection: Connection, kind: str, without: Collection[int] = ()) -> Sequence[Any]:
    """Each standing verdict of a kind as its subject and answer."""
    return connection.execute(
        select(*verdicts.c["subject", "answer"]).where(_where(kind=kind, without=without))
    ).all()


def conflicts(connection: Connection, start: int, limit: int) -> tuple[int, list[Verdict]]:
    """How many subjects have a tie for the most votes, and the verdicts on some of them, the newest first."""
    tied = _tied(_where()).subquery()
    query = select(tied.c.subject, func.count().over().label("total")).order_by(tied.c.last.desc())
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


def new_senses(connection: Connection, **filters: Any) -> list[Verdict]:
    """All standing verdicts on the findings that someone accepted as a new sense."""
    is_new = and_(_where(kind="finding", answer=ACCEPTED, **filters), verdicts.c.finding.in_(NEW_SENSES))
    about = verdicts.c.subject.in_(select(verdicts.c.subject).where(is_new).correlate(None))
    return _fetched(connection, _all().where(_where(), about).order_by(verdicts.c.id))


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
            one.c.answer.label("first"),
            other.c.answer.label("second"),
        )
        .join(other, and_(one.c.subject == other.c.subject, one.c.reviewer < other.c.reviewer))
        .where(one.c.standing, other.c.standing, one.c.answer != UNCLEAR, other.c.answer != UNCLEAR)
        .cte()
    )
    keys = ("kind", "reviewer", "other")
    same = cast(pairs.c.first == pairs.c.second, Integer).label("same")
    yes = literal_column("1", Integer)
    no = literal_column("0", Integer)
    sides = union_all(
        select(*pairs.c[keys], pairs.c.first.label("answer"), yes.label("firsts"), no.label("seconds"), same),
        select(*pairs.c[keys], pairs.c.second, no, yes, no),
    ).subquery()
    sums = (func.sum(sides.c[name]).label(name) for name in ("firsts", "seconds", "same"))
    by_answer = select(*sides.c[keys], *sums).group_by(*sides.c[keys], sides.c.answer).subquery()
    totals = map(func.sum, (by_answer.c.firsts, by_answer.c.same, by_answer.c.firsts * by_answer.c.seconds))
    found = []
    for row in connection.execute(select(*by_answer.c[keys], *totals).group_by(*by_answer.c[keys])):
        subjects, alike, matches = map(int, row[3:])
        found.append(
            Agreement(
                row.kind, row.reviewer, row.other, subjects, alike / subjects, kappa(subjects, alike, matches)
            )
        )
    return sorted(found)


def _where(
    *,
    subjects: Sequence[str] | None = None,
    words: Sequence[str] | None = None,
    without: Collection[int] = (),
    **columns: Any,
) -> ColumnElement[bool]:
    conditions = [verdicts.c[name] == value for name, value in columns.items() if value]
    if subjects is not None:
        conditions.append(verdicts.c.subject.in_(subjects))
    if without:  # there may be more than a statement can have parameters
        conditions.append(
            verdicts.c.id.not_in(bindparam(None, list(without), expanding=True, literal_execute=True))
        )
    if words is not None:
        conditions.append(verdicts.c["key"].in_([key_of(word) for word in words]))
    return and_(verdicts.c.standing, *conditions)


def _tied(chosen: ColumnElement[bool]) -> Select[Any]:
    """The `subject` and `last` verdict of each conflict."""
    clear = and_(chosen, verdicts.c.answer != UNCLEAR)
    differing = select(verdicts.c.subject).where(clear).group_by(verdicts.c.subject)
    differing = differing.having(func.min(verdicts.c.answer) != func.max(verdicts.c.answer))
    votes = (
        select(
            verdicts.c.subject,
            func.max(verdicts.c.id).label("last"),
            func.rank().over(partition_by=verdicts.c.subject, order_by=func.count().desc()).label("place"),
        )
        .where(clear, verdicts.c.subject.in_(differing.correlate(None)))
        .group_by(*verdicts.c["subject", "answer"])
        .subquery()
    )
    query = select(votes.c.subject, func.max(votes.c.last).label("last")).where(votes.c.place == 1)
    return query.group_by(votes.c.subject).having(func.count() > 1)


def _all() -> Select[Any]:
    return select(*verdicts.c[Verdict._fields])


def _fetched(connection: Connection, query: Select[Any]) -> list[Verdict]:
    rows = connection.execute(query).all()
    return [Verdict._make(row)._replace(created_at=iso(row.created_at)) for row in rows]


def _content(verdict: Verdict) -> tuple[str, ...]:
    return verdict.subject, *(getattr(verdict, name) for name in _GIVEN)
