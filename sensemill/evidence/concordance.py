"""A word's uses in corpora, and the best of them to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import overload

import numpy as np

from sensemill.arrays import Array, starts_of
from sensemill.evidence.examples import unlike_each_other
from sensemill.records import Use
from sensemill.text import Corpus

_READABLE = range(40, 260)  # characters; shorter is a fragment, and longer does not fit a page's column
_TRIES = 6  # sentences read for each one shown


@dataclass(frozen=True)
class Sample(Sequence[Use]):
    """Uses spread evenly over the `total` that a word has. Their sentences are read only when asked for."""

    corpora: Sequence[Corpus]
    numbers: Array  # of each use's corpus
    positions: Array
    total: int

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, place: int) -> Use: ...
    @overload
    def __getitem__(self, place: slice) -> list[Use]: ...
    def __getitem__(self, place: int | slice) -> Use | list[Use]:
        uses = self.sentences(np.atleast_1d(np.arange(len(self))[place]))
        return uses if isinstance(place, slice) else uses[0]

    def __iter__(self) -> Iterator[Use]:
        return iter(self[:])

    def take(self, places: Array) -> "Sample":
        return Sample(self.corpora, self.numbers[places], self.positions[places], self.total)

    def joined(self, more: "Sample") -> "Sample":
        numbers = np.concatenate([self.numbers, more.numbers])
        return Sample(self.corpora, numbers, np.concatenate([self.positions, more.positions]), self.total)

    def standing_for(self, total: int) -> "Sample":
        return replace(self, total=total)

    def forms(self) -> list[str]:
        """Each use's word as it was written."""
        found: dict[int, str] = {}
        for number, corpus in enumerate(self.corpora):
            own = np.flatnonzero(self.numbers == number)
            forms = (form for _, form, _ in corpus.surroundings(self.positions[own], 0))
            found |= zip(own.tolist(), forms, strict=True)
        return [found[place] for place in range(len(self))]

    def classes(self) -> Array:
        """Each use's place in `tags.CLASSES`, which is 0 unless its corpus has tags."""
        classes = np.zeros(len(self), np.uint8)
        for number, corpus in enumerate(self.corpora):
            if corpus.classes is not None:
                classes[self.numbers == number] = corpus.classes[self.positions[self.numbers == number]]
        return classes

    def sentences(self, places: Array) -> list[Use]:
        found: dict[int, Use] = {}
        for number, corpus in enumerate(self.corpora):
            own = places[self.numbers[places] == number]
            found |= zip(own.tolist(), corpus.sentences(self.positions[own]), strict=True)
        return [found[place] for place in places.tolist()]

    def examples(self, ranked: Array, count: int) -> list[Use]:
        """The first of the `ranked` uses that read well and do not repeat each other."""
        uses = self.sentences(ranked[: _TRIES * count])
        return unlike_each_other(sorted(uses, key=lambda use: len(use.text) not in _READABLE), count)


class Concordance:
    """Finds uses through the corpora's indexes."""

    def __init__(self, corpora: Sequence[Corpus]):
        # In the order of their ids, so that the order in which they are named changes nothing.
        by_id = {corpus.resource.id: corpus for corpus in corpora}
        self.corpora = [by_id[id] for id in sorted(by_id)]

    def sample(self, words: Sequence[str], limit: int) -> list[Sample]:
        """About `limit` uses of each word at most, from each corpus by its share of them."""
        ids = [corpus.find(words) for corpus in self.corpora]
        counts = [
            np.where(own >= 0, corpus.uses[own], 0) for corpus, own in zip(self.corpora, ids, strict=True)
        ]
        totals = np.sum([np.zeros(len(words), np.int64), *counts], axis=0)
        none = np.empty(0, np.int64)
        parts = [(none, none, none)]
        for number, corpus in enumerate(self.corpora):
            wanted = -(-counts[number].astype(np.int64) * limit // np.maximum(totals, limit))
            found = corpus.index.sample(ids[number].astype(np.int64), wanted)
            parts.append((found.owners, np.full(len(found.values), number), found.values))
        owners, numbers, positions = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(owners, kind="stable")
        bounds = starts_of(np.bincount(owners, minlength=len(words)))
        return [
            Sample(self.corpora, numbers[order[start:stop]], positions[order[start:stop]], total)
            for start, stop, total in zip(bounds[:-1], bounds[1:], totals.tolist(), strict=True)
        ]
