"""Finds the header of a table, and gives its rows under the columns' own names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from sensemill import limits
from sensemill.errors import InputError
from sensemill.files.cells import Layout, Rows, layouts
from sensemill.files.streams import open_bytes

# Each column's other names, best first.
_SYNONYMS = {
    "word": "words lemma lemmas headword term target targetword baseform lexeme token ord wort mot palabra "
    "parola слово",
    "pos": "partofspeech wordclass upos postag ordklass wortart",
    "language": "lang languagecode språk sprache langue idioma lingua язык",
    "text": "sentence context usage use example",
    "start": "begin startoffset",
    "end": "endoffset",
    "sense": "senseid synset synsetid id",
    "senses": "sense inputsense senseid senseids label labels gold synset",
    "gloss": "definition meaning",
    "examples": "example",
    "related": "relations relatedwords",
}


@dataclass(frozen=True)
class Table:
    """`columns` has our name for each column that was asked for, and the file's own for the others."""

    name: str
    columns: list[str]
    rows: Rows
    description: str

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line number and trimmed cells."""
        for line, cells in self.rows:
            yield line, dict(zip(self.columns, map(str.strip, cells), strict=True))


def read_bytes(path: Path) -> bytes:
    with open_bytes(path, limits.TABLE_BYTES) as file:
        return file.read()


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """A table that has a header, in any of the forms that people save."""
    return table_of(layouts(read_bytes(path), str(path)), str(path), required, optional)


def table_of(ways: list[Layout], name: str, required: Sequence[str], optional: Sequence[str]) -> Table:
    if table := find_header(ways, name, required, optional):
        return table
    if not any(way.head() for way in ways):
        raise InputError("the file is empty", name)
    raise InputError(f"no header names the columns {', '.join(required)}", name)


def find_header(
    ways: list[Layout], name: str, required: Sequence[str], optional: Sequence[str]
) -> Table | None:
    """The table under the first row that names every required column and has several cells."""
    for way in ways:
        for line, cells in way.head()[:30]:
            columns = _named(cells, [*required, *optional], name, line)
            if len(columns) > 1 and set(required) <= set(columns):
                where = f", header on line {line}" if line else ""
                return Table(name, columns, rows_below(way, line, len(columns), name), way.description + where)
    return None


def rows_below(way: Layout, header: int, width: int, name: str) -> Rows:
    """The rows after line `header`, each exactly `width` cells wide."""
    for line, cells in dropwhile(lambda row: row[0] <= header, way.rows()):
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                problem = (
                    f"{len(cells)} cells where {width} were expected; quote a cell that holds the separator"
                )
                raise InputError(problem, name, line)
            cells = (cells + [""] * width)[:width]
        yield line, cells


def column_named(column: str, header: list[str]) -> str | None:
    """The cell of a header that stands for one of our columns."""
    named = _named(header, [column], "the table", 1)
    return header[named.index(column)] if column in named else None


def _named(cells: list[str], wanted: list[str], name: str, line: int) -> list[str]:
    keys = [re.sub(r"[\W_]", "", cell).casefold() for cell in cells]
    columns = [cell.strip() for cell in cells]
    for column in wanted:
        spellings = [column, *(other for other in _SYNONYMS.get(column, "").split() if other not in wanted)]
        if spelling := next((spelling for spelling in spellings if spelling in keys), None):
            if keys.count(spelling) > 1 and len(set(keys)) > 1:
                raise InputError(f"two columns are named {spelling}", name, line)
            columns[keys.index(spelling)] = column
            keys[keys.index(spelling)] = ""
    return columns
