"""The sheets of an xlsx or xls file."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook

from sensemill import limits
from sensemill.errors import InputError, LimitError


def sheets_of(data: bytes, name: str) -> dict[str, Sequence[Sequence[object]]]:
    """Each sheet's rows from the first, by the sheet's name."""
    try:
        if data.startswith(b"PK"):
            _check(zipfile.ZipFile(io.BytesIO(data)), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet: book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(False)
            for sheet in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("this is a document, an archive or a damaged spreadsheet, not a table", name) from None


def _check(archive: zipfile.ZipFile, name: str) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("this is a document, an archive or another kind of spreadsheet; save it as xlsx", name)
    if sum(part.file_size for part in archive.infolist()) > limits.TABLE_BYTES:
        raise LimitError(f"unpacks to more than the limit of {limits.TABLE_BYTES >> 20:,} MiB", name)
    # A sheet is read as one rectangle, so a single far-off cell can ask for more memory than there is.
    for part in filter(re.compile(r"worksheets/[^/]+\.xml").search, archive.namelist()):
        xml = archive.read(part)
        columns = {match[1] for match in re.finditer(rb' r="([A-Z]{1,3})[0-9]', xml)}
        rows = max((int(match[1]) for match in re.finditer(rb' r="[A-Z]*([0-9]{1,9})"', xml)), default=0)
        if rows * max(map(_column_number, columns), default=0) > limits.SHEET_CELLS:
            problem = (
                f"a sheet spans more than {limits.SHEET_CELLS:,} cells; delete what lies outside the table"
            )
            raise LimitError(problem, name)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
