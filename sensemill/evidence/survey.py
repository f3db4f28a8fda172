"""Reads samples of words' uses in corpora: a few uses first, and more of a word that is still in doubt."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, starts_of
from sensemill.encoders.encoder import Encoded, marked
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.contextual import ContextualEvidence
from sensemill.evidence.expected import word_classes
from sensemill.evidence.forms import FormFinder
from sensemill.evidence.topics import Topics
from sensemill.evidence.weighing import Evidence, Question, Weighed, blended
from sensemill.language.tags import CLASSES
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Use

SAMPLED = 200
"""The most uses of a word that are read. Every job draws the same ones, and reads them in the same order."""

_USES_AT_ONCE = 40_000  # bounds the memory of their sentences and vectors
_OF_THE_CLASS = 0.3  # a use counts if it is at least so likely to be the word in its part of speech
_STRETCH = 64  # tokens that are read at the same turn, so that words share sentences
_GOLDEN = (5**0.5 - 1) / 2
_TAGGED_CLASSES = np.array([word_classes(name) for name in CLASSES], bool)


class Surveyed(NamedTuple):
    """Some uses of a word, which stand for about `sample.total`. The last three arrays are `Weighed`'s.

    `classes` has each use's probability of being this very word in each of `WORD_CLASSES`.
    """

    sample: Sample
    vectors: Array
    classes: Array
    fits: Array
    leanings: Array
    decided: Array

    def take(self, places: Array) -> "Surveyed":
        sample = self.sample.take(places)
        total = round(sample.total * len(sample) / max(1, len(self.sample)))
        return Surveyed(sample.standing_for(total), *(array[places] for array in self[1:]))

    def joined(self, more: "Surveyed") -> "Surveyed":
        arrays = map(np.concatenate, zip(self[1:], more[1:], strict=True))
        return Surveyed(self.sample.joined(more.sample), *arrays)

    def of_senses(self, places: Array) -> "Surveyed":
        """As if the word had only these senses."""
        decided = self.decided[:, [*places.tolist(), -1]]
        return self._replace(fits=self.fits[:, places], leanings=self.leanings[:, places], decided=decided)

    def of_classes(self, wanted: Array) -> "Surveyed":
        """The uses that are of one of the `wanted` word classes."""
        return self.take(self.classes @ wanted >= _OF_THE_CLASS)


InDoubt = Callable[[int, Surveyed], bool]
"""Whether to read more of the word at this place, given its uses so far."""


class Survey:
    """The encoder must be the first of the `sources`."""

    def __init__(
        self,
        sources: Sequence[Evidence],
        concordance: Concordance,
        finder: ReadingFinder,
        topics: Topics | None,
    ):
        evidence, *self._others = sources
        assert isinstance(evidence, ContextualEvidence)
        self.evidence = evidence
        self.concordance = concordance
        self._topics = topics
        self.forms = FormFinder(concordance, finder)

    def samples(self, words: Sequence[Candidates]) -> list[Sample]:
        """In the order of reading. The first uses of each are spread over the corpora too."""
        return [
            sample.take(np.argsort((sample.positions // _STRETCH + 1) * _GOLDEN % 1, kind="stable"))
            for sample in self.forms.sample([word.lemma for word in words], SAMPLED)
        ]

    def surveyed(
        self, words: Sequence[Candidates], samples: Sequence[Sample], looks: Sequence[int], in_doubt: InDoubt
    ) -> Iterator[Surveyed]:
        """Each word's uses, from the start of its sample. `looks` says how many are read after each turn."""
        parts = starts_of([min(len(sample), looks[-1]) for sample in samples])[:-1] // _USES_AT_ONCE
        for part in np.unique(parts):
            places = np.flatnonzero(parts == part).tolist()
            firsts = [samples[place].take(np.arange(len(samples[place]))[: looks[0]]) for place in places]
            found = dict(zip(places, self.read([words[place] for place in places], firsts), strict=True))
            for start, stop in pairwise(looks):
                places = [own for own in places if len(samples[own]) > start and in_doubt(own, found[own])]
                rest = [samples[place].take(np.arange(len(samples[place]))[start:stop]) for place in places]
                for place, more in zip(
                    places, self.read([words[place] for place in places], rest), strict=True
                ):
                    found[place] = found[place].joined(more)
            yield from found.values()

    def on_topic(self, word: Candidates, uses: Surveyed) -> Surveyed:
        """Some uses of one corpus, each with what the topic of them all says of its sense."""
        if not self._topics:
            return uses
        return uses._replace(leanings=uses.leanings + self._topics.leanings(word, uses.sample))

    def read(self, words: Sequence[Candidates], samples: Sequence[Sample]) -> list[Surveyed]:
        """A sentence that several of the words have is encoded once."""
        uses = list(map(list, samples))
        every = self.evidence.encoder.words([marked(use) for own in uses for use in own])
        bounds = starts_of(list(map(len, uses))).tolist()
        encoded = [every.take(own) for own in map(slice, bounds, bounds[1:])]
        weighed = self._weighed(words, samples, uses, encoded)
        found = []
        for place, (word, sample) in enumerate(zip(words, samples, strict=True)):
            tags = sample.classes()
            classes = np.where(tags[:, None] > 0, _TAGGED_CLASSES[tags], encoded[place].classes)
            classes = classes * self.forms.claims(
                word.lemma, [use.text[use.start : use.end] for use in uses[place]]
            )
            own = weighed.get(place) or _unweighed(len(sample), len(word.senses))
            arrays = (classes * own.informed[:, None], own.fits, own.leanings, own.decided)
            found.append(Surveyed(sample, encoded[place].vectors, *arrays))
        return found

    def _weighed(
        self,
        words: Sequence[Candidates],
        samples: Sequence[Sample],
        uses: Sequence[Sequence[Use]],
        encoded: Sequence[Encoded],
    ) -> dict[int, Weighed]:
        """By the places of the words that have senses and uses."""
        places = [place for place, word in enumerate(words) if len(word.senses) and uses[place]]
        if not places:
            return {}
        written = [Question(words[place], uses[place]) for place in places]
        opinions = self.evidence.opinions(written, [encoded[place] for place in places])
        sampled = [Question(words[place], samples[place]) for place in places]
        answers = zip(opinions, *(source.weigh(sampled) for source in self._others), strict=True)
        names = [source.name for source in (self.evidence, *self._others)]
        return {
            place: blended(dict(zip(names, own, strict=True)))
            for place, own in zip(places, answers, strict=True)
        }


def _unweighed(uses: int, senses: int) -> Weighed:
    nothing = np.zeros((uses, senses))
    return Weighed("ok", nothing, nothing, np.ones(uses, bool), np.zeros((uses, senses + 1)))
