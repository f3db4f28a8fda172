"""Finds each use's word in its text, and prepares the words around it as a corpus was."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, spans, starts_of
from sensemill.records import Use
from sensemill.text.numbering import Numberer
from sensemill.text.preparation import Preparation
from sensemill.text.targets import find_word
from sensemill.text.tokens import Tokens, tokenize
from sensemill.text.vocabulary import Vocabulary, around

_BATCH = 2048  # uses that are tokenised as one text
_MOST_WORDS = 500_000  # a worker that runs for months starts afresh at this many


class Contexts(NamedTuple):
    """A row for each use."""

    ids: Array  # the words before the target, then those after it; -1 for an unknown word or none
    unknown: Array  # how many of those words the vocabulary lacks


class UseFinder:
    """Gives uses their offsets. It remembers the forms that it has analysed."""

    def __init__(self, preparation: Preparation):
        self._preparation = preparation
        self._lock = threading.Lock()
        self._start_afresh()

    def locate(self, uses: Sequence[Use]) -> list[Use | None]:
        """Each use with its offsets, or None if its word is not in its text."""
        located = [use if _has_offsets(use) else None for use in uses]
        waiting = [place for place, use in enumerate(uses) if use.start is None or use.end is None]
        with self._lock:
            for first in range(0, len(waiting), _BATCH):
                places = waiting[first : first + _BATCH]
                for place, span in zip(places, self._find([uses[place] for place in places]), strict=True):
                    located[place] = Use(*uses[place][:4], *span) if span else None
        return located

    def _start_afresh(self) -> None:
        self._numberer = Numberer(self._preparation)

    def _analysed(self, uses: Sequence[Use]) -> tuple[Array, Tokens, Array]:
        """Where each text starts when they are joined, the tokens of that, and their analyses."""
        if len(self._numberer.words) > _MOST_WORDS:
            self._start_afresh()
        tokens = tokenize("".join(f"{use.text}\n" for use in uses), tokenized=self._preparation.tokenized)
        return starts_of([len(use.text) + 1 for use in uses]), tokens, self._numberer.analyze(tokens)

    def _find(self, uses: Sequence[Use]) -> list[Sequence[int] | None]:
        """The first token whose lemma is the word, or else whatever looks like a form of it."""
        offsets, tokens, analyses = self._analysed(uses)
        typed = [self._numberer.ids[self._preparation.spelling(use.word.strip())] for use in uses]
        owners = np.searchsorted(offsets, tokens.starts, "right") - 1
        hits = np.flatnonzero(analyses[:, 0] == np.array(typed, np.int32)[owners])
        rows, firsts = np.unique(owners[hits], return_index=True)
        edges = np.column_stack([tokens.starts, tokens.ends])[hits[firsts]] - offsets[rows, None]
        found = dict(zip(rows.tolist(), edges.tolist(), strict=True))
        language = self._preparation.language
        return [found.get(row) or find_word(use.word, use.text, language) for row, use in enumerate(uses)]


class UseReader(UseFinder):
    """Also gives the contexts of uses, in a vocabulary's ids."""

    def __init__(self, vocabulary: Vocabulary):
        super().__init__(vocabulary.preparation)
        self._vocabulary = vocabulary

    def contexts(self, uses: Sequence[Use], width: int) -> Contexts:
        """`width` words on each side of each use. One that has no offsets gets none."""
        with self._lock:
            batches = [self._read(uses[i : i + _BATCH], width) for i in range(0, len(uses) or 1, _BATCH)]
        return Contexts(*map(np.concatenate, zip(*batches, strict=True)))

    def _start_afresh(self) -> None:
        super()._start_afresh()
        self._known = np.empty(0, np.int32)  # the vocabulary's id for each of the numberer's

    def _read(self, uses: Sequence[Use], width: int) -> Contexts:
        offsets, tokens, analyses = self._analysed(uses)
        edges = np.array([(use.start, use.end) if _has_offsets(use) else (-1, -1) for use in uses], np.int64)
        edges = edges.reshape(-1, 2)
        starts, ends = np.where(edges >= 0, edges + offsets[:-1, None], -1).T

        firsts = np.searchsorted(tokens.ends, starts, "right")
        stops = np.searchsorted(tokens.starts, ends)
        words = self._numberer.encode(tokens, analyses, spans(firsts, (stops - firsts).clip(0)))
        firsts = np.searchsorted(words.ends, starts, "right")
        stops = np.searchsorted(words.starts, ends)
        bounds = np.searchsorted(words.starts, offsets)
        met = around(words.ids, firsts, stops - 1, bounds[:-1], np.where(starts >= 0, bounds[1:], 0), width)

        new = self._numberer.words[len(self._known) :]
        self._known = np.concatenate([self._known, self._vocabulary.find(new)])
        ids = met.copy()
        ids[met >= 0] = self._known[met[met >= 0]]
        return Contexts(ids, ((met >= 0) & (ids < 0)).sum(axis=1))


def _has_offsets(use: Use) -> bool:
    return use.start is not None and use.end is not None and 0 <= use.start < use.end <= len(use.text)
