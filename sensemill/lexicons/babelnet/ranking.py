"""Ranks BabelNet's senses. The default method lets the local wordnet speak first."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sensemill.lexicons.babelnet.source import BabelNet
from sensemill.mfs.batch import Batch, Shares
from sensemill.mfs.best import Best
from sensemill.mfs.options import MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.resources.arrays import Array
from sensemill.resources.store import Store
from sensemill.tables.records import Word
from sensemill.vectors import Vectors

# What a sense weighs if the local wordnet does not list it, or WordNet lacks its synset. It is a judgement:
# no labelled uses of BabelNet's own senses were at hand.
_UNLISTED = 0.2


class BabelNetRanker(Ranker):
    def __init__(
        self,
        babelnet: BabelNet,
        vectors: Vectors,
        options: MfsOptions | None = None,
        *,
        store: Store | None = None,
    ):
        super().__init__(babelnet, vectors, options, store=store)
        self._advised = _Advised(babelnet, vectors, self.options, store or Store())
        if self.options.method == "best":
            self._method = self._advised

    def certainties(self, words: Sequence[Word]) -> Array:
        """The share of each word's usual sense in the local wordnet, or 0. It costs no request."""
        if not (local := self._advised.babelnet.local):
            return np.zeros(len(words))
        batch, least = Batch(local, words), np.ones(len(words))
        if len(batch):
            tops = batch.top(self._advised.local.shares(batch).probabilities)[batch.starts[:-1]]
            np.minimum.at(least, batch.found.entries.owners, tops)
        return least * (batch.found.entries.lengths > 0)


class _Advised:
    """A few replies show nothing of a sense's place in the whole graph, which is what tells most."""

    def __init__(self, babelnet: BabelNet, vectors: Vectors, options: MfsOptions, store: Store):
        self.babelnet, self._blind, self._arguments = babelnet, options.blind, (vectors, options, store)
        self._own = Best(babelnet, vectors, options, store)

    @cached_property
    def local(self) -> Best:
        assert self.babelnet.local
        return Best(self.babelnet.local, *self._arguments)

    def shares(self, batch: Batch) -> Shares:
        own = self._own.shares(batch)
        numbers = self.babelnet.wordnet.id_index.find(batch.lexicon.wordnet_ids.take(batch.synsets))
        tags = np.where(numbers < 0, 0, self._tags[numbers])
        weights = own.probabilities * np.sqrt(1 + tags)
        weights /= batch.total(weights)
        counted = (batch.total(tags)[batch.starts[:-1]] > 0).tolist()
        bases = [basis + " and English tag counts" * yes for basis, yes in zip(own.bases, counted, strict=True)]
        places, advice = self._advice(batch, numbers)
        advised = batch.top(places) >= 0
        weights *= np.where(advised | (numbers < 0), _UNLISTED, 1)
        if advice:
            weights = np.where(places < 0, weights, advice.probabilities[places])
            for entry in np.unique(batch.owners[advised]).tolist():
                bases[entry] = f"local wordnet: {advice.bases[entry]}"

        def explain(sense: int) -> str:
            if advice and places[sense] >= 0:
                return f"in the local wordnet, {advice.explain(places[sense])}"
            return f"{'not in WordNet; ' if numbers[sense] < 0 else ''}{own.explain(sense)}"

        return Shares(weights / batch.total(weights), bases, explain)

    def _advice(self, batch: Batch, numbers: Array) -> tuple[Array, Shares | None]:
        """The local wordnet's shares, with bases by `batch`'s entries, and each sense's place in them."""
        local, lexicon = self.babelnet.local, batch.lexicon
        if not local:
            return np.full(len(batch), -1), None
        lemmas = lexicon.terms.take(lexicon.entry_terms[batch.entries])
        tags = [lexicon.tags[tag] for tag in lexicon.entry_tags[batch.entries].tolist()]
        theirs = Batch(local, list(map(Word, lemmas, tags)))
        if not len(theirs):
            return np.full(len(batch), -1), None
        entries = theirs.found.entries.owners
        pairs = zip(entries[theirs.owners].tolist(), theirs.synsets.tolist(), strict=True)
        listed = {pair: place for place, pair in enumerate(pairs)}
        places = np.array(
            [listed.get(pair, -1) for pair in zip(batch.owners.tolist(), numbers.tolist(), strict=True)]
        )
        shares = self.local.shares(theirs)
        bases = dict(zip(entries.tolist(), shares.bases, strict=True))
        return places, Shares(
            shares.probabilities, [bases.get(n, "") for n in range(len(lemmas))], shares.explain
        )

    @cached_property
    def _tags(self) -> Array:
        """How often each synset was tagged, under any English word. English senses have their own counts."""
        wordnet = self.babelnet.wordnet
        _, once = np.unique(
            wordnet.senses.values.astype(np.int64) << 32 | wordnet.sense_terms, return_index=True
        )
        counts = wordnet.counts[once] * (not self._blind and self.babelnet.language != "en")
        return np.bincount(wordnet.senses.values[once], counts, len(wordnet.ids))
