"""AdaGram's stochastic variational update, compiled."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numba import uint64

from sensemill.adagram.layout import LANES, aligned_zeros, padded
from sensemill.adagram.likelihood import Visits, compiled, inlined, log, score, settle, visit
from sensemill.adagram.simd import ONE, fold, load, maximum, prefetch, store, total, zeros
from sensemill.arrays import Array

# A prototype whose prior gives it less than e^-14 of one use in the whole corpus is not tried.
HOPELESS = -14.0


class Weights(NamedTuple):
    """What threads share and update without locks."""

    vectors: Array  # word, prototype, padded dimension
    nodes: Array  # node, padded dimension; then each thread's copy of the busiest nodes
    counts: Array  # word, prototype


class Setting(NamedTuple):
    """What stays fixed in a training."""

    frequencies: Array
    agility: Array  # for each word: the rate of its counts, as a share of the rate of its vectors
    path_starts: Array
    steps: Array
    alpha: float
    discount: float
    threshold: float
    first_private: int


class Beliefs(NamedTuple):
    """One thread's room for a token's distribution over prototypes."""

    digammas: Array
    shares: Array

    @classmethod
    def room(cls, prototypes: int) -> Self:
        digammas = aligned_zeros(padded(3 * prototypes))
        return cls(digammas, np.zeros(prototypes))


@inlined
def digamma(x: Any) -> Any:
    """Three steps of the recurrence, then the asymptotic series."""
    inverse = 1 / (x + 3)
    square = inverse * inverse
    series = log(x + 3) - 0.5 * inverse - square * (1 / 12 - square * (1 / 120 - square * (1 / 252)))
    return series - 1 / x - 1 / (x + 1) - 1 / (x + 2)


@inlined
def expect_log_priors(word: int, counts: Array, setting: Setting, beliefs: Beliefs) -> None:
    """Stick-breaking: put E[log π] into the shares."""
    digammas = beliefs.digammas
    last = counts.shape[1] - 1
    for place in range(0, 3 * last, LANES):
        store(digammas, place, zeros(ONE) + 1)
    later = 0.0
    for k in range(last - 1, -1, -1):
        later += counts[word, k + 1]
        a = 1 + counts[word, k] - setting.discount
        b = setting.alpha + (k + 1) * setting.discount + later
        digammas[3 * k] = a
        digammas[3 * k + 1] = b
        digammas[3 * k + 2] = a + b
    for place in range(0, 3 * last, LANES):
        store(digammas, place, digamma(load(digammas, place, ONE)))
    rest = 0.0
    for k in range(last):
        beliefs.shares[k] = rest + digammas[3 * k] - digammas[3 * k + 2]
        rest += digammas[3 * k + 1] - digammas[3 * k + 2]
    beliefs.shares[last] = rest


@inlined
def normalize(shares: Array) -> None:
    """Softmax, in place."""
    best = -math.inf
    mass = 0.0
    for k in range(len(shares)):
        best = max(best, shares[k])
    for k in range(len(shares)):
        shares[k] = math.exp(shares[k] - best) if shares[k] > best - 50 else 0.0
        mass += shares[k]
    for k in range(len(shares)):
        shares[k] *= 1 / mass


@inlined
def descend(start: int, k: int, rate: Any, weights: Weights, visits: Visits, count: int, size: Any) -> None:
    """Move a prototype's vector and the visited nodes along the errors that `score` left.

    Word by word, each pass through a node would find it moved by the passes before. Taken all at once they
    would overshoot, and with wide windows diverge, so a node's error is damped by about that much.
    """
    vector = load(weights.vectors, start, size)
    push = vector * rate
    pull = zeros(size)
    damping = total(fold(vector * push)) / 8
    for group in range(0, count, LANES):
        earlier = maximum(load(visits.passes, group, ONE) - 1, 0)
        errors = load(visits.errors, k * visits.errors.shape[1] + group, ONE)
        store(visits.products, group, errors / (1 + earlier * damping))
    for place in range(uint64(count)):
        error = visits.products[place]
        node_start = visits.starts[place]
        node = load(weights.nodes, node_start, size)
        pull = pull + node * error
        store(weights.nodes, node_start, node + push * error)
    store(weights.vectors, start, load(weights.vectors, start, size) + pull * rate)


@compiled
def train_block(
    tokens: Array,
    windows: Array,
    rates: Array,
    first: int,
    stop: int,
    weights: Weights,
    setting: Setting,
    shift: int,
    visits: Visits,
    beliefs: Beliefs,
    size: Any,
) -> None:
    """Learn from the tokens `first .. stop` in turn. Each has its own window and its own rate."""
    _, prototypes, width = weights.vectors.shape
    shares = beliefs.shares
    for centre in range(first, stop):
        word = tokens[centre]
        rate = rates[centre]
        begin = max(0, centre - windows[centre])
        end = min(len(tokens), centre + windows[centre] + 1)
        if end < len(tokens):
            _prefetch(tokens[centre + 1], tokens[end], weights, setting, size)
        count = 0
        for place in range(begin, end):
            if place != centre:
                count = visit(tokens[place], setting.path_starts, setting.steps, visits, count)
        settle(visits, count, width, setting.first_private, shift)

        expect_log_priors(word, weights.counts, setting, beliefs)
        frequency = setting.frequencies[word]
        floor = HOPELESS - math.log(frequency)
        for k in range(prototypes):
            if shares[k] < floor:
                shares[k] = -math.inf
            else:
                vector = load(weights.vectors, (word * prototypes + k) * width, size)
                shares[k] += score(vector, k, weights.nodes, visits, count, size)
        normalize(shares)

        for k in range(prototypes):
            if shares[k] > setting.threshold:
                start = (word * prototypes + k) * width
                descend(start, k, np.float32(rate * shares[k]), weights, visits, count, size)
            moved = weights.counts[word, k]
            moved += rate * setting.agility[word] * (shares[k] * frequency - moved)
            weights.counts[word, k] = moved if moved > 1e-20 else 0.0  # subnormal floats are slow


@inlined
def _prefetch(word: int, newcomer: int, weights: Weights, setting: Setting, size: Any) -> None:
    """Ask for the next token's first vectors, and for the rarest nodes of the word that enters its window."""
    _, prototypes, width = weights.vectors.shape
    prefetch(weights.counts, word * prototypes, ONE)
    for k in range(min(2, prototypes)):
        prefetch(weights.vectors, (word * prototypes + k) * width, size)
    for place in range(setting.path_starts[newcomer], setting.path_starts[newcomer + 1] - 10):
        prefetch(weights.nodes, (setting.steps[place] >> 1) * width, size)
