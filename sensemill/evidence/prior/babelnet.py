"""The prior of BabelNet's senses, which asks the local wordnet first."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.prior.lexical import LexicalPrior
from sensemill.evidence.prior.senses import Shares, WordSenses
from sensemill.lexicons.babelnet.source import BabelNet
from sensemill.records import Word
from sensemill.resources.store import Store
from sensemill.vectors import Vectors

# What a sense weighs if the local wordnet does not list it, or WordNet lacks its synset. It is a judgement:
# no labelled uses of BabelNet's own senses were at hand.
_UNLISTED = 0.2


class BabelNetPrior:
    """The local wordnet's shares for the senses that it lists, and a score from their glosses for the others.

    A few replies show nothing of a sense's place in the whole graph, which is what tells most.
    """

    def __init__(self, babelnet: BabelNet, vectors: Sequence[Vectors], store: Store, *, blind: bool = False):
        self.babelnet = babelnet
        self._blind = blind
        self._own = LexicalPrior(babelnet, vectors, store, blind=blind)
        self._local = LexicalPrior(babelnet.at_hand, vectors, store, blind=blind)

    def shares(self, batch: WordSenses) -> Shares:
        own = self._own.shares(batch)
        numbers = self.babelnet.wordnet.id_index.find(batch.lexicon.wordnet_ids.take(batch.synsets))
        tags = np.where(numbers < 0, 0, self._tags[numbers])
        weights = own.probabilities * np.sqrt(1 + tags)
        weights /= batch.total(weights)
        counted = (batch.total(tags)[batch.starts[:-1]] > 0).tolist()
        bases = [
            f"{basis} and English tag counts" if is_counted else basis
            for basis, is_counted in zip(own.bases, counted, strict=True)
        ]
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

    def _advice(self, batch: WordSenses, numbers: Array) -> tuple[Array, Shares | None]:
        """The local wordnet's shares, with bases by `batch`'s entries, and each sense's place in them."""
        local = self.babelnet.local
        lexicon = batch.lexicon
        if not local:
            return np.full(len(batch), -1), None
        lemmas = lexicon.terms.take(lexicon.entry_terms[batch.entries])
        tags = [lexicon.tags[tag] for tag in lexicon.entry_tags[batch.entries].tolist()]
        theirs = WordSenses(local, list(map(Word, lemmas, tags)))
        if not len(theirs):
            return np.full(len(batch), -1), None
        entries = theirs.by_word.owners
        pairs = zip(entries[theirs.owners].tolist(), theirs.synsets.tolist(), strict=True)
        listed = {pair: place for place, pair in enumerate(pairs)}
        places = np.array(
            [listed.get(pair, -1) for pair in zip(batch.owners.tolist(), numbers.tolist(), strict=True)]
        )
        shares = self._local.shares(theirs)
        bases = dict(zip(entries.tolist(), shares.bases, strict=True))
        return places, Shares(
            shares.probabilities, [bases.get(n, "") for n in range(len(lemmas))], shares.explain
        )

    @cached_property
    def _tags(self) -> Array:
        """How often each synset was tagged, under any English word. English senses have their own counts."""
        wordnet = self.babelnet.wordnet
        if self._blind or self.babelnet.language == "en":
            return np.zeros(len(wordnet.ids))
        _, once = np.unique(
            wordnet.senses.values.astype(np.int64) << 32 | wordnet.sense_terms, return_index=True
        )
        return np.bincount(wordnet.senses.values[once], wordnet.counts[once], len(wordnet.ids))
