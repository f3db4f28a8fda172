"""How well the topic of a word's uses, taken together, suits each of its senses.

The encoder looks mostly at a word's nearest neighbours, and so misses that a whole corpus is about computing.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.concordance import Sample
from sensemill.evidence.graph import Walker
from sensemill.evidence.targets import Target
from sensemill.evidence.vocabulary import word_counts
from sensemill.language.lemmas import frequencies
from sensemill.language.spelling import words_in
from sensemill.lexicons import Lexicon
from sensemill.records import Use
from sensemill.text import Corpus
from sensemill.vectors import Vectors
from sensemill.vectors.vectors import unit

# Held-out SemCor is about as well served by any weight up to this one. A technical text needs it this large.
WEIGHT = 11.0
_HALF_SURE = 15  # uses
_FEWEST_USES = 5
_SPECIAL_DISTANCES = (0.055, 0.11)  # SemCor and Wikipedia lie below 0.05, biomedicine at 0.1, a manual at 0.13
_COMMON_WORDS = 10_000
_COMMON = 3e-4  # a word with this share of running text counts half


class Topics:
    """Compares bags of static `vectors`: the words of the uses, and those around a sense in the lexicon."""

    def __init__(self, vectors: Vectors):
        self._vectors = vectors
        self._shares = frequencies(vectors.language)
        self._walker = lru_cache(1)(_walker)
        self._specialisation = lru_cache(16)(self._specialisation_of)

    def leanings(self, word: Candidates, uses: Sample) -> Array:
        """What to add to every use's log-odds of each sense. A general corpus adds nothing."""
        if len(uses) < _FEWEST_USES or len(word.senses) < 2 or not self._shares:
            return np.zeros(len(word.senses))
        corpora = tuple(uses.corpora[number] for number in np.unique(uses.numbers))
        weight = WEIGHT * self._specialisation(corpora) * len(uses) / (len(uses) + _HALF_SURE)
        return weight * self._cosines(word, uses) if weight else np.zeros(len(word.senses))

    def _specialisation_of(self, corpora: tuple[Corpus, ...]) -> float:
        """From 0 to 1, by how far their mean word lies from the language's."""
        distance = np.linalg.norm(self._mean_word(word_counts(corpora)) - self._mean_word(self._shares))
        return float(np.interp(distance, _SPECIAL_DISTANCES, (0, 1)))

    def _mean_word(self, counts: Mapping[str, float]) -> Array:
        common = dict(islice(counts.items(), _COMMON_WORDS))
        rows = self._weighted(list(common))
        weights = np.array(list(common.values()), float)
        return weights @ rows / (weights @ np.linalg.norm(rows, axis=1) or 1)

    def _cosines(self, word: Candidates, uses: Iterable[Use]) -> Array:
        """For each sense. The word's own direction, which all of them share, is left out."""
        lexicon = word.lexicon
        target = Target("ok", int(lexicon.term_index.find([word.lemma])[0]), lexicon, *word[1:4], word)
        around = self._walker(lexicon).surroundings([target])
        terms = np.unique(around.indices)
        senses = around[:, terms] @ self._weighted(lexicon.terms.take(terms))
        near = [own for use in uses for own in set(words_in(f"{use.text[: use.start]} {use.text[use.end :]}"))]
        words, counts = np.unique(near, return_counts=True)
        # The square root keeps a few words that a text repeats from being its whole topic.
        context = np.sqrt(counts) @ self._weighted(words.tolist())
        own = unit(self._weighted([word.lemma])[0])
        rows = np.vstack([context, senses])
        rows = unit(rows - np.outer(rows @ own, own))
        return rows[1:] @ rows[0]

    def _weighted(self, words: Sequence[str]) -> Array:
        centre, whitening = self._whitening
        rows = unit(self._vectors.embed(words))
        weights = _COMMON / (_COMMON + np.array([self._shares.get(word.lower(), 0) for word in words]))
        return unit((rows - centre) @ whitening) * (weights * rows.any(axis=1))[:, None]

    @cached_property
    def _whitening(self) -> tuple[Array, Array]:
        rows = unit(self._vectors.embed(list(islice(self._shares, _COMMON_WORDS))))
        variances, axes = np.linalg.eigh(np.cov(rows.T))
        return rows.mean(axis=0), (axes / np.sqrt(variances + 0.1 * variances.mean() + 1e-12)).astype(
            np.float32
        )


def _walker(lexicon: Lexicon) -> Walker:
    terms = np.arange(len(lexicon.terms))
    return Walker(lexicon, np.ones(len(terms)), np.stack([terms, terms]))
