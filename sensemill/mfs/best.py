"""The default method: a score from the lexicon's structure and word vectors, updated by tag counts."""

from functools import cache

import numpy as np

from sensemill.lexicons import Lexicon, LexiconSource
from sensemill.mfs.batch import Senses, Shares
from sensemill.mfs.options import MfsOptions
from sensemill.mfs.prior import GROUPS, WEIGHTS, counts_of, shares_of
from sensemill.mfs.tables import Derived
from sensemill.resources.arrays import Array
from sensemill.resources.sources import file_digest
from sensemill.resources.store import Store
from sensemill.vectors import Vectors


def _score_tables(lexicon: Lexicon, vectors: Vectors) -> dict[str, Array]:
    from sensemill.mfs.signals.weighing import score_tables

    return score_tables(lexicon, vectors)


class Best:
    def __init__(self, source: LexiconSource, vectors: Vectors, options: MfsOptions, store: Store):
        self._blind = options.blind
        self._tables = Derived("scores of senses", _score_tables, source, vectors, store, file_digest(WEIGHTS))

    def groups(self, senses: Senses) -> Array:
        """Each sense's score, in a column for each of `GROUPS`."""
        return self._tables.of(senses.lexicon)["blind" if self._blind else "informed"][senses.numbers]

    def shares(self, batch: Senses) -> Shares:
        return self.shares_from(self.groups(batch), batch)

    def shares_from(self, groups: Array, batch: Senses) -> Shares:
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

    def _basis(self, lexicon: Lexicon) -> str:
        if lexicon.english:
            return "lexicon structure and English " + ("words" if self._blind else "tag counts")
        return "lexicon structure" + " and sense order" * (lexicon.ordered and not self._blind)


@cache
def _counted(tags: int) -> str:
    return f"lexicon structure and {tags} tag count{'s' * (tags > 1)}"
