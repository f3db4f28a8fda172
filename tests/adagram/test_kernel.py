"""The compiled update against the same update in plain NumPy."""

import heapq

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import digamma, expit, log_expit, softmax

from sensemill.adagram.learner import Learner
from sensemill.adagram.presets import Plan
from sensemill.adagram.stream import Block
from sensemill.adagram.tree import huffman_paths

FREQUENCIES = 5000 // np.arange(1, 61)


def expected_log_priors(counts, alpha, d):
    a = 1 + counts[:-1] - d
    b = alpha + np.arange(1, len(counts)) * d + counts[::-1].cumsum()[::-1][1:]
    passed = np.append(0, np.cumsum(digamma(b) - digamma(a + b)))
    return np.append(digamma(a) - digamma(a + b), 0) + passed


def plain_update(vectors, nodes, counts, paths, block, plan, rate):
    for centre, (word, window) in enumerate(zip(*block, strict=True)):
        context = np.append(block.tokens[max(0, centre - window) : centre], block.tokens[centre + 1 :][:window])
        steps = paths.take(context).values.astype(int)
        visited, signs = steps >> 1, 1 - 2 * (steps & 1)
        dots = vectors[word] @ nodes[visited].T * signs
        shares = softmax(expected_log_priors(counts[word], plan.alpha, plan.d) + log_expit(dots).sum(axis=1))
        for k in np.flatnonzero(shares > plan.sense_threshold):
            vector, step = vectors[word, k].copy(), rate * shares[k]
            damping = 1 + (np.bincount(visited)[visited] - 1) * step * (vector @ vector) / 8
            errors = step * signs * expit(-dots[k]) / damping
            vectors[word, k] += errors @ nodes[visited]
            np.add.at(nodes, visited, np.outer(errors, vector))
        counts[word] += rate * (shares * FREQUENCIES[word] - counts[word])


@settings(max_examples=30)
@given(
    st.builds(
        Plan,
        seed=st.integers(0, 99),
        dim=st.sampled_from([97, 100, 112]),
        prototypes=st.integers(1, 12),
        alpha=st.floats(0.05, 2),
        d=st.floats(0, 0.5),
        window=st.integers(1, 12),
    ),
    st.booleans(),
)
def test_the_kernel_does_the_plain_update(plan, already_split):
    learner, random = Learner(FREQUENCIES, np.ones(60), plan), np.random.default_rng(plan.seed)
    learner.start()
    learner.vectors *= 60
    learner.nodes *= 60
    if already_split:
        learner.counts[:] = random.dirichlet(np.ones(plan.prototypes), 60) * FREQUENCIES[:, None]
    block = Block(
        random.integers(60, size=40, dtype=np.int32), random.integers(1, plan.window + 1, 40, np.int32)
    )
    vectors, nodes, counts = (array.astype(float) for array in (learner.vectors, learner.nodes, learner.counts))
    before = vectors.copy()

    learner.learn(block, 0, 0, thread=0)
    plain_update(vectors, nodes, counts, learner.paths, block, plan, plan.rate)

    assert np.abs(vectors - before).max() > 5e-3
    np.testing.assert_allclose(learner.vectors, vectors, atol=2e-5)
    np.testing.assert_allclose(learner.nodes, nodes, atol=2e-5)
    np.testing.assert_allclose(learner.counts, counts, rtol=1e-3, atol=1e-5)


@given(st.lists(st.integers(1, 10**9), min_size=2, max_size=60))
def test_the_tree_is_an_optimal_prefix_code(counts):
    frequencies = np.array(sorted(counts, reverse=True))
    paths = huffman_paths(frequencies)
    heapq.heapify(counts)
    cost = 0
    while len(counts) > 1:
        merged = heapq.heappop(counts) + heapq.heappop(counts)
        heapq.heappush(counts, merged)
        cost += merged
    assert paths.lengths @ frequencies == cost
    assert (0.5**paths.lengths).sum() == pytest.approx(1)
    assert set(paths.values.tolist()) == set(range(2 * len(frequencies) - 2))
