"""A dictionary with a line for each word: the word, a tab, and its glosses between bars."""

import re
from collections.abc import Iterator

from sensemill.errors import InputError
from sensemill.files.headers import column_named
from sensemill.files.tables import Line, Table
from sensemill.lexicons.formats import LexiconFile

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def matches(source: LexiconFile) -> bool:
    rows = [_plain(line.split("\t")) for line in source.start.split("\n") if line.strip() and line[0] != "#"]
    pairs = [cells for cells in rows if len(cells) == 2]
    if 2 * len(pairs) <= len(rows):
        return False
    if column_named("word", pairs[0]):
        return _is_header(pairs[0]) and any("|" in glosses for _, glosses in pairs)
    return 2 * sum(" " in glosses or "|" in glosses for _, glosses in pairs) > len(pairs)


def table_in(source: LexiconFile) -> Table:
    """As the table with a row for each sense."""
    columns = ["word", "gloss"]
    return Table(
        str(source.path), columns, _rows(source), "a word and its glosses on each line", header=columns
    )


def _rows(source: LexiconFile) -> Iterator[tuple[Line, list[str]]]:
    is_at_top = True
    for line, written in source.tab_rows():
        cells = _plain(written)
        if is_at_top and (len(cells) == 1 or _is_header(cells)):
            continue
        is_at_top = False
        if any(cells[2:]):
            raise InputError("expected a word, one tab, and glosses with | between them", source.path, line)
        glosses = [gloss for gloss in map(str.strip, "".join(cells[1:]).split("|")) if gloss]
        for gloss in glosses or [""]:
            yield line, [cells[0], gloss]


def _plain(cells: list[str]) -> list[str]:
    """Without the quotes and the empty last cells that a spreadsheet adds."""
    cells = [cell.strip() for cell in cells]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell for cell in cells]


def _is_header(cells: list[str]) -> bool:
    return bool(column_named("word", cells) and column_named("gloss", cells))
