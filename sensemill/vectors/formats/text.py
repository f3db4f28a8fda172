"""A word and its numbers on each line: word2vec and fastText with a header line, GloVe without.

A table with tabs, commas or semicolons between its cells is read too, with or without its header.
"""

import codecs
import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.errors import InputError
from sensemill.resources.resource import Builder
from sensemill.vectors.formats.source import VectorFile

_BLOCK = 4096


def header(head: bytes) -> tuple[int, int] | None:
    """The number of words and the dimension, if the first line gives them."""
    fields = head.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0].split()
    numbers = len(fields) == 2 and all(field.isdigit() and len(field) < 20 for field in fields)
    return (int(fields[0]), int(fields[1])) if numbers else None


def trailing_numbers(line: bytes) -> int:
    """How many numbers follow the word."""
    fields = line.split()[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


class _Lines(NamedTuple):
    """`separator` is empty for white space. `words` is the number that the header promises."""

    dimension: int
    headed: bool
    separator: str = ""
    words: int = 0

    def spaced(self, line: bytes) -> bytes:
        """The line with spaces between its cells."""
        if not self.separator:
            return line
        word, *numbers = next(csv.reader([line.decode("utf-8", "replace")], delimiter=self.separator))
        # Where semicolons separate, commas are decimal marks.
        return f"{word} {' '.join(numbers).replace(',', '.')}".encode()


def _lines_of(source: VectorFile) -> _Lines:
    if sizes := header(source.head):
        return _Lines(sizes[1], headed=True, words=sizes[0])
    lines = [line for line in source.head.removeprefix(codecs.BOM_UTF8).splitlines() if line.strip()]
    if not lines:
        return _Lines(0, headed=False)
    for separator in ("", ";", ","):
        layout = _Lines(0, False, separator)
        try:
            first, *second = (layout.spaced(line) for line in lines[:2])
        except csv.Error:
            continue
        if _is_table_header(first) and second and trailing_numbers(second[0]) > 1:
            return _Lines(trailing_numbers(second[0]), True, separator)
        if trailing_numbers(first) > 1:
            return _Lines(trailing_numbers(first), False, separator)
    return _Lines(0, headed=False)


def _is_table_header(line: bytes) -> bool:
    """Whether its columns are numbered from 0 or 1, as in `0 1 2`, `word V1 V2` and `"dim_0" "dim_1"`."""
    numbers = [int(number) for number in re.findall(rb"[0-9]{1,9}", line)]
    return (
        len(numbers) > 1
        and numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
        and (numbers[0] == 0 or not line.split()[-1].isdigit() or line[:1].isspace() or len(numbers) > 9)
    )


def matches(source: VectorFile) -> bool:
    return _lines_of(source).dimension > 1


def read(source: VectorFile, builder: Builder) -> None:
    layout = _lines_of(source)
    source.write(builder, layout.dimension, _blocks(source, layout))


def _blocks(source: VectorFile, layout: _Lines) -> Iterator[tuple[list[str], Array]]:
    dimension = layout.dimension
    total = 0
    prefixes = tuple(prefix.encode() for prefix in source.prefixes)

    def wanted(lines: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
        """Most lines of a multilingual file are other languages', and need no parsing."""
        nonlocal total
        for number, line in lines:
            total += 1
            if line.startswith(prefixes):
                yield number, line

    with source.open() as stream:
        if source.head.startswith(codecs.BOM_UTF8):
            stream.read(len(codecs.BOM_UTF8))
        lines = ((number, line) for number, line in enumerate(stream, 1) if not line.isspace())
        if layout.headed:
            next(lines)
        own = wanted(lines)
        while block := list(islice(own, _BLOCK)):
            words = []
            rows = np.empty((len(block), dimension), np.float32)
            for row, (number, line) in enumerate(block):
                try:
                    # Split from the right, because a key may hold spaces.
                    fields = layout.spaced(line).rsplit(None, dimension)
                    if len(fields) != dimension + 1 and not (len(fields) == dimension and line[:1].isspace()):
                        raise ValueError
                    rows[row] = list(map(float, fields[-dimension:]))
                except (ValueError, csv.Error):
                    raise InputError(f"expected a word and {dimension} numbers", source.path, number) from None
                words.append(fields[0].decode("utf-8", "replace") if len(fields) > dimension else " ")
            yield words, rows
    if total < layout.words:
        raise InputError(
            f"the file is cut off: it promises {layout.words:,} words and holds {total:,}", source.path
        )
