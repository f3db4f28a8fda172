"""Which of a run's items a person is looking at, in which order, and which comes next."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from db import browsing, verdicts
from db.subjects import Subjects
from sensemill.arrays import Array
from sensemill.review.verdicts import Verdict, by_subject
from sensemill.runs import Run
from workers.review.desk import Desk

Place = tuple[int, int]
"""An item's job, and its row in that job."""


@dataclass(frozen=True)
class Wanted:
    """`q` is the start of a word, `show` a group of `db.browsing`, and `judged` is yes, no or conflict."""

    q: str = ""
    show: str = ""
    language: str = ""
    judged: str = ""
    sort: str = "input"


class Listed(NamedTuple):
    row: Any
    verdicts: list[Verdict]


class Turn(NamedTuple):
    """A reviewer's next item, if any is left, and how many of the queue's `total` they have judged."""

    place: Place | None
    judged: int
    total: int


class Selection:
    """The items of a run that pass a person's filters, in their order."""

    def __init__(self, desk: Desk, run: Run, wanted: Wanted):
        self.outdated = desk.service.validities.outdated(run)
        self._database = desk.database
        self._run = run
        self._sort = wanted.sort
        self._subject = Subjects(run)
        self.index = index = desk.indexes.of(run)
        self._chosen = np.ones(len(index), bool)
        if wanted.q.strip():
            self._chosen &= index.matching(wanted.q, prefix=True)
        if wanted.show:
            self._chosen &= index.in_group(wanted.show)
        if wanted.language:
            self._chosen &= index.in_language(wanted.language)
        if wanted.judged:
            judged = self._judged(tied=wanted.judged == "conflict")
            self._chosen &= ~judged & index.judgeable if wanted.judged == "no" else judged

    def __len__(self) -> int:
        return int(np.count_nonzero(self._chosen))

    def keep_judged_by(self, reviewer: str) -> int:
        """Leave out what the reviewer has yet to judge, and say how much of the run that is."""
        waiting = self.index.judgeable & ~self._judged(reviewer=reviewer)
        self._chosen &= ~waiting
        return int(np.count_nonzero(waiting))

    def places(self) -> Iterator[Place]:
        return map(self.index.place, self.index.ordered(self._chosen, self._sort))

    def page(self, start: int, count: int) -> list[Listed]:
        items = self.index.ordered(self._chosen, self._sort)[start : start + count]
        places = [self.index.place(item) for item in items]
        with self._database.read() as connection:
            found = browsing.rows(connection, self._run.kind, self._run.id, [job for job, _ in places])
            by_place = {(row.position, row.ordinal): row for row in found}
            rows = [by_place[place] for place in places if place in by_place]  # a retry removes some
            subjects = list(map(self._subject, rows))
            given = by_subject(verdicts.standing(connection, subjects=subjects, without=self.outdated))
        return [Listed(row, given.get(self._subject(row), [])) for row in rows]

    def turn(self, reviewer: str, after: Place | None, *, again: bool = False) -> Turn:
        """The first item past `after` that the reviewer has not judged, or with `again` any."""
        index = self.index
        judged = self._judged(reviewer=reviewer)
        queue = self._chosen & index.judgeable
        waiting = queue.copy() if again else queue & ~judged
        last = after and index.item(*after)
        if last is not None:
            waiting[last] = True  # it may have left the selection, but still marks the place
        order = index.ordered(waiting, self._sort)
        if last is not None:
            order = order[int(np.argmax(order == last)) + 1 :]
        counts = (int(np.count_nonzero(chosen)) for chosen in (queue & judged, queue))
        return Turn(index.place(order[0]) if len(order) else None, *counts)

    def _judged(self, **which: Any) -> Array:
        with self._database.read() as connection:
            return self.index.among(
                verdicts.subjects(connection, self._subject.kind, without=self.outdated, **which)
            )
