"""How a sense's score and its tag count become its share of the word's uses."""

from pathlib import Path

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.prior.senses import Senses

WEIGHTS = Path(__file__).with_name("weights.json")
GROUPS = ("relations", "mentions", "synonyms", "definition", "vectors", "sources", "English", "sense order")

# Tags come in bursts from a few texts, so n of them are worth only n ** 0.7 independent uses.
_DISCOUNT = 0.7
_PSEUDO_COUNTS = 10  # what the scores are worth beside the tags; docs/usual-sense-methods.md says why


def counts_of(senses: Senses, *, blind: bool) -> Array:
    return np.zeros(len(senses), np.int32) if blind else senses.lexicon.counts[senses.numbers]


def shares_by_counts(counts: Array) -> Array:
    """For one entry's senses, if nothing else is known of them."""
    weights = counts**_DISCOUNT + _PSEUDO_COUNTS / len(counts)
    return weights / weights.sum()


def shares_of(senses: Senses, scores: Array, counts: Array) -> Array:
    weights = counts**_DISCOUNT + _PSEUDO_COUNTS * senses.softmax(scores)
    return weights / senses.total(weights)
