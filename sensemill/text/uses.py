"""Prepares later sentences as a corpus was, and finds each use's word in its text."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensemill.resources.arrays import Array, spans, starts_of
from sensemill.tables.records import Use
from sensemill.text.encoder import Encoder
from sensemill.text.targets import find_word
from sensemill.text.tokens import Tokens, tokenize
from sensemill.text.vocabulary import Vocabulary, around

_BATCH = 2048
_MOST_WORDS = 500_000  # a worker that runs for months starts afresh at this many


class Contexts(NamedTuple):
    """A row for each use."""

    ids: Array  # the words before the target, then those after it; -1 for an unknown word or none
    unknown: Array  # how many of those words the vocabulary lacks
    starts: Array  # the target's offsets in the text; -1 if the word is not there
    ends: Array


class UseReader:
    """Gives the contexts of uses in a vocabulary's ids. It remembers the forms that it has analysed."""

    def __init__(self, vocabulary: Vocabulary):
        self._vocabulary, self._preparation = vocabulary, vocabulary.preparation
        self._lock = threading.Lock()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._encoder, self._known = Encoder(self._preparation), np.empty(0, np.int32)

    def contexts(self, uses: Sequence[Use], width: int) -> Contexts:
        with self._lock:
            batches = [self._read(uses[i : i + _BATCH], width) for i in range(0, len(uses) or 1, _BATCH)]
        return Contexts(*map(np.concatenate, zip(*batches, strict=True)))

    def _read(self, uses: Sequence[Use], width: int) -> Contexts:
        if len(self._encoder.words) > _MOST_WORDS:
            self._start_afresh()
        offsets = starts_of([len(use.text) + 1 for use in uses])
        tokens = tokenize("".join(f"{use.text}\n" for use in uses), tokenized=self._preparation.tokenized)
        analyses = self._encoder.analyze(tokens)
        starts, ends = self._targets(uses, offsets, tokens, analyses[:, 0])

        firsts, stops = np.searchsorted(tokens.ends, starts, "right"), np.searchsorted(tokens.starts, ends)
        encoded = self._encoder.encode(tokens, analyses, spans(firsts, (stops - firsts).clip(0)))
        firsts, stops = np.searchsorted(encoded.ends, starts, "right"), np.searchsorted(encoded.starts, ends)
        bounds, found = np.searchsorted(encoded.starts, offsets), starts >= 0
        met = around(encoded.ids, firsts, stops - 1, bounds[:-1], bounds[1:] * found, width)

        new = self._encoder.words[len(self._known) :]
        self._known = np.concatenate([self._known, self._vocabulary.find(new)])
        ids = met.copy()
        ids[met >= 0] = self._known[met[met >= 0]]
        unknown = ((met >= 0) & (ids < 0)).sum(axis=1)
        return Contexts(ids, unknown, *(np.where(found, edge - offsets[:-1], -1) for edge in (starts, ends)))

    def _targets(self, uses: Sequence[Use], offsets: Array, tokens: Tokens, lemmas: Array) -> Array:
        """The start and the end of each target in the joined text, or -1."""
        typed = [self._encoder.ids[self._preparation.spelling(use.word.strip())] for use in uses]
        owners = np.searchsorted(offsets, tokens.starts, "right") - 1
        hits = np.flatnonzero(lemmas == np.array(typed, np.int32)[owners])
        rows, firsts = np.unique(owners[hits], return_index=True)
        targets = np.full((len(uses), 2), -1)
        targets[rows] = np.column_stack([tokens.starts, tokens.ends])[hits[firsts]] - offsets[rows, None]
        for row, (use, start) in enumerate(zip(uses, targets[:, 0].tolist(), strict=True)):
            if use.start is not None and use.end is not None:
                targets[row] = (use.start, use.end) if 0 <= use.start < use.end <= len(use.text) else -1
            elif start < 0:
                targets[row] = find_word(use.word, use.text, self._preparation.language) or -1
        return np.where(targets >= 0, targets + offsets[:-1, None], -1).T
