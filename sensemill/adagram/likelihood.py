"""How well a prototype predicts a context, compiled. Training and disambiguation share it.

The paths of a context's words share their upper nodes, so each distinct node is visited once, with a count
for each of its two branches.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numba import njit, uint64

from sensemill.adagram.layout import LANES, aligned_zeros, padded
from sensemill.adagram.simd import (
    ONE,
    SQUARE,
    exponent,
    fold,
    ldexp,
    load,
    maximum,
    store,
    total,
    totals,
    zeros,
)
from sensemill.arrays import Array, Ragged

# Nothing here allocates, and without Numba's runtime no array's reference count is touched.
_BARE: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
compiled: Any = njit(nogil=True, cache=True, **_BARE)
inlined: Any = njit(forceinline=True, **_BARE)

_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2**23  # adding and subtracting it rounds a float to a whole number


class Visits(NamedTuple):
    """One thread's room for the distinct nodes of a context."""

    tally: Array  # for every node of the tree: visits, plus visits to branch 1 shifted up 32 bits
    nodes: Array
    starts: Array  # of the nodes' vectors
    passes: Array
    ones: Array
    products: Array  # passing values: a lane group for each node
    errors: Array  # for each prototype and node: the log-likelihood's slope in their dot product

    @classmethod
    def room(cls, paths: Ragged, context: int, prototypes: int) -> Self:
        most = padded(min(len(paths), context * int(paths.lengths.max())) + LANES)
        return cls(
            np.zeros(len(paths), np.uint64),
            np.zeros(most, np.uint32),
            np.zeros(most, np.int64),
            aligned_zeros(most),
            aligned_zeros(most),
            aligned_zeros(most * LANES),
            aligned_zeros(prototypes, most),
        )


@inlined
def log(x: Any) -> Any:
    power = exponent(x)
    near_one = ldexp(x, 0 - power)
    z = (near_one - 1) / (near_one + 1)
    square = z * z
    return power * _LOG_2 + z * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))


@inlined
def exp(x: Any) -> Any:
    """For lanes of at most 0."""
    x = maximum(x, -60)
    power = (x * (1 / _LOG_2) + _ROUNDER) - _ROUNDER
    r = x - power * _LOG_2
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return ldexp(series, power)


@inlined
def visit(word: int, path_starts: Array, steps: Array, visits: Visits, count: int) -> int:
    """Add a context word's path to the `count` nodes so far. No branch depends on whether a node is new."""
    for place in range(uint64(path_starts[word]), uint64(path_starts[word + 1])):
        step = uint64(steps[place])
        node = step >> uint64(1)
        before = visits.tally[node]
        visits.tally[node] = before + uint64(1) + ((step & uint64(1)) << uint64(32))
        visits.nodes[uint64(count)] = node
        count += before == 0
    return count


@inlined
def settle(visits: Visits, count: int, width: int, first_private: int, shift: int) -> None:
    """Lay the tallies out in lanes and clear them. Nodes from `first_private` on lie `shift` rows further."""
    for place in range(uint64(count)):
        node = visits.nodes[place]
        tally = visits.tally[node]
        visits.tally[node] = 0
        visits.starts[place] = (node + shift * (node >= first_private)) * width
        visits.passes[place] = np.int32(tally)
        visits.ones[place] = np.int32(tally >> uint64(32))
    store(visits.passes, count, zeros(ONE))
    store(visits.ones, count, zeros(ONE))


@inlined
def score(vector: Any, prototype: int, nodes: Array, visits: Visits, count: int, size: Any) -> float:
    """The context's log-likelihood. Leaves the prototype's errors in `visits`."""
    for place in range(count):
        node = load(nodes, visits.starts[uint64(place)], size)
        store(visits.products, place * LANES, fold(vector * node))
    loss = zeros(ONE)
    for place in range(0, count, LANES):
        dot = totals(load(visits.products, place * LANES, SQUARE))
        passes = load(visits.passes, place, ONE)
        ones = load(visits.ones, place, ONE)
        above = maximum(dot, 0)
        below = dot - above
        denominator = 1 + exp(below - above)
        loss = loss + passes * (log(denominator) - below) + ones * dot
        sigmoid = exp(below) / denominator
        store(visits.errors, prototype * visits.errors.shape[1] + place, passes - ones - passes * sigmoid)
    return -total(loss)


@compiled
def score_contexts(
    rows: Array,
    context_starts: Array,
    context_words: Array,
    vectors: Array,
    nodes: Array,
    path_starts: Array,
    steps: Array,
    visits: Visits,
    size: Any,
    scores: Array,
) -> None:
    """Fill in the log-likelihood of each context under each of its `rows` of `vectors`. -1 is skipped."""
    width = nodes.shape[1]
    for use in range(len(rows)):
        count = 0
        for place in range(context_starts[use], context_starts[use + 1]):
            if context_words[place] >= 0:
                count = visit(context_words[place], path_starts, steps, visits, count)
        settle(visits, count, width, 0, 0)
        for slot in range(rows.shape[1]):
            if rows[use, slot] >= 0:
                scores[use, slot] = score(
                    load(vectors, rows[use, slot] * width, size), 0, nodes, visits, count, size
                )
