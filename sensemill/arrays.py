"""Strings and lists of lists as flat arrays, which load by memory-mapping alone."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from xxhash import xxh3_64_intdigest

Array = NDArray[Any]
_SHORT = 20  # bytes


def starts_of(lengths: ArrayLike) -> Array:
    """Where each run of the given lengths begins, and where the last one ends."""
    counts = np.asarray(lengths)
    starts = np.zeros(len(counts) + 1, np.int64)
    starts[1:] = counts.cumsum(dtype=np.int64)
    return starts


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges `start .. start + length`, one after another."""
    bounds = starts_of(lengths)
    return (starts - bounds[:-1]).repeat(lengths) + np.arange(bounds[-1])


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length: row `i` is `values[starts[i]:starts[i + 1]]`."""

    starts: Array
    values: Array

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], dtype: DTypeLike = np.int32) -> Self:
        return cls(starts_of([len(row) for row in rows]), np.fromiter(chain.from_iterable(rows), dtype))

    @classmethod
    def grouped(cls, owners: Array, values: Array, rows: int) -> Self:
        """Put each value in its owner's row, keeping their order."""
        return cls(starts_of(np.bincount(owners, minlength=rows)), values[owners.argsort(kind="stable")])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.starts[row] : self.starts[row + 1]]

    @property
    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.arange(len(self.starts) - 1).repeat(self.lengths)

    def take(self, rows: Array) -> "Ragged":
        first = self.starts[rows]
        lengths = self.starts[rows + 1] - first
        return Ragged(starts_of(lengths), self.values[spans(first, lengths)])


def hash_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode("utf-8", "replace"))


def hashes_of(texts: Iterable[str]) -> Array:
    return np.fromiter(map(hash_of, texts), np.uint64)


@dataclass(frozen=True)
class Strings:
    """A numbered list of strings, in UTF-8."""

    starts: Array
    utf8: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        utf8 = bytearray()
        starts = array("q", [0])
        for text in texts:
            utf8 += text.encode("utf-8", "replace")
            starts.append(len(utf8))
        return cls(np.asarray(starts), np.frombuffer(utf8, np.uint8))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self.utf8.data[self.starts[number] : self.starts[number + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        return iter(self.take(np.arange(len(self))))

    def take(self, numbers: Array) -> list[str]:
        starts = self.starts[numbers]
        ends = self.starts[numbers + 1]
        if len(starts) > 50 and 0 < len(self.utf8) < _SHORT * len(self):
            # Short strings are quicker decoded together, parted by a byte that UTF-8 never holds.
            joined = self.utf8.take(spans(starts, ends - starts + 1), mode="clip")
            joined[np.cumsum(ends - starts + 1) - 1] = 0xFF
            return str(joined.data, "utf-8", "surrogateescape").split("\udcff")[:-1]
        data = self.utf8.data
        return [
            str(data[start:end], "utf-8") for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        ]


@dataclass(frozen=True)
class Index:
    """Finds the numbers of strings by their 64-bit hashes, too wide for two real words to share one."""

    hashes: Array
    numbers: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        """A text that is given twice keeps its first number."""
        hashes, numbers = np.unique(hashes_of(texts), return_index=True)
        return cls(hashes, numbers.astype(np.int32))

    def find(self, texts: Iterable[str]) -> Array:
        """The number of each text, or -1."""
        wanted = hashes_of(texts)
        if not len(self.hashes):
            return np.full(len(wanted), -1, np.int32)
        places = self.hashes[:-1].searchsorted(wanted)
        return np.where(self.hashes[places] == wanted, self.numbers[places], np.int32(-1))
