"""Algorithm 1 of Nieto-Piña and Johansson (2018), for many words at once."""

from collections.abc import Sequence

import numpy as np

from sensemill.adagram.model import Model
from sensemill.arrays import Array, Ragged
from sensemill.evidence.graph import matrix, rows_of

_CONTEXT_WORDS = 1 << 22  # held at once


def sense_vectors(model: Model, neighbours: Ragged) -> Array:
    """For each row of words, the mean of their provisional embeddings; zeros for an empty row."""
    return _means(model, Ragged(neighbours.starts, _provisional_rows(model, neighbours)))


def prototype_vectors(model: Model, nearest: Array) -> Array:
    """The mean of each prototype's nearest prototypes, given as rows of the model."""
    return _means(model, rows_of(nearest))


def link_logits(prototypes: Array, senses: Array) -> Array:
    return prototypes @ senses.T


def _provisional_rows(model: Model, neighbours: Ragged) -> Array:
    """Each neighbour's likeliest prototype, with the others of its row as the context."""
    words = neighbours.values
    owners = neighbours.owners
    slots = model.priors[words].argmax(axis=1)
    ambiguous = np.flatnonzero((model.rows[words] >= 0).sum(axis=1) > 1)
    for places in _portions(ambiguous, neighbours.lengths[owners[ambiguous]]):
        contexts = neighbours.take(owners[places])
        contexts.values[contexts.starts[:-1] + places - neighbours.starts[owners[places]]] = -1
        slots[places] = model.posteriors(words[places], contexts).argmax(axis=1)
    return model.rows[words, slots]


def _portions(places: Array, sizes: Array) -> Sequence[Array]:
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // _CONTEXT_WORDS)) + 1
    return np.split(places, cuts) if len(places) else []


def _means(model: Model, rows: Ragged) -> Array:
    # The product would copy the whole table, whose rows are padded, so take what it needs first.
    used, columns = np.unique(rows.values, return_inverse=True)
    counts = matrix(Ragged(rows.starts, np.where(rows.values >= 0, columns, -1)), len(used))
    return (counts @ model.vectors[used].astype(np.float64)) / np.maximum(counts.sum(axis=1), 1)[:, None]
