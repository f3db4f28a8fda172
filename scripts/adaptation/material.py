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

from sensemill.encoders import descriptions
from sensemill.lexicons import Lexicon

_HELD_OUT = 16  # one SemCor document in so many is never trained on
_ENDINGS = "s|es|d|ed|ing|r|er|st|est"


class Around(NamedTuple):
    """A text cut around the word whose vector is wanted."""

    before: str
    word: str
    after: str


@dataclass
class Entry:
    """A lemma and part of speech with several senses. Uses are listed by synset."""

    lemma: str
    pos: str
    synsets: list[int]
    tagged: dict[int, list[Around]] = field(default_factory=lambda: defaultdict(list))
    examples: dict[int, list[Around]] = field(default_factory=lambda: defaultdict(list))
    held_out: list[tuple[Around, set[int]]] = field(default_factory=list)


def read_entries(semcor: Path, wordnet: Lexicon) -> list[Entry]:
    entries = {}
    for number, (lemma, pos, _) in enumerate(wordnet.words()):
        synsets = wordnet.senses[number].tolist()
        if len(synsets) > 1 and lemma == lemma.lower():
            entries[lemma, pos] = Entry(lemma, pos, synsets)
            _add_examples(entries[lemma, pos], wordnet)
    for sentence in read_semcor(semcor):
        for use in sentence["uses"]:
            if entry := entries.get((use["word"], use["pos"])):
                synsets = set(wordnet.id_index.find(use["senses"]).tolist()) & set(entry.synsets)
                around = _marked(sentence["text"], use["start"], use["end"])
                _add_use(entry, around, synsets, is_held_out(sentence))
    return list(entries.values())


def read_semcor(path: Path) -> list[dict]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def is_held_out(sentence: dict) -> bool:
    return zlib.crc32(sentence["document"].encode()) % _HELD_OUT == 0


def describe(wordnet: Lexicon, lemma: str, synset: int) -> Around:
    return Around("", lemma, f": {descriptions.describe(wordnet, lemma, synset).explanation}")


def describe_without_gloss(wordnet: Lexicon, lemma: str, synset: int, generator: random.Random) -> Around:
    return Around("", lemma, f": {by_relatives(wordnet, lemma, synset, generator).explanation}")


def by_relatives(
    wordnet: Lexicon, lemma: str, synset: int, generator: random.Random
) -> descriptions.Description:
    """A sense as a lexicon like SALDO knows it: by a few related words."""
    neighbours = wordnet.neighbours[synset].tolist()
    relatives = [
        *wordnet.hypernyms[synset][:1].tolist(),
        *generator.sample(neighbours, min(4, len(neighbours))),
    ]
    return descriptions.describe_by_relatives(wordnet, lemma, synset, relatives)


def _add_use(entry: Entry, use: Around, synsets: set[int], held_out: bool) -> None:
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


def _marked(text: str, start: int, end: int) -> Around:
    pieces = (text[:start], text[start:end], text[end:])
    return Around(*(piece.replace("``", '"').replace("''", '"').strip() for piece in pieces))
