"""A lexicon as sparse matrices, from which the signals of all its senses are computed at once."""

from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from sensemill.arrays import Array, Index, Ragged
from sensemill.evidence.prior.senses import Senses
from sensemill.language.lemmas import frequencies
from sensemill.language.spelling import folded
from sensemill.lexicons import Lexicon

Matrix = Any  # SciPy's sparse arrays carry no types
Signals = dict[str, Array]


class Profile(StrEnum):
    """What there is to go on. Each profile has its own weights, fitted to WordNet with the rest hidden."""

    FULL = "full"
    NO_GLOSSES = "no glosses"  # nor examples, member order or relations between single words
    NO_GRAPH = "no graph"  # nothing but the sense itself
    NO_VECTORS = "no vectors"


def matrix(rows: Ragged, width: int) -> Matrix:
    """How often each row holds each number."""
    return pairs(rows.owners, rows.values, (len(rows), width))


def pairs(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """How often each (row, column) pair occurs."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def scaled(rows: Matrix, factors: Array) -> Matrix:
    return (sparse.diags_array(factors.astype(np.float32)) @ rows).tocsr()


def means(rows: Matrix) -> Matrix:
    """The matrix that averages over each row where `rows` adds up."""
    return scaled(rows, 1 / np.maximum(rows.sum(axis=1), 1))


class Matrices:
    """`senses` are those of the words that have several. A *word* is a term without its letter case."""

    def __init__(self, lexicon: Lexicon, profile: Profile):
        self.lexicon = lexicon
        self.profile = profile
        self.senses = Senses(lexicon, np.flatnonzero(lexicon.senses.lengths > 1))
        self.terms = list(lexicon.terms)
        self._spellings = [folded(term) for term in self.terms]
        self._numbers: dict[str, int] = {}
        self.term_words = np.array([self._numbers.setdefault(s, len(self._numbers)) for s in self._spellings])
        self.words = self.term_words[self.senses.terms]
        self.written = lexicon.sense_terms[self.senses.numbers]
        known = frequencies(lexicon.language)
        self.per_million = np.array([known.get(term.casefold(), 0) for term in self.terms]) * 1e6

        synsets = len(lexicon.ids)
        terms = len(self.terms)
        self.glossed = profile != Profile.NO_GLOSSES
        self.linked = profile != Profile.NO_GRAPH
        nothing = Ragged(np.zeros(synsets + 1, int), np.zeros(0, int))
        self.members = matrix(lexicon.members, terms)
        self.glosses = matrix(lexicon.gloss_words if self.glossed else nothing, terms)
        self.examples = matrix(lexicon.example_words if self.glossed else nothing, terms)
        self.neighbours = matrix(lexicon.neighbours if self.linked else nothing, synsets)
        self.hypernyms = matrix(lexicon.hypernyms if self.linked else nothing, synsets)

    @cached_property
    def forms(self) -> Matrix:
        """Term by word: whether the term is that word or one of its forms."""
        return self._forms(self._spellings)

    @cached_property
    def parts(self) -> Matrix:
        """Term by word: whether the term is a phrase that holds the word."""
        phrases = [spelling.replace("-", " ").split() for spelling in self._spellings]
        owners = np.array([term for term, parts in enumerate(phrases) if len(parts) > 1 for _ in parts], int)
        parts = self._forms([part for parts in phrases if len(parts) > 1 for part in parts])
        return pairs(owners, np.arange(len(owners)), (len(phrases), len(owners))) @ parts

    def _forms(self, spellings: list[str]) -> Matrix:
        lexicon = self.lexicon
        words = np.array([self._numbers.get(spelling, -1) for spelling in spellings], int)
        rows = [np.flatnonzero(words >= 0)]
        columns = [words[words >= 0]]
        if self.linked:  # otherwise the other words of a batch would decide which forms are known
            keys = lexicon.part("inflected.keys", Index).find(spellings)
            entries = lexicon.part("inflected.entries", Ragged).take(keys[keys >= 0])
            rows.append(np.flatnonzero(keys >= 0)[entries.owners])
            columns.append(self.term_words[lexicon.entry_terms[entries.values]])
        return pairs(np.concatenate(rows), np.concatenate(columns), (len(spellings), len(self._numbers))).sign()

    def own(self, mentions: Matrix) -> Array:
        """Of a synset-by-word matrix, each sense's cell."""
        return mentions.tocsr()[self.senses.synsets, self.words]

    def around(self, graph: Matrix, mentions: Matrix) -> Array:
        """For each sense, how many of its synset's neighbours in `graph` mention its word."""
        return graph.tocsr()[self.senses.synsets].multiply(mentions.T.tocsr()[self.words].sign()).sum(axis=1)
