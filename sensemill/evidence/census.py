"""Counts words' senses in corpora, from a sample of each word's uses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, softmax
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.expected import Expectations, Expected
from sensemill.evidence.survey import SAMPLED, Survey, Surveyed
from sensemill.evidence.weighing import overruled, with_false_sense

_LOOKS = (50, SAMPLED)
# A word is no longer in doubt once one sense has this share among so many uses.
_CLEAR_SHARE = 0.9
_CLEAR_USES = 30

# scripts/fit_evidence.py fits these.
PRIOR_USES = 1.0  # what the lexicon's shares are worth beside the corpus's uses
ROUNDS = 3  # more would magnify the errors that the evidence makes alike on all uses of a word


class Count(NamedTuple):
    """Shares among so many `uses` of a word in its part of speech, which stand for about `total`."""

    shares: Array
    uses: int
    total: int
    unlisted: float


class Census:
    """Starts from the shares that are `expected`, and keeps them for a word that the corpora lack."""

    def __init__(self, survey: Survey):
        self._survey = survey

    def counts(self, words: Sequence[Candidates], expected: Sequence[Expected]) -> Iterator[Count]:
        def in_doubt(place: int, uses: Surveyed) -> bool:
            count = _count(uses, expected[place])
            return count.uses < _CLEAR_USES or count.shares.max() < _CLEAR_SHARE

        return map(_count, self._survey.surveyed(words, _LOOKS, in_doubt), expected)


class CorpusExpectations:
    """A corpus's shares, for judging other text of its kind. They are counted once for each word."""

    def __init__(self, census: Census, general: Expectations):
        self._census = census
        self._general = general
        self._known: dict[tuple[str, ...], Array] = {}

    def of(self, words: Sequence[Candidates]) -> list[Expected]:
        general = self._general.of(words)
        keys = [(word.lemma, *word.lexicon.ids.take(word.senses)) for word in words]
        new = [
            place for place, key in enumerate(keys) if key not in self._known and len(words[place].senses) > 1
        ]
        counts = self._census.counts([words[place] for place in new], [general[place] for place in new])
        self._known.update((keys[place], count.shares) for place, count in zip(new, counts, strict=True))
        return [
            own._replace(shares=self._known.get(key, own.shares))
            for key, own in zip(keys, general, strict=True)
        ]


def shares_in(leanings: Array, unlisted: Array, decided: Array, prior: Array) -> Array:
    """The senses' shares of some uses. A use counts as far as it is listed.

    Each round judges a use by the shares among the others, so that no use confirms itself.
    """
    prior_counts = PRIOR_USES * prior / prior.sum()
    parts = np.zeros_like(leanings)
    for _ in range(ROUNDS):
        others = (parts.sum(axis=0) - parts).clip(0) + prior_counts
        posteriors = np.pad(softmax(leanings + np.log(others)), [(0, 0), (0, 1)])
        parts = (1 - unlisted)[:, None] * overruled(posteriors, decided)[:, :-1]
    counts = parts.sum(axis=0) + prior_counts
    return counts / counts.sum()


def _count(uses: Surveyed, expected: Expected) -> Count:
    uses = uses.of_classes(expected.classes.max(axis=0))
    # This tells senses apart only for a word that is asked about in several parts of speech.
    by_class = np.log(expected._replace(shares=np.ones(1)).among(uses.classes))
    unlisted = overruled(with_false_sense(uses.fits), uses.decided)[:, -1]
    shares = shares_in(uses.leanings + by_class, unlisted, uses.decided, expected.shares)
    return Count(shares, len(unlisted), uses.sample.total, float(unlisted.sum() / max(1, len(unlisted))))
