"""Finds the header of a table, and gives its rows under the columns' own names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path

from sensemill import limits
from sensemill.errors import InputError
from sensemill.files.cells import Layout, Sheet, sheets_in
from sensemill.files.headers import is_ordinary_row, named
from sensemill.files.lines import Rows
from sensemill.files.streams import open_bytes

Line = int | str
"""A row's number, with its sheet where a table has several."""


@dataclass(frozen=True)
class Table:
    """`columns` has our name for each column that was asked for, and the file's own for the others."""

    name: str
    columns: list[str]
    rows: Iterator[tuple[Line, list[str]]]
    layout: str
    notes: tuple[str, ...] = ()
    header: Sequence[str] = ()  # the file's own name for each column

    @property
    def description(self) -> str:
        """How the file was read, and what of it was left out."""
        return "; ".join([self.layout, *self.notes])

    def records(self) -> Iterator[tuple[Line, dict[str, str]]]:
        """Each row's line number and trimmed cells."""
        for line, cells in self.rows:
            yield line, dict(zip(self.columns, map(str.strip, cells), strict=True))

    def using(self, columns: Sequence[str]) -> "Table":
        """The table with a note that names every other column."""
        unused = [repr(column[:40]) for column in self.columns if column and column not in columns]
        return self.noting(f"columns not used: {', '.join(unused[:20])}") if unused else self

    def noting(self, note: str) -> "Table":
        return replace(self, notes=(*self.notes, note))


def read_bytes(path: Path) -> bytes:
    with open_bytes(path, limits.TABLE_BYTES) as file:
        return file.read()


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = (), encoding: str = "") -> Table:
    """A table that has a header, in any of the forms that people save."""
    return table_of(sheets_in(read_bytes(path), str(path), encoding), str(path), required, optional)


def table_of(sheets: list[Sheet], name: str, required: Sequence[str], optional: Sequence[str]) -> Table:
    if table := joined(sheets, lambda sheet: find_header(sheet, name, required, optional)):
        return table
    if not any(map(_holds_anything, sheets)):
        raise InputError("the file is empty", name)
    raise InputError(f"no header names the columns {', '.join(required)}", name)


def joined(sheets: list[Sheet], find: Callable[[Sheet], Table | None]) -> Table | None:
    """One table of all that `find` makes of the visible sheets. Its notes name the other sheets."""
    found = {sheet.title: table for sheet in sheets if not sheet.hidden and (table := find(sheet))}
    if not found:
        return None
    table = _one_below_another(found) if len(found) > 1 else next(iter(found.values()))
    for sheet in sheets:
        if sheet.hidden:
            table = table.noting(f"the hidden sheet {sheet.title!r} is left out")
        elif sheet.title not in found and _holds_anything(sheet):
            table = table.noting(f"sheet {sheet.title!r} has no such table and is left out")
    return table


def find_header(sheet: Sheet, name: str, required: Sequence[str], optional: Sequence[str]) -> Table | None:
    """The table under the first row that names every required column and has several cells."""
    wanted = [*required, *optional]
    for layout in sheet.layouts:
        head = layout.head()
        rows = [cells for _, cells in head]
        for place, (line, cells) in enumerate(head[:30]):
            below = rows[place + 1 :]
            columns = named(cells, below, wanted, name, line)
            if len(columns) < 2 or not set(required) <= set(columns):
                continue
            others = [column for column in columns if column and column not in wanted]
            only_one_known = len(set(columns) & set(wanted)) == 1
            if line and only_one_known and is_ordinary_row(others, cells, rows[:place], below):
                continue
            where = f", header on line {line}" if line else ""
            # Files that were joined end to end each bring their header.
            body = (row for row in rows_below(layout, line, len(columns), name) if row[1] != cells)
            return Table(name, columns, body, layout.description + where, header=cells)
    return None


def rows_below(layout: Layout, header: int, width: int, name: str) -> Rows:
    """The rows after line `header`, each exactly `width` cells wide."""
    for line, cells in dropwhile(lambda row: row[0] <= header, layout.rows()):
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                problem = (
                    f"{len(cells)} cells where {width} were expected; quote a cell that holds the separator"
                )
                raise InputError(problem, name, line)
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _one_below_another(tables: dict[str, Table]) -> Table:
    def keys(table: Table) -> list[tuple[str, int]]:
        """Columns may share a name, or have none."""
        return [(column, table.columns[:place].count(column)) for place, column in enumerate(table.columns)]

    every = list(dict.fromkeys(key for table in tables.values() for key in keys(table)))

    def rows() -> Iterator[tuple[Line, list[str]]]:
        for title, table in tables.items():
            own = keys(table)
            places = [own.index(key) if key in own else None for key in every]
            for line, cells in table.rows:
                yield f"{line} of sheet {title!r}", ["" if place is None else cells[place] for place in places]

    name = next(iter(tables.values())).name
    description = "; ".join(table.description for table in tables.values())
    written = {key: cell for own in tables.values() for key, cell in zip(keys(own), own.header, strict=False)}
    header = [written.get(key, key[0]) for key in every]
    return Table(name, [column for column, _ in every], rows(), description, header=header)


def _holds_anything(sheet: Sheet) -> bool:
    return bool(sheet.layouts[-1].head())
