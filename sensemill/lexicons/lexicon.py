"""A compiled lexicon: flat arrays over numbered entries, senses, synsets and terms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar, overload

import numpy as np

from sensemill.arrays import Array, Index, Ragged, Strings
from sensemill.lexicons import lookup
from sensemill.lexicons.relations import Relation
from sensemill.records import Word
from sensemill.resources.resource import Resource, ResourceKind

LEXICON = ResourceKind("lexicon", 1)
COMPILER = 2
"""Rises whenever the same source would give another lexicon, so that it is compiled again under a new id."""

Part = Array | Ragged | Strings | Index
T = TypeVar("T")

_NAMINGS = {"wordnet": r"\d{8}-[nvar]", "babelnet": r"bn:\w+", "wiktionary": r"wikt:.+", "saldo": r".+\.\.\d+"}


class Feature(IntEnum):
    """The bags of words that describe a sense, in the order of what they cost to fetch."""

    MEMBERS = 0
    GLOSS = 1
    HYPERNYM_MEMBERS = 2
    HYPERNYM_GLOSS = 3


class LexiconSource(Protocol):
    """Gives a lexicon that covers a batch of words. A stored lexicon and BabelNet are the two kinds."""

    language: str

    @property
    def naming(self) -> str:
        """The family of its sense ids, as `naming_of` gives it."""

    @property
    def at_hand(self) -> "Lexicon":
        """What can be looked up at no cost, for words that nobody asked about. It may be empty."""

    def covering(self, words: Sequence[Word], feature: Feature | None = None) -> "Lexicon":
        """A lexicon with these words' senses and `feature`, or else with whatever is worth its cost.

        A word's entries and senses are the same, in the same order, whichever feature is asked for. Raises
        `Postponed` if the batch must wait.
        """

    def headwords(self, vocabulary: Iterable[str]) -> list[str]:
        """Its lemmas in alphabetical order. A source that cannot list them gives a corpus's `vocabulary`."""

    def has_senses(self, ids: Sequence[str]) -> list[bool]:
        """Whether each id can be one of its senses."""


class _Stored(Generic[T]):
    """An attribute that is mapped from disk on first use."""

    def __init__(self, kind: type[T]):
        self.kind = kind

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, lexicon: None, owner: type) -> "_Stored[T]": ...
    @overload
    def __get__(self, lexicon: "Lexicon", owner: type) -> T: ...
    def __get__(self, lexicon: "Lexicon | None", owner: type) -> "T | _Stored[T]":
        return self if lexicon is None else lexicon.part(self.name, self.kind)


