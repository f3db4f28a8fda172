"""What the kinds of finding share: intervals and weights."""

from typing import Any

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery.signs import Signs
from sensemill.evidence.concordance import Sample
from sensemill.evidence.intervals import interval

_READ = 16  # sentences read for their signs
_KIND_WEIGHTS = {"name": 0.25, "foreign": 0.2, "debris": 0.1}  # these rank below any likely sense
_PARTS = 300  # of a corpus; each counts as one place
_MANY_PLACES = 12  # a finding met in so many counts half


def extent(share: float, seen: int, total: int) -> dict[str, Any]:
    """A finding's columns for a share among `seen` of a word's `total` uses, with Wilson's interval."""
    low, high = interval(share, seen)
    return {
        "share": share,
        "low": float(low),
        "high": float(high),
        "uses": round(share * total),
        "total": total,
    }


def support(places: float) -> float:
    """From 0 to 1, for a finding met in so many places. One text's habit is no new sense."""
    return places / (places + _MANY_PLACES)


def weight(kind: str, signs: Signs) -> float:
    """From 0 to 1: how much a finding of this kind, with these signs, is worth a look."""
    return _KIND_WEIGHTS.get(kind, signs.plain * (1 - signs.formulaic / 2) * (1 if signs.as_lemma else 0.5))


def places_of(sample: Sample, members: Array) -> int:
    """In how many parts of the corpora some of a sample's uses lie."""
    numbers = sample.numbers[members]
    sizes = np.array([len(corpus) for corpus in sample.corpora])
    return len(np.unique(numbers * _PARTS + sample.positions[members] * _PARTS // sizes[numbers]))


def spread(members: Array, count: int = _READ) -> Array:
    """At most `count` members, evenly spaced."""
    return members[:: -(-len(members) // count)]
