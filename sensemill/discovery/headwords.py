"""Findings about words that the lexicon lacks altogether."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sensemill.discovery import evidence, suggestions
from sensemill.discovery.signs import SignReader
from sensemill.discovery.vicinity import Vicinity
from sensemill.linking.examples import Sample
from sensemill.linking.linker import Linker
from sensemill.linking.options import DiscoverOptions, Finding
from sensemill.resources.arrays import Array
from sensemill.tables.records import Word
from sensemill.text.vocabulary import Vocabulary
from sensemill.vectors.vectors import unit

_SAMPLED = 100
_WEIGHT = 0.45  # puts the surest headwords among the surest senses
_HEAD_FITS = (0, 0.25), (0.5, 1)  # cosines, and the weights that they give
_HYPHENATED = 0.6  # such a compound is seldom more than its parts


class HeadwordFinder:
    def __init__(self, linker: Linker, vicinity: Vicinity, signs: SignReader, options: DiscoverOptions):
        self._lexicon, self._model, self._linker = linker.lexicon, linker.model, linker
        self._concordance, self._signs, self._options = linker.concordance, signs, options
        self._vicinity, self._space = vicinity, vicinity.space

    def words(self) -> list[str]:
        """The words with enough uses that the lexicon has neither as lemmas nor as inflected forms."""
        counts = Counter[str]()
        sources: list[tuple[Vocabulary, Array]] = [(one, one.uses) for one in self._concordance.corpora]
        sources = sources or [(self._model, self._model.frequencies)]
        for source, uses in sources:
            ids = np.flatnonzero(uses >= (self._options.min_uses if len(sources) == 1 else 1))
            counts.update(dict(zip(source.words.take(ids), uses[ids].tolist(), strict=True)))
        words = [
            word for word, count in counts.items() if count >= self._options.min_uses and self._could_be(word)
        ]
        found = self._lexicon.find([Word(word) for word in words])
        return [word for word, match in zip(words, found.matches, strict=True) if not match]

    def _could_be(self, word: str) -> bool:
        """A list of stop words is long enough to hold "whose" and "whereas", which wordnets leave out."""
        return word.replace("-", "").isalpha() and word.lower() not in self._function_words

    def findings(self, words: Sequence[str]) -> Iterator[Finding]:
        """A row for each word: a finding, or a status."""
        model, ids = self._model, self._model.find(words)
        samples = self._concordance.sample(words, _SAMPLED)
        known = ids[ids >= 0]
        rows = model.rows[known, model.priors[known].argmax(axis=1)]
        nearest = iter(model.neighbours(rows, self._options.neighbours).rows)
        for word, id, sample in zip(words, ids.tolist(), samples, strict=True):
            near = next(nearest) if id >= 0 else np.empty(0, np.int64)
            total = sample.total if self._concordance.corpora else int(model.frequencies[id]) * (id >= 0)
            if total < self._options.min_uses or not self._could_be(word):
                rare = 0 < total < self._options.min_uses
                yield Finding(self._lexicon.language, word, "too_rare" if rare else "unknown")
            else:
                yield self._finding(word, id, total, sample, near[near >= 0])

    def _finding(self, word: str, id: int, total: int, sample: Sample, nearest: Array) -> Finding:
        neighbours = [*dict.fromkeys(self._model.words.take(self._model.owners[nearest]))]
        places, examples, parts = total / 2, [], tuple[str, ...]()
        meaning = self._space.words[id]
        if sample.total:
            everything = np.arange(len(sample.positions))
            signs = self._signs.of_uses(word, self._concordance.sentences(sample, evidence.spread(everything)))
            contexts = self._space.contexts(sample.contexts, np.full(len(everything), id))
            meaning = meaning if id >= 0 else contexts.mean(axis=0)
            ranked = np.argsort(-contexts @ meaning, kind="stable")
            examples = self._concordance.best(sample, ranked, self._options.examples)
            places = evidence.places_of(self._concordance.corpora, sample, everything)
            parts = self._concordance.corpora[sample.corpora[0]].parts(word)
        else:
            signs = self._signs.of_neighbours(word, neighbours)
        kind, meaning = signs.kind("missing headword"), unit(meaning)
        if kind == "missing headword" and (spelling := self._vicinity.respelled(word, meaning)):
            kind, parts = "debris", (spelling,)
        head, weight = self._head_sense(parts, meaning)
        if head is None and kind in ("missing headword", "name"):
            head = suggestions.common_hypernym(self._lexicon, neighbours, np.empty(0))
        weight *= evidence.weight(kind, signs) * (_HYPHENATED if "-" in word else 1)
        weight *= self._vicinity.specificity(meaning) if id >= 0 else 1
        return Finding(
            self._lexicon.language,
            word,
            kind=kind,
            score=_WEIGHT * weight * evidence.support(places),
            neighbours=self._linker.shown_neighbours(nearest),
            examples=evidence.as_json(examples),
            **evidence.extent(1.0, min(total, _SAMPLED), total),
            **suggestions.described(self._lexicon, head),
        )

    def _head_sense(self, parts: Sequence[str], meaning: Array) -> tuple[int | None, float]:
        """A compound is a kind of its last part. If no sense of that fits, the split was likely wrong."""
        heads = self._linker.inventory.targets([Word(parts[-1])]) if parts else []
        if not heads or not len(heads[0].senses):
            return None, 1
        cosines = self._space.bags(self._linker.graph.surroundings(heads)) @ meaning
        return int(heads[0].senses[cosines.argmax()]), float(np.interp(cosines.max(), *_HEAD_FITS))

    @cached_property
    def _function_words(self) -> set[str]:
        import stopwordsiso

        return stopwordsiso.stopwords(self._lexicon.language)
