"""Finds each use's word in its text, and prepares the words around it as a corpus was."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, spans, starts_of
from sensemill.records import Use
from sensemill.text.numbering import Numberer
from sensemill.text.preparation import Preparation
from sensemill.text.targets import LemmaKeys, Span, find_word, may_be_form, no_lexicon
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

    def locate(
        self, uses: Sequence[Use], lemmas: Sequence[str] = (), lemma_keys: LemmaKeys = no_lexicon
    ) -> list[Use | None]:
        """Each use with its word's offsets, or None if that is not in its text. Wrong offsets are mended.

        `lemmas` has each use's lemma, if that is not its word.
        """
        lemmas = lemmas or [use.word for use in uses]
        language = self._preparation.language
        is_form = cache(partial(may_be_form, language=language, lemma_keys=lemma_keys))
        located: list[Use | None] = list(uses)
        waiting = [place for place, use in enumerate(uses) if not _marks_its_word(use, lemmas[place], is_form)]
        for first in range(0, len(waiting), _BATCH):
            places = waiting[first : first + _BATCH]
            with self._lock:
                found = self._first_tokens(
                    [uses[place] for place in places], [lemmas[place] for place in places]
                )
            for row, place in enumerate(places):
                use = uses[place]
                span = found.get(row) if use.start is None else None
                span = span or _nearest(use, lemmas[place], language, lemma_keys) or found.get(row)
                located[place] = Use(*use[:4], *span) if span else None
        return located

    def _start_afresh(self) -> None:
        self._numberer = Numberer(self._preparation)

    def _analysed(self, uses: Sequence[Use]) -> tuple[Array, Tokens, Array]:
        """Where each text starts when they are joined, the tokens of that, and their analyses."""
        if len(self._numberer.words) > _MOST_WORDS:
            self._start_afresh()
        text = "".join(f"{use.text}\n" for use in uses)
        tokens = tokenize(text, self._preparation.language, tokenized=self._preparation.tokenized)
        return starts_of([len(use.text) + 1 for use in uses]), tokens, self._numberer.analyze(tokens)

    def _first_tokens(self, uses: Sequence[Use], lemmas: Sequence[str]) -> dict[int, Sequence[int]]:
        """The offsets of the first token that the preparation takes for each use's lemma, if any."""
        offsets, tokens, analyses = self._analysed(uses)
        typed = [self._numberer.ids[self._preparation.spelling(lemma.strip())] for lemma in lemmas]
        owners = np.searchsorted(offsets, tokens.starts, "right") - 1
        hits = np.flatnonzero(analyses[:, 0] == np.array(typed, np.int32)[owners])
        rows, firsts = np.unique(owners[hits], return_index=True)
        edges = np.column_stack([tokens.starts, tokens.ends])[hits[firsts]] - offsets[rows, None]
        return dict(zip(rows.tolist(), edges.tolist(), strict=True))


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


def _marks_its_word(use: Use, lemma: str, is_form: Callable[[str, str], bool]) -> bool:
    if use.start is None or use.end is None or not _has_offsets(use):
        return False
    text = use.text
    written = text[use.start : use.end]
    if written == lemma or written.lower() == use.word.lower():
        return True
    cuts_a_word = any(
        0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha() for edge in (use.start, use.end)
    )
    return not cuts_a_word and written == written.strip() and is_form(written, lemma)


def _nearest(use: Use, lemma: str, language: str, lemma_keys: LemmaKeys) -> Span | None:
    """The match nearest to the given offsets, which may have counted bytes or tokens; else the first."""
    matches = find_word(use.word, use.text, language, lemma_keys) if use.word != lemma else []
    matches = matches or find_word(lemma, use.text, language, lemma_keys)
    start = use.start or 0
    by_token = [span for span in matches if len(use.text[: span[0]].split()) == start] if use.start else []
    return min(by_token or matches, key=lambda span: abs(span[0] - start), default=None)


def _has_offsets(use: Use) -> bool:
    return use.start is not None and use.end is not None and 0 <= use.start < use.end <= len(use.text)
