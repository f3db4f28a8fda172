"""Tables that follow from a lexicon: stored for a stored one, and computed for each batch's otherwise."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from sensemill.arrays import Array
from sensemill.lexicons.lexicon import Lexicon, LexiconSource
from sensemill.resources.derived import derive
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store

Tables = Callable[[Lexicon], dict[str, Array]]


def lexicon_tables(
    source: LexiconSource, name: str, compute: Tables, store: Store, others: Sequence[Resource] = ()
) -> Tables:
    """`compute` for the lexicons that `source` gives. `others` are the resources that it also reads."""

    @lru_cache(1)
    def tables(lexicon: Lexicon) -> dict[str, Array]:
        if not lexicon.stored:
            return compute(lexicon)
        return derive(store, name, [lexicon.resource, *others], partial(compute, lexicon))

    if isinstance(source, Lexicon):
        tables(source)  # now, so that a failure is not taken for one word's
    return tables
