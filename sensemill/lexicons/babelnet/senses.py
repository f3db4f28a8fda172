"""Finds a word's senses in BabelNet, and pays only for what WordNet does not know already."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np

from sensemill.errors import InputError
from sensemill.language.lemmas import inflections
from sensemill.language.spelling import folded, plain
from sensemill.language.tags import read_pos
from sensemill.lexicons.babelnet.client import BabelNetClient
from sensemill.lexicons.babelnet.replies import GOOD, REDIRECTION, TRANSLATION, Concept, Member
from sensemill.lexicons.draft import Synset
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.relations import Relation
from sensemill.records import Word


@dataclass(frozen=True, kw_only=True)
class Included:
    """What counts as a sense besides the concepts that a curated source gives for the word."""

    names: bool = False
    redirections: bool = False
    translations: bool = False

    @classmethod
    def named(cls, refs: Iterable[str]) -> Self:
        """From names such as `babelnet+names`."""
        known = [field.name for field in fields(cls)]
        wanted = {extra for ref in refs for extra in ref.lower().split("+")[1:]}
        if not wanted.issubset(known):
            raise InputError(f"after babelnet may come only {', '.join('+' + name for name in known)}")
        return cls(**dict.fromkeys(wanted, True))

    def admits(self, member: Member) -> bool:
        return {GOOD: True, REDIRECTION: self.redirections, TRANSLATION: self.translations}[member["quality"]]


class Spelling(NamedTuple):
    """Something to ask for, and the kind of match that an answer would be."""

    text: str
    pos: str
    match: str


class _Hit(NamedTuple):
    """A synset that so many sources give for the word. With a `number` in WordNet it needs no request."""

    id: str
    number: int
    sources: int


class Candidate(NamedTuple):
    """A sense. `number` is its synset's in the local WordNet, or -1, and `shown` a gloss in any language."""

    id: str
    number: int
    synset: Synset
    shown: str
    sources: int


class Listing(NamedTuple):
    """The lemma that a typed word led to, how, and its senses."""

    lemma: str = ""
    match: str = ""
    senses: Sequence[Candidate] = ()


