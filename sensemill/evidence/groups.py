"""Groups a word's like uses, and links each group to the word's senses as the paper links a prototype."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from sensemill.arrays import Array
from sensemill.evidence.examples import best_examples
from sensemill.evidence.survey import Surveyed
from sensemill.records import Use

ALIKE = 0.4  # the mean cosine at which two groups join; it best recovers the senses of held-out SemCor
FEWEST_MEMBERS = 3  # fewer are no evidence of a meaning

# The log-odds that no sense fits a group are these weights times `group_signs`.
# scripts/fit_discovery.py fits them.
WEIGHTS = (1.08, -0.93, 0.61, -0.02, -1.95, 0.44)


class Group(NamedTuple):
    """Like uses, the most typical first. `fit` is the log-odds of all senses against the false one.

    `nearest` is the place of the sense that fits best, and `unlisted` the probability that none is theirs.
    """

    members: Array
    centre: Array
    fit: float
    nearest: int | None
    unlisted: float


def groups_of(uses: Surveyed) -> list[Group]:
    """Every use is in one. The largest comes first."""
    labels = _labels(uses.vectors)
    groups = [_group(uses, np.flatnonzero(labels == label)) for label in dict.fromkeys(labels.tolist())]
    return sorted(groups, key=lambda group: -len(group.members))


def unlisted_by_use(groups: Sequence[Group]) -> Array:
    unlisted = np.zeros(sum(len(group.members) for group in groups))
    for group in groups:
        unlisted[group.members] = group.unlisted
    return unlisted


def group_signs(fit: float, size: int, among: int) -> list[float]:
    """A mean of many uses is surer than one use, and a small part of a word's uses is often only odd."""
    log_share = math.log(size / among)
    return [1, fit, log_share, fit * log_share, 1 / size, fit / size]


def key_of_group(uses: Surveyed, group: Group) -> str:
    """Names a group by its most typical sentence, so that another run on the corpus finds its verdicts."""
    return xxh3_64_hexdigest(uses.sample[int(group.members[0])].text.encode())


def examples_of_group(uses: Surveyed, group: Group, count: int) -> list[Use]:
    """A use is as sure to have the group's meaning as it is near its centre."""
    cosines = (uses.vectors[group.members] @ group.centre).clip(1e-6)
    return best_examples(uses.sample.sentences(group.members), (cosines / cosines.max()) ** 2, count)


def _labels(vectors: Array) -> Array:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    # The last digits of a vector vary with its batch, and must not decide between equal distances.
    distances = (1 - vectors.astype(float) @ vectors.T)[np.triu_indices(len(vectors), 1)].round(4).clip(0)
    return fcluster(linkage(distances, "average"), 1 - ALIKE, "distance")


def _group(uses: Surveyed, members: Array) -> Group:
    centre = uses.vectors[members].mean(axis=0)
    members = members[np.argsort(-(uses.vectors[members] @ centre).round(4), kind="stable")]
    if not uses.fits.shape[1]:
        return Group(members, centre, -np.inf, None, 1.0)
    fits = uses.fits[members].mean(axis=0)
    fit = float(np.logaddexp.reduce(fits))
    unlisted = 1 / (1 + np.exp(-np.dot(WEIGHTS, group_signs(fit, len(members), len(uses.vectors)))))
    decided = uses.decided[members].mean(axis=0)
    return Group(members, centre, fit, int(fits.argmax()), float(unlisted * (1 - decided.sum()) + decided[-1]))
