"""The sheets of an xlsx or xls file."""

import io
import re
import zipfile
import zlib
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sensemill import limits
from sensemill.errors import InputError, LimitError

# A cell that only has a style is written `<c r="A1" s="1"/>`, and takes no memory.
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>]*(?<!/)>(?!\s*</)')
_ROW_OF_UNPLACED_CELLS = re.compile(rb' r="([0-9]{1,9})"[^<>]*>\s*<(?:\w+:)?c(?![^<>]* r=)')


def sheets_of(data: bytes, name: str) -> dict[str, list[list[Any]] | None]:
    """Each sheet's rows from the first, by the sheet's name. A hidden sheet has None."""
    try:
        if data.startswith(b"PK"):
            _check(zipfile.ZipFile(io.BytesIO(data)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=True), name)
            if sheet.visible == SheetVisibleEnum.Visible
            else None
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("this is a document, an archive or a damaged spreadsheet, not a table", name) from None


def _rows(sheet: CalamineSheet, name: str) -> list[list[Any]]:
    """A merged cell holds for all its rows."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    filled = 0
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
            filled += 1
        if filled > limits.SHEET_CELLS:
            raise LimitError(f"its merged cells cover more than {limits.SHEET_CELLS:,} cells", name)
    return rows


def _check(archive: zipfile.ZipFile, name: str) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("this is a document, an archive or another kind of spreadsheet; save it as xlsx", name)
    if sum(part.file_size for part in archive.infolist()) > limits.TABLE_BYTES:
        raise LimitError(f"unpacks to more than the limit of {limits.TABLE_BYTES >> 20:,} MiB", name)
    # A sheet is read as one rectangle, so a single far-off cell can ask for more memory than there is.
    parts = filter(re.compile(r"worksheets/[^/]+\.xml").search, archive.namelist())
    sizes = [_size(archive.read(part)) for part in parts]
    spanned = sum(cells for cells, _ in sizes)
    filled = sum(cells for _, cells in sizes)
    most = min(limits.SHEET_CELLS, limits.EMPTY_SHEET_CELLS + 20 * filled)
    if spanned > most:
        raise LimitError(
            f"its sheets span {spanned:,} cells, and at most {most:,} are read with {filled:,} of them filled; "
            "delete what lies outside the table, or save it as CSV",
            name,
        )


def _size(xml: bytes) -> tuple[int, int]:
    """How many cells a sheet spans from A1, and how many of them are filled."""
    rows = max((int(match[1]) for match in _ROW_OF_UNPLACED_CELLS.finditer(xml)), default=0)
    columns = {b"A"}
    filled = 0
    for match in _FILLED_CELL.finditer(xml):
        columns.add(match[1])
        rows = max(rows, int(match[2]))
        filled += 1
    return rows * max(map(_column_number, columns)), filled


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