@dataclass(frozen=True)
class Finder:
    """`wordnet` is WordNet 3.0. `local` is a wordnet of the language with the same synset numbers, if any."""

    client: BabelNetClient
    language: str
    included: Included
    wordnet: Lexicon
    local: Lexicon | None

    def listings(self, words: Sequence[Word]) -> list[Listing]:
        """Each word's first spelling that has senses. A later spelling is paid for only if it is reached."""
        found = [Listing()] * len(words)
        waiting = dict(enumerate(self.spellings(words)))
        while asked := {n: spelling for n, rest in waiting.items() if (spelling := next(rest, None))}:
            for n, senses in zip(asked, self._senses(list(asked.values())), strict=True):
                if senses:
                    found[n] = Listing(plain(asked[n].text), asked[n].match, senses)
            waiting = {n: waiting[n] for n in asked if not found[n].senses}
        return found

    def spellings(self, words: Sequence[Word]) -> list[Iterator[Spelling]]:
        """What to ask BabelNet for, for each word, best first."""
        listed: list[Spelling | None] = [None] * len(words)
        if local := self.local:
            entries, matches = local.find(words)
            for n in np.flatnonzero(entries.lengths).tolist():
                entry = entries[n][0]
                listed[n] = Spelling(
                    local.terms[local.entry_terms[entry]], local.tags[local.entry_tags[entry]], matches[n]
                )
        return list(map(_distinct, map(self._spellings, words, listed)))

    def _spellings(self, word: Word, listed: Spelling | None) -> Iterator[Spelling]:
        """BabelNet does not say whether it minds letter case or takes spaces for underscores."""
        typed = plain(word.word)
        pos = read_pos(word.pos, self.language)
        if listed and listed.match == "case":
            yield listed._replace(pos=pos)
        yield Spelling(typed, pos, "exact")
        yield Spelling(typed.replace(" ", "_"), pos, "exact")
        yield Spelling(typed.lower(), pos, "case")
        if self.language == "de":
            yield Spelling(typed.capitalize(), pos, "case")
        if listed and listed.match == "inflected":
            yield listed
        else:
            yield Spelling(inflections(self.language).get(typed, ""), pos, "inflected")

    def _senses(self, spellings: list[Spelling]) -> list[list[Candidate]]:
        replies = self.client.senses([spelling.text for spelling in spellings], self.language)
        hits = [self._hits(replies[spelling.text], spelling) for spelling in spellings]
        unknown = [hit.id for own in hits for hit in own if hit.number < 0]
        concepts = self.client.concepts(unknown, self.language)
        candidates = ((self._candidate(hit, concepts) for hit in own) for own in hits)
        return [list(filter(None, own)) for own in candidates]

    def _hits(self, members: list[Member], spelling: Spelling) -> list[_Hit]:
        """The word's own synsets. A reply may also hold its synonyms and unaccented look-alikes."""
        groups: dict[str, list[Member]] = {}
        for member in self._admitted(members):
            same = folded(member["lemma"]) == folded(plain(spelling.text))
            if same and spelling.pos in ("", member["synset"][-1:]):
                groups.setdefault(member["synset"], []).append(member)
        return [_Hit(id, self._known(group), len({m["source"] for m in group})) for id, group in groups.items()]

    def _admitted(self, members: list[Member]) -> list[Member]:
        return [
            member for member in members if member["language"] == self.language and self.included.admits(member)
        ]

    def _known(self, hits: list[Member]) -> int:
        """The number of the WordNet synset that makes a request needless, or -1."""
        offsets = [member["wordnet"] for member in hits] if self.language == "en" else []
        return int(self.wordnet.id_index.find(offsets).max(initial=-1))

    def _candidate(self, hit: _Hit, concepts: Mapping[str, Concept]) -> Candidate | None:
        """None for a named entity that is not wanted."""
        number = hit.number
        concept = concepts[hit.id] if hit.number < 0 else None
        if concept:
            number = int(self.wordnet.id_index.find([concept["wordnet"]])[0])
        if not self.included.names and (concept["named_entity"] if concept else self._is_instance(number)):
            return None
        synset = self.described(concept) if concept else described(self.wordnet, number)
        english = concept["glosses"].get("en", [""])[0] if concept else ""
        if number >= 0:
            synset = replace(synset, wordnet=self.wordnet.ids[number], topic=self.wordnet.topics[number])
            english = self.wordnet.glosses[number]
        own = concept["glosses"].get(self.language, [""])[0] if concept else ""
        return Candidate(hit.id, number, synset, own or english, hit.sources)

    def described(self, concept: Concept) -> Synset:
        lemmas = sorted(member["lemma"] for member in self._admitted(concept["members"]))
        return Synset(
            gloss="; ".join(concept["glosses"].get(self.language, ())),
            examples=tuple(concept["examples"].get(self.language, [])),
            # Of spellings that differ only in letter case, the lower-case one sorts last and stays.
            members=tuple({folded(lemma): lemma for lemma in lemmas}.values()),
        )

    def _is_instance(self, number: int) -> bool:
        first, last = self.wordnet.relations.starts[number : number + 2]
        return bool(np.any(self.wordnet.relation_kinds[first:last] == Relation.INSTANCE_OF))


def described(wordnet: Lexicon, number: int) -> Synset:
    return Synset(
        gloss=wordnet.glosses[number],
        examples=tuple(wordnet.examples[number].splitlines()),
        members=tuple(wordnet.terms.take(wordnet.members[number])),
    )


def _distinct(spellings: Iterable[Spelling]) -> Iterator[Spelling]:
    seen = {""}
    for spelling in spellings:
        if spelling.text not in seen:
            seen.add(spelling.text)
            yield spelling
