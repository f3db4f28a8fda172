"""Findings about words that the lexicon lacks altogether."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery import measures
from sensemill.discovery.entries import suggested
from sensemill.discovery.job import DiscoverOptions, Finding
from sensemill.discovery.modelled import suggestions
from sensemill.discovery.modelled.vicinity import Vicinity
from sensemill.discovery.signs import SignReader
from sensemill.evidence.concordance import Sample
from sensemill.evidence.prototypes import Prototypes
from sensemill.records import Word, packed_examples
from sensemill.text.vocabulary import Vocabulary
from sensemill.vectors.vectors import unit

# The weights were set by reading ranked lists; docs/linking-methods.md says which.
_SAMPLED = 100  # uses; enough to choose examples from
_WEIGHT = 0.45  # puts the surest headwords among the surest senses
_HEAD_FITS = (0, 0.25), (0.5, 1)  # cosines, and the weights that they give
_HYPHENATED = 0.6  # such a compound is seldom more than its parts


class ModelHeadwordFinder:
    """Describes the words of a corpus that have no entry, and tells headwords from names and debris."""

    def __init__(self, prototypes: Prototypes, vicinity: Vicinity, signs: SignReader, options: DiscoverOptions):
        self._prototypes = prototypes
        self._lexicon = prototypes.lexicon.at_hand
        self._model = prototypes.model
        self._concordance = prototypes.concordance
        self._signs = signs
        self._options = options
        self._vicinity = vicinity
        self._space = vicinity.space

    def words(self) -> list[str]:
        """The words with enough uses that the lexicon at hand has neither as lemmas nor as inflected forms."""
        counts = Counter[str]()
        sources: list[tuple[Vocabulary, Array]] = [(one, one.uses) for one in self._concordance.corpora]
        sources = sources or [(self._model, self._model.frequencies)]
        for source, uses in sources:
            ids = np.flatnonzero(uses >= (self._options.min_uses if len(sources) == 1 else 1))
            counts.update(dict(zip(source.words.take(ids), uses[ids].tolist(), strict=True)))
        words = [
            word
            for word, count in counts.items()
            if count >= self._options.min_uses and self._signs.could_be_headword(word)
        ]
        found = self._lexicon.find([Word(word) for word in words])
        return [word for word, match in zip(words, found.matches, strict=True) if not match]

    def findings(self, words: Sequence[str]) -> Iterator[Finding]:
        """A row for each word: a finding, or a status."""
        model = self._model
        ids = self._model.find(words)
        samples = self._concordance.sample(words, _SAMPLED)
        known = ids[ids >= 0]
        rows = model.rows[known, model.priors[known].argmax(axis=1)]
        nearest = iter(model.neighbours(rows, self._options.neighbours).rows)
        for word, id, sample in zip(words, ids.tolist(), samples, strict=True):
            near = next(nearest) if id >= 0 else np.empty(0, np.int64)
            total = sample.total if self._concordance.corpora else self._frequency(id)
            if total < self._options.min_uses or not self._signs.could_be_headword(word):
                rare = 0 < total < self._options.min_uses
                yield Finding(self._lexicon.language, word, "too_rare" if rare else "unknown")
            else:
                yield self._finding(word, id, total, sample, near[near >= 0])

    def _frequency(self, id: int) -> int:
        return int(self._model.frequencies[id]) if id >= 0 else 0

    def _finding(self, word: str, id: int, total: int, sample: Sample, nearest: Array) -> Finding:
        neighbours = [*dict.fromkeys(self._model.words.take(self._model.owners[nearest]))]
        places = total / 2
        examples = []
        parts = tuple[str, ...]()
        meaning = self._space.words[id]
        if sample.total:
            everything = np.arange(len(sample))
            signs = self._signs.of_uses(word, sample.sentences(measures.spread(everything)))
            contexts = self._space.contexts(
                self._prototypes.contexts.of_sample(sample), np.full(len(everything), id)
            )
            meaning = meaning if id >= 0 else contexts.mean(axis=0)
            ranked = np.argsort(-contexts @ meaning, kind="stable")
            examples = sample.examples(ranked, self._options.examples)
            places = measures.places_of(sample, everything)
            parts = sample.corpora[sample.numbers[0]].parts(word)
        else:
            signs = self._signs.of_neighbours(word, neighbours)
        kind = signs.kind("missing headword")
        meaning = unit(meaning)
        if kind == "missing headword" and (spelling := self._vicinity.respelled(word, meaning)):
            kind = "debris"
            parts = (spelling,)
        head, weight = self._head_sense(parts, meaning)
        if head is None and kind in ("missing headword", "name"):
            head = suggestions.common_hypernym(self._lexicon, neighbours, np.empty(0))
        weight *= measures.weight(kind, signs) * (_HYPHENATED if "-" in word else 1)
        weight *= self._vicinity.specificity(meaning) if id >= 0 else 1
        return Finding(
            self._lexicon.language,
            word,
            kind=kind,
            score=_WEIGHT * weight * measures.support(places),
            neighbours=self._prototypes.shown_neighbours(nearest),
            examples=packed_examples(examples),
            **measures.extent(1.0, min(total, _SAMPLED), total),
            **suggested(self._lexicon, head),
        )

    def _head_sense(self, parts: Sequence[str], meaning: Array) -> tuple[int | None, float]:
        """A compound is a kind of its last part. If no sense of that fits, the split was likely wrong."""
        heads = [self._vicinity.known(parts[-1])] if parts else []
        if not heads or not len(heads[0].senses):
            return None, 1
        cosines = self._space.bags(self._prototypes.graph.surroundings(heads)) @ meaning
        return int(heads[0].senses[cosines.argmax()]), float(np.interp(cosines.max(), *_HEAD_FITS))
