"""Holds a run's jobs in a scratch file, so that the transaction that stores them is short."""

import marshal
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from xxhash import xxh3_128

from db.batches import planned
from sensemill import limits
from sensemill.batching import BATCH_CHARACTERS, pieces
from sensemill.errors import LimitError

_CHUNK = 20_000  # jobs in memory at once
_TEXT = 3  # its place in the row of a use
_IN_MEMORY = 4 << 20  # bytes; a smaller run never touches the disk


class Spool:
    """Numbers the jobs, and plans their batches language by language."""

    def __init__(self, file: IO[bytes], batch_size: int):
        self._file = file
        self._batch_size = batch_size
        self._open: dict[str, list[int]] = {}
        self._plans: list[dict[str, Any]] = []
        self._sizes: list[int] = []
        self._hash = xxh3_128()
        self.totals: Counter[str] = Counter()

    def add(self, rows: Iterable[tuple[Any, ...]], default_language: Callable[[], str]) -> None:
        for chunk in _chunks(rows):
            first = self.totals.total()
            if first + len(chunk) > limits.WORDS_PER_RUN:
                raise LimitError(f"a run may have at most {limits.WORDS_PER_RUN:,} words or uses")
            default = "" if all(row[0] for row in chunk) else default_language()
            jobs: list[tuple[Any, ...]] = [
                (position, row[0] or default, *row[1:]) for position, row in enumerate(chunk, first)
            ]
            self.totals.update(job[1] for job in jobs)
            if len(self.totals) > limits.LANGUAGES_PER_RUN:
                raise LimitError(f"a run may mix at most {limits.LANGUAGES_PER_RUN} languages")
            self._plan(jobs)
            # A chunk that its texts have filled ends its batches, so that none holds much more text.
            if len(chunk[0]) > _TEXT and sum(len(row[_TEXT]) for row in chunk) >= BATCH_CHARACTERS:
                self._close_batches()
            # Version 2 writes equal values as equal bytes, which the hash needs.
            packed = marshal.dumps(jobs, 2)
            self._sizes.append(self._file.write(packed))
            self._hash.update(packed)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def chunks(self) -> Iterator[list[tuple[Any, ...]]]:
        self._file.seek(0)
        return (marshal.loads(self._file.read(size)) for size in self._sizes)

    def plans(self) -> list[dict[str, Any]]:
        self._close_batches()
        return sorted(self._plans, key=lambda plan: plan["first"])

    def _close_batches(self) -> None:
        self._plans += [planned(language, positions) for language, positions in self._open.items()]
        self._open.clear()

    def _plan(self, jobs: list[tuple[Any, ...]]) -> None:
        for job in jobs:
            positions = self._open.setdefault(job[1], [])
            positions.append(job[0])
            if len(positions) == self._batch_size:
                self._plans.append(planned(job[1], self._open.pop(job[1])))


def _chunks(rows: Iterable[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    remaining = iter(rows)
    while chunk := list(islice(remaining, 1)):
        if len(chunk[0]) > _TEXT:
            yield from pieces(chain(chunk, remaining), lambda row: len(row[_TEXT]), _CHUNK)
        else:
            yield [*chunk, *islice(remaining, _CHUNK - 1)]


@contextmanager
def spooling(batch_size: int) -> Iterator[Spool]:
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        yield Spool(file, batch_size)
