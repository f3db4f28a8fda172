"""A submission's words, uses, texts or labels, as the rows of its jobs."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.readers import label_table, labels_in, use_table, uses_in, words_in
from sensemill.files.wordlists import word_table
from sensemill.kinds import Reads
from sensemill.progress import counted
from sensemill.records import Label, Sentence, Use, Word
from sensemill.runs import InputFile


@dataclass(frozen=True)
class Intake:
    """Jobs as (language, word, pos) or, if they have a text, with the rest of `db.jobs.Job`."""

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


def of_sentences(sentences: Iterable[Sentence]) -> Intake:
    def row(sentence: Sentence) -> tuple[Any, ...]:
        text, document, number, start, conllu, language = sentence
        return (
            language,
            document,
            "",
            text,
            start,
            start + len(text),
            json.dumps([number, conllu], ensure_ascii=False),
        )

    return Intake(map(row, sentences), "text")


def of_texts(texts: Iterable[str]) -> Intake:
    """Each is a document, named by its number."""
    from sensemill.text.documents import sentences_of

    return of_sentences(own for number, text in enumerate(texts, 1) for own in sentences_of(text, str(number)))


def of_paths(paths: Mapping[str, Path], encoding: str) -> Intake:
    """Texts in files and folders, by the names that their documents get."""
    from sensemill.text.documents import sentences_in

    return of_sentences(own for name, path in paths.items() for own in sentences_in(path, name, encoding))


def _sentences_in(file: InputFile, encoding: str) -> Iterator[Sentence]:
    from sensemill.text.documents import sentences_in

    if len(file.data) > limits.TABLE_BYTES:
        raise LimitError(f"larger than the limit of {limits.TABLE_BYTES >> 20:,} MiB", file.name)
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "text").write_bytes(file.data)
        try:
            yield from sentences_in(path, file.name, encoding)
        except InputError as error:
            raise type(error)(str(error).replace(str(path), file.name)) from None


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
    if reads == "text":
        return of_sentences(_sentences_in(file, encoding))
    if reads == "uses":
        table = use_table(*file, encoding)
        return _of_rows(uses_in(table), table.columns, table.description)
    table = word_table(*file, encoding)
    return of_words(words_in(table), table.description)
