"""Signals from word vectors: a word lies nearest to the words around its usual sense."""

from itertools import islice

import numpy as np

from sensemill.arrays import Array, Ragged, spans
from sensemill.evidence.prior.signals.matrices import (
    Matrices,
    Matrix,
    Signals,
    means,
    pairs,
    scaled,
)
from sensemill.language.lemmas import frequencies
from sensemill.records import Word
from sensemill.vectors import Vectors, unit

_COMMON_WORDS = 12_000
_DIMENSIONS = 128
_BLOCK = 20_000
_HALF_WEIGHT = 300  # a word this many times in a million counts half
_MENTIONS = 150


class CentredVectors:
    """Vectors centred on a language's common words and cut to their main axes, so that one weight fits all.

    `spread` is the typical size of a cosine between unrelated words.
    """

    def __init__(self, vectors: Vectors, language: str):
        self._vectors = vectors
        common = vectors.embed(list(islice(frequencies(language), _COMMON_WORDS)))
        common = common[common.any(axis=1)]
        common = unit(
            common if len(common) > _DIMENSIONS else vectors.matrix[:_COMMON_WORDS].astype(np.float32)
        )
        self._centre = common.mean(axis=0)
        common -= self._centre
        variances, axes = np.linalg.eigh(common.T @ common)
        self._axes = axes[:, -_DIMENSIONS:]
        variances = variances[-_DIMENSIONS:]
        self.spread = float(np.linalg.norm(variances) / variances.sum()) if variances.any() else 1.0

    def embed(self, words: list[str]) -> Array:
        placed = np.zeros((len(words), self._axes.shape[1]), np.float32)
        for start in range(0, len(words), _BLOCK):
            rows = self._vectors.embed(words[start : start + _BLOCK])
            known = np.flatnonzero(rows.any(axis=1))
            placed[start + known] = unit((unit(rows[known]) - self._centre) @ self._axes)
        return placed


def products(left: Array, left_rows: Array, right: Array, right_rows: Array) -> Array:
    """The dot product of each pair of rows, a block at a time."""
    result = np.zeros(len(left_rows), np.float32)
    for start in range(0, len(result), _BLOCK):
        block = slice(start, start + _BLOCK)
        result[block] = np.einsum("ij,ij->i", left[left_rows[block]], right[right_rows[block]])
    return result


def nearness(m: Matrices, space: CentredVectors) -> Signals:
    senses = m.senses
    terms = _term_vectors(m, space)
    targets = terms[senses.terms]
    weights = ~m.lexicon.stop * _HALF_WEIGHT / (_HALF_WEIGHT + m.per_million)
    nearby = means(m.neighbours)

    def cosines(rows: Array, own: Array | None = None) -> Array:
        """To the word, once its `own` part is taken out. A sense with nothing left gets its rivals' mean."""
        rows = rows if own is None else rows - own[:, None] * targets
        known = np.einsum("ij,ij->i", rows, rows) > 1e-6
        values = np.einsum("ij,ij->i", unit(rows), targets) * known / space.spread
        return np.where(known, values, senses.total(values) / np.maximum(senses.total(known * 1.0), 1))

    signals = {}
    sums = {}
    texts = {"synonyms": m.members} | ({"gloss": m.glosses, "examples": m.examples} if m.glossed else {})
    for name, counts in texts.items():
        bags = _unit_rows(counts.multiply(weights.astype(np.float32)).tocsr())
        sums[name] = bags @ terms
        own = bags @ m.forms
        signals[f"near its {name}"] = cosines(sums[name][senses.synsets], m.own(own))
        if m.linked and name != "examples":
            rows = nearby[senses.synsets]
            own = rows.multiply(own.T.tocsr()[m.words]).sum(axis=1)
            signals[f"near neighbours' {name}"] = cosines(rows @ sums[name], own)
    meanings = unit(sums["synonyms"] + sums.get("gloss", 0) + sums.get("examples", 0) / 2)
    if m.linked:
        near = unit(nearby @ meanings)
        far = unit(nearby @ near)
        signals["near its neighbourhood"] = cosines(near[senses.synsets])
        signals["near its wider neighbourhood"] = cosines(far[senses.synsets])
        meanings = unit(meanings + near + far / 2)
    # What sets a sense apart is what remains of it without the word that all its rivals share.
    apart = meanings[senses.synsets]
    apart = unit(apart - targets * np.einsum("ij,ij->i", apart, targets)[:, None])
    rivals = (pairs(senses.owners, np.arange(len(senses)), (len(senses.entries), len(senses))) @ apart)[
        senses.owners
    ]
    signals["near its rivals"] = np.einsum("ij,ij->i", apart, unit(rivals - apart)) / space.spread
    if m.glossed and m.linked:
        signals["meant in other glosses"] = _meant(m, m.glosses, meanings, apart / space.spread)
        signals["meant in other examples"] = _meant(m, m.examples, unit(sums["examples"]), apart / space.spread)
    return signals


def _term_vectors(m: Matrices, space: CentredVectors) -> Array:
    """A form with no vector takes its lemma's, because a model knows only lemmas."""
    terms = space.embed(m.terms)
    if m.linked:
        missing = np.flatnonzero(~terms.any(axis=1))
        entries = m.lexicon.find([Word(m.terms[term]) for term in missing.tolist()]).entries
        found = entries.lengths > 0
        terms[missing[found]] = terms[m.lexicon.entry_terms[entries.values[entries.starts[:-1][found]]]]
    return terms


def _unit_rows(rows: Matrix) -> Matrix:
    return scaled(rows, np.maximum(rows.multiply(rows).sum(axis=1), 1e-9) ** -0.5)


def _meant(m: Matrices, texts: Matrix, contexts: Array, meanings: Array) -> Array:
    """The lexicon as a corpus: share out other synsets' uses of each word among its senses, and count them."""
    senses = m.senses
    by_word = (texts @ m.forms).T.tocsr()
    by_word.sort_indices()
    uses = Ragged(by_word.indptr, by_word.indices).take(m.words[senses.starts[:-1]])
    entries = uses.owners
    synsets = uses.values
    strides = -(-uses.lengths // _MENTIONS)[entries]
    sampled = (np.arange(len(entries)) - uses.starts[entries]) % strides == 0
    sampled &= ~np.isin(entries << 32 | synsets, senses.owners << 32 | senses.synsets)
    entries = entries[sampled]
    synsets = synsets[sampled]
    candidates = spans(senses.starts[entries], senses.sizes[entries])
    use = np.repeat(np.arange(len(entries)), senses.sizes[entries])
    odds = np.exp(1.5 * products(meanings, candidates, contexts, synsets[use]).astype(np.float64))
    return np.log(np.bincount(candidates, odds / np.bincount(use, odds)[use], len(senses)) + 0.5)
