"""A word and its numbers on each line: word2vec and fastText with a header line, GloVe without."""

import codecs
from collections.abc import Iterator
from itertools import islice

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


def _dimension(source: VectorFile) -> int:
    sizes = header(source.head)
    return sizes[1] if sizes else trailing_numbers(source.head.lstrip().partition(b"\n")[0])


def matches(source: VectorFile) -> bool:
    return _dimension(source) > 1


def read(source: VectorFile, builder: Builder) -> None:
    dimension = _dimension(source)
    source.write(builder, dimension, _blocks(source, dimension))


def _blocks(source: VectorFile, dimension: int) -> Iterator[tuple[list[str], Array]]:
    sizes = header(source.head)
    total = 0
    with source.open() as stream:
        if source.head.startswith(codecs.BOM_UTF8):
            stream.read(len(codecs.BOM_UTF8))
        lines = ((number, line) for number, line in enumerate(stream, 1) if not line.isspace())
        if sizes:
            next(lines)
        while block := list(islice(lines, _BLOCK)):
            words = []
            rows = np.empty((len(block), dimension), np.float32)
            for row, (number, line) in enumerate(block):
                # Split from the right, because a key may hold spaces.
                fields = line.rsplit(None, dimension)
                try:
                    if len(fields) != dimension + 1 and not (len(fields) == dimension and line[:1].isspace()):
                        raise ValueError
                    rows[row] = list(map(float, fields[-dimension:]))
                except ValueError:
                    raise InputError(f"expected a word and {dimension} numbers", source.path, number) from None
                words.append(fields[0].decode("utf-8", "replace") if len(fields) > dimension else " ")
            total += len(words)
            yield words, rows
    if sizes and total < sizes[0]:
        raise InputError(
            f"the file is cut off: it promises {sizes[0]:,} words and holds {total:,}", source.path
        )
