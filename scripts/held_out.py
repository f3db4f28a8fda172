"""The SemCor documents that the encoder was not trained on, for fitting whatever comes after it."""

from collections import defaultdict

import numpy as np

from benchmarks.inputs import DATA
from scripts.adaptation.material import is_held_out, read_semcor
from sensemill import Store, load_lexicon
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs
from sensemill.records import Label, Use, Word
from sensemill.scoring.job import SCORE, ScoreOptions


def held_out_sentences() -> list[dict]:
    return list(filter(is_held_out, read_semcor(DATA / "training" / "semcor.jsonl.xz")))


def labels_by_word(sentences: list[dict]) -> dict[Word, list[Label]]:
    labels = defaultdict(list)
    for sentence in sentences:
        for use in sentence["uses"]:
            own = Use(use["word"], sentence["text"], use["pos"], "en", use["start"], use["end"])
            labels[Word(use["word"], use["pos"])].append(Label(own, tuple(use["senses"])))
    return labels


def inputs_without(labels: dict[Word, list[Label]], model=None) -> Inputs:
    """What `score` opens for English, with these uses taken out of WordNet's tag counts."""
    named = Named("en", {"model": model}, Store())
    inputs = Inputs("en", SCORE.choose(named.choice("en"), ScoreOptions()), named.store)
    wordnet = load_lexicon()
    counts = wordnet.counts.copy()
    entries = wordnet.find(list(labels)).entries
    for place, own in enumerate(labels.values()):
        synsets = wordnet.id_index.find([sense for label in own for sense in label.senses])
        for entry in entries[place].tolist():
            senses = slice(*wordnet.senses.starts[entry : entry + 2])
            counts[senses] -= (wordnet.senses[entry][:, None] == synsets).sum(axis=1).astype(counts.dtype)
    inputs.lexicon.counts = np.maximum(counts, 0)
    return inputs
