"""How far apart two samples of a word's uses lie, beyond what sampling alone would give."""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

from sensemill.arrays import Array

_Z = 1.96  # for 95%
_USUAL_CHANGE = 0.1  # the mean of the exponential prior
_LEAST_LIKENESS = 0.1  # keeps the ratio finite for a few uses that have nothing in common


class Distance(NamedTuple):
    """`change` is what to expect, given the estimate and its `noise`. `low` is 0 if noise could explain it."""

    change: float
    low: float
    high: float
    noise: float


def distance(one: Array, other: Array) -> Distance:
    """One less the cosine of the two mean vectors. Each side needs three unit vectors.

    No use is compared with itself, so two samples of one kind give 0 on average, however small they are.
    """
    first, second = one.astype(float), other.astype(float)
    within = [rows @ rows.T - np.eye(len(rows)) for rows in (first, second)]
    across = first @ second.T
    estimate = float(_estimate(across.mean(), *(own.sum() / (len(own) * (len(own) - 1)) for own in within)))
    error = np.sqrt(_variance(within[0], within[1], across) + _variance(within[1], within[0], across.T))
    noise = _noise(np.concatenate([first, second]), len(first))
    change = _expected(estimate, noise)
    bounds = (min(change, estimate - _Z * error), change, max(change, estimate + _Z * error))
    low, change, high = np.clip(bounds, 0, 1).tolist()
    return Distance(change, low, high, noise)


def _expected(estimate: float, noise: float) -> float:
    """The posterior mean. Clipping at 0 instead would leave half of all words level in small corpora."""
    noise = max(noise, 1e-6)
    middle = estimate / noise - noise / _USUAL_CHANGE
    return float(noise * (middle + np.sqrt(2 / np.pi) / erfcx(-middle / np.sqrt(2))))


def _estimate(across: Array, within_one: Array, within_other: Array) -> Array:
    """From mean cosines."""
    return 1 - across / np.sqrt(
        np.maximum(within_one, _LEAST_LIKENESS) * np.maximum(within_other, _LEAST_LIKENESS)
    )


def _variance(own: Array, others: Array, across: Array) -> float:
    """One side's part of it, by leaving out each of its uses in turn."""
    count = len(own)
    estimates = _estimate(
        (across.sum() - across.sum(axis=1)) / ((count - 1) * len(others)),
        (own.sum() - 2 * own.sum(axis=1)) / ((count - 1) * (count - 2)),
        others.sum() / (len(others) * (len(others) - 1)),
    )
    return float((count - 1) * estimates.var())


def _noise(pooled: Array, first: int) -> float:
    """The estimate's standard deviation if the sides were dealt at random."""
    count = len(pooled)
    centred = pooled - pooled.mean(axis=0)
    pairs = np.triu_indices(count, 1)
    likeness = max((pooled @ pooled.T)[pairs].mean(), _LEAST_LIKENESS)
    spread = (centred @ centred.T)[pairs].std()
    return float(spread * (1 / (first - 1) + 1 / (count - first - 1)) / np.sqrt(2) / likeness)
