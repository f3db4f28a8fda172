"""Where in the lexicon a new sense or headword would go."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from sensemill.arrays import Array
from sensemill.lexicons import Lexicon
from sensemill.records import Word

_VOTES = (1.0, 1.0, 0.5)  # for a neighbour's sense, its hypernym, and that one's


def common_hypernym(lexicon: Lexicon, neighbours: Sequence[str], own: Array) -> int | None:
    """The synset that most of the nearest words have or lie under. A word of many senses says less."""
    votes = Counter[int]()
    for place, (senses, *above) in enumerate(_ladders(lexicon, neighbours)):
        weight = 1 / (max(1, len(senses)) * np.sqrt(place + 3))
        given = dict[int, float]()
        for vote, synsets in zip(_VOTES, (senses, *above), strict=True):
            given = dict.fromkeys(synsets.tolist(), vote * weight) | given
        votes.update(given)
    excluded = set(own.tolist())
    named = [synset for synset in sorted(votes) if synset not in excluded and len(lexicon.members[synset])]
    return max(named, key=votes.__getitem__, default=None)


def has_kin(lexicon: Lexicon, neighbours: Sequence[str], senses: Array) -> bool:
    """Whether one of the nearest words is a synonym, sister or child of a listed sense."""
    own = np.concatenate([senses, lexicon.hypernyms.take(senses).values])
    return any(np.isin(own, np.concatenate(ladder[:2])).any() for ladder in _ladders(lexicon, neighbours))


def _ladders(lexicon: Lexicon, words: Sequence[str]) -> Iterator[tuple[Array, Array, Array]]:
    """Each word's synsets, their hypernyms, and theirs."""
    entries = lexicon.find([Word(word) for word in words]).entries
    for place in range(len(entries)):
        synsets = lexicon.senses.take(entries[place]).values
        above = lexicon.hypernyms.take(synsets).values
        yield synsets, above, lexicon.hypernyms.take(above).values
