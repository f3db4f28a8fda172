"""For a wordnet that borrows English synsets: a word is used as its English translations are."""

import numpy as np

from sensemill.arrays import Array, Ragged
from sensemill.evidence.prior.senses import Senses
from sensemill.evidence.prior.signals.similarity import CentredVectors, products
from sensemill.language.lemmas import frequencies
from sensemill.lexicons import Lexicon

_RARE = 0.1  # per million; also stands for a phrase, whose frequency is not known
_COSINE = 0.5


class Translations:
    """The English words in each sense's synset, and how well each translates the sense's word.

    A good translation shares many synsets with the word and, in multilingual vectors, lies near it.
    """

    def __init__(self, senses: Senses, english: Lexicon, space: CentredVectors):
        self._count = len(senses)
        # The entry "Turkey" only repeats a sense of "turkey".
        listed = english.words()
        known = set(listed)
        entries = [
            n
            for n, (lemma, pos, _) in enumerate(listed)
            if lemma == lemma.lower() or (lemma.lower(), pos, "") not in known
        ]
        self._lemmas = [listed[entry].word for entry in entries]
        self.english = theirs = Senses(english, np.array(entries))
        by_synset = Ragged.grouped(theirs.synsets, np.arange(len(theirs)), len(senses.lexicon.ids))
        self._pairs = by_synset.take(senses.synsets)
        ours = senses.owners[self._pairs.owners]
        translations = theirs.owners[self._pairs.values]
        _, pair, shared = np.unique(ours << 32 | translations, return_inverse=True, return_counts=True)
        words = space.embed(senses.lexicon.terms.take(senses.lexicon.entry_terms[senses.entries]))
        cosines = products(words, ours, space.embed(self._lemmas), translations) / space.spread
        self._fits = shared[pair] * np.exp(_COSINE * cosines.astype(np.float64))

    def scores(self, shares: Array, counts: Array) -> Array:
        """Each sense's log score, given the share and the tag count of each English sense."""
        theirs = self.english
        known = frequencies("en")
        # A spelling's frequency is divided among its parts of speech by their tags and senses.
        claims = np.add.reduceat(counts, theirs.starts[:-1]) + 2 * np.sqrt(theirs.sizes)
        spellings, spelling = np.unique([lemma.lower() for lemma in self._lemmas], return_inverse=True)
        per_million = np.array([known.get(word, 0) for word in spellings.tolist()])[spelling] * 1e6
        weights = np.sqrt(np.maximum(per_million * claims / np.bincount(spelling, claims)[spelling], _RARE))
        votes = self._fits * (weights[theirs.owners] * shares)[self._pairs.values]
        # A synset that English lacks counts as the one sense of a rare word.
        totals = np.bincount(self._pairs.owners, votes, self._count)
        return np.log(np.where(self._pairs.lengths > 0, totals, np.sqrt(_RARE)))
