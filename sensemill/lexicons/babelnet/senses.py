"""Finds a word's senses in BabelNet, and pays only for what WordNet does not know already."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sensemill.lexicons.babelnet.client import Client
from sensemill.lexicons.babelnet.replies import GOOD, REDIRECTION, TRANSLATION, Concept, Member
from sensemill.lexicons.draft import Synset
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.relations import Relation
from sensemill.lexicons.words import folded, plain
from sensemill.tables.records import Word
from sensemill.tags import read_pos


@dataclass(frozen=True, kw_only=True)
class Included:
    """What counts as a sense besides the concepts that a curated source gives for the word."""

    names: bool = False
    redirections: bool = False
    translations: bool = False

    def admits(self, member: Member) -> bool:
        return {GOOD: True, REDIRECTION: self.redirections, TRANSLATION: self.translations}[member["quality"]]


class Candidate(NamedTuple):
    """A sense. `number` is its synset's in the local WordNet, or -1, and `shown` a gloss in any language."""

    id: str
    number: int
    synset: Synset
    shown: str
    sources: int = 1


class Listing(NamedTuple):
    """The lemma that a typed word led to, how, and its senses."""

    lemma: str = ""
    match: str = ""
    senses: Sequence[Candidate] = ()


@dataclass(frozen=True)
class Finder:
    """`wordnet` is WordNet 3.0. `local` is a wordnet of the language with the same synset numbers, if any."""

    client: Client
    language: str
    included: Included
    wordnet: Lexicon
    local: Lexicon | None

    def listings(self, words: Sequence[Word]) -> list[Listing]:
        """Each word's first spelling that has senses. A later spelling is paid for only if it is reached."""
        found = [Listing()] * len(words)
        waiting = dict(enumerate(self.spellings(words)))
        while asked := {n: pair for n, rest in waiting.items() if (pair := next(rest, None))}:
            replies = self.client.senses([spelling for spelling, _ in asked.values()], self.language)
            hits = {
                n: self._hits(replies[text], text, read_pos(words[n].pos)) for n, (text, _) in asked.items()
            }
            known = {n: {id: self._known(group) for id, group in groups.items()} for n, groups in hits.items()}
            unknown = [id for numbers in known.values() for id, number in numbers.items() if number < 0]
            concepts = self.client.concepts(unknown, self.language)
            for n, (spelling, match) in asked.items():
                senses = [
                    candidate._replace(sources=len({member["source"] for member in hits[n][id]}))
                    for id, number in known[n].items()
                    if (candidate := self._candidate(id, number, concepts.get(id) if number < 0 else None))
                ]
                found[n] = Listing(plain(spelling), match, senses) if senses else Listing()
            waiting = {n: waiting[n] for n in asked if not found[n].senses}
        return found

    def spellings(self, words: Sequence[Word]) -> list[Iterator[tuple[str, str]]]:
        """For each word, what to ask BabelNet for and what kind of match that would be, best first."""
        lemmas, matches = [""] * len(words), [""] * len(words)
        if self.local:
            entries, matches = self.local.find(words)
            for n in np.flatnonzero(entries.lengths).tolist():
                lemmas[n] = self.local.terms[self.local.entry_terms[entries[n][0]]]
        return [
            _distinct(self._spellings(plain(word.word), {match: lemma}))
            for word, match, lemma in zip(words, matches, lemmas, strict=True)
        ]

    def _spellings(self, typed: str, local: dict[str, str]) -> Iterator[tuple[str, str]]:
        """BabelNet does not say whether it minds letter case or takes spaces for underscores."""
        yield local.get("case", ""), "case"
        yield typed, "exact"
        yield typed.replace(" ", "_"), "exact"
        yield typed.lower(), "case"
        if self.language == "de":
            yield typed.capitalize(), "case"
        yield local.get("inflected") or _lemma(typed, self.language), "inflected"

    def _hits(self, members: list[Member], spelling: str, pos: str) -> dict[str, list[Member]]:
        """The word's own listings by synset. A reply may also hold its synonyms and unaccented look-alikes."""
        hits: dict[str, list[Member]] = {}
        for member in self._admitted(members):
            if folded(member["lemma"]) == folded(plain(spelling)) and pos in ("", member["synset"][-1:]):
                hits.setdefault(member["synset"], []).append(member)
        return hits

    def _admitted(self, members: list[Member]) -> list[Member]:
        return [
            member for member in members if member["language"] == self.language and self.included.admits(member)
        ]

    def _known(self, hits: list[Member]) -> int:
        """The number of the WordNet synset that makes a request needless, or -1."""
        offsets = [member["wordnet"] for member in hits] if self.language == "en" else []
        return int(self.wordnet.id_index.find(offsets).max(initial=-1))

    def _candidate(self, id: str, number: int, concept: Concept | None) -> Candidate | None:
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
        return Candidate(id, number, synset, own or english)

    def described(self, concept: Concept) -> Synset:
        return Synset(
            gloss="; ".join(concept["glosses"].get(self.language, ())),
            examples=concept["examples"].get(self.language, []),
            members=list(
                {folded(m["lemma"]): m["lemma"] for m in self._admitted(concept["members"])[::-1]}.values()
            ),
        )

    def _is_instance(self, number: int) -> bool:
        first, last = self.wordnet.relations.starts[number : number + 2]
        return bool(np.any(self.wordnet.relation_kinds[first:last] == Relation.INSTANCE_OF))


def described(wordnet: Lexicon, number: int) -> Synset:
    return Synset(
        gloss=wordnet.glosses[number],
        examples=wordnet.examples[number].splitlines(),
        members=wordnet.terms.take(wordnet.members[number]),
    )


def _lemma(form: str, language: str) -> str:
    from sensemill.text.lemmas import inflections

    return inflections(language).get(form, "")


def _distinct(spellings: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    seen = {""}
    for spelling, match in spellings:
        if spelling not in seen:
            seen.add(spelling)
            yield spelling, match
