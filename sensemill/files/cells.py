"""From a file's bytes to rows of text cells: delimited text, JSON or a spreadsheet."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.decoding import encoding_of
from sensemill.files.json_rows import JsonRows, is_json
from sensemill.files.lines import Rows, TextFile, as_cell

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}

_HEAD_ROWS = 200
_RULE = re.compile(r"[-:+ ]*---[-:+ ]*")  # under the header of a Markdown table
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
        """The first rows. A separator that may be the wrong one never fails on a quote."""
        try:
            return list(islice(self.rows(), _HEAD_ROWS))
        except InputError:
            if not self.glance:
                raise
            return list(islice(self.glance(), _HEAD_ROWS))


@dataclass(frozen=True)
class Sheet:
    """A sheet of a workbook, or a whole text file, which has no `title`. It may be meant in several ways."""

    title: str
    layouts: list[Layout]
    hidden: bool = False


def sheets_in(data: bytes, name: str, encoding: str = "") -> list[Sheet]:
    """The last layout of a text file has a cell a line."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(data, name)
    for pattern, kind in _OTHER_FILES.items():
        if re.match(pattern, data[:2000]):
            raise InputError(f"this is {kind}, not a list or table; save it as text, CSV or xlsx", name)
    text = TextFile(data, encoding_of(data, encoding), name)
    if is_json(text):
        return [Sheet("", [Layout("JSON", JsonRows(text))])]
    delimited = [
        Layout(
            f"{text.encoding} text with {noun}",
            partial(_delimited, text, separator),
            separator,
            partial(_split_lines, text, separator),
        )
        for separator, noun in SEPARATORS.items()
    ]
    return [Sheet("", [*delimited, Layout(f"{text.encoding} text", partial(_whole_lines, text))])]


def _whole_lines(text: TextFile) -> Rows:
    for number, line in enumerate(text.lines(), 1):
        if cell := line.strip():
            quoted = cell[0] == '"' == cell[-1] and len(cell) > 1
            yield number, [cell[1:-1].replace('""', '"') if quoted else cell]


def _split_lines(text: TextFile, separator: str) -> Rows:
    for number, line in enumerate(text.lines(), 1):
        cells = next(csv.reader([line[: limits.TEXT_CHARACTERS]], delimiter=separator, skipinitialspace=True))
        if "".join(cells).strip():
            yield number, cells


def _delimited(text: TextFile, separator: str) -> Rows:
    plain = separator == "\t" and not _quotes_cells(text)
    reader = csv.reader(
        text.lines(), delimiter=separator, strict=True, quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
    )
    number = 1
    try:
        for cells in reader:
            content = "".join(cells).strip()
            if content and not (separator == "|" and _RULE.fullmatch(content)):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            problem = (
                f"a cell may have at most {limits.TEXT_CHARACTERS:,} characters; is a quotation mark open?"
            )
            raise LimitError(problem, text.name, number) from None
        raise InputError(
            f"a quotation mark is not closed or not doubled ({error})", text.name, number
        ) from None


def _quotes_cells(text: TextFile) -> bool:
    """Programs quote the cells of a TSV file, but in one that a person typed a quote is just a character."""
    if b'"' not in text.data:
        return False
    try:
        rows = csv.reader(text.lines(), delimiter="\t", strict=True)
        return not any("\t" in cell and "\n" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def _workbook(data: bytes, name: str) -> list[Sheet]:
    from sensemill.files.spreadsheets import sheets_of

    def rows(cells: Sequence[Sequence[object]]) -> Rows:
        texts = ([as_cell(value) for value in row] for row in cells)
        return ((number, row) for number, row in enumerate(texts, 1) if "".join(row).strip())

    return [
        Sheet(title, [Layout(f"sheet {title!r}", partial(rows, cells or []))], hidden=cells is None)
        for title, cells in sheets_of(data, name).items()
    ]
