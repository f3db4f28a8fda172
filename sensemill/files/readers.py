"""The files that users bring: words, uses, labels and listed senses."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.cells import sheets_in
from sensemill.files.tables import Line, Table, read_bytes, read_table, table_of
from sensemill.files.wordlists import word_table
from sensemill.language.codes import read_language
from sensemill.language.tags import shortest_tag
from sensemill.records import Label, Use, Word

_USE_OPTIONS = ["pos", "language", "start", "end"]
# How R, pandas and databases write a missing tag or offset. A word is never taken for one of these.
_MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "None", "NULL", "null"}
# JSON can spell these, but no database or UTF-8 file can hold them.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read_words(path: Path, encoding: str = "") -> list[Word]:
    return list(words_in(word_table(read_bytes(path), str(path), encoding)))


def read_uses(path: Path, encoding: str = "") -> list[Use]:
    return [use for use, _ in uses_in(use_table(read_bytes(path), str(path), encoding))]


def read_labels(path: Path, encoding: str = "") -> list[Label]:
    return labels_in(label_table(read_bytes(path), str(path), encoding))


def read_listed(path: Path) -> dict[str, list[str]]:
    """The only senses that exist for each of some words."""
    listed: dict[str, list[str]] = {}
    for line, record in read_table(path, ["word", "sense"]).records():
        if not record["word"] or not record["sense"]:
            raise InputError("a row needs both a word and a sense", path, line)
        listed.setdefault(record["word"], []).append(record["sense"])
    if not listed:
        raise InputError("the table has no rows", path)
    return listed


def checked_word(word: str, pos: str = "", language: str = "") -> Word:
    """A word from a user, within the limits and with its tags in our spelling."""
    word = word.strip()
    if not word:
        raise InputError("the word is empty")
    if len(word) + len(pos) > limits.WORD_CHARACTERS:
        raise LimitError(f"a word may have at most {limits.WORD_CHARACTERS} characters; is this a word list?")
    if not word.isprintable() or (pos and not pos.isprintable()):
        check_text(word + pos)
    return Word(
        word,
        "" if pos in _MISSING else shortest_tag(pos),
        "" if language in _MISSING else read_language(language),
    )


def checked_use(word: Word, text: str, start: int | None, end: int | None) -> Use:
    if len(text) > limits.TEXT_CHARACTERS:
        raise LimitError(f"a text may have at most {limits.TEXT_CHARACTERS:,} characters")
    check_text(text)
    if start is None or end is None:
        if start is not end:
            raise InputError("give both start and end, or neither")
    elif not 0 <= start < end <= len(text):
        raise InputError(f"start {start} and end {end} are not within the text's {len(text)} characters")
    return Use(word.word, text, word.pos, word.language, start, end)


def check_text(text: str) -> None:
    if match := _NOT_TEXT.search(text):
        raise InputError(f"U+{ord(match[0]):04X} is not a character of text")


def words_in(table: Table) -> Iterator[Word]:
    places = [table.columns.index(name) if name in table.columns else None for name in Word._fields]
    word, pos, language = places
    assert word is not None
    is_bare = pos is None and language is None
    line: Line = 0
    for line, cells in table.rows:
        # Most rows need no mending, and this spares a long list a third of its reading time.
        if is_bare and 0 < len(text := cells[word].strip()) <= limits.WORD_CHARACTERS and text.isprintable():
            yield Word(text)
            continue
        try:
            yield checked_word(
                cells[word], "" if pos is None else cells[pos], "" if language is None else cells[language]
            )
        except InputError as error:
            raise type(error)(str(error), table.name, line) from None
    if not line:
        raise InputError("the list holds no words", table.name)


def use_table(data: bytes, name: str, encoding: str = "") -> Table:
    return table_of(sheets_in(data, name, encoding), name, ["word", "text"], _USE_OPTIONS)


def uses_in(table: Table) -> Iterator[tuple[Use, list[str]]]:
    """Each use, with its row's cells as they stand."""
    line: Line = 0
    for line, cells in table.rows:
        row = dict(zip(table.columns, cells, strict=True))
        try:
            check_text("".join(cells))
            word = checked_word(row["word"], row.get("pos", ""), row.get("language", ""))
            yield checked_use(word, row["text"], _offset(row.get("start")), _offset(row.get("end"))), cells
        except InputError as error:
            raise type(error)(str(error), table.name, line) from None
    if not line:
        raise InputError("the table has no rows", table.name)


def label_table(data: bytes, name: str, encoding: str = "") -> Table:
    optional = ["text", *_USE_OPTIONS]
    sheets = sheets_in(data, name, encoding)
    table = table_of(sheets, name, ["word", "senses"], optional)
    if {"status", "probability"} <= set(table.header) and table.header[
        table.columns.index("senses")
    ] == "sense":
        table = _verdicts_of_export(table)
    return table.using(["word", "senses", *optional])


def _verdicts_of_export(table: Table) -> Table:
    """In a run's results, `sense` is the machine's answer and no label."""
    if "verdict" not in table.columns:
        problem = (
            "this is a run's export, whose column `sense` is the machine's; add a column `senses` for yours"
        )
        raise InputError(problem, table.name)
    place = table.columns.index("verdict")
    columns = [{"senses": "sense", "verdict": "senses"}.get(column, column) for column in table.columns]
    rows = (row for row in table.rows if row[1][place].strip() not in ("", "conflict"))
    return replace(table, columns=columns, rows=rows).noting("the labels are those of the column verdict")


def senses_in(cell: str) -> list[str]:
    """The sense ids of a label, also as a program writes a list of them."""
    if cell.lstrip().startswith("["):
        cell = re.sub(r"""[][]|(?<!\w)['"]|['"](?!\w)""", " ", cell)
    return [sense for sense in re.split(r"[\s,;|]+", cell) if sense]


def labels_in(table: Table) -> list[Label]:
    return [label for _, label in labels_by_line(table)]


def labels_by_line(table: Table) -> list[tuple[Line, Label]]:
    name = table.name
    lines: list[Line] = []
    column = table.columns.index("senses")

    def rows() -> Iterator[tuple[Line, list[str]]]:
        for line, cells in table.rows:
            if not senses_in(cells[column]):
                raise InputError("no sense is given; write a sense's id or `unlisted`", name, line)
            lines.append(line)
            yield line, ["", *cells]

    # Accuracy needs no sentences, so an empty `text` comes first and the file's own overrides it.
    labels = []
    for use, cells in uses_in(Table(name, ["text", *table.columns], rows(), table.description)):
        senses = tuple(sense for sense in senses_in(cells[column + 1]) if sense.casefold() != "unlisted")
        labels.append((lines[-1], Label(use, senses)))
    return labels


def _offset(cell: str | None) -> int | None:
    if cell is None or cell.strip() in _MISSING:
        return None
    # A column with gaps comes back from pandas as 12.0.
    if match := re.fullmatch(r"\s*([0-9]{1,9})(?:[.,]0+)?\s*", cell):
        return int(match[1])
    raise InputError(f"{cell[:40]!r} is not a character offset")
