import numpy as np
import pytest

from sensemill.adagram import growth


def test_a_word_is_offered_the_prototypes_that_its_uses_support():
    counts, vectors = np.zeros((5, 8), np.float32), np.ones((5, 8, 4), np.float32)
    counts[:, 0] = uses = [20, 40, 150, 10_000, 10**6]
    growth.split(vectors, counts, 0.1, np.array([1, 1, 1, 0.5, 0.05]), np.random.default_rng(0))
    assert (counts > 0).sum(axis=1).tolist() == [1, 2, 4, 8, 2]
    assert counts.sum(axis=1) == pytest.approx(uses)
    assert (vectors[:, 0] == 1).all()


def test_twins_and_barely_used_prototypes_are_folded_in():
    vectors = np.array([[[1, 0, 0], [0, 1, 0], [0, 0.8, 0.2], [0.1, 0, 1]]], np.float32)
    counts = np.array([[96, 60, 60, 4]], np.float32)
    growth.merge(vectors, counts)
    assert counts.tolist() == [[124, 96, 0, 0]]
    assert vectors[0, 0] == pytest.approx((120 * np.array([0, 0.9, 0.1]) + 4 * np.array([0.1, 0, 1])) / 124)
