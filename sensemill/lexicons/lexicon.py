"""A compiled lexicon: flat arrays over numbered entries, senses, synsets and terms."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar, overload

import numpy as np

from sensemill.lexicons import lookup
from sensemill.lexicons.relations import Relation
from sensemill.resources.arrays import Array, Index, Ragged, Strings
from sensemill.resources.resource import Kind, Resource
from sensemill.tables.records import Word

LEXICON = Kind("lexicon", 1)
Part = Array | Ragged | Strings | Index
T = TypeVar("T")


class Feature(IntEnum):
    """The bags of words that describe a sense, in the order of what they cost to fetch."""

    MEMBERS = 0
    GLOSS = 1
    HYPERNYM_MEMBERS = 2
    HYPERNYM_GLOSS = 3


class LexiconSource(Protocol):
    """A lexicon that may have to fetch what it knows about a batch of words."""

    language: str

    def covering(self, words: Sequence[Word], feature: Feature | None = None) -> "Lexicon":
        """A lexicon with these words' senses and `feature`, or else with whatever is worth its cost.

        A word's entries and senses must be the same, in the same order, whichever feature is asked for.
        """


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
    # By synset. Rows of `members`, `gloss_words` and `example_words` hold terms, stop words included.
    ids = _Stored(Strings)
    id_index = _Stored(Index)
    wordnet_ids = _Stored(Strings)
    glosses = _Stored(Strings)
    examples = _Stored(Strings)  # one a line
    topics = _Stored(Strings)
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
        self._source, self._prefix = source, prefix
        self._parts: dict[str, Any] = {}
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

    def part(self, name: str, kind: type[T]) -> T:
        if name not in self._parts:
            source, full = self._source, self._prefix + name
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
        return {name: self.part(name, kind) for name, kind in kinds.items()}

    def covering(self, words: Sequence[Word], feature: Feature | None = None) -> "Lexicon":
        return self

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
                kinds, targets = self.relation_kinds[relations], self.relations.values[relations]
                above = targets[(kinds == Relation.HYPERNYM) | (kinds == Relation.SECONDARY)]
                shown[place] = " + ".join("/".join(self.terms.take(self.members[s][:3])) for s in above)
        return shown

    def bags(self, synsets: Array, feature: Feature) -> Ragged:
        """The terms of one feature for each synset. Glosses lose their stop words."""
        owners = np.arange(len(synsets))
        if feature >= Feature.HYPERNYM_MEMBERS:
            above = self.hypernyms.take(synsets)
            owners, synsets = above.owners, above.values
        glossed = feature in (Feature.GLOSS, Feature.HYPERNYM_GLOSS)
        rows = (self.gloss_words if glossed else self.members).take(synsets)
        kept = ~self.stop[rows.values] if glossed else slice(None)
        count = len(above) if feature >= Feature.HYPERNYM_MEMBERS else len(synsets)
        return Ragged.grouped(owners[rows.owners][kept], rows.values[kept], count)
