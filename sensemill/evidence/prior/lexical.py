"""The prior: a score from the lexicon's structure and word vectors, updated by tag counts."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.prior.senses import Senses, Shares, WordSenses
from sensemill.evidence.prior.shares import GROUPS, counts_of, shares_of
from sensemill.lexicons import Lexicon, LexiconSource
from sensemill.lexicons.derived import lexicon_tables
from sensemill.progress import counted
from sensemill.resources.store import Store
from sensemill.vectors import Vectors


def _score_tables(vectors: Vectors, lexicon: Lexicon) -> dict[str, Array]:
    from sensemill.evidence.prior.signals.weighing import score_tables

    return score_tables(lexicon, vectors)


class LexicalPrior:
    """Each sense's expected share, from the lexicon alone. If `blind`, without its sense order and tag counts.

    With several sets of `vectors`, a sense's score is the mean of those that they give.
    """

    def __init__(self, source: LexiconSource, vectors: Sequence[Vectors], store: Store, *, blind: bool = False):
        self._blind = blind
        self._tables = [
            lexicon_tables(source, "scores of senses", partial(_score_tables, own), store, [own.resource])
            for own in vectors
        ]

    def groups(self, senses: Senses) -> Array:
        """Each sense's score, in a column for each of `GROUPS`."""
        name = "blind" if self._blind else "informed"
        scores = [tables(senses.lexicon)[name][senses.numbers] for tables in self._tables]
        return scores[0] if len(scores) == 1 else np.mean(scores, axis=0)

    def shares(self, batch: Senses) -> Shares:
        groups = self.groups(batch)
        counts = counts_of(batch, blind=self._blind)
        tags = batch.total(counts)

        def explain(sense: int) -> str:
            leads = groups[sense] - groups[batch.of(batch.owners[sense])].mean(axis=0)
            largest = [
                group for group in np.argsort(-np.abs(leads), kind="stable") if abs(leads[group]) >= 0.05
            ]
            reasons = ", ".join(f"{GROUPS[group]} {leads[group]:+.1f}" for group in largest)
            text = f"against the average sense: {reasons or 'no difference'}"
            return f"{counts[sense]} of {tags[sense]} tags; {text}" if tags[sense] else text

        untagged = self._basis(batch.lexicon)
        bases = [_counted(count) if count else untagged for count in tags[batch.starts[:-1]].tolist()]
        return Shares(shares_of(batch, groups.sum(axis=1), counts), bases, explain)

    def certainties(self, batch: WordSenses) -> Array:
        """The share of each word's usual sense, in its least certain entry; 0 for an unknown word."""
        least = np.ones(len(batch.words))
        if len(batch):
            tops = batch.top(self.shares(batch).probabilities)[batch.starts[:-1]]
            np.minimum.at(least, batch.by_word.owners, tops)
        return np.where(batch.by_word.lengths > 0, least, 0)

    def _basis(self, lexicon: Lexicon) -> str:
        if lexicon.english:
            return "lexicon structure and English " + ("words" if self._blind else "tag counts")
        return (
            "lexicon structure and sense order" if lexicon.ordered and not self._blind else "lexicon structure"
        )


@cache
def _counted(tags: int) -> str:
    return f"lexicon structure and {counted(tags, 'tag count')}"
