"""Answers batches of words with their senses, the usual one first."""

from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Protocol

import numpy as np
from xxhash import xxh3_64_intdigest

from sensemill.errors import InputError
from sensemill.lexicons import Feature, Lexicon, LexiconSource
from sensemill.mfs.batch import Batch, Shares
from sensemill.mfs.best import Best
from sensemill.mfs.options import Answer, MfsOptions
from sensemill.mfs.paper import Cascade
from sensemill.resources.arrays import Array, starts_of
from sensemill.resources.store import Store
from sensemill.tables.records import Word
from sensemill.tags import read_pos
from sensemill.vectors import Vectors

if TYPE_CHECKING:
    from sensemill.adagram import Model
    from sensemill.text import Corpus

ONLY_SENSE = "only listed sense"
# Bounds the memory that one call needs, however many words it is given.
_BATCH = 2000


class _Method(Protocol):
    def shares(self, batch: Batch) -> Shares: ...


class Ranker:
    """Ranks the senses of words in one language. The first one for a lexicon and vectors prepares tables.

    With a `model` or `corpora`, the shares are those of that text.
    """

    def __init__(
        self,
        lexicon: LexiconSource,
        vectors: Vectors,
        options: MfsOptions | None = None,
        *,
        model: "Model | None" = None,
        corpora: "Sequence[Corpus]" = (),
        store: Store | None = None,
    ):
        self.lexicon, self.options = lexicon, options or MfsOptions()
        self._method: _Method
        if model is None and not corpora:
            method = Cascade if self.options.method == "paper" else Best
            self._method = method(lexicon, vectors, self.options, store or Store())
        elif isinstance(lexicon, Lexicon):
            from sensemill.mfs.corpus import OwnCorpus, model_and_corpora

            store = store or Store()
            if model is None:
                model, corpora = model_and_corpora(
                    None, [corpus.resource for corpus in corpora], lexicon, store
                )
            self._method = OwnCorpus(lexicon, vectors, self.options, model, corpora, store)
        else:
            raise InputError("a model or a corpus needs a lexicon that can be read whole")

    def answer(self, words: Sequence[Word]) -> list[list[Answer]]:
        """The rows of each word. A word with no answer has one row, whose status says why."""
        return [
            rows
            for start in range(0, len(words), _BATCH)
            for rows in self._answer(words[start : start + _BATCH])
        ]

    def _answer(self, words: Sequence[Word]) -> list[list[Answer]]:
        feature = Feature.MEMBERS if self.options.method == "paper" else None
        batch = Batch(self.lexicon.covering(words, feature), words)
        rows, starts = self._rows(batch, self._method.shares(batch)) if len(batch) else ([], np.zeros(1, int))
        bounds = pairwise(starts[batch.found.entries.starts].tolist())
        language = self.lexicon.language
        return [
            rows[start:end] or [Answer(language, word.word, pos=read_pos(word.pos), status="unknown")]
            for word, (start, end) in zip(words, bounds, strict=True)
        ]

    def _rows(self, batch: Batch, shares: Shares) -> tuple[list[Answer], Array]:
        """All rows of the batch, and where each entry's rows start."""
        lexicon, options = batch.lexicon, self.options
        ranked = np.lexsort((self._tie_order(batch), -shares.probabilities, batch.owners))
        ranks = np.arange(len(batch)) - batch.starts[batch.owners]
        statuses = shares.statuses or ["ok"] * len(batch.entries)
        answered = np.array([status == "ok" for status in statuses])
        shown = (ranks == 0) | (answered[batch.owners] & options.all_senses)
        senses, owners = ranked[shown], batch.owners[shown]
        synsets, entries, sizes = batch.synsets[senses], owners.tolist(), batch.sizes[owners].tolist()
        words = batch.found.entries.owners[owners].tolist()
        only = [size == 1 for size in sizes]
        columns = (
            repeat(lexicon.language),
            [batch.words[word].word for word in words],
            lexicon.terms.take(batch.terms[senses]),
            [lexicon.tags[tag] for tag in lexicon.entry_tags[batch.entries[owners]].tolist()],
            repeat("ok"),
            (ranks[shown] + 1).tolist(),
            lexicon.ids.take(synsets),
            shares.probabilities[senses].tolist(),
            [ONLY_SENSE if alone else shares.bases[entry] for entry, alone in zip(entries, only, strict=True)],
            lexicon.shown_glosses(synsets),
            [batch.found.matches[word] for word in words],
            lexicon.lemgrams.take(batch.numbers[senses]),
            lexicon.wordnet_ids.take(synsets),
            sizes,
            (batch.listed[senses] + 1).tolist(),
            [shares.unlisted[entry] for entry in entries] if shares.unlisted else repeat(None),
            [ONLY_SENSE if alone else shares.explain(sense) for sense, alone in zip(senses, only, strict=True)]
            if options.explain
            else repeat(""),
        )
        rows = list(map(Answer._make, zip(*columns, strict=False)))
        for place in np.flatnonzero(~answered[owners]).tolist():
            row = rows[place]
            rows[place] = Answer(*row[:4], statuses[entries[place]], match=row.match, senses=row.senses)
        return rows, starts_of(np.bincount(owners, minlength=len(batch.entries)))

    def _tie_order(self, batch: Batch) -> Array:
        """The lexicon's order, or when blind a hash: an id such as `rock..1` would give the order away."""
        if not self.options.blind and batch.lexicon.ordered:
            return batch.listed
        order = np.zeros(len(batch), np.uint64)
        rivals = batch.sizes[batch.owners] > 1
        order[rivals] = [xxh3_64_intdigest(id.encode()) for id in batch.lexicon.ids.take(batch.synsets[rivals])]
        return order
