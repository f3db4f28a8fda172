"""A word's uses in corpora, and the best of them to show."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.adagram.model import Model
from sensemill.errors import InputError, ResourceError
from sensemill.linking.options import Correction
from sensemill.linking.space import WIDTH
from sensemill.resources.arrays import Array, starts_of
from sensemill.tables.records import Use
from sensemill.text import Corpus

_SAMPLED = 2000  # enough to show a prototype with one per cent of the uses
_READABLE = range(40, 260)  # characters
_TRIES = 6  # sentences read for each one shown


class Sample(NamedTuple):
    """Uses spread evenly over the `total` that a word has. `contexts` are in the model's ids."""

    corpora: Array
    positions: Array
    contexts: Array
    total: int


class Concordance:
    """Finds uses through the corpora's indexes."""

    def __init__(self, model: Model, corpora: Sequence[Corpus]):
        for corpus in corpora:
            if model.language and corpus.language not in ("", model.language):
                raise ResourceError(f"the corpus is in {corpus.language} and the model in {model.language}")
        # In the order of their ids, so that the order in which they are named changes nothing.
        self.corpora = [corpus for _, corpus in sorted({c.resource.id: c for c in corpora}.items())]
        self._model_ids = [model.ids_of(corpus) for corpus in self.corpora]

    def sample(self, words: Sequence[str], limit: int) -> list[Sample]:
        """About `limit` uses of each word at most, from each corpus by its share of them."""
        ids = [corpus.find(words) for corpus in self.corpora]
        counts = [corpus.uses[own] * (own >= 0) for corpus, own in zip(self.corpora, ids, strict=True)]
        totals = np.sum([np.zeros(len(words), np.int64), *counts], axis=0)
        none = np.empty(0, np.int64)
        parts = [(none, none, none, np.empty((0, 2 * WIDTH), np.int32))]
        for number, corpus in enumerate(self.corpora):
            wanted = -(-counts[number].astype(np.int64) * limit // np.maximum(totals, limit))
            found = corpus.index.sample(ids[number].astype(np.int64), wanted)
            contexts = self._model_ids[number][corpus.contexts(found.values, WIDTH)]
            parts.append((found.owners, np.full(len(found.values), number), found.values, contexts))
        owners, *columns = map(np.concatenate, zip(*parts, strict=True))
        order, bounds = np.argsort(owners, kind="stable"), starts_of(np.bincount(owners, minlength=len(words)))
        numbers, positions, contexts = (column[order] for column in columns)
        return [
            Sample(numbers[start:stop], positions[start:stop], contexts[start:stop], total)
            for start, stop, total in zip(bounds[:-1], bounds[1:], totals.tolist(), strict=True)
        ]

    def sentences(self, sample: Sample, places: Array) -> list[Use]:
        found: dict[int, Use] = {}
        for number, corpus in enumerate(self.corpora):
            own = places[sample.corpora[places] == number]
            found |= zip(own.tolist(), corpus.sentences(sample.positions[own]), strict=True)
        return [found[place] for place in places.tolist()]

    def best(self, sample: Sample, ranked: Array, count: int) -> list[Use]:
        """The first of the `ranked` uses that read well and do not repeat each other."""
        return readable(self.sentences(sample, ranked[: _TRIES * count]), count)


def readable(uses: Iterable[Use], count: int) -> list[Use]:
    chosen: list[tuple[Use, set[str]]] = []
    for use in sorted(uses, key=lambda use: len(use.text) not in _READABLE):
        words = set(use.text.lower().split())
        if len(chosen) < count and all(2 * len(words & other) < len(words | other) for _, other in chosen):
            chosen.append((use, words))
    return [use for use, _ in chosen]


def prototype_examples(
    model: Model, corpora: Sequence[Corpus], word: str, *, count: int = 5
) -> dict[int, list[Use]]:
    """For each of a word's prototypes, by its number from 1, the uses that most clearly belong to it."""
    id = int(model.find([word])[0])
    if id < 0:
        return {}
    concordance = Concordance(model, corpora)
    [sample] = concordance.sample([model.words[id]], _SAMPLED)
    posteriors = model.posteriors(np.full(len(sample.positions), id), model.windows(sample.contexts))
    examples = {}
    for slot in np.flatnonzero(model.rows[id] >= 0).tolist():
        own = np.flatnonzero(posteriors.argmax(axis=1) == slot)
        examples[slot + 1] = concordance.best(
            sample, own[np.argsort(-posteriors[own, slot], kind="stable")], count
        )
    return examples


def correction(model: Model, corpora: Sequence[Corpus], word: str, prototype: int, sense: str) -> Correction:
    """The verdict that a prototype belongs to `sense`, or to none if that is empty, for `corrections`."""
    examples = prototype_examples(model, corpora, word, count=10)
    if prototype not in examples:
        raise InputError(f"the model has no prototype {prototype} of {word[:80]!r}")
    return Correction(
        word=word,
        sense=sense,
        model=model.resource.id,
        prototype=prototype,
        prior=float(model.priors_of([word])[0, prototype - 1]),
        examples=[[use.text, use.start, use.end] for use in examples[prototype]],
    )
