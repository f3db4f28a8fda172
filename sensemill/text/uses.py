"""Prepares later sentences as a corpus was, and finds each use's word in its text."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensemill.resources.arrays import Array, spans, starts_of
from sensemill.tables.records import Use
from sensemill.text.encoder import Encoder
from sensemill.text.tokens import Tokens, tokenize
from sensemill.text.vocabulary import Vocabulary, around

_BATCH = 2048
_MOST_WORDS = 500_000  # a worker that runs for months starts afresh at this many
_LONGEST_ENDING = 5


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
        tokens = tokenize("\n".join(use.text for use in uses), tokenized=self._preparation.tokenized)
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
        targets = np.full((2, len(uses)), -1)
        bounds = np.searchsorted(tokens.starts, offsets).tolist()
        for row, use in enumerate(uses):
            if use.start is not None and use.end is not None:
                if 0 <= use.start < use.end <= len(use.text):
                    targets[:, row] = offsets[row] + use.start, offsets[row] + use.end
                continue
            begin, end = bounds[row], bounds[row + 1]
            words = [self._encoder.words[id] for id in lemmas[begin:end].tolist()]
            if place := self._search(use.word, tokens.forms[begin:end], words):
                targets[:, row] = tokens.starts[begin + place.start], tokens.ends[begin + place.stop - 1]
        return targets

    def _search(self, word: str, forms: list[str], lemmas: list[str]) -> range | None:
        """The first tokens that are the word: exactly, or else inflected in a way that the lemmatiser missed."""
        spelled = self._preparation.spelling(word)
        if spelled in lemmas:
            return range(first := lemmas.index(spelled), first + 1)
        pieces = _bare(word)
        if not pieces:
            return None
        bare = [" ".join(_bare(form)) if not form.isalnum() else form.lower() for form in forms]
        wanted = [" ".join(_bare(piece)) for piece in word.replace("_", " ").split()]
        own = [self._preparation.analyze(piece)[0] for piece in wanted]
        for loose in (False, True):
            for first in range(len(forms) - len(wanted) + 1):
                if all(
                    piece in (bare[place], lemmas[place])
                    or (loose and (lemma == lemmas[place] or _inflects(piece, bare[place])))
                    for place, (piece, lemma) in enumerate(zip(wanted, own, strict=True), first)
                ):
                    return range(first, first + len(wanted))
        return None


def _bare(text: str) -> list[str]:
    return tokenize(text.lower()).forms


def _inflects(lemma: str, form: str) -> bool:
    stem = lemma[:-1] if len(lemma) > 3 and lemma[-1] in "aeiouyаеиоыьяй" else lemma
    return form.startswith(stem) and len(form) - len(stem) <= min(len(stem), _LONGEST_ENDING)
