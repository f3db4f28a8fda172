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

# Where nobody counted, the lexicographer's order stands in, by Zipf's law: the nth sense weighs 1/n.
_ORDER = 1.0


def _score_tables(lexicon: Lexicon, vectors: Vectors) -> dict[str, Array]:
    from sensemill.mfs.signals.weighing import score_tables

    return score_tables(lexicon, vectors)


class Best:
    def __init__(self, source: LexiconSource, vectors: Vectors, options: MfsOptions, store: Store):
        self._blind = options.blind
        self._tables = Derived("sense scores", _score_tables, source, vectors, store, file_digest(WEIGHTS))
        # A counted lexicon's order comes from its counts, and says nothing more.
        counted = not isinstance(source, Lexicon) or source.counts.any()
        self._by_order = isinstance(source, Lexicon) and source.ordered and not counted and not self._blind

    def shares(self, batch: Senses) -> Shares:
        tables = self._tables.of(batch.lexicon)
        groups = tables["blind" if self._blind and "blind" in tables else "scores"][batch.numbers]
        order = -_ORDER * np.log1p(batch.listed) if self._by_order else np.zeros(len(batch))
        scores, counts = groups.sum(axis=1) + order, counts_of(batch, blind=self._blind)
        tags = batch.total(counts)

        def explain(sense: int) -> str:
            rivals = batch.of(batch.owners[sense])
            parts = np.column_stack([groups[rivals], order[rivals]])
            leads = zip([*GROUPS, "sense order"], parts[sense - rivals.start] - parts.mean(axis=0), strict=True)
            reasons = [f"{name} {lead:+.1f}" for name, lead in sorted(leads, key=_size) if abs(lead) >= 0.05]
            text = f"against the average sense: {', '.join(reasons) or 'no difference'}"
            return f"{counts[sense]} of {tags[sense]} tags; {text}" if tags[sense] else text

        untagged = self._basis(batch.lexicon)
        bases = [_counted(count) if count else untagged for count in tags[batch.starts[:-1]].tolist()]
        return Shares(shares_of(batch, scores, counts), bases, explain)

    def _basis(self, lexicon: Lexicon) -> str:
        if lexicon.english:
            return "lexicon structure and English " + ("words" if self._blind else "tag counts")
        return "lexicon structure and sense order" if self._by_order else "lexicon structure"


def _size(lead: tuple[str, float]) -> float:
    return -abs(lead[1])


@cache
def _counted(tags: int) -> str:
    return f"lexicon structure and {tags} tag count{'s' * (tags > 1)}"
