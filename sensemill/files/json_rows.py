"""The rows of JSON Lines, and of the JSON documents that programs write for a list or a table."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from sensemill.errors import InputError
from sensemill.files.lines import Rows, TextFile, as_cell

_OPENING = re.compile(r"""(\s*(#|//) .*\n)*\s*(\[\s*["'{\[]|\{\s*["'])""")
_NUMBER = re.compile(r"-?[0-9][0-9.e+-]*")
_TOO_DEEP = "the JSON is nested too deeply to be a list or table"


def is_json(text: TextFile) -> bool:
    return bool(_OPENING.match("".join(islice(text.lines(), 20))))


class JsonRows:
    """Objects have their keys as a header on line 0. A document's items count as its lines."""

    def __init__(self, text: TextFile):
        self._text = text

    def __call__(self) -> Rows:
        try:
            yield from self._rows()
        except RecursionError:
            raise InputError(_TOO_DEEP, self._text.name) from None

    def _rows(self) -> Rows:
        if isinstance(next(self._items(), (0, None))[1], list):
            for number, item in self._items():
                yield number, list(map(as_cell, item if isinstance(item, list) else [item]))
            return
        yield 0, self._columns
        for number, item in self._items():
            record = _record(item)
            if isinstance(record.get("word"), dict | list):
                raise InputError("a word must be a string", self._text.name, number)
            yield number, [as_cell(record.get(column)) for column in self._columns]

    def _items(self) -> Iterator[tuple[int, Any]]:
        (_, opening), *more = islice(self._lines(), 2)
        if more and opening.endswith(("}", "]")) and more[0][1].startswith(("{", "[", '"')):
            return ((number, _parsed(line, self._text.name, number)) for number, line in self._lines())
        return enumerate(self._document, 1)

    def _lines(self) -> Iterator[tuple[int, str]]:
        stripped = enumerate(map(str.strip, self._text.lines()), 1)
        return ((number, line) for number, line in stripped if line and not line.startswith(("#", "//")))

    @cached_property
    def _columns(self) -> list[str]:
        return list(dict.fromkeys(key for _, item in self._items() for key in _record(item)))

    @cached_property
    def _document(self) -> list[Any]:
        start, _ = next(self._lines())
        document = _parsed("".join(islice(self._text.lines(), start - 1, None)), self._text.name, start)
        return document if isinstance(document, list) else _items_of_object(document)


def _record(item: Any) -> dict[str, Any]:
    return item if isinstance(item, dict) else {"word": item}


def _items_of_object(document: dict[str, Any]) -> list[Any]:
    """An object may hold the list, be a table in one of pandas's shapes, count words, or be a single row."""
    values = list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if {"columns", "data"} <= set(lists):
        return [lists["columns"], *lists["data"]]
    if len(lists) == len(document) > 1 and len(set(map(len, values))) == 1 and not _all_of(dict, values[0]):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if len(lists) == 1 and not isinstance(document.get("word"), str):
        return next(iter(lists.values()))
    if _all_of(dict, values):
        if all(map(str.isdigit, document)):
            return values
        index = dict.fromkeys(key for column in values for key in column)
        if all(map(str.isdigit, index)):
            return [{name: column.get(key) for name, column in document.items()} for key in index]
    if _all_of(str, values) and all(map(_NUMBER.fullmatch, values)) and list(document) != ["word"]:
        return list(document)
    if _all_of(str, values) and all(map(str.isdigit, document)):
        return values
    return [document]


def _all_of(kind: type, values: list[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _parsed(document: str, name: str, line: int) -> Any:
    try:
        return json.loads(document, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg})", name, line + error.lineno - 1) from None
