"""The senses of a batch of words as flat arrays, and what a method says about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np

from sensemill.arrays import Array, Ragged, spans, starts_of
from sensemill.lexicons import Lexicon
from sensemill.records import Word


class Senses:
    """Some entries' senses, each entry's in the order of their ids: no sum depends on the lexicon's order."""

    def __init__(self, lexicon: Lexicon, entries: Array):
        self.lexicon = lexicon
        self.entries = entries
        self.firsts = lexicon.senses.starts[entries]
        self.sizes = lexicon.senses.starts[entries + 1] - self.firsts
        self.starts = starts_of(self.sizes)
        self.owners = np.repeat(np.arange(len(entries)), self.sizes)
        listed = spans(self.firsts, self.sizes)
        self.numbers = listed[np.argsort(self.owners << 32 | lexicon.senses.values[listed], kind="stable")]
        self.synsets = lexicon.senses.values[self.numbers]
        self.terms = lexicon.entry_terms[entries][self.owners]

    @classmethod
    def everything(cls, lexicon: Lexicon) -> Self:
        return cls(lexicon, np.arange(len(lexicon.senses)))

    def __len__(self) -> int:
        return len(self.owners)

    @property
    def listed(self) -> Array:
        """Each sense's place in the lexicon's own order, from 0."""
        return self.numbers - self.firsts[self.owners]

    def of(self, entry: int) -> slice:
        return slice(self.starts[entry], self.starts[entry + 1])

    def total(self, values: Array) -> Array:
        """For each sense, the sum of `values` over its entry."""
        return np.add.reduceat(values, self.starts[:-1])[self.owners]

    def top(self, values: Array) -> Array:
        """For each sense, the largest of `values` in its entry."""
        return np.maximum.reduceat(values, self.starts[:-1])[self.owners]

    def softmax(self, scores: Array) -> Array:
        weights = np.exp(scores.astype(np.float64) - self.top(scores))
        return weights / self.total(weights)


class WordSenses(Senses):
    """The senses of the entries that some words lead to. `by_word` has each word's, by default by spelling."""

    def __init__(self, lexicon: Lexicon, words: Sequence[Word], by_word: Ragged | None = None):
        self.words = words
        self.by_word = lexicon.find(words).entries if by_word is None else by_word
        super().__init__(lexicon, self.by_word.values)


@dataclass
class Shares:
    """A method's result. `probabilities` is by sense and the lists are by entry.

    `explain(sense)` gives the reasons for one sense's place. Counted shares have `bounds`, by sense.
    """

    probabilities: Array
    bases: list[str]
    explain: Callable[[int], str]
    unanswered: dict[int, str] = field(default_factory=dict)  # the status of such entries
    unlisted: list[float | None] | None = None
    uses: list[int | None] | None = None  # that were counted
    bounds: Array | None = None  # low and high; NaN where nothing was counted
    divisions: list[str] | None = None  # JSON: the share of each sense, where they were counted
    examples: list[str] | None = None  # by sense, as `records.packed_examples` has them


class ShareMethod(Protocol):
    """Divides each entry's uses among its senses."""

    def shares(self, batch: WordSenses) -> Shares: ...
