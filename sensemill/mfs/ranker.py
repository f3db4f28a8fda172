"""Answers batches of words with their senses, the usual one first."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Self

import numpy as np
from xxhash import xxh3_64_intdigest

from sensemill.arrays import Array, starts_of
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.prior.senses import ShareMethod, Shares, WordSenses
from sensemill.inputs.opened import Inputs
from sensemill.language.tags import read_pos
from sensemill.lexicons import Feature, LexiconSource
from sensemill.mfs.job import Answer, MfsOptions
from sensemill.mfs.paper import Cascade
from sensemill.records import Word
from sensemill.resources.store import Store
from sensemill.vectors import Vectors

if TYPE_CHECKING:
    from sensemill.adagram.model import Model
    from sensemill.text import Corpus

ONLY_SENSE = "only listed sense"
# Bounds the memory that one call needs, however many words it is given.
_BATCH = 2000


class Ranker:
    """Ranks the senses of words in one language. The first one for a lexicon and vectors prepares tables.

    With a `model`, the shares are those of its `corpora`, or else of its prototypes.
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
        self.lexicon = lexicon
        self.options = options or MfsOptions()
        self._method = _method(lexicon, vectors, self.options, model, corpora, store or Store())

    @classmethod
    def of(cls, inputs: Inputs, options: MfsOptions) -> Self:
        assert inputs.vectors
        return cls(
            inputs.lexicon,
            inputs.vectors,
            options,
            model=inputs.model,
            corpora=inputs.corpora,
            store=inputs.store,
        )

    def answer(self, words: Sequence[Word]) -> list[list[Answer]]:
        """The rows of each word. A word with no answer has one row, whose status says why."""
        return [
            rows
            for start in range(0, len(words), _BATCH)
            for rows in self._answer(words[start : start + _BATCH])
        ]

    def _answer(self, words: Sequence[Word]) -> list[list[Answer]]:
        feature = Feature.MEMBERS if self.options.method == "paper" else None
        batch = WordSenses(self.lexicon.covering(words, feature), words)
        rows, starts = self._rows(batch, self._method.shares(batch)) if len(batch) else ([], np.zeros(1, int))
        bounds = pairwise(starts[batch.found.entries.starts].tolist())
        language = self.lexicon.language
        return [
            rows[start:end] or [Answer(language, word.word, pos=read_pos(word.pos), status="unknown")]
            for word, (start, end) in zip(words, bounds, strict=True)
        ]

    def _rows(self, batch: WordSenses, shares: Shares) -> tuple[list[Answer], Array]:
        """All rows of the batch, and where each entry's rows start."""
        lexicon = batch.lexicon
        options = self.options
        ranked = np.lexsort((self._tie_order(batch), -shares.probabilities, batch.owners))
        ranks = np.arange(len(batch)) - batch.starts[batch.owners]
        answered = np.ones(len(batch.entries), bool)
        answered[list(shares.unanswered)] = False
        shown = (ranks == 0) | (answered[batch.owners] & options.all_senses)
        senses = ranked[shown]
        entries = batch.owners[shown]
        synsets = batch.synsets[senses]
        sizes = batch.sizes[entries]
        words = batch.found.entries.owners[entries]
        explained = zip(senses, sizes, strict=True)
        columns = (
            repeat(lexicon.language),
            _picked([word.word for word in batch.words], words),
            lexicon.terms.take(batch.terms[senses]),
            _picked(lexicon.tags, lexicon.entry_tags[batch.entries[entries]]),
            repeat("ok"),
            (ranks[shown] + 1).tolist(),
            lexicon.ids.take(synsets),
            shares.probabilities[senses].tolist(),
            _picked([*shares.bases, ONLY_SENSE], np.where(sizes > 1, entries, -1)),
            lexicon.shown_glosses(synsets),
            _picked(batch.found.matches, words),
            lexicon.lemgrams.take(batch.numbers[senses]) if len(lexicon.lemgrams.utf8) else repeat(""),
            lexicon.wordnet_ids.take(synsets),
            sizes.tolist(),
            (batch.listed[senses] + 1).tolist(),
            _picked(shares.unlisted, entries) if shares.unlisted else repeat(None),
            (shares.explain(sense) if size > 1 else ONLY_SENSE for sense, size in explained)
            if options.explain
            else repeat(""),
        )
        # What `Answer._make` does, without a call to Python for each row.
        rows = list(map(tuple.__new__, repeat(Answer), zip(*columns, strict=False)))
        for place in np.flatnonzero(~answered[entries]).tolist():
            row = rows[place]
            rows[place] = Answer(
                *row[:4], shares.unanswered[entries[place]], match=row.match, senses=row.senses
            )
        return rows, starts_of(np.bincount(entries, minlength=len(batch.entries)))

    def _tie_order(self, batch: WordSenses) -> Array:
        """The lexicon's order, or when blind a hash: an id such as `rock..1` would give the order away."""
        if not self.options.blind and batch.lexicon.ordered:
            return batch.listed
        order = np.zeros(len(batch), np.uint64)
        rivals = batch.sizes[batch.owners] > 1
        order[rivals] = [xxh3_64_intdigest(id.encode()) for id in batch.lexicon.ids.take(batch.synsets[rivals])]
        return order


def _method(
    lexicon: LexiconSource,
    vectors: Vectors,
    options: MfsOptions,
    model: "Model | None",
    corpora: "Sequence[Corpus]",
    store: Store,
) -> ShareMethod:
    if model:
        from sensemill.mfs.corpus import OwnCorpus

        return OwnCorpus(lexicon, vectors, options, model, corpora, store)
    if options.method == "paper":
        return Cascade(lexicon, vectors, options, store)
    return prior_for(lexicon, [vectors], store, blind=options.blind)


def _picked(values: Sequence[object], places: Array) -> Iterator[object]:
    return map(values.__getitem__, places.tolist())
