"""An object that is opened once, and then answers single words and sentences."""

import threading
from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache, partial
from typing import Any

from sensemill.batching import pieces
from sensemill.calls import opened
from sensemill.errors import InputError
from sensemill.kinds import AnswerBatch, JobKind
from sensemill.mfs.job import MFS, Answer
from sensemill.records import Sentence, Use, Word
from sensemill.scoring.job import SCORE, Score
from sensemill.tagging.job import TAG, TaggedWord

_KINDS = (MFS, TAG, SCORE)
_REMEMBERED_WORDS = 50_000


class Mill:
    """It takes the keywords of `usual_senses`, `tag` and `score`, and gives each job those that it knows.

    A job's resources are opened at its first call, so look-ups alone load no encoder. Threads take turns.

    >>> mill = Mill(lang="en")
    >>> mill.look_up("mice")[0].sense
    '02330245-n'
    """

    def __init__(self, **keywords: Any):
        for name in keywords:
            if not any(name in _keywords_of(kind) for kind in _KINDS):
                raise InputError(f"a Mill has no keyword {name[:40]!r}")
        self._keywords = keywords
        self._opened: dict[str, AnswerBatch] = {}
        self._lock = threading.Lock()
        self._looked_up = lru_cache(_REMEMBERED_WORDS)(lambda word: self._answer(MFS, [word])[0])

    def look_up(self, word: str, pos: str = "") -> list[Answer]:
        """The rows that `usual_senses` gives for one word."""
        return list(self._looked_up(Word(word, pos)))

    def tag(self, text: str) -> list[TaggedWord]:
        """The sense of each content word of a text."""
        from sensemill.text.documents import sentences_of

        return [row for rows in self.tag_sentences(list(sentences_of(text, "1"))) for row in rows]

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        """The rows of each, for a caller that has found the sentences itself."""
        batches = pieces(sentences, lambda sentence: len(sentence.text), TAG.batch_size)
        return [rows for batch in batches for rows in self._answer(TAG, batch)]

    def score(self, word: str, text: str, pos: str = "") -> Score:
        """The sense of one word in a text."""
        return self._answer(SCORE, [Use(word, text, pos)])[0][0]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the resources anew."""
        return partial(Mill, **self._keywords), ()

    def _answer(self, kind: JobKind, items: Sequence[Any]) -> Sequence[Any]:
        with self._lock:
            if kind.name not in self._opened:
                own = {name: value for name, value in self._keywords.items() if name in _keywords_of(kind)}
                self._opened[kind.name] = opened(kind, own)
            return self._opened[kind.name](items)


def _keywords_of(kind: JobKind) -> set[str]:
    return {"lang", "encoding", "store", *kind.roles, *(declared.name for declared in fields(kind.options))}
