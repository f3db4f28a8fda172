"""Searches, filters and sorts a run's items in memory.

Indexes in the database would slow down the storing of every run's results, and few large runs are ever browsed.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
from functools import cached_property
from typing import Any

import numpy as np

from db import browsing
from db.database import Database
from db.subjects import Subjects
from sensemill.arrays import Array, spans
from sensemill.language.spelling import key_of
from sensemill.runs import Run

_QUICK_JOBS = 2000  # a run of this size is indexed while its page waits
_JOBS_AT_ONCE = 5000
_WORD_BYTES = 40
_KEPT_RUNS = 64
_KEPT_ITEMS = 5_000_000
_TYPES: tuple[Any, ...] = (
    np.int32,
    np.int32,
    f"S{_WORD_BYTES}",
    np.int16,
    np.int16,
    bool,
    np.float32,
    np.float64,
    np.uint64,
)


class RunIndex:
    """The items of a run's first `jobs` jobs, numbered in input order. Each array has a value for each item."""

    def __init__(self, database: Database, run: Run, jobs: int):
        self.stamp = _stamp(run)
        self.whole = jobs >= run.total
        self.group_names: list[str] = []
        self.language_names = [part.language for part in run.languages]
        parts = [[np.empty(0, kind) for kind in _TYPES], *self._parts(database, run, min(jobs, run.total))]
        (
            self.jobs,
            self.rows,
            words,
            self.groups,
            self.languages,
            answered,
            certainty,
            self.weights,
            subjects,
        ) = map(np.concatenate, zip(*parts, strict=True))
        self.judgeable = answered
        self._spellings, ranks = np.unique(words, return_inverse=True)
        self._ranks = ranks.astype(np.int32)
        keys = {"doubt": certainty, "weight": -self.weights, "word": self._ranks, "subject": subjects}
        self._orders = {name: np.argsort(key, kind="stable").astype(np.int32) for name, key in keys.items()}
        self._subjects = subjects[self._orders["subject"]]

    def __len__(self) -> int:
        return len(self.jobs)

    @cached_property
    def group_sizes(self) -> dict[str, int]:
        return dict(zip(self.group_names, np.bincount(self.groups).tolist(), strict=True))

    def in_group(self, name: str) -> Array:
        return self.groups == (self.group_names.index(name) if name in self.group_names else -1)

    def in_language(self, name: str) -> Array:
        return self.languages == (self.language_names.index(name) if name in self.language_names else -1)

    def matching(self, word: str, *, prefix: bool = False) -> Array:
        """Which items have this word, or one that starts with it, in any letter case."""
        key = key_of(word).encode()[:_WORD_BYTES]
        last = key.ljust(_WORD_BYTES, b"\xff") if prefix else key
        first, stop = (
            self._spellings.searchsorted(np.array(bound, self._spellings.dtype), side)  # type: ignore[call-overload]
            for bound, side in ((key, "left"), (last, "right"))
        )
        return (self._ranks >= first) & (self._ranks < stop)

    def word(self, item: int) -> str:
        """An item's word in lower case."""
        return self._spellings[self._ranks[item]].decode(errors="ignore")

    def about(self, subjects: str) -> tuple[Array, Array]:
        """The items that have any of the joined subjects, and the number of the subject for each."""
        wanted = _numbers(subjects)
        order = np.argsort(wanted)  # searching in order is several times quicker
        first = self._subjects.searchsorted(wanted[order], "left")
        counts = self._subjects.searchsorted(wanted[order], "right") - first
        return self._orders["subject"][spans(first, counts)], np.repeat(order, counts)

    def among(self, subjects: str) -> Array:
        chosen = np.zeros(len(self), bool)
        chosen[self.about(subjects)[0]] = True
        return chosen

    def ordered(self, chosen: Array, sort: str) -> Array:
        if sort == "input":
            return np.flatnonzero(chosen)
        return self._orders[sort].compress(chosen.take(self._orders[sort]))

    def place(self, item: int) -> tuple[int, int]:
        return int(self.jobs[item]), int(self.rows[item])

    def item(self, job: int, row: int) -> int | None:
        first, stop = self.jobs.searchsorted(np.array([job, job + 1], self.jobs.dtype))
        return next((item for item in range(first, stop) if self.rows[item] == row), None)

    def _parts(self, database: Database, run: Run, jobs: int) -> Iterator[list[Array]]:
        subject = Subjects(run)
        groups = dict[str, int]()
        languages = {name: number for number, name in enumerate(self.language_names)}
        for start in range(0, jobs, _JOBS_AT_ONCE):
            with database.read() as connection:
                rows = browsing.outline(connection, run.kind, run.id, start, min(jobs, start + _JOBS_AT_ONCE))
            if rows:
                positions, ordinals, words, names, answered, certainty, weights, codes, *_ = zip(
                    *rows, strict=True
                )
                columns = (
                    positions,
                    ordinals,
                    [key_of(word).encode() for word in words],
                    [groups.setdefault(name, len(groups)) for name in names],
                    [languages[code] for code in codes],
                    answered,
                    certainty,
                    weights,
                    _numbers("".join(map(subject, rows))),
                )
                yield [np.array(column, kind) for column, kind in zip(columns, _TYPES, strict=True)]
        self.group_names = list(groups)


