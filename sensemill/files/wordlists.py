"""Word lists, which unlike other tables often come without a header."""

import re
from collections.abc import Iterator

from sensemill.errors import InputError
from sensemill.files.cells import SEPARATORS, Layout, Sheet, sheets_in
from sensemill.files.headers import NUMBER, cells_of, column_named, heads_numbers, is_number, mostly
from sensemill.files.lines import Rows
from sensemill.files.tables import Table, find_header, joined, rows_below
from sensemill.language.codes import is_short_code
from sensemill.language.tags import OPEN_CLASSES, is_tag, read_pos

Head = list[tuple[int, list[str]]]

_COLUMNS = ["word", "pos", "language"]
_LONE_HEADERS = {"word", "words", "lemma", "lemmas", "headword", "headwords"}
# A comment, a Markdown heading, or a setting for Excel or a flash-card program.
_PREAMBLE = re.compile(r"#+ .*|#[a-z ]+:.*|sep=.?")
_HEADING = re.compile(r"#+ +[^\W\d]")
_SEVERAL_WORDS = re.compile(r"[^\W\d][,;|\t]\s*[^\W\d]")
# What stands around each word with only spaces between, as `uniq -c`, frequency lists and notes have it.
_BEFORE = rf"(?:{NUMBER}\)? +)"
_AFTER = rf"(?: +{NUMBER})"
_TAGGED = re.compile(rf"{_BEFORE}*(\S.*?) +([^\s\d]\S*){_AFTER}*")
_BULLET = r"[-*•] +"


def word_table(data: bytes, name: str, encoding: str = "") -> Table:
    """A table with at least the column `word`. Beside sheets that have such a column, others are left out."""
    sheets = sheets_in(data, name, encoding)
    table = joined(sheets, lambda sheet: _with_header(sheet, name))
    if table := table or joined(sheets, lambda sheet: _without_header(sheet, name)):
        return table.using(_COLUMNS)
    raise InputError("the list holds no words", name)


def _with_header(sheet: Sheet, name: str) -> Table | None:
    if table := find_header(sheet, name, ["word"], _COLUMNS[1:]):
        return table
    head = sheet.layouts[-1].head()
    is_headed_column = sheet.title and head and _header_line(head, 0) >= head[0][0]
    return _without_header(sheet, name) if is_headed_column else None


def _without_header(sheet: Sheet, name: str) -> Table | None:
    for layout in sheet.layouts:
        head = layout.head()
        while head and _PREAMBLE.fullmatch(layout.separator.join(head[0][1])):
            del head[0]
        if not head:
            continue
        if max(len(cells) for _, cells in head) > 1:
            if table := _several_columns(layout, head, name):
                return table
        elif not layout.separator:
            return _one_column(layout, head, name, is_text=len(sheet.layouts) > 1)
    return None


def _several_columns(layout: Layout, head: Head, name: str) -> Table | None:
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    width = max(map(len, rows))
    headed = head[0][0] == 0 or heads_numbers(rows[0], rows[1:]) or _heads_tags(rows[0], rows[1:])
    body = rows[1:] if headed else rows
    columns = _guess_columns([cells_of(body, place) for place in range(width)], len(body))
    if columns.count("word") == 1:
        header = head[0][0] if headed else _header_line(head, columns.index("word"))
        description = f"{layout.description}, as {', '.join(column or '(unused)' for column in columns)}"
        if header >= head[0][0] > 0:
            description += f", header on line {header}"
        return Table(name, columns, rows_below(layout, header, width, name), description)
    if columns.count("word") > 1 and len(rows) == 1 and layout.separator:
        words = ((head[0][0], [cell]) for cell in rows[0] if cell)
        return Table(name, ["word"], words, f"{layout.description}, all words on one line")
    if columns.count("word") > 1 and (layout.separator in ("\t", "") or min(map(len, rows)) > 1):
        line = next(line for line, cells in head if len(cells) > 1)
        raise InputError("several columns of text and no header; write `word` above the words", name, line)
    return None


def _heads_tags(row: list[str], below: list[list[str]]) -> bool:
    title = column_named("pos", row)
    return title is not None and mostly(is_tag, cells_of(below, row.index(title))) and title != "POS"


