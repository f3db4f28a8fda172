"""A text file's lines."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sensemill import limits
from sensemill.errors import InputError, LimitError

Rows = Iterator[tuple[int, list[str]]]
"""Each row that holds anything, with its line number."""


@dataclass(frozen=True)
class TextFile:
    data: bytes
    encoding: str
    name: str

    def lines(self) -> Iterator[str]:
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
            problem = f"this line is not {self.encoding} text; mend it, or name the encoding with --encoding"
            raise InputError(problem, self.name, self._first_undecodable_line()) from None

    def _first_undecodable_line(self) -> int:
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, errors="replace")
        try:
            return next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), 1)
        except UnicodeError:  # UTF-16 without its byte order mark
            return 1


def as_cell(value: object) -> str:
    """A typed value as it was most likely typed."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return " ".join(map(as_cell, value))
    return str(value)
