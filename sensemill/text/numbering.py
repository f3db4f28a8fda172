"""Turns tokens into numbered words. Each distinct form is analysed once, and the rest is array work."""

from array import array
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, spans
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens, runs_on

_MOST_FORMS = 2_000_000  # past this many, analyses are forgotten and made again when needed


class Numbered(NamedTuple):
    """Prepared words with their offsets in the text. Each part of a compound has the compound's offsets."""

    ids: Array
    wholes: Array  # as `ids`, but a compound's first part has the compound's id and its other parts -1
    starts: Array
    ends: Array


class _Memo(dict[str, int]):
    def __init__(self, compute: Callable[[str], int]):
        self._compute = compute

    def __missing__(self, key: str) -> int:
        value = self[key] = self._compute(key)
        return value


class Numberer:
    """`words` grows as text is encoded, and a word's id is its place there."""

    def __init__(self, preparation: Preparation):
        self.preparation = preparation
        self.words: list[str] = []
        self.ids = _Memo(self._add_word)
        self._multiwords = preparation.multiwords
        self._forget()

    def _forget(self) -> None:
        self._forms = _Memo(self._add_form)
        self._analyses = array("i")  # for each form: word, first part, parts, piece as form, piece as lemma
        self._parts = array("i")

    def _add_word(self, word: str) -> int:
        self.words.append(word)
        return len(self.words) - 1

    def _add_form(self, token: str) -> int:
        form, _, lemma = token.partition("\t")
        word, parts = self.preparation.analyze(form, lemma)
        pieces = (-1, -1)
        if self._multiwords:
            known = self._multiwords.pieces
            pieces = (known.get(self.preparation.spelling(form), -1), known.get(word, -1))
        self._analyses.extend((self.ids[word], len(self._parts), len(parts), *pieces))
        for part in parts:
            self._parts.append(self.ids[part])
        return len(self._forms)

    def analyze(self, tokens: Tokens) -> Array:
        """A row for each token, to pass to `encode`. Its first column is the id of the token's lemma."""
        if len(self._forms) > _MOST_FORMS:
            self._forget()
        forms = np.fromiter(map(self._forms.__getitem__, tokens.forms), np.intp, len(tokens.forms))
        return np.frombuffer(self._analyses, np.int32).reshape(-1, 5).take(forms, axis=0)

    def encode(self, tokens: Tokens, analyses: Array, apart: Array | None = None) -> Numbered:
        """Join multiword entries and split compounds. The tokens in `apart` join nothing."""
        wholes, first_parts, part_counts, forms, lemmas = analyses.T.copy()
        if not len(self.preparation.entries):
            return Numbered(wholes, wholes, tokens.starts, tokens.ends)
        ends = tokens.ends.copy()
        lengths = np.maximum(part_counts, 1)
        if self._multiwords:
            if apart is not None:
                forms[apart] = lemmas[apart] = -1
            firsts, lasts, entries = self._multiwords.find(forms, lemmas, runs_on(tokens)).T
            wholes[firsts] = [self.ids[self._multiwords.entries[entry]] for entry in entries.tolist()]
            ends[firsts] = ends[lasts]
            part_counts[firsts] = 0
            lengths[firsts] = 1
            lengths[spans(firsts + 1, lasts - firsts)] = 0

        sources = np.repeat(np.arange(len(lengths)), lengths)
        ids = wholes[sources]
        wholes = wholes[sources]
        split = np.flatnonzero((part_counts > 0) & (lengths > 0))
        parts = np.frombuffer(self._parts, np.int32)[spans(first_parts[split], part_counts[split])]
        ids[part_counts[sources] > 0] = parts
        wholes[1:][sources[1:] == sources[:-1]] = -1
        return Numbered(ids, wholes, tokens.starts[sources], ends[sources])
