"""The default method: senses, prototypes and contexts compared in one space. See docs/linking-methods.md."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from sensemill.adagram.model import Model
from sensemill.linking.examples import Concordance
from sensemill.linking.graph import Graph, matrix
from sensemill.linking.inventory import Target
from sensemill.linking.space import Space
from sensemill.resources.arrays import Array, Ragged
from sensemill.vectors.vectors import unit

PEERS = 400
_SHARPNESS = 12.0
_FAR = 0.3  # peers at this cosine or less hardly count
_SAME = 0.95  # a peer this near is the use itself, or a copy
_DOUBT = 3.0  # in peers at that cosine

# The log-odds of a sense against the false sense are linear in cosines. The last weight is the constant.
LINK_WEIGHTS = (10.0, -1.0)
USE_WEIGHTS = {"model": (8.0, 3.0, 0.0, 0.0), "corpus": (3.0, 1.0, 10.0, 0.0)}


class Best:
    def __init__(self, graph: Graph, model: Model, space: Space, concordance: Concordance):
        self._graph, self._model, self.space, self._concordance = graph, model, space, concordance

    def sense_vectors(self, targets: Sequence[Target]) -> Array:
        return self.space.bags(self._graph.surroundings(targets))

    def prototype_vectors(self, rows: Array, nearest: Array) -> Array:
        """Halfway between each prototype and its nearest words, scaled to give the logit of a link."""
        owners = np.where(nearest >= 0, self._model.owners[nearest], -1)
        words: csr_array = matrix(
            Ragged(np.arange(len(rows) + 1) * nearest.shape[1], owners.ravel()), len(self._model.words)
        )
        return unit(self.space.prototypes(rows) + self.space.bags(words))

    def peers(self, targets: Sequence[Target]) -> list[Array]:
        """The contexts of a sample of each word's uses in the corpora."""
        words = self._model.words.take(np.array([target.id for target in targets], np.int64))
        return [sample.contexts for sample in self._concordance.sample(words, PEERS)]

    def cosines(self, id: int, senses: Array, contexts: Array, posteriors: Array, peers: Array) -> Array:
        """For each use and sense, how near to the sense the context, its prototype and its peers lie."""
        space, rows = self.space, self._model.rows[id]
        own, others = (self.directions(id, ids) for ids in (contexts, peers))
        by_prototype = posteriors[:, rows >= 0] @ (space.prototypes(rows[rows >= 0]) @ senses.T)
        distinct = space.apart_from(id, senses).T
        nearness = own @ others.T
        weights = np.exp(_SHARPNESS * (nearness - _FAR)) * (nearness < _SAME)
        by_peers = unit(0.2 * own + weights @ others / (weights.sum(axis=1, keepdims=True) + _DOUBT)) @ distinct
        return np.stack([own @ distinct, by_prototype, by_peers], axis=-1)

    def logits(self, id: int, senses: Array, contexts: Array, posteriors: Array, peers: Array) -> Array:
        *weights, constant = USE_WEIGHTS["corpus" if len(peers) else "model"]
        return self.cosines(id, senses, contexts, posteriors, peers) @ weights + constant

    def directions(self, id: int, contexts: Array) -> Array:
        return self.space.apart_from(id, self.space.contexts(contexts, np.full(len(contexts), id)))
