"""Evidence from static vectors: senses, prototypes and contexts in one space. See docs/linking-methods.md."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensemill.adagram.model import Model
from sensemill.arrays import Array
from sensemill.evidence.concordance import Concordance
from sensemill.evidence.graph import Graph, matrix, rows_of
from sensemill.evidence.space import Space
from sensemill.evidence.targets import FEWEST_USES, ContextReader, Target
from sensemill.vectors.vectors import unit

# These were chosen by hidden-sense AUC; docs/linking-methods.md says on which words.
PEERS = 400  # a word's uses in the corpus that help to judge any other
_OWN_WEIGHT = 0.1  # of a use's own context, beside its nearest peers
_PEER_SHARPNESS = 16.0  # so that only a use's few nearest peers count
_SENSE_SHARPNESS = 10.0  # softer, since a sense stands for many uses
_FAR = 0.3  # a peer at this cosine weighs 1
_SAME = 0.95  # a peer this near is the use itself, or a copy
_DOUBT = 3.0  # added to a sum of peers' weights, so that a few poor matches move nothing

# The log-odds of a sense against the false sense are these weights times its features.
# scripts/fit_linking.py fits them.
WEIGHTS = {
    "link": (5.1, -0.4),
    "use": (5.5, 4.8, 0.1, -0.6),
    "use with peers": (2.9, 3.5, 2.5, -0.5),
}


class WordProfile(NamedTuple):
    """What one word's uses are compared with. Vectors lack the direction of the word itself."""

    id: int
    senses: Array
    peers: Array
    by_slot: Array  # the cosine of each slot's prototype to each sense
    overall: Array  # the cosine of the word itself to each sense


class Likeness:
    """Measures how like a sense a prototype or a use is."""

    def __init__(
        self, graph: Graph, model: Model, space: Space, concordance: Concordance, contexts: ContextReader
    ):
        self.space = space
        self._graph = graph
        self._model = model
        self._concordance = concordance
        self._contexts = contexts

    def sense_vectors(self, targets: Sequence[Target]) -> Array:
        return self.space.bags(self._graph.surroundings(targets))

    def prototype_vectors(self, rows: Array, nearest: Array) -> Array:
        """Halfway between each prototype and the words of its `nearest` rows."""
        words = rows_of(np.where(nearest >= 0, self._model.owners[nearest], -1))
        return unit(self.space.prototypes(rows) + self.space.bags(matrix(words, len(self._model.words))))

    def peers(self, targets: Sequence[Target]) -> list[Array]:
        """The contexts of a sample of each word's uses in the corpora."""
        words = self._model.words.take(np.array([target.id for target in targets], np.int64))
        return self._contexts.read(self._concordance.sample(words, PEERS))

    def profile(self, id: int, senses: Array, contexts: Array) -> WordProfile:
        """A lexicon describes a sense in other words than texts use, so each moves to its nearest peers."""
        by_slot = self.space.prototypes(self._model.rows[id]) @ senses.T
        overall = senses @ unit(self.space.words[id])
        peers = self.directions(id, contexts if len(contexts) >= FEWEST_USES else contexts[:0])
        senses = self.space.apart_from(id, senses)
        if len(peers):
            cosines = senses @ peers.T
            described = senses.any(axis=1, keepdims=True)
            weights = np.exp(_SENSE_SHARPNESS * (cosines - cosines.max(axis=1, keepdims=True)))
            senses = unit(senses + _blend(weights, peers - peers.mean(axis=0)) * described)
        return WordProfile(id, senses, peers, by_slot, overall)

    def features(self, profile: WordProfile, contexts: Array, posteriors: Array) -> Array:
        """By use and sense. One sentence is little to go on, so its peers or its prototype count too."""
        uses = self.directions(profile.id, contexts)
        if not len(profile.peers):
            return _stacked(uses @ profile.senses.T, posteriors @ profile.by_slot, profile.overall)
        cosines = uses @ profile.peers.T
        weights = np.exp(_PEER_SHARPNESS * (cosines - _FAR)) * (cosines < _SAME)
        company = unit(_OWN_WEIGHT * uses + _blend(weights, profile.peers))
        return _stacked(uses @ profile.senses.T, company @ profile.senses.T, profile.overall)

    def logits(self, profile: WordProfile, contexts: Array, posteriors: Array) -> Array:
        weights = WEIGHTS["use with peers" if len(profile.peers) else "use"]
        return self.features(profile, contexts, posteriors) @ weights

    def directions(self, id: int, contexts: Array) -> Array:
        return self.space.apart_from(id, self.space.contexts(contexts, np.full(len(contexts), id)))


def link_features(prototypes: Array, senses: Array) -> Array:
    return _stacked(prototypes @ senses.T)


def link_logits(prototypes: Array, senses: Array) -> Array:
    return link_features(prototypes, senses) @ WEIGHTS["link"]


def _blend(weights: Array, peers: Array) -> Array:
    return weights @ peers / (weights.sum(axis=1, keepdims=True) + _DOUBT)


def _stacked(*features: Array) -> Array:
    """The features along a last axis, followed by a constant."""
    return np.stack(np.broadcast_arrays(*features, 1.0), axis=-1)
