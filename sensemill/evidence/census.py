"""Counts words' senses in corpora, from a sample of each word's uses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, softmax
from sensemill.batching import pieces
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.expected import Expectations, Expected, word_classes
from sensemill.evidence.weighing import Evidence, Question, overruled, weigh
from sensemill.language.tags import CLASSES

# A first look takes every fourth use of the sample. Only a word that is still in doubt has the others read.
_SAMPLED = 200
_FIRST_LOOK = 50
_CLEAR_SHARE = 0.9
_CLEAR_USES = 30
_OF_THE_CLASS = 0.3  # a use counts if it is at least so likely to have the word's part of speech
_USES_AT_ONCE = 40_000  # bounds the memory of their sentences and vectors

# scripts/fit_evidence.py fits these.
PRIOR_USES = 0.5  # what the lexicon's shares are worth beside the corpus's uses
ROUNDS = 3  # of EM; more would magnify the errors that the evidence makes alike on all uses of a word

_TAGGED_CLASSES = np.array([word_classes(name) for name in CLASSES], bool)


class Count(NamedTuple):
    """Shares among so many `uses` of a word in its part of speech, which stand for about `total`."""

    shares: Array
    uses: int
    total: int
    unlisted: float


class _Uses(NamedTuple):
    """Those of a word's uses that count, with the arrays of `Weighed`."""

    leanings: Array
    unlisted: Array
    decided: Array

    def joined(self, more: "_Uses") -> "_Uses":
        return _Uses(*map(np.concatenate, zip(self, more, strict=True)))


class Census:
    """Starts from the shares that are `expected`, and keeps them for a word that the corpora lack."""

    def __init__(self, sources: Sequence[Evidence], concordance: Concordance):
        self._sources = sources
        self._concordance = concordance

    def counts(self, words: Sequence[Candidates], expected: Sequence[Expected]) -> list[Count]:
        samples = self._concordance.sample([word.lemma for word in words], _SAMPLED)
        firsts = [np.arange(len(sample)) % max(1, len(sample) // _FIRST_LOOK) == 0 for sample in samples]
        looked = [sample.take(own) for sample, own in zip(samples, firsts, strict=True)]
        uses = self._weighed(words, expected, looked)
        counts = list(map(_count, uses, expected, looked))
        doubtful = [
            place
            for place, count in enumerate(counts)
            if not firsts[place].all() and (count.uses < _CLEAR_USES or count.shares.max() < _CLEAR_SHARE)
        ]
        rest = self._weighed(
            [words[place] for place in doubtful],
            [expected[place] for place in doubtful],
            [samples[place].take(~firsts[place]) for place in doubtful],
        )
        for place, more in zip(doubtful, rest, strict=True):
            counts[place] = _count(uses[place].joined(more), expected[place], samples[place])
        return counts

    def _weighed(
        self, words: Sequence[Candidates], expected: Sequence[Expected], samples: Sequence[Sample]
    ) -> list[_Uses]:
        found = [_none(len(word.senses)) for word in words]
        seen = [place for place, sample in enumerate(samples) if len(sample)]
        for places in pieces(seen, lambda place: len(samples[place]), len(seen), _USES_AT_ONCE):
            questions = [Question(words[place], samples[place]) for place in places]
            for place, weighed in zip(places, weigh(self._sources, questions), strict=True):
                assert weighed.classes is not None
                tags = samples[place].classes()
                classes = np.where(tags[:, None] > 0, _TAGGED_CLASSES[tags], weighed.classes)
                fits = classes @ expected[place].classes.any(axis=0) >= _OF_THE_CLASS
                # This tells senses apart only for a word that is asked about in several parts of speech.
                by_class = np.log(expected[place]._replace(shares=np.ones(1)).among(classes))
                uses = _Uses(weighed.leanings + by_class, weighed.probabilities[:, -1], weighed.decided)
                found[place] = _Uses(*(array[fits & weighed.informed] for array in uses))
        return found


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
    """The senses' shares of some uses, by a few rounds of EM. A use counts as far as it is listed."""
    shares = prior = prior / prior.sum()
    for _ in range(ROUNDS):
        listed = overruled(np.pad(softmax(leanings + np.log(shares)), [(0, 0), (0, 1)]), decided)[:, :-1]
        counts = (1 - unlisted) @ listed + PRIOR_USES * prior
        shares = counts / counts.sum()
    return shares


def _count(uses: _Uses, expected: Expected, sample: Sample) -> Count:
    count = len(uses.unlisted)
    total = round(sample.total * count / max(1, len(sample)))
    return Count(shares_in(*uses, expected.shares), count, total, float(uses.unlisted.sum() / max(1, count)))


def _none(senses: int) -> _Uses:
    return _Uses(np.empty((0, senses)), np.empty(0), np.empty((0, senses + 1)))
