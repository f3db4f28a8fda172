"""What a reader fills: a lexicon in plain Python objects, whatever format it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sensemill.language.spelling import plain
from sensemill.lexicons.relations import Relation

if TYPE_CHECKING:
    from sensemill.lexicons.lexicon import Lexicon


@dataclass(slots=True)
class Synset:
    """A meaning. `topic` is a broad class such as `noun.animal`, and `wordnet` its WordNet 3.0 id.

    `cues` are related words that are no synset's. They are never shown, and count as words of the examples.
    `name` is the id that results show, where that is not the draft's. `members` are words that have no entry.
    `aliases` has WordNet 3.0's other names for it, with spaces between: NLTK's, and its words' sense keys.
    """

    gloss: str = ""
    examples: tuple[str, ...] = ()
    topic: str = ""
    wordnet: str = ""
    name: str = ""
    members: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    aliases: str = ""


@dataclass(slots=True)
class Sense:
    """One word's membership of a synset.

    `written` is the spelling, where it differs from the lemma in letter case. `count` is how often the sense
    was tagged, and `sources` how many sources list it. `place` is the word's place among the synset's
    members, from 1, in formats that state one. `key` is a WordNet sense key. A `doubtful` sense is
    listed by one source alone, which a program made.
    """

    written: str = ""
    count: int = 0
    sources: int = 1
    place: int = 0
    key: str = ""
    lemgram: str = ""
    doubtful: bool = False


@dataclass
class Draft:
    """A lexicon being read. Lemmas are written with spaces, and `pos` as `tags.read_pos` gives it.

    A word's senses keep the order in which they are added; `ordered` says whether that order means anything.
    With `english`, the lexicon borrows all of that one's synsets and their relations, under the same ids.
    """

    language: str = ""
    english: "Lexicon | None" = None
    ordered: bool = True
    meta: dict[str, str] = field(default_factory=dict)
    synsets: dict[str, Synset] = field(default_factory=dict)
    entries: dict[tuple[str, str], dict[str, Sense]] = field(default_factory=dict)
    relations: list[tuple[str, str, Relation, str, str | None]] = field(default_factory=list)
    forms: dict[tuple[str, str], str] = field(default_factory=dict)  # of a lemma and pos, one a line
    parts: "Sequence[Lexicon]" = ()  # that it was merged from; only they know their forms

    def synset(self, id: str) -> Synset:
        """The synset with this id, added if it is new."""
        if id not in self.synsets:
            self.synsets[id] = Synset()
        return self.synsets[id]

    def sense(self, lemma: str, pos: str, synset: str) -> Sense:
        """The word's sense in this synset, added if it is new."""
        senses = self.entries.setdefault((lemma, pos), {})
        if synset not in senses:
            self.synset(synset)
            senses[synset] = Sense()
        return senses[synset]

    def relate(
        self, source: str, target: str, kind: Relation, words: tuple[str, str | None] = ("", "")
    ) -> None:
        """Relate two synsets, or just two `words` of them. Unknown ids are dropped.

        The inverse follows, unless the second word is None.
        """
        self.relations.append((source, target, kind, *words))

    def rename(self, ids: Mapping[str, str]) -> None:
        """Give these synsets new ids."""
        if not ids:
            return
        self.synsets = {ids.get(id, id): synset for id, synset in self.synsets.items()}
        for entry, senses in self.entries.items():
            self.entries[entry] = {ids.get(id, id): sense for id, sense in senses.items()}
        self.relations = [(ids.get(a, a), ids.get(b, b), kind, x, y) for a, b, kind, x, y in self.relations]

    def share_untagged(self) -> None:
        """A sense with no part of speech may be any of its word's, so it joins each of them."""
        tags = {pos for _, pos in self.entries if pos}
        for lemma in [lemma for lemma, pos in self.entries if not pos]:
            if tagged := [self.entries[lemma, pos] for pos in tags if (lemma, pos) in self.entries]:
                untagged = self.entries.pop((lemma, ""))
                new = {id: sense for id, sense in untagged.items() if not any(id in own for own in tagged)}
                for senses in tagged:
                    senses.update(new)

    def doubt_all(self) -> None:
        for senses in self.entries.values():
            for sense in senses.values():
                sense.doubtful = True

    def inflect(self, lemma: str, pos: str, *forms: str) -> None:
        """Add the forms that are new. One string for a lemma takes a third of the memory of a list."""
        known = self.forms.get((lemma, pos), "").splitlines()
        self.forms[lemma, pos] = "\n".join(dict.fromkeys([*known, *map(plain, forms)]))
