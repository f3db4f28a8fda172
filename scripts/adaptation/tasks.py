"""What the heads learn from: whole sentences, with the senses and the word classes of their words."""

import lzma
import random
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scripts.adaptation.material import Entry, by_relatives, is_held_out, read_entries, read_semcor
from sensemill.encoders.descriptions import Description, describe
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.language.grammar import FUNCTION
from sensemill.lexicons import Lexicon
from sensemill.text.formats import conllu

_WITHOUT_GLOSS = 5  # one entry in so many is also described by related words alone
_EXAMPLE_WORTH = 0.6  # beside a tagged use; examples are short and easy
_HELD_OUT = 10  # one treebank sentence in so many
_CLASSES = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", "PROPN": "name"}


class Task(NamedTuple):
    """A word in a sentence. It has a class to learn, or -1, and perhaps `answers` among an entry's senses."""

    start: int
    end: int
    source: str
    held_out: bool
    word_class: int
    entry: tuple[str, str] | None = None
    answers: tuple[int, ...] = ()
    worth: float = 1.0


@dataclass
class Tasks:
    """`senses` has each entry's places in `descriptions`, and `plain_senses` those with no gloss."""

    by_text: dict[str, list[Task]] = field(default_factory=lambda: defaultdict(list))
    descriptions: list[Description] = field(default_factory=list)
    senses: dict[tuple[str, str], range] = field(default_factory=dict)
    plain_senses: dict[tuple[str, str], range] = field(default_factory=dict)

    @property
    def words(self) -> list[Task]:
        return [task for own in self.by_text.values() for task in own]

    def add_senses(self, descriptions: list[Description]) -> range:
        self.descriptions += descriptions
        return range(len(self.descriptions) - len(descriptions), len(self.descriptions))


def read_tasks(training: Path, wordnet: Lexicon) -> Tasks:
    tasks = Tasks()
    semcor = training / "semcor.jsonl.xz"
    entries = {(entry.lemma, entry.pos): entry for entry in read_entries(semcor, wordnet)}
    for sentence in read_semcor(semcor):
        for use in sentence["uses"]:
            tasks.by_text[sentence["text"]].append(_tagged(sentence, use, entries, wordnet))
    for key, entry in entries.items():
        for synset, examples in entry.examples.items():
            for before, word, after in examples:
                span = (len(before) + 1, len(before) + 1 + len(word))
                task = Task(*span, "examples", False, -1, key, (entry.synsets.index(synset),), _EXAMPLE_WORTH)
                tasks.by_text[f"{before} {word} {after}"].append(task)
    generator = random.Random(0)
    for key in dict.fromkeys(task.entry for task in tasks.words if task.entry):
        lemma, synsets = entries[key].lemma, entries[key].synsets
        tasks.senses[key] = tasks.add_senses([describe(wordnet, lemma, own, synsets) for own in synsets])
        if zlib.crc32(lemma.encode()) % _WITHOUT_GLOSS == 0:
            plain = [by_relatives(wordnet, lemma, synset, generator) for synset in synsets]
            tasks.plain_senses[key] = tasks.add_senses(plain)
    for path in sorted(training.glob("*-ud.conllu.xz")):
        _add_treebank(tasks, path)
    return tasks


def _tagged(sentence: dict, use: dict, entries: dict[tuple[str, str], Entry], wordnet: Lexicon) -> Task:
    # SemCor does not tell names from other nouns.
    is_lower = sentence["text"][use["start"] : use["end"]].islower()
    word_class = WORD_CLASSES.index(use["pos"]) if is_lower or use["pos"] != "n" else -1
    task = Task(use["start"], use["end"], "semcor", is_held_out(sentence), word_class)
    key = (use["word"], use["pos"])
    labelled = wordnet.id_index.find(use["senses"]).tolist()
    synsets = entries[key].synsets if key in entries else []
    answers = tuple(place for place, synset in enumerate(synsets) if synset in labelled)
    return task._replace(entry=key, answers=answers) if answers else task


def _add_treebank(tasks: Tasks, path: Path) -> None:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for number, block in enumerate(conllu.blocks(file, path.name)):
            text, lines = conllu.written_out(block)
            for line in lines:
                if any(map(str.isalpha, text[line.start : line.end])) and line.tag not in ("X", "SYM"):
                    is_copula = block[line.place].split("\t")[7] == "cop"
                    word_class = WORD_CLASSES.index("v" if is_copula else _CLASSES.get(line.tag, FUNCTION))
                    task = Task(line.start, line.end, path.name[:2], number % _HELD_OUT == 0, word_class)
                    tasks.by_text[text].append(task)
