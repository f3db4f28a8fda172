"""Tables as TSV, CSV, JSON Lines, Parquet or xlsx, in constant memory."""

import csv
import json
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from types import SimpleNamespace
from typing import IO, Any

from sensemill.errors import InputError, LimitError

Row = Sequence[Any]

CONLLU = "conllu"
"""The format that only tagged text has, since it holds whole sentences."""

_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Export:
    """Rows to write, a page at a time. `credits` name the resources and licences that they rest on.

    An `exact` one is a user's own table, whose cells go back as they came.
    """

    columns: dict[str, type]
    pages: Iterable[Sequence[Row]]
    credits: Sequence[str] = ()
    exact: bool = False


def _delimited(export: Export, separator: str) -> Iterator[bytes]:
    def encoded(rows: Iterable[Row]) -> bytes:
        # The writer quotes only the line breaks that it would itself end a line with, so let it use both.
        lines: list[str] = []
        csv.writer(SimpleNamespace(write=lines.append), delimiter=separator).writerows(rows)
        return "".join([f"{line[:-2]}\n" for line in lines]).encode()

    yield encoded([*([f"# {credit}"] for credit in export.credits), list(export.columns)])
    yield from map(encoded, export.pages)


def _csv(export: Export) -> Iterator[bytes]:
    """CSV is opened in spreadsheets, which need the mark to see UTF-8 and would run `=1+1`."""

    def inert(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
        return f"'{cell}" if is_formula and not export.exact else cell

    columns = {inert(name): kind for name, kind in export.columns.items()}
    pages = ([list(map(inert, row)) for row in page] for page in export.pages)
    yield "\ufeff".encode()
    yield from _delimited(Export(columns, pages, export.credits), ",")


def _json_lines(export: Export) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    if export.credits:
        yield f"{encode({'credits': list(export.credits)})}\n".encode()
    for page in export.pages:
        yield "".join(f"{encode(dict(zip(export.columns, row, strict=True)))}\n" for row in page).encode()


def _parquet(export: Export) -> Iterator[bytes]:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise InputError("Parquet needs pyarrow; install it with `pip install pyarrow`") from None

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    fields = [(name, types[kind]) for name, kind in export.columns.items()]
    schema = pa.schema(fields, {"credits": "\n".join(export.credits)})
    with TemporaryFile() as file:
        with ParquetWriter(file, schema) as writer:
            for page in filter(None, export.pages):
                writer.write_batch(pa.record_batch([list(cells) for cells in zip(*page, strict=True)], schema))
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")


def _xlsx(export: Export) -> Iterator[bytes]:
    with TemporaryFile(buffering=0) as file:
        with _workbook(file) as book:

            def new_sheet() -> Any:
                sheet = book.add_worksheet(f"results {len(book.worksheets()) + 1}")
                sheet.freeze_panes(1, 0)
                _put_row(sheet, 0, list(export.columns))
                return sheet

            sheet = new_sheet()
            line = 1
            for row in (row for page in export.pages for row in page):
                if line == _SHEET_ROWS:
                    sheet = new_sheet()
                    line = 1
                _put_row(sheet, line, row)
                line += 1
            if export.credits:
                sheet = book.add_worksheet("credits")
                for line, credit in enumerate(export.credits):
                    _put_row(sheet, line, [credit])
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")


@contextmanager
def _workbook(file: IO[bytes]) -> Iterator[Any]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        with TemporaryDirectory() as folder:
            book = Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
            yield book
            book.close()
    except FileCreateError as error:
        # XlsxWriter leaves its archive open. Closing it later, on a full disk, would print a traceback.
        file.truncate(0)
        traceback.clear_frames(error.args[0].__traceback__)
        raise error.args[0] from None


def _put_row(sheet: Any, line: int, row: Row) -> None:
    for column, cell in enumerate(row):
        if not isinstance(cell, str):
            sheet.write(line, column, cell)
        elif len(cell) > _CELL_CHARACTERS:
            raise LimitError(
                f"row {line + 1:,} has a text of {len(cell):,} characters, and a cell of an xlsx file holds "
                f"{_CELL_CHARACTERS:,}; the results are stored, and `sensemill runs export` writes them as .tsv"
            )
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, unless it is written as markup.
            sheet.write_rich_string(line, column, cell[:1], cell[1:2], cell[2:])
        else:
            sheet.write_string(line, column, cell)


@dataclass(frozen=True)
class Format:
    """How one kind of file is written and served."""

    media_type: str
    chunks: Callable[[Export], Iterator[bytes]]


FORMATS = {
    "tsv": Format("text/tab-separated-values; charset=utf-8", partial(_delimited, separator="\t")),
    "csv": Format("text/csv; charset=utf-8", _csv),
    "jsonl": Format("application/x-ndjson", _json_lines),
    "parquet": Format("application/vnd.apache.parquet", _parquet),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
}


def usable_formats() -> list[str]:
    """Parquet needs a library that may not be installed."""
    return [name for name in FORMATS if name != "parquet" or find_spec("pyarrow")]


def format_of(path: Path, others: Sequence[str] = ()) -> str:
    """The format that a file's extension asks for: that of a table, or one of `others`."""
    extension = path.suffix.lower().lstrip(".")
    name = {"txt": "tsv", "tab": "tsv", "ndjson": "jsonl"}.get(extension, extension)
    if name not in (names := [*FORMATS, *others]):
        raise InputError(f"the name must end in one of {', '.join(f'.{known}' for known in names)}", path)
    return name
