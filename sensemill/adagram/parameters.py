"""What a training or a model file yields, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sensemill.adagram.layout import padded
from sensemill.arrays import Array, Ragged
from sensemill.resources.resource import Builder, ResourceKind
from sensemill.text.preparation import Preparation
from sensemill.text.vocabulary import write_vocabulary

MODEL = ResourceKind("model", 1)
LOWEST_PRIOR = 1e-3
# Whitening must not blow up directions that hold only noise, as most do in a tiny vocabulary.
_SMALLEST_VARIANCE = 0.3  # of the mean
_FEWEST_PER_DIMENSION = 100  # prototypes


def expected_priors(counts: Array, alpha: float, discount: float) -> Array:
    """E[π] for each row of soft counts, by stick-breaking."""
    counts = counts.astype(np.float64)
    later = counts[:, ::-1].cumsum(axis=1)[:, ::-1] - counts
    a = 1 + counts - discount
    broken = a / (a + alpha + np.arange(1, counts.shape[1] + 1) * discount + later)
    broken[:, -1] = 1
    broken[:, 1:] *= np.cumprod(1 - broken[:, :-1], axis=1)
    return broken


def real_prototypes(counts: Array, alpha: float, discount: float) -> Array:
    """Which prototypes have learned something. The prior alone would give every rare word a phantom."""
    real = (counts >= 1) & (expected_priors(counts, alpha, discount) >= LOWEST_PRIOR)
    real[np.arange(len(counts)), counts.argmax(axis=1)] = True
    return real


@dataclass(frozen=True)
class Parameters:
    words: Sequence[str]
    frequencies: Array
    paths: Ragged
    nodes: Array
    counts: Array  # word, slot
    real: Array  # word, slot
    vectors: Array  # a row for each real prototype, word by word
    alpha: float
    discount: float

    def whitened(self) -> Self:
        """The same predictions from vectors that vary equally in every direction.

        Only dot products with the nodes matter in training, so a few directions, such as genre, are left to
        dominate every cosine. Here they shrink in the prototypes and grow in the nodes.
        """
        if len(self.vectors) < _FEWEST_PER_DIMENSION * self.vectors.shape[1]:
            return self
        variances, axes = np.linalg.eigh((self.vectors.T @ self.vectors).astype(np.float64))
        scales = np.sqrt((variances / variances.mean()).clip(_SMALLEST_VARIANCE))
        vectors = self.vectors @ (axes / scales).astype(np.float32)
        return replace(self, vectors=vectors, nodes=self.nodes @ (axes * scales).astype(np.float32))

    def write(self, builder: Builder, preparation: Preparation) -> None:
        write_vocabulary(builder, preparation, self.words, self.frequencies)
        dim = self.vectors.shape[1]
        priors = expected_priors(self.counts, self.alpha, self.discount) * self.real
        builder.put("paths", self.paths)
        builder.put("counts", self.counts)
        builder.put("priors", priors / priors.sum(axis=1, keepdims=True))
        builder.put(
            "rows", np.where(self.real, self.real.cumsum().reshape(priors.shape) - 1, -1).astype(np.int32)
        )
        for name, rows in [("nodes", self.nodes), ("vectors", self.vectors)]:
            builder.put(name, np.pad(rows, [(0, 0), (0, padded(dim) - dim)]))
        builder.meta.update(
            dim=dim,
            alpha=self.alpha,
            d=self.discount,
            words=len(self.words),
            prototypes=len(self.vectors),
            split_words=int((self.real.sum(axis=1) > 1).sum()),
        )
