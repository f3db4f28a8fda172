"""Compiled word vectors."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import Any

import numpy as np

from sensemill.arrays import Array, Index, Ragged, Strings
from sensemill.language.spelling import folded, plain
from sensemill.resources.resource import Resource, ResourceKind

VECTORS = ResourceKind("vectors", 1)
COMPILER = 2
"""Rises whenever the same file would give other vectors, so that it is compiled again under a new id."""
_RESPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.lower,
    str.title,
    str.upper,
    folded,
)
_MASK_DIGITS: Callable[[str], str] = partial(re.compile("[0-9]").sub, "#")


def unit(rows: Array) -> Array:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))[..., None]
    return rows / np.where(lengths > 0, lengths, 1)


def row_sums(table: Array, rows: Ragged) -> Array:
    """For each row of numbers, the sum of those rows of the table, added in order."""
    # With the longest rows first, a pass for each place in a row adds to one block. That is many times
    # faster than `np.add.reduceat` along this axis.
    order = np.argsort(-rows.lengths)
    firsts = rows.starts[order]
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    for place, count in enumerate((len(rows) - np.bincount(rows.lengths).cumsum()[:-1]).tolist()):
        sums[:count] += table.take(rows.values[firsts[:count] + place], axis=0)
    return sums.take(np.argsort(order), axis=0)


class Vectors:
    """`matrix` has a row for each of `keys`, or for each token of a subword tokenizer."""

    def __init__(self, resource: Resource):
        self.resource = resource
        self.language: str = resource.meta.get("language", "")
        self.subwords = "tokenizer" in resource
        self.matrix = resource.array("matrix")
        self.dimension: int = self.matrix.shape[1]

    @cached_property
    def keys(self) -> Strings:
        return self.resource.load("keys", Strings)

    def embed(self, words: Sequence[str]) -> Array:
        """A float32 row for each word or phrase, all zeros where there is no vector."""
        rows = self._token_rows(words) if self.subwords else self._word_rows(words)
        return row_sums(self.matrix, rows) / np.maximum(rows.lengths, 1, dtype=np.float32)[:, None]

    def find(self, words: Sequence[str]) -> Array:
        """Each word's row in a table of words, or -1. Failing its own spelling, a near one serves."""
        rows = self._index.find(words)
        missing = np.flatnonzero(rows < 0)
        spellings = [plain(words[n]).replace(" ", "_") for n in missing.tolist()]
        # Polyglot, GoogleNews and Numberbatch write digits as #. In other tables that is just the sign.
        masked = self._index.find(["####"])[0] >= 0
        for respell in (*_RESPELLINGS, _MASK_DIGITS) if masked else _RESPELLINGS:
            found = self._index.find(map(respell, spellings))
            rows[missing] = found
            missing = missing[found < 0]
            spellings = list(compress(spellings, (found < 0).tolist()))
        return rows

    def _word_rows(self, words: Sequence[str]) -> Ragged:
        """A phrase with no row of its own is the mean of its words, if all of them have one."""
        rows = self.find(words)
        whole = np.flatnonzero(rows >= 0)
        phrases = {n: words[n].replace("-", " ").split() for n in np.flatnonzero(rows < 0).tolist()}
        owners = np.array([n for n, parts in phrases.items() for _ in parts], np.int64)
        parts = self.find([part for parts in phrases.values() for part in parts])
        complete = ~np.isin(owners, owners[parts < 0])
        owners = np.concatenate([whole, owners[complete]])
        rows = np.concatenate([rows[whole], parts[complete]])
        return Ragged.grouped(owners, rows, len(words))

    def _token_rows(self, words: Sequence[str]) -> Ragged:
        texts = list(map(plain, words))
        encoded = self._tokenizer.encode_batch(texts, add_special_tokens=False, padding=None, truncation=None)
        # A word with a piece that the tokenizer does not know has no vector.
        unknown = self.resource.meta.get("unknown")
        return Ragged.of([[] if unknown in ids else ids for ids in (encoding.ids for encoding in encoded)])

    @cached_property
    def _index(self) -> Index:
        return self.resource.load("index", Index)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_str(self.resource.array("tokenizer").tobytes().decode()).compile()
