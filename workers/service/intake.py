"""A submission's words, uses or labels, as the rows of its jobs."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sensemill import limits
from sensemill.errors import LimitError
from sensemill.files.readers import label_table, labels_in, use_table, uses_in, words_in
from sensemill.files.wordlists import word_table
from sensemill.kinds import Reads
from sensemill.progress import counted
from sensemill.records import Label, Use, Word
from sensemill.runs import InputFile


@dataclass(frozen=True)
class Intake:
    """Jobs as (language, word, pos) or, for uses, with the rest of `db.jobs.Job` and their cells."""

    rows: Iterable[tuple[Any, ...]]
    reads: Reads = "words"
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


def of_labels(labels: Sequence[Label], default_language: Callable[[], str]) -> Intake:
    """One job for each language, since a measurement needs all of its labels."""
    by_language = defaultdict(list)
    for label in labels:
        by_language[label.use.language or default_language()].append(label)
    rows = [
        (language, counted(len(own), "label"), "", json.dumps(own, ensure_ascii=False), None, None, None)
        for language, own in by_language.items()
    ]
    return Intake(rows, "labels")


def of_file(
    reads: Reads, file: InputFile, encoding: str = "", default_language: Callable[[], str] = str
) -> Intake:
    if reads == "labels":
        if len(file.data) > limits.JSON_BYTES:
            raise LimitError(f"larger than the limit of {limits.JSON_BYTES >> 20:,} MiB", file.name)
        table = label_table(*file, encoding)
        return replace(of_labels(labels_in(table), default_language), description=table.description)
    if reads == "uses":
        table = use_table(*file, encoding)
        return _of_rows(uses_in(table), table.columns, table.description)
    table = word_table(*file, encoding)
    return of_words(words_in(table), table.description)
