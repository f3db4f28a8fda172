"""The Huffman tree of the hierarchical softmax."""

import numpy as np

from sensemill.arrays import Array, Ragged, starts_of


def huffman_paths(frequencies: Array) -> Ragged:
    """Each word's steps from its leaf to the root, as `2 * node + bit`. The words come commonest first.

    Nodes are numbered from 0 as they are made, so the busiest come last. The lighter child has bit 1.
    """
    words = len(frequencies)
    weights = [*frequencies.tolist(), *[np.inf] * (words - 1)]
    steps_up = [-1] * len(weights)
    # The lightest of each kind that has no parent yet.
    leaf = words - 1
    inner = words
    for node in range(words - 1):
        weight = 0.0
        for bit in (1, 0):
            if leaf >= 0 and weights[leaf] <= weights[inner]:
                child = leaf
                leaf = leaf - 1
            else:
                child = inner
                inner = inner + 1
            steps_up[child] = 2 * node + bit
            weight += weights[child]
        weights[words + node] = weight

    up = np.array(steps_up, np.int32)
    levels = [up[:words]]
    while levels[-1].max() >= 0:
        levels.append(np.where(levels[-1] >= 0, up[words + levels[-1] // 2], -1))
    return paths_from(np.stack(levels, axis=1))


def paths_from(steps: Array) -> Ragged:
    """Paths from a table with a row of steps for each word, padded with negative numbers."""
    return Ragged(starts_of((steps >= 0).sum(axis=1)), steps[steps >= 0].astype(np.uint32))
