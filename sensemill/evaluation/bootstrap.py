"""Intervals from resampling words, since the uses of one word stand or fall together."""

from collections.abc import Callable

import numpy as np

from sensemill.arrays import Array

_RESAMPLES = 1000


def over_words(totals: Array, statistic: Callable[[Array], float]) -> tuple[float, float, float]:
    """A statistic of the column sums of `totals`, which has a row for each word, and its 95% interval."""
    random = np.random.default_rng(0)
    words = len(totals)
    draws = (np.bincount(random.integers(words, size=words), minlength=words) for _ in range(_RESAMPLES))
    low, high = np.percentile([statistic(draw @ totals) for draw in draws], [2.5, 97.5])
    return float(statistic(totals.sum(axis=0))), float(low), float(high)


def ratio(sums: Array) -> float:
    return float(sums[0] / sums[1])
