"""Writes a corpus's arrays block by block."""

from contextlib import ExitStack
from itertools import pairwise
from typing import BinaryIO

import numpy as np

from sensemill.arrays import Array, starts_of
from sensemill.resources.resource import Builder
from sensemill.text.corpus import Corpus
from sensemill.text.index import IndexWriter
from sensemill.text.numbering import Numberer
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens, code_points
from sensemill.text.vocabulary import write_vocabulary

_STREAMS = {
    "tokens": np.int32,
    "passages.utf8": np.uint8,
    "passages.starts": np.int64,
    "passage_positions": np.int64,
}


class CorpusWriter:
    """Its files are complete once `finish` has run and `files` is closed."""

    def __init__(self, builder: Builder, files: ExitStack, preparation: Preparation):
        self.tokens = 0
        self._builder = builder
        self._numberer = Numberer(preparation)
        self._bytes = 0
        self._files = {name: files.enter_context(builder.stream(name, kind)) for name, kind in _STREAMS.items()}
        self._offsets = files.enter_context(builder.stream("offsets", np.uint16, (2,)))
        self._index = IndexWriter(builder, files)
        self._stack = files
        self._classes: BinaryIO | None = None
        self._counts = np.zeros((2, 0), np.int64)  # among the tokens, and as whole words

    def add(self, tokens: Tokens) -> None:
        """Add lines of text, each of which ends with a newline and becomes a passage."""
        encoded = self._numberer.encode(tokens, self._numberer.analyze(tokens))
        lines = np.concatenate([[0], np.flatnonzero(code_points(tokens.text) == ord("\n")) + 1])
        positions = np.searchsorted(encoded.starts, lines)
        offsets = np.column_stack([encoded.starts, encoded.ends])
        offsets -= np.repeat(lines[:-1], np.diff(positions))[:, None]
        utf8 = np.frombuffer(tokens.text.encode("utf-8", "replace"), np.uint8)
        lengths = np.diff(np.flatnonzero(utf8 == ord("\n")), prepend=-1)
        if tokens.classes is not None:
            self._add_classes(tokens.classes[np.searchsorted(tokens.starts, encoded.starts)])
        self._append(encoded.ids, encoded.wholes, offsets, utf8, starts_of(lengths)[:-1], positions[:-1])

    def copy(self, corpus: Corpus) -> None:
        """Add a corpus that was prepared the same way, keeping the lemmas that its files gave."""
        ids = np.array([*map(self._numberer.ids.__getitem__, corpus.words), -1], np.int32)
        segments = corpus.index.segments.tolist()
        passages = np.searchsorted(corpus.passage_starts, segments)
        for segment, (begin, end) in enumerate(pairwise(segments)):
            first, stop = passages[segment : segment + 2]
            starts = corpus.passages.starts[first : stop + 1]
            if corpus.classes is not None:
                self._add_classes(corpus.classes[begin:end])
            self._append(
                ids[corpus.tokens[begin:end]],
                ids[corpus.index.wholes(segment)],
                corpus.offsets[begin:end],
                corpus.passages.utf8[starts[0] : starts[-1]],
                starts[:-1] - starts[0],
                corpus.passage_starts[first:stop] - begin,
            )

    def finish(self) -> None:
        self._write("passages.starts", np.array([self._bytes]))
        self._write("passage_positions", np.array([self.tokens]))
        self._index.finish()
        if self._classes:
            self._classes.truncate(self.tokens)
        words = self._numberer.words
        frequencies, uses = self._counts[:, : len(words)]
        write_vocabulary(self._builder, self._numberer.preparation, words, frequencies)
        self._builder.put("uses", uses)
        self._builder.meta.update(tokens=self.tokens, words=len(words))

    def _add_classes(self, classes: Array) -> None:
        """Those of the tokens that come next. Untagged text leaves a gap, which reads as no class."""
        if self._classes is None:
            self._classes = self._stack.enter_context(self._builder.stream("classes", np.uint8))
        self._classes.seek(self.tokens)
        self._classes.write(classes.astype(np.uint8).tobytes())

    def _append(
        self, ids: Array, wholes: Array, offsets: Array, utf8: Array, byte_starts: Array, positions: Array
    ) -> None:
        self._write("tokens", ids)
        self._write("passages.utf8", utf8)
        self._write("passages.starts", self._bytes + byte_starts)
        self._write("passage_positions", self.tokens + positions)
        self._offsets.write(offsets.astype(np.uint16).tobytes())
        self._index.add(wholes)
        self.tokens = self.tokens + len(ids)
        self._bytes = self._bytes + len(utf8)
        if (words := len(self._numberer.words)) > self._counts.shape[1]:
            self._counts = np.pad(self._counts, [(0, 0), (0, words)])
        np.add.at(self._counts[0], ids, 1)
        np.add.at(self._counts[1], wholes[wholes >= 0], 1)

    def _write(self, name: str, values: Array) -> None:
        self._files[name].write(np.ascontiguousarray(values, _STREAMS[name]).data)
