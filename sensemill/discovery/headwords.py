"""Findings about words that the lexicon lacks altogether."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sensemill.discovery import measures
from sensemill.discovery.entries import entry_columns
from sensemill.discovery.job import DiscoverOptions, Finding
from sensemill.discovery.signs import SignReader
from sensemill.discovery.spellings import Speller
from sensemill.discovery.thesaurus import Thesaurus
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.company import typical_neighbours
from sensemill.evidence.concordance import Sample
from sensemill.evidence.examples import best_examples, plainness
from sensemill.evidence.groups import groups_of
from sensemill.evidence.survey import Survey, Surveyed
from sensemill.evidence.vocabulary import word_counts
from sensemill.language.grammar import FUNCTION
from sensemill.language.tags import NAME
from sensemill.records import Word, packed_examples

_SIGNS_READ = 16  # sentences
_ENCODED = 6  # the plainest of those
_HYPHENATED = 0.6  # such a compound is seldom more than its parts


class HeadwordFinder:
    """Tells headwords from names and debris by how they are written, and has the encoder read only those."""

    def __init__(self, survey: Survey, thesaurus: Thesaurus, signs: SignReader, options: DiscoverOptions):
        self._survey = survey
        self._thesaurus = thesaurus
        self._lexicon = thesaurus.lexicon
        self._signs = signs
        self._options = options

    @cached_property
    def words(self) -> list[str]:
        """The words with enough uses that the lexicon at hand has neither as lemmas nor as inflected forms."""
        counts = word_counts(self._survey.concordance.corpora, self._options.min_uses)
        words = [word for word in counts if self._signs.could_be_headword(word)]
        readings = self._thesaurus.inventory.finder.of(list(map(Word, words))).entries
        return [word for word, count in zip(words, readings.lengths, strict=True) if not count]

    def findings(
        self, typed: Sequence[str], words: Sequence[Candidates], samples: Sequence[Sample]
    ) -> Iterator[Finding]:
        """A row for each word. Each has enough uses."""
        rows = list(map(self._by_signs, typed, samples))
        places = [place for place, row in enumerate(rows) if row.kind == "missing headword"]
        read = self._survey.read(
            [words[place] for place in places], [_plainest(samples[place]) for place in places]
        )
        surveyed = dict(zip(places, read, strict=True))
        for place, row in enumerate(rows):
            described = self._described(row, surveyed[place]) if place in surveyed else row
            yield described._replace(neighbours=typical_neighbours(samples[place]))

    def _by_signs(self, word: str, sample: Sample) -> Finding:
        sentences = sample[:_SIGNS_READ]
        signs = self._signs.of_uses(word, sentences)
        kind = signs.kind("missing headword")
        spelling = self._speller.listed_spelling(word) if kind == "missing headword" else ""
        kind = "debris" if spelling else kind
        weight = measures.weight(kind, signs) * (_HYPHENATED if "-" in word else 1)
        return Finding(
            self._lexicon.language,
            word,
            kind=kind,
            score=weight * measures.support(measures.places_of(sample, np.arange(len(sample)))),
            headword=spelling or word,
            examples=packed_examples(best_examples(sentences, np.ones(len(sentences)), self._options.examples)),
            **measures.extent(1.0, len(sample), sample.total),
        )

    def _described(self, row: Finding, uses: Surveyed) -> Finding:
        """By the largest group of its uses."""
        group = groups_of(uses)[0]
        word_class = WORD_CLASSES[uses.classes.sum(axis=0).argmax()]
        if word_class == FUNCTION:
            return row._replace(kind="debris")
        if word_class == NAME and not any(map(str.islower, uses.sample.forms())):
            return row._replace(kind="name")
        word_class = word_class.replace(NAME, "n")
        nearest = self._thesaurus.nearest(row.word, group.centre, word_class)
        columns = entry_columns(row.word, uses, group, nearest, self._thesaurus, 0)
        return row._replace(**columns)._replace(examples=row.examples, pos=word_class)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._lexicon, self.words)


def _plainest(sample: Sample) -> Sample:
    return sample.take(np.argsort([-plainness(use) for use in sample[:_SIGNS_READ]], kind="stable")[:_ENCODED])