def _guess_columns(values: list[list[str]], rows: int) -> list[str]:
    """Call every column `word` that is not empty, numbers, or parts of speech or languages after the words."""
    columns: list[str] = []
    for cells in values:
        follows_word = "word" in columns and 2 * len(cells) >= rows
        if not cells or (2 * len(cells) > rows and all(map(is_number, cells))):
            columns.append("")
        elif follows_word and "pos" not in columns and mostly(is_tag, cells):
            columns.append("pos")
        elif follows_word and "language" not in columns and all(map(is_short_code, cells)):
            columns.append("language")
        else:
            columns.append("word")
    return columns


def _one_column(layout: Layout, head: Head, name: str, *, is_text: bool) -> Table:
    header = 0 if head[0][0] == 0 else _header_line(head, 0)
    has_header = header >= head[0][0]
    if is_text and not has_header:
        _refuse_several_words_a_line(head, name)
        if _is_spaced_header(head):
            header = head[0][0]
    lines = [cells[0] for line, cells in head if line > header and not _HEADING.match(cells[0])]
    body = layout.rows() if is_text else rows_below(layout, header, 1, name)
    rows = (row for row in body if row[0] > header and not ("#" in row[1][0] and _HEADING.match(row[1][0])))
    description = f"{layout.description}, one word a line"
    if header >= head[0][0] > 0:
        description += f", header on line {header}"
    if len(lines) > 1 and _end_in_tags(lines):
        return Table(name, ["word", "pos"], _split(rows, _TAGGED), f"{description}, then its part of speech")
    if len(lines) > 1 and (pattern := _around_words(lines)):
        return Table(name, ["word"], _split(rows, pattern), f"{description}, numbers or bullets left out")
    return Table(name, ["word"], rows, description)


def _refuse_several_words_a_line(head: Head, name: str) -> None:
    """A word may hold a comma, but few do."""
    crowded = [(line, match[0][1]) for line, (cell,) in head if (match := _SEVERAL_WORDS.search(cell))]
    if 2 * len(crowded) > len(head):
        line, mark = crowded[0]
        raise InputError(
            f"some lines have several words with {SEPARATORS[mark]} between; put one word on each line, "
            "or add a header that has `word` above the words",
            name,
            line,
        )


def _is_spaced_header(head: Head) -> bool:
    """Whether the first line is like `rank word pos` or `word count`."""
    first, *below = (cells[0].split() for _, cells in head)
    if len(first) < 2 or not column_named("word", first):
        return False
    is_counted = bool(below) and all(any(map(is_number, fields)) for fields in below)
    return (is_counted and not any(map(is_number, first))) or bool(column_named("pos", first))


def _end_in_tags(lines: list[str]) -> bool:
    """Phrases end in `in` or `to`, which are tags too, so some of the tags must be of open classes."""
    tags = [match[2] for line in lines if (match := _TAGGED.fullmatch(line))]
    if len(tags) < len(lines) or not mostly(is_tag, tags):
        return False
    return 4 * sum(read_pos(tag) in OPEN_CLASSES for tag in tags) > len(tags)


def _around_words(lines: list[str]) -> re.Pattern[str] | None:
    """A pattern with as many numbers around the word as all lines have, since a word may hold one too."""
    for before, after in [(3, 0), (2, 1), (2, 0), (1, 2), (1, 1), (0, 3), (0, 2), (1, 0), (0, 1)]:
        pattern = re.compile(rf"{_BEFORE}{{{before}}}(\S.*?){_AFTER}{{{after}}}")
        if all(map(pattern.fullmatch, lines)):
            return pattern
    bulleted = re.compile(rf"{_BULLET}(\S.*)")
    return bulleted if all(map(bulleted.fullmatch, lines)) else None


def _split(rows: Rows, pattern: re.Pattern[str]) -> Iterator[tuple[int, list[str]]]:
    for line, (cell,) in rows:
        match = pattern.fullmatch(cell)
        yield line, list(match.groups()) if match else [cell, ""][: pattern.groups]


def _header_line(head: Head, column: int) -> int:
    """The last line before the words. "word" is a header only at the top, or below what looks like a title."""
    for place, (line, cells) in enumerate(head[:-1][:5]):
        cell = "".join(cells[column : column + 1]).strip()
        if cell.rstrip(":").casefold() in _LONE_HEADERS and not "".join(cells[column + 1 :]).strip():
            return line
        if len(cell.split()) < 3 and ":" not in cell and head[place + 1][0] == line + 1:
            break
    return head[0][0] - 1