class Lexicon:
    """An *entry* is a lemma with a part of speech. A *synset* is a meaning, and its id is what results call
    the sense. A *sense* joins an entry to a synset. A *term* is any lemma or word of a gloss or example.

    Nothing but the order of an entry's senses depends on the order of the source file.
    """

    whole = True  # False for one that holds only the senses of a batch of words

    # By term, in alphabetical order.
    terms = _Stored(Strings)
    term_index = _Stored(Index)
    stop = _Stored[Array](np.ndarray)
    # By entry. Row `e` of `senses` holds its synsets in the lexicon's order; a place in it numbers a sense.
    entry_terms = _Stored[Array](np.ndarray)
    entry_tags = _Stored[Array](np.ndarray)
    senses = _Stored(Ragged)
    # By sense; `draft.Sense` explains them.
    sense_terms = _Stored[Array](np.ndarray)
    counts = _Stored[Array](np.ndarray)
    sources = _Stored[Array](np.ndarray)
    places = _Stored[Array](np.ndarray)
    keys = _Stored(Strings)
    lemgrams = _Stored(Strings)
    doubtful = _Stored[Array](np.ndarray)  # if the lexicon `has` it
    # By synset. Rows of `members`, `gloss_words` and `example_words` hold terms, stop words included.
    ids = _Stored(Strings)
    id_index = _Stored(Index)
    wordnet_ids = _Stored(Strings)
    glosses = _Stored(Strings)
    examples = _Stored(Strings)  # one a line
    topics = _Stored(Strings)
    aliases = _Stored(Strings)  # only WordNet 3.0 `has` them
    members = _Stored(Ragged)
    gloss_words = _Stored(Ragged)
    example_words = _Stored(Ragged)
    hypernyms = _Stored(Ragged)
    neighbours = _Stored(Ragged)  # each related synset once
    relations = _Stored(Ragged)  # a target for each relation, inverses included
    # By place in `relations`: the `Relation`, and the source's term if it holds for that word alone, else -1.
    relation_kinds = _Stored[Array](np.ndarray)
    relation_terms = _Stored[Array](np.ndarray)

    def __init__(self, source: Resource | Mapping[str, Part], meta: Mapping[str, Any], prefix: str = ""):
        self._source = source
        self._prefix = prefix
        self._parts: dict[str, Any] = {}
        self._present: dict[str, bool] = {}
        self.meta = meta
        self.language: str = meta["language"]
        self.tags: list[str] = meta["tags"]
        self.ordered: bool = meta["ordered"]

    @property
    def stored(self) -> bool:
        """False for a lexicon that lives only in memory or inside another, and so has no `resource`."""
        return isinstance(self._source, Resource) and not self._prefix

    @property
    def resource(self) -> Resource:
        assert isinstance(self._source, Resource)
        return self._source

    @cached_property
    def english(self) -> "Lexicon | None":
        """The lexicon whose synsets this one borrows. They come first here, under the same numbers."""
        meta = self.meta.get("english")
        return Lexicon(self._source, meta, "english.") if meta else None

    def has(self, part: str) -> bool:
        if part not in self._present:
            self._present[part] = self._prefix + part in self._source
        return self._present[part]

    def part(self, name: str, kind: type[T]) -> T:
        if name not in self._parts:
            source = self._source
            full = self._prefix + name
            if not isinstance(source, Resource):
                self._parts[name] = source[full]
            elif kind is np.ndarray:
                self._parts[name] = source.array(full)
            else:
                self._parts[name] = source.load(full, kind)  # type: ignore[type-var]
        return self._parts[name]

    def parts(self) -> dict[str, Part]:
        """All of this lexicon's own arrays, by name."""
        kinds = {name: field.kind for name, field in vars(Lexicon).items() if isinstance(field, _Stored)}
        for match in lookup.MATCHES:
            kinds |= {f"{match}.keys": Index, f"{match}.entries": Ragged}
        return {name: self.part(name, kind) for name, kind in kinds.items() if self.has(name)}

    @cached_property
    def naming(self) -> str:
        return self.meta.get("naming") or naming_of(self.ids[self.senses.values[0]])

    @property
    def at_hand(self) -> "Lexicon":
        return self

    def covering(self, words: Sequence[Word], feature: Feature | None = None) -> "Lexicon":
        return self

    def headwords(self, vocabulary: Iterable[str]) -> list[str]:
        return self.lemmas()

    def has_senses(self, ids: Sequence[str]) -> list[bool]:
        return (self.id_index.find(ids) >= 0).tolist()

    def synsets_named(self, ids: Sequence[str], lemma: str) -> Array:
        """The synset behind each id that a user gave for a lemma, or -1."""
        return self.id_index.find(ids)

    def synsets_of(self, words: Sequence[Word], *, any_case: bool) -> Ragged:
        """Each word's synsets in rising order. With `any_case`, sten has those of Sten too."""
        respellings = (str, str.lower, str.title, str.upper) if any_case else (str,)
        pairs = []
        for respell in respellings:
            found = self.find([word._replace(word=respell(word.word)) for word in words])
            wanted = np.array([match == "exact" or respell is str for match in found.matches], bool)
            kept = wanted[found.entries.owners]
            synsets = self.senses.take(found.entries.values[kept])
            pairs.append(found.entries.owners[kept][synsets.owners] << 32 | synsets.values)
        distinct = np.unique(np.concatenate(pairs))
        return Ragged.grouped(distinct >> 32, distinct & 0xFFFFFFFF, len(words))

    def find(self, words: Sequence[Word]) -> lookup.Found:
        """Each word's entries: one for each part of speech where none is given."""
        return lookup.find(self, words)

    def lemmas(self) -> list[str]:
        """Each lemma once, in alphabetical order."""
        return self.terms.take(np.unique(self.entry_terms))

    def words(self) -> list[Word]:
        """Every entry, in order."""
        pairs = zip(self.terms.take(self.entry_terms), self.entry_tags.tolist(), strict=True)
        return [Word(lemma, self.tags[tag]) for lemma, tag in pairs]

    def shown_glosses(self, synsets: Array) -> list[str]:
        """Something to read for each synset: its gloss, else its English gloss, else its hypernyms' words."""
        shown = self.glosses.take(synsets)
        for place in [place for place, gloss in enumerate(shown) if not gloss]:
            synset = synsets[place]
            if self.english and synset < len(self.english.ids):
                shown[place] = self.english.glosses[synset]
            else:
                relations = slice(*self.relations.starts[synset : synset + 2])
                kinds = self.relation_kinds[relations]
                targets = self.relations.values[relations]
                above = targets[(kinds == Relation.HYPERNYM) | (kinds == Relation.SECONDARY)]
                shown[place] = " + ".join("/".join(self.terms.take(self.members[s][:3])) for s in above)
        return shown

    def bags(self, synsets: Array, feature: Feature) -> Ragged:
        """The terms of one feature for each synset. Glosses lose their stop words."""
        owners = np.arange(len(synsets))
        if feature >= Feature.HYPERNYM_MEMBERS:
            above = self.hypernyms.take(synsets)
            owners = above.owners
            synsets = above.values
        glossed = feature in (Feature.GLOSS, Feature.HYPERNYM_GLOSS)
        rows = (self.gloss_words if glossed else self.members).take(synsets)
        kept = ~self.stop[rows.values] if glossed else slice(None)
        count = len(above) if feature >= Feature.HYPERNYM_MEMBERS else len(synsets)
        return Ragged.grouped(owners[rows.owners][kept], rows.values[kept], count)


def is_own(naming: str) -> bool:
    """Whether it is a user's dictionary's. The review desk numbers those: own, own-2."""
    return bool(re.fullmatch(r"own(-\d+)?", naming))


def naming_of(sense: str) -> str:
    """The family of lexicons that share ids like this one, so that a verdict outlives a lexicon's update."""
    for naming, pattern in _NAMINGS.items():
        if re.fullmatch(pattern, sense):
            return naming
    prefixed = re.fullmatch(r"([a-z][\w-]*)-\d{3,}-[a-z]", sense)
    return prefixed[1] if prefixed else "own"
