"""Where each word is used. The index is sorted a segment at a time, so building it takes little memory."""

from contextlib import ExitStack

import numpy as np

from sensemill.arrays import Array, Ragged, spans, starts_of
from sensemill.resources.resource import Builder, Resource

SEGMENT_TOKENS = 1 << 20
_CELLS = 1 << 20  # pairs of word and segment looked up at once


class IndexWriter:
    """A run is one word's places in one segment, and its key is `segment << 32 | word`."""

    def __init__(self, builder: Builder, files: ExitStack):
        self._builder = builder
        self._places = files.enter_context(builder.stream("index.places", np.uint32))
        self._keys = files.enter_context(builder.stream("index.keys", np.int64))
        self._starts = files.enter_context(builder.stream("index.starts", np.int64))
        self._waiting: list[Array] = []
        self._segments = [0]
        self._written = 0

    def add(self, wholes: Array) -> None:
        self._waiting.append(wholes)
        if sum(map(len, self._waiting)) >= SEGMENT_TOKENS:
            self._flush()

    def finish(self) -> None:
        if self._waiting:
            self._flush()
        self._starts.write(np.int64(self._written).tobytes())
        self._builder.put("index.segments", np.array(self._segments))

    def _flush(self) -> None:
        wholes = np.concatenate(self._waiting)
        places = np.flatnonzero(wholes >= 0)
        pairs = np.sort(wholes[places].astype(np.int64) << 32 | places)
        firsts = np.flatnonzero(np.diff(pairs >> 32, prepend=-1))
        self._places.write(pairs.astype(np.uint32).data)
        self._keys.write(((len(self._segments) - 1) << 32 | pairs[firsts] >> 32).data)
        self._starts.write((self._written + firsts).data)
        self._segments.append(self._segments[-1] + len(wholes))
        self._waiting = []
        self._written = self._written + len(pairs)


class UseIndex:
    """Finds the positions of a word's uses in a stored corpus."""

    def __init__(self, resource: Resource):
        self.segments = resource.array("index.segments")
        self._keys = resource.array("index.keys")
        self._runs = Ragged(resource.array("index.starts"), resource.array("index.places"))

    def sample(self, words: Array, counts: Array) -> Ragged:
        """So many positions of each word, spread evenly over its uses."""
        step = max(1, _CELLS // len(self.segments))
        batches = [self._sample(words[i : i + step], counts[i : i + step]) for i in range(0, len(words), step)]
        return Ragged(starts_of(counts), np.concatenate([np.empty(0, np.int64), *batches]))

    def _sample(self, words: Array, counts: Array) -> Array:
        segments = len(self.segments) - 1
        keys = (np.arange(segments) << 32 | words[:, None]).ravel()
        runs = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        starts = self._runs.starts[runs]
        before = starts_of(np.where(self._keys[runs] == keys, self._runs.starts[runs + 1] - starts, 0))
        owners = np.repeat(np.arange(len(words)), counts)
        draws = spans(np.zeros_like(counts), counts)
        uses = np.diff(before[::segments])
        ranks = before[owners * segments] + (2 * draws + 1) * uses[owners] // (2 * counts[owners])
        cells = np.searchsorted(before, ranks, "right") - 1
        return self.segments[cells % segments] + self._runs.values[starts[cells] + ranks - before[cells]]

    def wholes(self, segment: int) -> Array:
        """What `IndexWriter.add` was given for a segment."""
        first, stop = np.searchsorted(self._keys, [segment << 32, (segment + 1) << 32])
        runs = self._runs.take(np.arange(first, stop))
        wholes = np.full(self.segments[segment + 1] - self.segments[segment], -1, np.int32)
        wholes[runs.values] = np.repeat(self._keys[first:stop].astype(np.int32), runs.lengths)
        return wholes
