"""Reads a submission's jobs to a scratch file, so that the transaction that stores them is short."""

import json
import marshal
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from xxhash import xxh3_128

from db.batches import planned
from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.tables.inputs import use_table, uses_in, words_in
from sensemill.tables.records import Use, Word
from sensemill.tables.wordlists import word_table

_CHUNK = 20_000


@dataclass(frozen=True)
class Intake:
    """Jobs as (language, word, pos) or, for uses, with the rest of `db.jobs.Job` and their cells."""

    rows: Iterable[tuple[Any, ...]]
    reads: str = "words"
    columns: Sequence[str] = ()
    description: str = ""


def of_words(words: Iterable[Word], description: str = "") -> Intake:
    return Intake(((language, word, pos) for word, pos, language in words), description=description)


def of_uses(uses: Iterable[Use]) -> Intake:
    return _of_rows(((use, ["" if cell is None else str(cell) for cell in use]) for use in uses), Use._fields)


def _of_rows(uses: Iterable[tuple[Use, list[str]]], columns: Sequence[str], description: str = "") -> Intake:
    place = columns.index("text")

    def row(use: Use, cells: list[str]) -> tuple[Any, ...]:
        packed = json.dumps([*cells[:place], "", *cells[place + 1 :]], ensure_ascii=False)
        return use.language, use.word, use.pos, use.text, use.start, use.end, packed

    return Intake((row(*pair) for pair in uses), "uses", columns, description)


def of_file(reads: str, data: bytes, name: str) -> Intake:
    if reads == "uses":
        table = use_table(data, name)
        return _of_rows(uses_in(table), table.columns, table.description)
    table = word_table(data, name)
    return of_words(words_in(table), table.description)


class Spool:
    """Numbers the jobs, and plans their batches language by language."""

    def __init__(self, file: IO[bytes], batch_size: int):
        self._file, self._batch_size = file, batch_size
        self._open: dict[str, list[int]] = {}
        self._plans: list[dict[str, Any]] = []
        self._sizes: list[int] = []
        self._hash = xxh3_128()
        self.totals: Counter[str] = Counter()

    def add(self, rows: Iterable[tuple[Any, ...]], default_language: Callable[[], str]) -> None:
        remaining = iter(rows)
        while chunk := list(islice(remaining, _CHUNK)):
            first = self.totals.total()
            if first + len(chunk) > limits.WORDS_PER_RUN:
                raise LimitError(f"a run may have at most {limits.WORDS_PER_RUN:,} words or uses")
            default = "" if all(row[0] for row in chunk) else default_language()
            jobs: list[tuple[Any, ...]] = [
                (position, row[0] or default, *row[1:]) for position, row in enumerate(chunk, first)
            ]
            self.totals.update(job[1] for job in jobs)
            if len(self.totals) > limits.LANGUAGES_PER_RUN:
                raise InputError(f"a run may mix at most {limits.LANGUAGES_PER_RUN} languages")
            self._plan(jobs)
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
        rest = [planned(language, positions) for language, positions in self._open.items()]
        return sorted(self._plans + rest, key=lambda plan: plan["first"])

    def _plan(self, jobs: list[tuple[Any, ...]]) -> None:
        for job in jobs:
            positions = self._open.setdefault(job[1], [])
            positions.append(job[0])
            if len(positions) == self._batch_size:
                self._plans.append(planned(job[1], self._open.pop(job[1])))
