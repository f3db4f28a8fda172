"""The numbered words of a corpus or a model."""

from collections.abc import Iterable, Sequence

import numpy as np

from sensemill.arrays import Array, Index, Strings
from sensemill.language.lemmas import plain
from sensemill.resources.resource import Builder, Resource
from sensemill.text.preparation import Preparation


class Vocabulary:
    """What a corpus and a model have in common: words, their counts, and how text was prepared."""

    def __init__(self, resource: Resource):
        self.resource = resource
        self.preparation = Preparation.read(resource)
        self.language = self.preparation.language
        self.words = resource.load("words", Strings)
        self.frequencies = resource.array("frequencies")
        self._index = resource.load("word_index", Index)

    def find(self, words: Iterable[str]) -> Array:
        """The id of each lemma, or -1. Letter case, and space or underscore, matter only if both exist."""
        wanted = list(words)
        ids = self._index.find(wanted)
        for space in " _":
            missing = np.flatnonzero(ids < 0)
            ids[missing] = self._index.find(plain(wanted[i]).lower().replace(" ", space) for i in missing)
        return ids

    def ids_of(self, other: "Vocabulary") -> Array:
        """Our id for each id of `other`. It has an extra last item, so that -1 maps to -1."""
        ids = np.full(len(other.words) + 1, -1, np.int32)
        _, ours, theirs = np.intersect1d(self._index.hashes, other._index.hashes, True, return_indices=True)
        ids[other._index.numbers[theirs]] = self._index.numbers[ours]
        return ids


def write_vocabulary(builder: Builder, preparation: Preparation, words: Sequence[str], counts: Array) -> None:
    preparation.write(builder)
    builder.put("words", Strings.of(words))
    builder.put("word_index", Index.of(words))
    builder.put("frequencies", counts.astype(np.int64))


def around(ids: Array, firsts: Array, lasts: Array, begins: Array, ends: Array, width: int) -> Array:
    """`width` ids before each first place and after each last one, in order; -1 outside `begin .. end`."""
    steps = np.arange(width)
    places = np.concatenate([firsts[:, None] - width + steps, lasts[:, None] + 1 + steps], axis=1)
    inside = (places >= begins[:, None]) & (places < ends[:, None])
    contexts = np.full(places.shape, -1, np.int32)
    contexts[inside] = ids[places[inside]]
    return contexts
