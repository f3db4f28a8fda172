"""Tells a table's header from its other rows, and its columns from one another."""

import re
from collections.abc import Callable, Sequence

from sensemill.errors import InputError
from sensemill.language.codes import is_short_code
from sensemill.language.tags import is_tag

NUMBER = r"\d[\d.,\u00a0]*(?:e-?\d+)?%?"

# Each column's other names, best first.
_SYNONYMS = {
    "word": "words lemma lemmas headword headwords term target targetword baseform lexeme token wordform ord "
    "wort mot palabra parola слово",
    "pos": "partofspeech partsofspeech wordclass wordclasses upos postag xpos ordklass wortart",
    "language": "lang languagecode språk sprache langue idioma lingua язык",
    "text": "sentence context usage use example",
    "start": "begin startoffset",
    "end": "endoffset",
    "sense": "senseid synset synsetid sensenumber senseno id",
    "senses": "sense inputsense senseid senseids sensekey sensekeys label labels gold synset",
    "gloss": "glosses definition definitions meaning description def explanation",
    "examples": "example",
    "related": "relations relatedwords",
}
# These name the part of speech only above a column of tags.
_MAYBE_POS = {"type", "wordtype", "class", "category", "cat", "tag", "tags", "kind", "grammar", "gram", "cgram"}


def named(header: list[str], below: list[list[str]], wanted: Sequence[str], name: str, line: int) -> list[str]:
    """The header with our name for each column that is `wanted`."""
    keys = [re.sub(r"[\W_]", "", cell).casefold() for cell in header]
    columns = [cell.strip() for cell in header]
    for column in wanted:
        spellings = [column, *(other for other in _SYNONYMS.get(column, "").split() if other not in wanted)]
        if column == "pos":
            spellings += [
                k for i, k in enumerate(keys) if k in _MAYBE_POS and mostly(is_tag, cells_of(below, i))
            ]
        if spelling := next((spelling for spelling in spellings if spelling in keys), None):
            if keys.count(spelling) > 1 and len(set(keys)) > 1:
                raise InputError(f"two columns are named {spelling}", name, line)
            columns[keys.index(spelling)] = column
            keys[keys.index(spelling)] = ""
    return columns


def column_named(column: str, header: list[str]) -> str | None:
    """The cell of a header that stands for one of our columns."""
    columns = named(header, [], [column], "the table", 1)
    return header[columns.index(column)] if column in columns else None


def is_ordinary_row(others: list[str], row: list[str], above: list[list[str]], below: list[list[str]]) -> bool:
    """Whether a row with only one known name, such as `term`, lists that word. `others` are its other cells."""
    if heads_numbers(row, below):
        return False
    if others and all(is_number(cell) or is_tag(cell) or is_short_code(cell) for cell in others):
        return True
    return bool(others) and any(_filled(earlier) >= _filled(row) for earlier in above[-1:])


def heads_numbers(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row has text above a column of numbers."""
    columns = ((cell.strip(), cells_of(below, place)) for place, cell in enumerate(row))
    return any(top and not is_number(top) and cells and all(map(is_number, cells)) for top, cells in columns)


def cells_of(rows: list[list[str]], column: int) -> list[str]:
    """A column's cells that hold anything."""
    return [cell for row in rows if (cell := "".join(row[column : column + 1]).strip())]


def mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
    return sum(map(test, cells)) > 0.7 * len(cells)


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
