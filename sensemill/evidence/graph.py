"""What a lexicon says of a sense, in a model's words."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
from scipy.sparse import csr_array

from sensemill.adagram.model import Model
from sensemill.arrays import Array, Ragged, starts_of
from sensemill.evidence.targets import Target
from sensemill.lexicons import Feature, Lexicon, LexiconSource
from sensemill.lexicons.derived import lexicon_tables
from sensemill.resources.store import Store

# The weights were chosen by hidden-sense AUC; docs/linking-methods.md says on which words.
_STEP_WEIGHTS = (2.0, 2.0, 2.0)  # the sense itself weighs 1
_GLOSS_WEIGHT = 0.5  # a gloss's word says less of a synset than a member does
_FLATTENING = 0.75  # so that no single relative speaks for a sense
_FAINTEST = 5e-4  # a synset that the walk reaches with less probability is dropped
_MOST_NEIGHBOURS = 1000  # each is a context for all the others, so the cost is their square


def matrix(rows: Ragged, columns: int) -> csr_array:
    """How often each row holds each value. -1 is left out."""
    kept = rows.values >= 0
    starts = starts_of(kept)[rows.starts]
    return csr_array((np.ones(starts[-1], np.float32), rows.values[kept], starts), shape=(len(rows), columns))


def rows_of(table: Array) -> Ragged:
    return Ragged(np.arange(len(table) + 1) * table.shape[1], table.ravel())


def joined(rows: Sequence[Array]) -> Ragged:
    return Ragged(starts_of([len(row) for row in rows]), np.concatenate([np.empty(0, np.int64), *rows]))


class Graph:
    """Describes senses by a model's words.

    Each answer has a row for each sense of each target, and treats the word's other senses as deleted.
    """

    def __init__(self, source: LexiconSource, model: Model, store: Store):
        self._source = source
        terms = lexicon_tables(source, "a model's words", partial(_find_terms, model), store, [model.resource])
        self._walker = lru_cache(2)(lambda lexicon: Walker(lexicon, model.frequencies, terms(lexicon)["terms"]))

    def neighbours(self, targets: Sequence[Target]) -> Ragged:
        """The words one edge away, commonest first. Synonyms count, and so does the gloss: SALDO's is edges."""
        return self._walker_for(targets).neighbours(targets)

    def surroundings(self, targets: Sequence[Target]) -> csr_array:
        """A weight for each word: by how often a short random walk from the sense meets it."""
        return self._walker_for(targets).surroundings(targets)

    def _walker_for(self, targets: Sequence[Target]) -> "Walker":
        return self._walker(targets[0].lexicon if targets else self._source.at_hand)


class Walker:
    """One lexicon as matrices. Its columns are some words, which have these `frequencies`.

    `terms` has the column of each term as a lemma, and as a word of text.
    """

    def __init__(self, lexicon: Lexicon, frequencies: Array, terms: Array):
        self.lexicon = lexicon
        self._frequencies = frequencies
        self._terms = terms

    def neighbours(self, targets: Sequence[Target]) -> Ragged:
        start, blocked, ids = self._start(targets)
        near = self._without(start @ self._edges, blocked)
        words = _others((start + near) @ self.members + start @ self._glosses, ids)
        found = Ragged(words.indptr.astype(np.int64), words.indices)
        owners = found.owners
        values = found.values[np.lexsort((found.values, -self._frequencies[found.values], owners))]
        kept = np.arange(len(values)) - found.starts[owners] < _MOST_NEIGHBOURS
        return Ragged.grouped(owners[kept], values[kept], len(found))

    def surroundings(self, targets: Sequence[Target]) -> csr_array:
        here, blocked, ids = self._start(targets)
        closed = blocked @ self._edges
        visits = here
        for weight in _STEP_WEIGHTS:
            here = here.copy()
            rows = np.repeat(np.arange(here.shape[0]), np.diff(here.indptr))
            if here.nnz:
                here.data /= np.maximum(self._degrees[here.indices] - closed[rows, here.indices], 1)
            here = self._without(_above(here, _FAINTEST) @ self._edges, blocked)
            visits = visits + weight * here
        return _others(visits @ self._words, ids).power(_FLATTENING)

    @cached_property
    def members(self) -> csr_array:
        """The words that each synset holds."""
        members = self.lexicon.members
        return matrix(Ragged(members.starts, self._terms[0][members.values]), len(self._frequencies))

    @cached_property
    def _glosses(self) -> csr_array:
        terms = self.lexicon.bags(np.arange(len(self.lexicon.ids)), Feature.GLOSS)
        return self._lemmatized(terms)

    @cached_property
    def _words(self) -> csr_array:
        texts = self._lemmatized(self.lexicon.gloss_words) + self._lemmatized(self.lexicon.example_words)
        return self.members + _GLOSS_WEIGHT * texts

    def _lemmatized(self, terms: Ragged) -> csr_array:
        return matrix(Ragged(terms.starts, self._terms[1][terms.values]), len(self._frequencies))

    @cached_property
    def _edges(self) -> csr_array:
        return matrix(self.lexicon.neighbours, len(self.lexicon.ids))

    @cached_property
    def _degrees(self) -> Array:
        return self.lexicon.neighbours.lengths

    def _start(self, targets: Sequence[Target]) -> tuple[csr_array, csr_array, Array]:
        """For each sense: its synset, its word's synsets, and its word's id."""
        senses = joined([target.senses for target in targets])
        size = len(self.lexicon.ids)
        start = matrix(rows_of(senses.values[:, None]), size)
        blocked = matrix(joined([target.own for target in targets]).take(senses.owners), size)
        return start, blocked, np.array([target.id for target in targets], np.int64)[senses.owners]

    @staticmethod
    def _without(weights: csr_array, blocked: csr_array) -> csr_array:
        return weights - weights.multiply(blocked)


def _find_terms(model: Model, lexicon: Lexicon) -> dict[str, Array]:
    written = np.union1d(lexicon.gloss_words.values, lexicon.example_words.values)
    as_text = np.full(len(lexicon.terms), -1, np.int32)
    as_text[written] = model.find(model.preparation.analyze(term)[0] for term in lexicon.terms.take(written))
    return {"terms": np.stack([model.find(lexicon.terms), as_text])}


def _above(weights: csr_array, least: float) -> csr_array:
    weights.data[weights.data < least] = 0
    weights.eliminate_zeros()
    return weights


def _others(words: csr_array, ids: Array) -> csr_array:
    """Without each row's own word, which describes all of its senses alike."""
    words.data[words.indices == np.repeat(ids, np.diff(words.indptr))] = 0
    words.eliminate_zeros()
    return words
