"""What the kinds of finding share: intervals, weights and examples."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sensemill.discovery.signs import Signs
from sensemill.linking.examples import Sample
from sensemill.resources.arrays import Array
from sensemill.tables.records import Use
from sensemill.text import Corpus

_READ = 16  # sentences read for their signs
_KIND_WEIGHTS = {"name": 0.25, "foreign": 0.2, "debris": 0.1}
_Z = 1.96
_PARTS = 300  # of a corpus; each counts as one place
_MANY_PLACES = 12


def extent(share: float, seen: int, total: int) -> dict[str, Any]:
    """A finding's columns for a share among `seen` of a word's `total` uses, with Wilson's interval."""
    pull = _Z**2 / seen
    middle, half = share + pull / 2, math.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = max(0.0, (middle - half) / (1 + pull)), min(1.0, (middle + half) / (1 + pull))
    return {
        "share": share,
        "low": min(low, share),
        "high": max(high, share),
        "uses": round(share * total),
        "total": total,
    }


def support(places: float) -> float:
    """From 0 to 1, for a finding met in so many places. One text's habit is no new sense."""
    return places / (places + _MANY_PLACES)


def weight(kind: str, signs: Signs) -> float:
    return _KIND_WEIGHTS.get(kind, signs.plain * (1 - signs.formulaic / 2) * (1 if signs.as_lemma else 0.5))


def places_of(corpora: Sequence[Corpus], sample: Sample, members: Array) -> int:
    numbers, sizes = sample.corpora[members], np.array([len(corpus) for corpus in corpora])
    return len(np.unique(numbers * _PARTS + sample.positions[members] * _PARTS // sizes[numbers]))


def spread(members: Array, count: int = _READ) -> Array:
    return members[:: -(-len(members) // count)]


def as_json(uses: Sequence[Use]) -> str:
    return json.dumps([[use.text, use.start, use.end] for use in uses], ensure_ascii=False)
