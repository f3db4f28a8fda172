"""Which senses a word has, and which of a model's words it is."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.adagram.model import Model
from sensemill.errors import InputError, ResourceError
from sensemill.lexicons import Lexicon
from sensemill.lexicons.words import folded, plain
from sensemill.resources.arrays import Array
from sensemill.tables.records import Word

FEWEST_USES = 20


class Target(NamedTuple):
    """A word's `id` in the model and its `senses`, as synsets in the order of their ids.

    `own` holds all its synsets, hidden ones and other parts of speech too. No description enters them.
    """

    status: str
    id: int
    senses: Array
    own: Array


class Inventory:
    """For the words in `listed`, only those senses exist."""

    def __init__(self, lexicon: Lexicon, model: Model, listed: Mapping[str, Sequence[str]] = {}):
        if model.language not in ("", lexicon.language):
            raise ResourceError(f"the model is of {model.language} and the lexicon of {lexicon.language}")
        self._lexicon, self._model = lexicon, model
        self._listed: dict[str, Array] = {}
        for word, senses in listed.items():
            synsets = lexicon.id_index.find(senses)
            if (synsets < 0).any():
                missing = senses[int(synsets.argmin())]
                raise InputError(
                    f"the lexicon has no sense {missing[:80]!r}, which is listed for {word[:80]!r}"
                )
            self._listed[_key(word)] = np.union1d(synsets, self._listed.get(_key(word), synsets))

    def shared(self) -> list[str]:
        """The lemmas that the model has, in alphabetical order. Of "Sten" and "sten", the latter serves."""
        lemmas = self._lexicon.lemmas()
        by_id = dict(zip(self._model.find(lemmas).tolist(), lemmas, strict=True))
        return sorted(lemma for id, lemma in by_id.items() if id >= 0)

    def targets(self, words: Sequence[Word]) -> list[Target]:
        lexicon = self._lexicon
        lemmas = self.lemmas([word.word for word in words])
        fitting = self._synsets([word._replace(word=lemma) for word, lemma in zip(words, lemmas, strict=True)])
        everything = self._synsets([Word(lemma) for lemma in lemmas]) if any(w.pos for w in words) else fitting
        ids, targets = self._model.find(lemmas).tolist(), []
        for word, lemma, id, senses, own in zip(words, lemmas, ids, fitting, everything, strict=True):
            listed = self._listed.get(_key(word.word), self._listed.get(_key(lemma)))
            if listed is not None:
                in_class = np.intersect1d(listed, senses)
                senses = np.union1d(in_class, np.setdiff1d(listed, own)) if len(in_class) else listed
                own = np.union1d(own, listed)
            if lexicon.english:  # its own synsets are numbered after the borrowed ones
                senses = senses[np.argsort(lexicon.ids.take(senses))]
            targets.append(Target(self._status(id, senses), id, senses, own))
        return targets

    def lemmas(self, words: Sequence[str]) -> list[str]:
        """Each word itself, or its lemma if the lexicon knows it only as an inflected form."""
        found = self._lexicon.find([Word(word) for word in words])
        terms = self._lexicon.entry_terms
        return [
            self._lexicon.terms[terms[found.entries[place][0]]] if match == "inflected" else word
            for place, (word, match) in enumerate(zip(words, found.matches, strict=True))
        ]

    def _status(self, id: int, senses: Array) -> str:
        if not len(senses):
            return "unknown"
        if id < 0:
            return "no_vector"
        return "ok" if self._model.frequencies[id] >= FEWEST_USES else "too_rare"

    def _synsets(self, words: Sequence[Word]) -> list[Array]:
        """A model in lower case cannot tell Sten from sten, so a word has the senses of both."""
        respellings = (str,) if self._model.preparation.tokenized else (str, str.lower, str.title, str.upper)
        pairs = []
        for respell in respellings:
            found = self._lexicon.find([word._replace(word=respell(word.word)) for word in words])
            wanted = np.array([match == "exact" or respell is str for match in found.matches], bool)
            kept = wanted[found.entries.owners]
            synsets = self._lexicon.senses.take(found.entries.values[kept])
            pairs.append(found.entries.owners[kept][synsets.owners] << 32 | synsets.values)
        distinct = np.unique(np.concatenate(pairs))
        return np.split(distinct & 0xFFFFFFFF, np.searchsorted(distinct >> 32, np.arange(1, len(words))))[
            : len(words)
        ]


def as_words(words: Iterable[str | Word]) -> list[Word]:
    return [Word(word) if isinstance(word, str) else word for word in words]


def _key(word: str) -> str:
    return folded(plain(word))
