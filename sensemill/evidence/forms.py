"""Finds a lemma's uses by their forms. A corpus files each form under one word, but a form may have several."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from sensemill.arrays import Array
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.expected import classes_of_tags
from sensemill.language.spelling import key_of
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Word

_SEARCHED = 20  # uses of another word that are searched for each one that is wanted
_REMEMBERED_FORMS = 100_000


class FormFinder:
    """The noun *meeting* is filed under *meet*, and the verb *leave* has uses under *left*."""

    def __init__(self, concordance: Concordance, finder: ReadingFinder):
        self._concordance = concordance
        self._finder = finder
        self._lexicon = finder.lexicon
        self._readings = lru_cache(_REMEMBERED_FORMS)(self._readings_of)

    def sample(self, lemmas: Sequence[str], limit: int) -> list[Sample]:
        """For each lemma, about `limit` at most of the uses whose forms it can have."""
        words = [[lemma, *self._filed_apart.get(key_of(lemma), ())] for lemma in lemmas]
        samples = iter(self._concordance.sample([word for own in words for word in own], limit))
        return [
            _pooled([*(next(samples) for _ in own), *self._under_other_word(lemma, limit)], limit)
            for lemma, own in zip(lemmas, words, strict=True)
        ]

    def claims(self, lemma: str, forms: Sequence[str]) -> Array:
        """By form and word class: the lemma's share of the form's uses in that class."""
        key = key_of(lemma)
        claims = np.ones((len(forms), len(WORD_CLASSES)))
        for row, form in zip(claims, forms, strict=True):
            keys, shares = self._readings(form.lower())
            if keys and key not in keys:  # tents is filed with tent, which can be a form of tend
                row[:] = 0
            elif keys:
                totals = shares.sum(axis=0)
                own = shares[[other == key for other in keys]].sum(axis=0)
                np.divide(own, totals, out=row, where=totals > 0)
        return claims

    def _readings_of(self, form: str) -> tuple[list[str], Array]:
        """The key of each reading's lemma, and the reading's share in each word class."""
        lexicon = self._lexicon
        entries, shares, _ = self._finder.of([Word(form)]).listed()
        keys = list(map(key_of, lexicon.terms.take(lexicon.entry_terms[entries.values])))
        return keys, self._classes[lexicon.entry_tags[entries.values]] * shares[:, None]

    def _under_other_word(self, lemma: str, limit: int) -> list[Sample]:
        corpora = self._concordance.corpora
        spelling = corpora[0].preparation.spelling(lemma)
        word, _ = corpora[0].preparation.analyze(lemma)
        if word == spelling or " " in lemma:
            return []
        (sample,) = self._concordance.sample([word], _SEARCHED * limit)
        own = np.array([form.lower() == spelling for form in sample.forms()], bool)
        return [sample.take(own).standing_for(round(sample.total * own.sum() / max(1, len(sample))))]

    @cached_property
    def _filed_apart(self) -> dict[str, list[str]]:
        """For each lemma, the corpora's other words that are forms of it."""
        lexicon = self._lexicon
        words = sorted(
            {word for corpus in self._concordance.corpora for word in corpus.words if word.isalpha()}
        )
        entries = self._finder.of(list(map(Word, words))).listed().entries
        lemmas = lexicon.terms.take(lexicon.entry_terms[entries.values])
        found = defaultdict(list)
        for place, key in dict.fromkeys(zip(entries.owners.tolist(), map(key_of, lemmas), strict=True)):
            if key_of(words[place]) != key:
                found[key].append(words[place])
        return found

    @cached_property
    def _classes(self) -> Array:
        return classes_of_tags(self._lexicon)


def _pooled(samples: Sequence[Sample], limit: int) -> Sample:
    """Each keeps its share of the whole."""
    total = sum(sample.total for sample in samples)
    pooled = samples[0].take(np.arange(0))
    for sample in samples:
        wanted = min(len(sample), -(-sample.total * limit // max(total, limit)))
        pooled = pooled.joined(sample.take(np.arange(wanted) * len(sample) // max(1, wanted)))
    return pooled.standing_for(total)
