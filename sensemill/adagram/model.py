"""A trained model and its queries, all in batches."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensemill.adagram import exports, julia
from sensemill.adagram.layout import size_of
from sensemill.adagram.neighbours import Neighbours, nearest
from sensemill.adagram.options import PrototypeRow
from sensemill.arrays import Array, Ragged
from sensemill.records import Use
from sensemill.resources.resource import Resource
from sensemill.text.uses import Contexts, UseReader
from sensemill.text.vocabulary import Vocabulary
from sensemill.vectors.vectors import unit

_PAPER_WINDOW = 4
# Training drops unknown words before it opens a window, so a use is read this many windows wide.
_REACH = 4
_FUNCTION_WORD_SHARE = 1e-3
_FUNCTION_WORD_USES = 10_000


class Disambiguation(NamedTuple):
    """A row for each use."""

    posteriors: Array  # for each slot; all 0 if the model lacks the word or the text does not hold it
    skipped: Array  # how many words around the target the model lacks


class Model(Vocabulary):
    """Each word has the same number of *slots*, and each real prototype has a *row* of `vectors`.

    `rows`, `priors` and `counts` have a line for each word id and a column for each slot. An empty slot has
    row -1 and prior 0. Users see a prototype as its slot plus 1.
    """

    def __init__(self, resource: Resource):
        super().__init__(resource)
        self.dim: int = resource.meta["dim"]
        self.window: int = resource.meta.get("options", {}).get("window", _PAPER_WINDOW)
        self.corpus_id: str | None = resource.meta.get("corpus")
        self.rows = resource.array("rows")
        self.priors = resource.array("priors")
        self.counts = resource.array("counts")
        self.paths = resource.load("paths", Ragged)
        self._padded_vectors = resource.array("vectors")
        self._padded_nodes = resource.array("nodes")
        self.vectors = self._padded_vectors[:, : self.dim]
        self.nodes = self._padded_nodes[:, : self.dim]

    @cached_property
    def owners(self) -> Array:
        """The word id of each row."""
        return np.nonzero(self.rows >= 0)[0]

    @cached_property
    def slots(self) -> Array:
        """The slot of each row."""
        return np.nonzero(self.rows >= 0)[1]

    @cached_property
    def unit_vectors(self) -> Array:
        return unit(self.vectors)

    @cached_property
    def word_vectors(self) -> Array:
        """One vector for each word: the mean of its prototypes, weighted by their priors."""
        means = np.zeros((len(self.words), self.dim), np.float32)
        for rows, priors in zip(self.rows.T, self.priors.T, strict=True):
            means[rows >= 0] += self.vectors[rows[rows >= 0]] * priors[rows >= 0, None]
        return means

    def priors_of(self, words: Iterable[str]) -> Array:
        """Each word's prior for each slot; all 0 for a word that the model lacks."""
        ids = self.find(words)
        return self.priors[ids] * (ids >= 0)[:, None]

    def contexts(self, uses: Sequence[Use], width: int) -> Contexts:
        """The ids of `width` words on each side of each use that has offsets, prepared as the corpus was."""
        return self.finder.contexts(uses, width)

    def windows(self, contexts: Array) -> Array:
        """Contexts with -1 for all but the words that training would see: the nearest known on each side."""
        width = contexts.shape[1] // 2
        known = contexts >= 0
        before = known[:, :width][:, ::-1].cumsum(axis=1)[:, ::-1]
        after = known[:, width:].cumsum(axis=1)
        return np.where(np.concatenate([before, after], axis=1) <= self.window, contexts, -1)

    def log_likelihoods(self, ids: Array, contexts: Array | Ragged) -> Array:
        """log p(context | word, slot) for each word id and its row of context ids; 0 for an empty slot."""
        from sensemill.adagram.likelihood import Visits, score_contexts

        if not isinstance(contexts, Ragged):
            contexts = Ragged(np.arange(len(contexts) + 1) * contexts.shape[1], contexts.ravel())
        if len(contexts) != len(ids) or contexts.values.max(initial=-1) >= len(self.words):
            raise ValueError("each word needs one context, in this model's ids")
        rows = np.where((ids >= 0)[:, None], self.rows[ids], np.int32(-1))
        scores = np.zeros(rows.shape)
        score_contexts(
            rows,
            contexts.starts.astype(np.int64),
            contexts.values.astype(np.int32),
            self._padded_vectors,
            self._padded_nodes,
            self.paths.starts,
            self.paths.values,
            Visits.room(self.paths, int(contexts.lengths.max(initial=0)), 1),
            size_of(self._padded_nodes),
            scores,
        )
        return scores

    def posteriors(self, ids: Array, contexts: Array | Ragged) -> Array:
        """P(slot | word, context). Every context id counts but -1. A word id of -1 gets all 0."""
        scores = np.where(self.rows[ids] >= 0, self.log_likelihoods(ids, contexts), -np.inf)
        weights = self.priors[ids] * np.exp(scores - scores.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True) * (ids >= 0)[:, None]

    def disambiguate(self, uses: Sequence[Use]) -> Disambiguation:
        """Which prototype each use belongs to, by the words in the model's window."""
        located = self.finder.locate(uses)
        contexts = self.contexts(
            [found or use for found, use in zip(located, uses, strict=True)], _REACH * self.window
        )
        ids = np.where([found is not None for found in located], self.find(use.word for use in uses), -1)
        return Disambiguation(self.posteriors(ids, self.windows(contexts.ids)), contexts.unknown)

    def neighbours(self, rows: Array, count: int = 10, *, min_count: float = 0) -> Neighbours:
        """The prototypes of other words that lie nearest to each row, among those with `min_count` uses."""
        return self.nearest(self.vectors[rows], count, excluded=self.owners[rows], min_count=min_count)

    def nearest(
        self, vectors: Array, count: int = 10, *, excluded: Array | None = None, min_count: float = 0
    ) -> Neighbours:
        """The prototypes nearest to each vector by cosine, leaving out those of its `excluded` word id."""
        allowed = np.flatnonzero(self.counts[self.rows >= 0] >= min_count)
        table = self.unit_vectors if len(allowed) == len(self.vectors) else self.unit_vectors[allowed]
        excluded = np.full(len(vectors), -1) if excluded is None else excluded
        found = nearest(unit(vectors.astype(np.float32)), table, count, excluded, self.owners[allowed])
        return Neighbours(np.append(allowed, -1)[found.rows], found.cosines)

    def describe(self, words: Sequence[str], *, neighbours: int = 10) -> list[PrototypeRow]:
        """Each word's prototypes, commonest first, with the words nearest to each."""
        ids = self.find(words)
        rows = np.unique(self.rows[ids[ids >= 0]])
        rows = rows[rows >= 0]
        # Ask for more: a word near by several prototypes is named once, and a function word not at all.
        telling = self.frequencies < max(_FUNCTION_WORD_USES, _FUNCTION_WORD_SHARE * self.frequencies.sum())
        near = {}
        for row, found in zip(rows.tolist(), self.neighbours(rows, 4 * neighbours).rows, strict=True):
            owners = self.owners[found[found >= 0]]
            near[row] = [*dict.fromkeys(self.words.take(owners[telling[owners]]))][:neighbours]
        described = []
        for word, id in zip(words, ids.tolist(), strict=True):
            if id < 0:
                described.append(PrototypeRow(self.language, word, "no_vector", None, None, None, ""))
                continue
            for slot in np.argsort(-self.priors[id], kind="stable").tolist():
                if (row := int(self.rows[id, slot])) >= 0:
                    prior = float(self.priors[id, slot])
                    uses = round(float(self.counts[id, slot]))
                    shown = ", ".join(near[row])
                    described.append(PrototypeRow(self.language, word, "ok", slot + 1, prior, uses, shown))
        return described

    def write_julia(self, path: str | Path) -> None:
        """Write the model as AdaGram.jl's `save_model` does."""
        with exports.writing(Path(path)) as file:
            julia.write(self, file)

    def write_word2vec(self, path: str | Path) -> None:
        """Write every prototype as word2vec text, under keys such as `rock#2`."""
        with exports.writing(Path(path)) as file:
            exports.write_word2vec(self, file)

    @cached_property
    def finder(self) -> UseReader:
        """Finds and reads uses as the model's corpus was prepared."""
        return UseReader(self)
