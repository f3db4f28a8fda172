"""Answers batches of words with their readings and senses, the usual one first."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Self

import numpy as np

from sensemill import progress
from sensemill.arrays import Array, hashes_of, starts_of
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.prior.senses import ShareMethod, Shares, WordSenses
from sensemill.garbage import uncollected
from sensemill.inputs.opened import Inputs
from sensemill.language.tags import read_pos
from sensemill.lexicons import Feature, Lexicon, LexiconSource
from sensemill.lexicons.readings.finder import MATCHES, ReadingFinder, Readings, Recount, why_unlisted
from sensemill.lexicons.readings.ways import FUNCTION_WORD
from sensemill.mfs.fetched import lemmas_to_ask, with_readings
from sensemill.mfs.job import Answer, MfsOptions
from sensemill.mfs.paper import Cascade
from sensemill.records import ID_COLUMNS, Word
from sensemill.resources.store import Store
from sensemill.vectors import Vectors

if TYPE_CHECKING:
    from sensemill.adagram.model import Model
    from sensemill.encoders.encoder import Encoder
    from sensemill.text import Corpus

ONLY_SENSE = "only listed sense"
# The most that is shown for a sense that only a program's guess lists. docs/usual-sense-methods.md says why.
_TRUST = 0.8
# Bounds the memory that one call needs, however many words it is given.
_BATCH = 2000


class Ranker:
    """Ranks the senses of words in one language. The first one for a lexicon and vectors prepares tables.

    The shares are those of the `corpora`, as an `encoder` or a `model` reads them, or else of a model's
    prototypes.
    """

    def __init__(
        self,
        lexicon: LexiconSource,
        vectors: Vectors,
        options: MfsOptions | None = None,
        *,
        model: "Model | None" = None,
        corpora: "Sequence[Corpus]" = (),
        encoder: "Encoder | None" = None,
        store: Store | None = None,
    ):
        store = store or Store()
        self.lexicon = lexicon
        self.options = options or MfsOptions()
        self._method = _method(lexicon, vectors, self.options, model, corpora, encoder, store)
        self._finder = ReadingFinder(lexicon.at_hand, store, blind=bool(options and options.blind))
        self._recount: Recount | None = None
        if corpora:
            from sensemill.mfs.counting import ReadingCounter

            self._recount = ReadingCounter(lexicon.at_hand, corpora).shares

    @classmethod
    def of(cls, inputs: Inputs, options: MfsOptions) -> Self:
        assert inputs.vectors
        return cls(
            inputs.lexicon,
            inputs.vectors,
            options,
            model=inputs.model,
            corpora=inputs.corpora,
            encoder=inputs.encoder,
            store=inputs.store,
        )

    @uncollected()
    def answer(self, words: Sequence[Word]) -> list[list[Answer]]:
        """Each word's rows, its likeliest reading first. A word with no answer has one, with the reason."""
        return [
            rows
            for start in range(0, len(words), _BATCH)
            for rows in self._answer(words[start : start + _BATCH])
        ]

    def _answer(self, words: Sequence[Word]) -> list[list[Answer]]:
        readings = self._finder.of(words, self._recount)
        if isinstance(self.lexicon, Lexicon):
            answers = self._rows_by_word(self.lexicon, words, readings.listed())
        else:
            answers = self._fetched(words, readings)
        language = self.lexicon.language
        closed = np.flatnonzero(readings.entries.values == FUNCTION_WORD)
        for place, share in zip(
            readings.entries.owners[closed].tolist(), readings.shares[closed].tolist(), strict=True
        ):
            word = words[place]
            pos = read_pos(word.pos, language)
            answers[place].insert(
                0, Answer(language, word.word, pos=pos, status="function_word", reading_share=share)
            )
        return [rows or [self._unanswered(word)] for word, rows in zip(words, answers, strict=True)]

    def _fetched(self, words: Sequence[Word], readings: Readings) -> list[list[Answer]]:
        """For a lexicon that is asked word by word. The one at hand says which lemmas to ask for."""
        asked = lemmas_to_ask(self.lexicon.at_hand, words, readings)
        lemmas = [lemma for own in asked for lemma in own]
        lexicon = self.lexicon.covering(lemmas, Feature.MEMBERS if self.options.method == "paper" else None)
        rows = iter(self._rows_by_word(lexicon, lemmas, Readings.by_spelling(lexicon, lemmas)))
        fetched = [[row for _ in own for row in next(rows)] for own in asked]
        return with_readings(self.lexicon.at_hand, words, readings, fetched)

    def _unanswered(self, word: Word) -> Answer:
        language = self.lexicon.language
        if not word.pos:
            return Answer(language, word.word, status="unknown")
        status = why_unlisted(word, self.lexicon.at_hand)
        if status == "unknown_tag":
            progress.notice(
                f"The part of speech {word.pos!r} is not understood; write n, v, a or r, or leave it out"
            )
        return Answer(language, word.word, pos=read_pos(word.pos, language), status=status)

    def _rows_by_word(self, lexicon: Lexicon, words: Sequence[Word], readings: Readings) -> list[list[Answer]]:
        batch = WordSenses(lexicon, words, readings.entries)
        if not len(batch):
            return [[] for _ in words]
        rows, starts = self._rows(batch, readings, self._method.shares(batch))
        return [rows[start:end] for start, end in pairwise(starts[batch.by_word.starts].tolist())]

    def _rows(self, batch: WordSenses, readings: Readings, shares: Shares) -> tuple[list[Answer], Array]:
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
        words = batch.by_word.owners[entries]
        explained = zip(senses, sizes, strict=True)
        probabilities = shares.probabilities[senses]
        bounds = None if shares.bounds is None else shares.bounds[senses]
        bases = list(_picked([*shares.bases, ONLY_SENSE], np.where(sizes > 1, entries, -1)))
        if lexicon.has("doubtful"):
            ceilings = np.where(lexicon.doubtful[batch.numbers[senses]], _TRUST, 1)
            for place in np.flatnonzero(probabilities > ceilings).tolist():
                bases[place] = f"{bases[place]}, from one automatic source"
            probabilities = np.minimum(probabilities, ceilings)
            bounds = None if bounds is None else np.minimum(bounds, np.stack([ceilings, bounds[:, 1]], axis=1))
        columns = (
            repeat(lexicon.language),
            _picked([word.word for word in batch.words], words),
            lexicon.terms.take(batch.terms[senses]),
            _picked(lexicon.tags, lexicon.entry_tags[batch.entries[entries]]),
            repeat("ok"),
            (ranks[shown] + 1).tolist(),
            lexicon.ids.take(synsets),
            probabilities.tolist(),
            bases,
            lexicon.shown_glosses(synsets),
            _picked(MATCHES, readings.matches[entries]),
            lexicon.lemgrams.take(batch.numbers[senses]) if len(lexicon.lemgrams.utf8) else repeat(""),
            lexicon.wordnet_ids.take(synsets),
            sizes.tolist(),
            (batch.listed[senses] + 1).tolist(),
            _picked(shares.unlisted, entries) if shares.unlisted else repeat(None),
            (shares.explain(sense) if size > 1 else ONLY_SENSE for sense, size in explained)
            if options.explain
            else repeat(""),
            readings.shares[entries].tolist(),
            *_bounds(bounds),
            _picked(shares.uses, entries) if shares.uses else repeat(None),
            _picked(shares.divisions, entries) if shares.divisions else repeat(""),
            _picked(shares.examples, senses) if shares.examples else repeat(""),
            *[repeat("")] * len(ID_COLUMNS),
        )
        # What `Answer._make` does, without a call to Python for each row.
        rows = list(map(tuple.__new__, repeat(Answer), zip(*columns, strict=False)))
        for place in np.flatnonzero(~answered[entries]).tolist():
            row = rows[place]
            rows[place] = Answer(
                *row[:4],
                shares.unanswered[entries[place]],
                match=row.match,
                senses=row.senses,
                reading_share=row.reading_share,
            )
        return rows, starts_of(np.bincount(entries, minlength=len(batch.entries)))

    def _tie_order(self, batch: WordSenses) -> Array:
        """The lexicon's order, or when blind a hash: an id such as `rock..1` would give the order away."""
        if not self.options.blind and batch.lexicon.ordered:
            return batch.listed
        order = np.zeros(len(batch), np.uint64)
        rivals = batch.sizes[batch.owners] > 1
        order[rivals] = hashes_of(batch.lexicon.ids.take(batch.synsets[rivals]))
        return order


def _bounds(bounds: Array | None) -> list[Iterable[float | None]]:
    """The columns `low` and `high`."""
    if bounds is None:
        return [repeat(None), repeat(None)]
    return [[None if math.isnan(bound) else bound for bound in side] for side in bounds.T.tolist()]


def _method(
    lexicon: LexiconSource,
    vectors: Vectors,
    options: MfsOptions,
    model: "Model | None",
    corpora: "Sequence[Corpus]",
    encoder: "Encoder | None",
    store: Store,
) -> ShareMethod:
    if encoder and corpora:
        from sensemill.mfs.corpus import CorpusShares

        return CorpusShares(lexicon, vectors, options, encoder, model, corpora, store)
    if model:
        from sensemill.mfs.modelled import ModelShares

        return ModelShares(lexicon, vectors, options, encoder, model, corpora, store)
    if options.method == "paper":
        return Cascade(lexicon, vectors, options, store)
    return prior_for(lexicon, [vectors], store, blind=bool(options and options.blind))


def _picked(values: Sequence[object], places: Array) -> Iterator[object]:
    return map(values.__getitem__, places.tolist())
