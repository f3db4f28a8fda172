"""Binary word2vec: a header line, then each word, a space and its floats, with or without a newline."""

import codecs
import re
from collections.abc import Iterator

import numpy as np

from sensemill.arrays import Array
from sensemill.errors import InputError
from sensemill.resources.resource import Builder
from sensemill.vectors.formats.source import VectorFile
from sensemill.vectors.formats.text import header, trailing_numbers

_CHUNK = 1 << 24


def matches(source: VectorFile) -> bool:
    sizes = header(source.head)
    first = source.head.partition(b"\n")[2].lstrip().partition(b"\n")[0]
    return sizes is not None and sizes[1] > 1 and trailing_numbers(first) < 2 and not _is_text(source.head)


def _is_text(head: bytes) -> bool:
    """Floats soon give a byte that UTF-8 text never has."""
    return not re.search("[\x00-\x08\ufffd]", codecs.getincrementaldecoder("utf-8")("replace").decode(head))


def read(source: VectorFile, builder: Builder) -> None:
    count, dimension = header(source.head) or (0, 0)
    source.write(builder, dimension, _blocks(source, count, dimension))


def _blocks(source: VectorFile, count: int, dimension: int) -> Iterator[tuple[list[str], Array]]:
    size = 4 * dimension
    left = count
    data = b""
    with source.open() as stream:
        stream.readline()
        while left:
            chunk = stream.read(_CHUNK)
            if not chunk or len(data) > _CHUNK:
                problem = (
                    f"the file is cut off or damaged: it promises {count:,} words and holds {count - left:,}"
                )
                raise InputError(problem, source.path)
            data = data + chunk
            start = 0
            words = []
            rows = []
            while left and 0 <= (space := data.find(b" ", start)) < len(data) - size:
                words.append(data[start:space].lstrip(b"\n").decode("utf-8", "replace"))
                start = space + 1 + size
                left = left - 1
                rows.append(data[space + 1 : start])
            data = data[start:]
            yield words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dimension)
