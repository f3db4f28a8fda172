"""What the adaptation learns from: SemCor's tagged uses, WordNet's examples, and a text for each sense."""

import json
import lzma
import random
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sensemill.lexicons import Lexicon

_HELD_OUT = 16  # one SemCor document in so many is never trained on
_GLOSS_WORDS = 24
_ENDINGS = "s|es|d|ed|ing|r|er|st|est"


class Marked(NamedTuple):
    """A text cut around the word whose vector is wanted."""

    before: str
    word: str
    after: str


@dataclass
class Entry:
    """A lemma and part of speech with several senses. Uses are listed by synset."""

    lemma: str
    synsets: list[int]
    tagged: dict[int, list[Marked]] = field(default_factory=lambda: defaultdict(list))
    examples: dict[int, list[Marked]] = field(default_factory=lambda: defaultdict(list))
    held_out: list[tuple[Marked, set[int]]] = field(default_factory=list)


def read_entries(semcor: Path, wordnet: Lexicon) -> list[Entry]:
    entries = {}
    for number, (lemma, pos, _) in enumerate(wordnet.words()):
        synsets = wordnet.senses[number].tolist()
        if len(synsets) > 1 and lemma == lemma.lower():
            entries[lemma, pos] = Entry(lemma, synsets)
            _add_examples(entries[lemma, pos], wordnet)
    with lzma.open(semcor, "rt", encoding="utf-8") as file:
        for sentence in map(json.loads, file):
            held_out = zlib.crc32(sentence["document"].encode()) % _HELD_OUT == 0
            for use in sentence["uses"]:
                if entry := entries.get((use["word"], use["pos"])):
                    synsets = set(wordnet.id_index.find(use["senses"]).tolist()) & set(entry.synsets)
                    _add_use(entry, _marked(sentence["text"], use["start"], use["end"]), synsets, held_out)
    return list(entries.values())


def describe(wordnet: Lexicon, lemma: str, synset: int) -> Marked:
    """A sense as `word: synonyms, hypernym; gloss`."""
    related = _words(wordnet, [synset], lemma, 3) + _words(wordnet, wordnet.hypernyms[synset][:1], lemma, 1)
    gloss = " ".join(wordnet.glosses[synset].split()[:_GLOSS_WORDS])
    return Marked("", lemma, f": {', '.join(related)}; {gloss}" if related else f": {gloss}")


def describe_without_gloss(wordnet: Lexicon, lemma: str, synset: int, generator: random.Random) -> Marked:
    """A sense as a lexicon like SALDO knows it: by a few related words."""
    neighbours = wordnet.neighbours[synset].tolist()
    related = _words(wordnet, [synset], lemma, 2) + _words(wordnet, wordnet.hypernyms[synset][:1], lemma, 1)
    for neighbour in generator.sample(neighbours, min(4, len(neighbours))):
        related += _words(wordnet, [neighbour], lemma, 1)
    return Marked("", lemma, f": {', '.join(dict.fromkeys(related))}")


def _words(wordnet: Lexicon, synsets, lemma: str, most: int) -> list[str]:
    members = [word for synset in synsets for word in wordnet.terms.take(wordnet.members[synset])]
    return [word for word in members if word.lower() != lemma][:most]


def _add_use(entry: Entry, use: Marked, synsets: set[int], held_out: bool) -> None:
    if synsets and held_out:
        entry.held_out.append((use, synsets))
    elif len(synsets) == 1:
        entry.tagged[min(synsets)].append(use)


def _add_examples(entry: Entry, wordnet: Lexicon) -> None:
    """A synset's examples are of any of its members, so only those that hold this lemma count."""
    texts = [(synset, text) for synset in entry.synsets for text in wordnet.examples[synset].splitlines()]
    if not texts:
        return
    stem = re.escape(entry.lemma.removesuffix("e"))
    form = re.compile(rf"\b{stem}(?:e|{re.escape(entry.lemma[-1])})?(?:{_ENDINGS})?\b", re.IGNORECASE)
    for synset, text in texts:
        if match := form.search(text):
            entry.examples[synset].append(_marked(text, *match.span()))


def _marked(text: str, start: int, end: int) -> Marked:
    pieces = (text[:start], text[start:end], text[end:])
    return Marked(*(piece.replace("``", '"').replace("''", '"').strip() for piece in pieces))
