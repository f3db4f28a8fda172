"""One vector space for senses, prototypes and contexts."""

import numpy as np
from scipy.sparse import csr_array

from sensemill.adagram.model import Model
from sensemill.arrays import Array, starts_of
from sensemill.errors import ResourceError
from sensemill.evidence.targets import WIDTH
from sensemill.resources.derived import derive
from sensemill.resources.store import Store
from sensemill.vectors import Vectors
from sensemill.vectors.vectors import unit

# These were chosen by hidden-sense AUC; docs/linking-methods.md says on which words.
_HALF_WEIGHT_DISTANCE = 5  # words; the nearest ones tell most
_COMMON_IN_CONTEXT = 3e-3  # a word with this share of the corpus counts half in a context
_COMMON_IN_LEXICON = 1e-3  # and one with this share in a sense's description
_RELIABLE = 50  # the vector of a word with this many uses counts half in a sense
_PRETRAINED_WEIGHT = 0.7  # the model's own vectors know the corpus, and so weigh more
_DISTANCES = np.concatenate([np.arange(WIDTH, 0, -1), np.arange(1, WIDTH + 1)])
_NEARNESS = (1 / (1 + _DISTANCES / _HALF_WEIGHT_DISTANCE)).astype(np.float32)


class Space:
    """`words` has a row for each of the model's words: its vector, whitened, beside any pretrained one."""

    def __init__(self, model: Model, vectors: Vectors | None, store: Store):
        if vectors and model.language and vectors.language not in ("", model.language):
            raise ResourceError(f"the vectors are for {vectors.language} and the model for {model.language}")
        self._model = model
        sources = [model.resource, vectors.resource] if vectors else [model.resource]
        tables = derive(store, "word space", sources, lambda: _tables(model, vectors))
        self.words = tables["words"]
        self._centre = tables["centre"]
        self._map = tables["map"]
        shares = (model.frequencies / model.frequencies.sum()).astype(np.float32)
        self._in_context = _COMMON_IN_CONTEXT / (_COMMON_IN_CONTEXT + shares)
        self._in_lexicon = _COMMON_IN_LEXICON / (_COMMON_IN_LEXICON + shares)
        self._in_lexicon *= model.frequencies / (model.frequencies + _RELIABLE)

    def prototypes(self, rows: Array) -> Array:
        return unit((self._model.vectors[rows] - self._centre) @ self._map)

    def bags(self, weights: csr_array) -> Array:
        """The direction of each row of word weights; zeros for an empty row."""
        weights = weights.astype(np.float32)
        weights.data *= self._in_lexicon[weights.indices]
        return unit(weights @ self.words)

    def contexts(self, contexts: Array, ids: Array) -> Array:
        """The direction of each row of context ids, without the word `ids` itself. Near words count most."""
        known = (contexts >= 0) & (contexts != ids[:, None])
        words = contexts[known]
        weights = self._in_context[words] * np.broadcast_to(_NEARNESS, known.shape)[known]
        shape = (len(contexts), len(self.words))
        return unit(csr_array((weights, words, starts_of(known.sum(axis=1))), shape=shape) @ self.words)

    def apart_from(self, id: int, vectors: Array) -> Array:
        """Directions without that of one word, which all of its senses and uses share."""
        own = unit(self.words[id])
        return unit(vectors - np.outer(vectors @ own, own))


def _tables(model: Model, vectors: Vectors | None) -> dict[str, Array]:
    weights = np.sqrt(model.frequencies)
    weights /= weights.sum()
    centre = weights @ model.word_vectors
    centred = model.word_vectors - centre
    covariance = (centred * weights[:, None]).T @ centred
    variances, axes = np.linalg.eigh(covariance)
    # The floor keeps the empty directions of a tiny model from being blown up.
    whitening = axes / np.sqrt(np.maximum(variances, 1e-3 * variances.mean() + 1e-12))
    words = _unit_on_average(centred @ whitening)
    if vectors:
        rows = vectors.embed(list(model.words))
        known = rows.any(axis=1)
        if known.any():
            rows[known] = _unit_on_average(rows[known] - np.average(rows[known], 0, weights[known]))
            words = np.hstack([words, _PRETRAINED_WEIGHT * rows])
    # The least-squares map from the model's own vectors into the space places its prototypes.
    into_space = whitening @ whitening.T @ ((centred * weights[:, None]).T @ words)
    tables = {"words": words, "centre": centre, "map": into_space}
    return {name: table.astype(np.float32) for name, table in tables.items()}


def _unit_on_average(rows: Array) -> Array:
    return rows / (np.linalg.norm(rows, axis=1).mean() or 1)
