"""From a file's bytes to rows of text cells: delimited text, JSON Lines or a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.streams import encoding_of

Rows = Iterator[tuple[int, list[str]]]
"""Each row that holds anything, with its line number."""

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}

_OTHER_FILES = {
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "an RTF document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": "XML or HTML",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"PAR1.*\x00": "a Parquet file",
    rb"SQLite format 3": "a database",
    rb"(\d+ \d+\r?\n)?\S+( -?\d+\.\d+(e-?\d+)?){8}|\d+ \d+\n\S+ .{0,400}[\x00-\x08]": "a file of vectors",
}

# A cell may be as long as a use's text, and somewhat longer so that the refusal is ours.
csv.field_size_limit(max(csv.field_size_limit(), 4 * limits.TEXT_CHARACTERS))


@dataclass(frozen=True)
class Layout:
    """One way to cut a file into cells. `separator` is empty where cells need none."""

    description: str
    rows: Callable[[], Rows]
    separator: str = ""
    glance: Callable[[], Rows] | None = None

    def head(self) -> list[tuple[int, list[str]]]:
        return list(islice((self.glance or self.rows)(), 200))


def layouts(data: bytes, name: str) -> list[Layout]:
    """The ways in which this file may be meant. The last one of a text file has a cell a line."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheets(data, name)
    for pattern, kind in _OTHER_FILES.items():
        if re.match(pattern, data[:2000]):
            raise InputError(f"this is {kind}, not a list or table; save it as text, CSV or xlsx", name)
    text = _Text(data, encoding_of(data), name)
    if re.match(r'(\s*(#|//) .*\n)*\s*(\[\s*["{]|\{\s*")', "".join(islice(text.lines(), 20))):
        return [Layout("JSON", partial(_json_rows, text))]
    return [
        *(
            Layout(
                f"{text.encoding} text with {noun}",
                partial(_delimited, text, separator),
                separator,
                partial(_split_lines, text, separator),
            )
            for separator, noun in SEPARATORS.items()
        ),
        Layout(f"{text.encoding} text", partial(_whole_lines, text)),
    ]


@dataclass(frozen=True)
class _Text:
    data: bytes
    encoding: str
    name: str

    def lines(self) -> Iterator[str]:
        number = 0
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
        try:
            for number, line in enumerate(iter(partial(stream.readline, limits.LINE_CHARACTERS), ""), 1):
                if len(line) == limits.LINE_CHARACTERS:
                    raise LimitError(f"longer than {limits.LINE_CHARACTERS:,} characters", self.name, number)
                if "\0" in line:
                    raise InputError("this is binary data, not a list or table", self.name, number)
                # What is pasted from a chat or a README comes between fences.
                yield "\n" if line.startswith("```") else line.removeprefix("\ufeff")
        except UnicodeError:
            raise InputError("this is not text in a known encoding; save it as UTF-8", self.name) from None


def _whole_lines(text: _Text) -> Rows:
    for number, line in enumerate(text.lines(), 1):
        if cell := line.strip():
            quoted = cell[0] == '"' == cell[-1] and len(cell) > 1
            yield number, [cell[1:-1].replace('""', '"') if quoted else cell]


def _split_lines(text: _Text, separator: str) -> Rows:
    """Never fails on a quote, so it can try a separator that may be the wrong one."""
    for number, line in enumerate(text.lines(), 1):
        cells = next(csv.reader([line[: limits.TEXT_CHARACTERS]], delimiter=separator, skipinitialspace=True))
        if "".join(cells).strip():
            yield number, cells


def _delimited(text: _Text, separator: str) -> Rows:
    plain = separator == "\t" and not _quotes_cells(text)
    reader = csv.reader(
        text.lines(), delimiter=separator, strict=True, quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
    )
    number = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"a quotation mark is not closed or not doubled ({error})", text.name, number
        ) from None


def _quotes_cells(text: _Text) -> bool:
    """Programs quote the cells of a TSV file, but in one that a person typed a quote is just a character."""
    if b'"' not in text.data:
        return False
    try:
        rows = csv.reader(text.lines(), delimiter="\t", strict=True)
        return not any("\t" in cell and "\n" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def _json_rows(text: _Text) -> Rows:
    columns = list(dict.fromkeys(key for _, record in _json_records(text) for key in record))
    yield 0, columns
    for number, record in _json_records(text):
        yield number, [_cell(record.get(column)) for column in columns]


def _json_records(text: _Text) -> Iterator[tuple[int, dict[str, object]]]:
    def parsed(document: str, line: int) -> Any:
        try:
            return json.loads(document, parse_int=str, parse_float=str)
        except (json.JSONDecodeError, RecursionError) as error:
            line += getattr(error, "lineno", 1) - 1
            raise InputError(f"not valid JSON ({getattr(error, 'msg', 'too deep')})", text.name, line) from None

    def lines() -> Iterator[tuple[int, str]]:
        stripped = enumerate(map(str.strip, text.lines()), 1)
        return ((number, line) for number, line in stripped if line and not line.startswith(("#", "//")))

    first, opening = next(lines())
    values: Iterator[tuple[int, Any]]
    if opening.startswith("["):
        # An array's items have no lines of their own, so errors count items.
        values = enumerate(parsed("".join(islice(text.lines(), first - 1, None)), first), 1)
    else:
        values = ((number, parsed(line, number)) for number, line in lines())
    for number, value in values:
        yield number, value if isinstance(value, dict) else {"word": value}


def _sheets(data: bytes, name: str) -> list[Layout]:
    from sensemill.files.spreadsheets import sheets_of

    def rows(cells: Sequence[Sequence[object]]) -> Rows:
        texts = ([_cell(value) for value in row] for row in cells)
        return ((number, row) for number, row in enumerate(texts, 1) if "".join(row).strip())

    return [Layout(f"sheet {sheet!r}", partial(rows, cells)) for sheet, cells in sheets_of(data, name).items()]


def _cell(value: object) -> str:
    """A typed value as it was most likely typed."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return " ".join(map(_cell, value))
    return str(value)
