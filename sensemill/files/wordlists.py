"""Word lists, which unlike other tables often come without a header."""

import re
from collections.abc import Callable

from sensemill.errors import InputError
from sensemill.files.cells import Layout, Rows, layouts
from sensemill.files.tables import Table, find_header, rows_below
from sensemill.language.tags import POS_SPELLINGS, read_pos

_NUMBER = r"\d[\d.,\u00a0]*(?:e-?\d+)?%?"
# A count before or after each word, with only a space between, as `uniq -c` and frequency lists have it.
_COUNTED = [re.compile(rf"{_NUMBER}\)? +(\S.*)"), re.compile(rf"(.*\S) +{_NUMBER}")]
_LONE_HEADERS = {"word", "words", "lemma", "lemmas", "headword"}


def word_table(data: bytes, name: str) -> Table:
    """A table with at least the column `word`."""
    ways = layouts(data, name)
    if table := find_header(ways, name, ["word"], ["pos", "language"]):
        # In a list with no header, the word "word" may have a count or a part of speech beside it too.
        beside = [column for column in table.columns if column and column != "word"]
        if not beside or not all(_is_number(cell) or _is_pos(cell) for cell in beside):
            return table
    for way in ways:
        head = way.head()
        while head and re.fullmatch(r"# .*|sep=.?", way.separator.join(head[0][1])):
            del head[0]
        if head and (table := _headless(way, head, name)):
            return table
    raise InputError("the list holds no words", name)


def _headless(way: Layout, head: list[tuple[int, list[str]]], name: str) -> Table | None:
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    width = max(map(len, rows))
    if width == 1:
        return None if way.separator else _one_column(way, head, name)
    columns = _guess_columns([[row[i] for row in rows if row[i:] and row[i]] for i in range(width)], len(rows))
    if columns.count("word") == 1:
        header = _header_line(head, columns.index("word"))
        listed = ", ".join(column or "(unused)" for column in columns)
        return Table(name, columns, rows_below(way, header, width, name), f"{way.description}, as {listed}")
    if columns.count("word") > 1 and (way.separator in ("\t", "") or min(map(len, rows)) > 1):
        line = next(line for line, cells in head if len(cells) > 1)
        raise InputError("several columns of text and no header; write `word` above the words", name, line)
    return None


def _guess_columns(values: list[list[str]], rows: int) -> list[str]:
    """Call every column `word` that is not empty, numbers, or parts of speech after the words."""

    def mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
        return sum(map(test, cells)) > 0.7 * len(cells)

    columns: list[str] = []
    for cells in values:
        if not cells or (2 * len(cells) > rows and all(map(_is_number, cells))):
            columns.append("")
        else:
            columns.append("pos" if "word" in columns and mostly(_is_pos, cells) else "word")
    return columns


def _one_column(way: Layout, head: list[tuple[int, list[str]]], name: str) -> Table:
    header = 0 if head[0][0] == 0 else _header_line(head, 0)
    words = [cells[0] for line, cells in head if line > header]
    rows = rows_below(way, header, 1, name)
    description = f"{way.description}, one word a line"
    if header >= head[0][0] > 0:
        description += f", header on line {header}"
    for pattern in _COUNTED:
        if len(words) > 1 and all(map(pattern.fullmatch, words)):
            return Table(name, ["word"], _without_counts(rows, pattern), f"{description}, numbers left out")
    return Table(name, ["word"], rows, description)


def _header_line(head: list[tuple[int, list[str]]], column: int) -> int:
    """The last line before the words. "word" is a header only at the top, or below what looks like a title."""
    for place, (line, cells) in enumerate(head[:-1][:5]):
        cell = "".join(cells[column : column + 1]).strip()
        if cell.rstrip(":").casefold() in _LONE_HEADERS and not "".join(cells[column + 1 :]).strip():
            return line
        if len(cell.split()) < 3 and ":" not in cell and head[place + 1][0] == line + 1:
            break
    return head[0][0] - 1


def _without_counts(rows: Rows, pattern: re.Pattern[str]) -> Rows:
    for line, (cell,) in rows:
        match = pattern.fullmatch(cell)
        yield line, [match[1] if match else cell]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(_NUMBER, cell))


def _is_pos(cell: str) -> bool:
    return read_pos(cell) in POS_SPELLINGS
