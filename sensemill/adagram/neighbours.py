"""Exact nearest neighbours for many queries at once."""

from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array

_CELLS = 1 << 23  # cosines held at once
_GROUP = 32


class Neighbours(NamedTuple):
    """A row for each query, best first, padded with row -1 and cosine 0."""

    rows: Array
    cosines: Array


def nearest(queries: Array, table: Array, count: int, excluded: Array, owners: Array) -> Neighbours:
    """The rows of `table` with the largest dot products, except those whose owner the query excludes.

    `owners` is sorted. Each query's best rows must lie in the groups of rows with the best maxima, and
    finding those is several times faster than ranking every row.
    """
    rows = np.full((len(queries), count), -1, np.int32)
    cosines = np.zeros(rows.shape, np.float32)
    groups = -(-len(table) // _GROUP)
    if not groups or not count:
        return Neighbours(rows, cosines)
    step = max(1, _CELLS // (groups * _GROUP))
    kept = min(count, groups)
    room = np.full((min(step, len(queries)), _GROUP * groups), -np.inf, np.float32)
    firsts, stops = (np.searchsorted(owners, excluded, side).tolist() for side in ("left", "right"))
    for start in range(0, len(queries), step):
        batch = slice(start, start + step)
        scores = room[: len(queries[batch])]
        np.matmul(queries[batch], table.T, out=scores[:, : len(table)])
        for row, first, stop in zip(scores, firsts[batch], stops[batch], strict=True):
            row[first:stop] = -np.inf
        maxima = scores.reshape(len(scores), _GROUP, groups).max(axis=1)
        best_groups = np.sort(np.argpartition(maxima, -kept)[:, -kept:])
        candidates = (np.arange(_GROUP)[:, None] * groups + best_groups[:, None]).reshape(len(scores), -1)
        values = np.take_along_axis(scores, candidates, 1)
        order = np.argsort(-values, kind="stable")[:, :count]
        values = np.take_along_axis(values, order, 1)
        candidates = np.take_along_axis(candidates, order, 1)
        rows[batch, : order.shape[1]] = np.where(values > -np.inf, candidates, -1)
        cosines[batch, : order.shape[1]] = np.where(values > -np.inf, values, 0)
    return Neighbours(rows, cosines)
