"""Counts words' senses in corpora, from a sample of each word's uses."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, softmax
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.examples import best_examples, plainness
from sensemill.evidence.expected import Expectations, Expected
from sensemill.evidence.groups import groups_of, unlisted_by_use
from sensemill.evidence.survey import SAMPLED, Survey, Surveyed
from sensemill.evidence.weighing import overruled, with_false_sense
from sensemill.records import Use

_LOOKS = (50, SAMPLED)
# A word is no longer in doubt once one sense has this share among so many uses.
_CLEAR_SHARE = 0.9
_CLEAR_USES = 30

_SEARCHED = 1000  # uses among which the plainest are read for examples
_PLAINEST = 80
_SURELY = 0.7  # the least probability of an example's sense

# scripts/fit_evidence.py fits these.
PRIOR_USES = 0.5  # what the lexicon's shares are worth beside the corpus's uses
# In judging a use they are worth this much more for each of the others, since the evidence errs alike on all.
PRIOR_PER_USE = 0.5
_ROUNDS = 3


class Count(NamedTuple):
    """Shares among so many `uses` of a word in its part of speech, which stand for about `total`."""

    shares: Array
    uses: int
    total: int
    unlisted: float
    examples: Sequence[Sequence[Use]] = ()  # by sense


class Census:
    """Starts from the shares that are `expected`, and keeps them for a word that the corpora lack."""

    def __init__(self, survey: Survey):
        self._survey = survey

    def counts(
        self, words: Sequence[Candidates], expected: Sequence[Expected], examples: int = 0
    ) -> Iterator[Count]:
        """With up to so many `examples` of each sense."""

        def in_doubt(place: int, uses: Surveyed) -> bool:
            count = self._count(words[place], uses, expected[place])
            return count.uses < _CLEAR_USES or count.shares.max() < _CLEAR_SHARE

        surveyed = self._survey.surveyed(words, self._survey.samples(words), _LOOKS, in_doubt)
        for word, uses, own in zip(words, surveyed, expected, strict=True):
            count = self._count(word, uses, own)
            if examples and count.uses:
                uses = uses.joined(self._plainest(word, uses)).of_classes(own.word_classes)
                sure = sense_probabilities(self._survey.on_topic(word, uses), own._replace(shares=count.shares))
                count = count._replace(examples=[examples_among(uses, column, examples) for column in sure.T])
            yield count

    def _count(self, word: Candidates, uses: Surveyed, expected: Expected) -> Count:
        uses = self._survey.on_topic(word, uses.of_classes(expected.word_classes))
        unlisted = unlisted_by_use(groups_of(uses))
        shares = listed_shares(uses, unlisted, expected)
        return Count(shares, len(unlisted), uses.sample.total, float(unlisted.sum() / max(1, len(unlisted))))

    def _plainest(self, word: Candidates, read: Surveyed) -> Surveyed:
        """More of the word's uses. They are no fair sample, and so are not counted."""
        (sample,) = self._survey.forms.sample([word.lemma], _SEARCHED)
        sample = sample.take(np.flatnonzero(~np.isin(sample.positions, read.sample.positions)))
        order = np.argsort([-plainness(use) for use in sample], kind="stable")
        return self._survey.read([word], [sample.take(order[:_PLAINEST])])[0]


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
    prior = prior / prior.sum()
    parts = np.zeros_like(leanings)
    for _ in range(_ROUNDS):
        others = (parts.sum(axis=0) - parts).clip(0) + (PRIOR_USES + PRIOR_PER_USE * len(parts)) * prior
        posteriors = np.pad(softmax(leanings + np.log(others)), [(0, 0), (0, 1)])
        parts = (1 - unlisted)[:, None] * overruled(posteriors, decided)[:, :-1]
    counts = parts.sum(axis=0) + PRIOR_USES * prior
    return counts / counts.sum()


def sense_probabilities(uses: Surveyed, expected: Expected) -> Array:
    """By use and sense. A common sense is not favoured as much as in a count, so that a sure use is clear."""
    unlisted = with_false_sense(uses.fits)[:, -1:]
    listed = (1 - unlisted) * softmax(uses.leanings + np.log(expected.shares) / 2)
    in_class = (uses.classes @ expected.classes.T).clip(max=1)
    return overruled(np.hstack([listed * in_class, unlisted]), uses.decided)[:, :-1]


def examples_among(uses: Surveyed, certainties: Array, count: int, least: float = _SURELY) -> list[Use]:
    sure = np.flatnonzero(certainties >= least)
    return best_examples(uses.sample.sentences(sure), certainties[sure], count)


def listed_shares(uses: Surveyed, unlisted: Array, expected: Expected) -> Array:
    # This tells senses apart only for a word that is asked about in several parts of speech.
    by_class = np.log(expected._replace(shares=np.ones(1)).among(uses.classes))
    return shares_in(uses.leanings + by_class, unlisted, uses.decided, expected.shares)
