"""Where in the lexicon a new sense or headword would go."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sensemill.lexicons import Lexicon
from sensemill.resources.arrays import Array
from sensemill.tables.records import Word

_VOTES = (1.0, 1.0, 0.6)  # for a neighbour's sense, its hypernym, and that one's


def common_hypernym(lexicon: Lexicon, neighbours: Sequence[str], own: Array) -> int | None:
    """The synset that most of the nearest words have or lie under. A word of many senses says less."""
    votes = Counter[int]()
    entries = lexicon.find([Word(word) for word in neighbours]).entries
    for place in range(len(entries)):
        synsets = lexicon.senses.take(entries[place]).values
        weight, given = 1 / np.sqrt(max(1, len(synsets)) * (place + 3)), dict[int, float]()
        for vote in _VOTES:
            given = dict.fromkeys(synsets.tolist(), vote * weight) | given
            synsets = lexicon.hypernyms.take(synsets).values
        votes.update(given)
    excluded = set(own.tolist())
    named = [synset for synset in sorted(votes) if synset not in excluded and len(lexicon.members[synset])]
    return max(named, key=votes.__getitem__, default=None)


def described(lexicon: Lexicon, synset: int | None) -> dict[str, str]:
    """A finding's columns for a suggestion."""
    if synset is None:
        return {}
    words = ", ".join(lexicon.terms.take(lexicon.members[synset][:3]))
    return {"suggestion": lexicon.ids[synset], "suggestion_words": words}
