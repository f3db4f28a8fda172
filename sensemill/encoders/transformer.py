"""A compiled transformer, which gives the features of words in passages."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise

import numpy as np

from sensemill.arrays import Array, spans, starts_of
from sensemill.encoders.layers import PARTS, run_layer
from sensemill.encoders.pieces import Passage
from sensemill.resources.resource import Resource

_BATCH_TOKENS = 224  # more would leave the processor's cache, and fewer would not repay reading the weights
_MOST_THREADS = 16  # each needs about 30 MB


class Transformer:
    """A word's features are the mean of its tokens and the mean of its passage, after each layer in `taps`.

    No layer above the last of those is run.
    """

    def __init__(self, resource: Resource, taps: Sequence[int]):
        self._meta = resource.meta
        self._taps = taps
        self._table: Mapping[str, Array] = {
            name: resource.array(name) for name in ("words", "word_scales", "positions", "gain", "bias")
        }
        stacked = {part: resource.array(part) for part in PARTS}
        self._layers = [{part: stacked[part][layer] for part in PARTS} for layer in range(max(self._taps))]

    def features(self, passages: Sequence[Passage]) -> Array:
        """A row for each word of each passage."""
        threads = _thread_count()
        batches = list(_batches(passages, threads))
        if len(batches) == 1:
            return self._batch(batches[0])
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(self._batch, batches)))

    def _batch(self, passages: Sequence[Passage]) -> Array:
        lengths = np.array([len(passage.ids) for passage in passages], np.int64)
        starts = starts_of(lengths)[:-1]
        owners = np.repeat(np.arange(len(passages)), [len(passage.words) for passage in passages])
        firsts, stops = np.array([word for passage in passages for word in passage.words]).T
        in_words = spans(starts[owners] + firsts, stops - firsts)
        tokens = self._embedded(np.fromiter(chain.from_iterable(own.ids for own in passages), int), lengths)
        features = []
        for number, parts in enumerate(self._layers, 1):
            tokens = run_layer(tokens, lengths, parts, self._meta["heads"], self._meta["epsilon"])
            if number in self._taps:
                features += [_means(tokens[in_words], stops - firsts), _means(tokens, lengths)[owners]]
        return np.hstack(features)

    def _embedded(self, ids: Array, lengths: Array) -> Array:
        table = self._table
        tokens = table["words"][ids] * table["word_scales"][ids, None]
        tokens += table["positions"][spans(np.zeros_like(lengths), lengths)]
        tokens -= tokens.mean(axis=1, keepdims=True)
        tokens /= np.sqrt(np.square(tokens).mean(axis=1, keepdims=True) + self._meta["epsilon"])
        return tokens * table["gain"] + table["bias"]


def _means(rows: Array, lengths: Array) -> Array:
    """The mean of each run of rows."""
    bounds = starts_of(lengths).tolist()
    sums = [rows[start:stop].sum(axis=0) for start, stop in pairwise(bounds)]
    return np.array(sums) / lengths[:, None].astype(np.float32)


def _batches(passages: Sequence[Passage], threads: int) -> Iterator[Sequence[Passage]]:
    """About equal ones, so many that every thread gets the same number."""
    ends = np.cumsum([len(passage.ids) for passage in passages])
    count = threads * -(-int(ends[-1]) // (threads * _BATCH_TOKENS))
    numbers = (ends - 1) * count // ends[-1]
    bounds = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(passages)]
    return (passages[start:stop] for start, stop in pairwise(bounds))


def _thread_count() -> int:
    """As NumPy counts them, so that a fleet's processes each keep to one."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    if stated.isdecimal() and int(stated):
        return int(stated)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