class Indexes:
    """Keeps the indexes that were used last, and makes large ones in the background, one at a time."""

    def __init__(self, database: Database):
        self._database = database
        self._kept: OrderedDict[int, RunIndex] = OrderedDict()
        self._coming: dict[int, Future[RunIndex]] = {}
        self._lock = threading.Lock()
        self._turn = threading.Lock()

    def of(self, run: Run, *, wait: bool = False) -> RunIndex:
        """The run's index. Until that is made, and unless told to `wait`, an older or partial one."""
        with self._lock:
            index = self._kept.get(run.id)
        if index is None or ((run.total <= _QUICK_JOBS or not index.whole) and index.stamp != _stamp(run)):
            index = self._keep(run, RunIndex(self._database, run, _QUICK_JOBS))
        with self._lock:
            if run.id in self._kept:
                self._kept.move_to_end(run.id)
            if is_current(index, run):
                return index
            if not (coming := self._coming.get(run.id)):
                coming = self._coming[run.id] = Future()
                threading.Thread(target=self._make, args=(run, coming), daemon=True).start()
        if not wait:
            return index
        index = coming.result()
        return index if run.active or is_current(index, run) else self._keep(run, self._whole(run))

    def kept(self, run_id: int) -> RunIndex | None:
        with self._lock:
            return self._kept.get(run_id)

    def _whole(self, run: Run) -> RunIndex:
        with self._turn:
            return RunIndex(self._database, run, run.total)

    def _make(self, run: Run, coming: Future[RunIndex]) -> None:
        try:
            coming.set_result(self._keep(run, self._whole(run)))
        except Exception as error:  # whoever asks next tries again
            coming.set_exception(error)
        finally:
            with self._lock:
                del self._coming[run.id]

    def _keep(self, run: Run, index: RunIndex) -> RunIndex:
        with self._lock:
            kept = self._kept
            if index.whole or run.id not in kept or not kept[run.id].whole:
                kept[run.id] = index
            kept.move_to_end(run.id)
            while len(kept) > _KEPT_RUNS or (len(kept) > 2 and sum(map(len, kept.values())) > _KEPT_ITEMS):
                kept.popitem(last=False)
        return index


def is_current(index: RunIndex, run: Run) -> bool:
    return index.whole and index.stamp == _stamp(run)


def _stamp(run: Run) -> tuple[int, int, int]:
    return run.total, run.done, run.failed


def _numbers(subjects: str) -> Array:
    return np.frombuffer(bytes.fromhex(subjects), np.uint64)
