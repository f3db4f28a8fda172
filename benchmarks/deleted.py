"""Regenerates the figure for deleted senses in docs/accuracy.md.

    python -m benchmarks.deleted

It takes 200 nouns that have a sense with a quarter of their SemCor tags and a topic of its own, hides that
sense for 50 of them, and measures the average precision with which `discover` ranks those 50 on the English
corpus.
"""

import random
import zlib
from collections import Counter
from typing import NamedTuple

import numpy as np

from benchmarks import inputs
from benchmarks.accuracy import replace_section
from sensemill import discover, load_corpus, load_lexicon

NOUNS, HIDDEN = 200, 50
LEAST_SHARE = 0.25
FEWEST_TAGS = 8
FEWEST_USES = 200


class Noun(NamedTuple):
    """`others` are all of its senses, in any part of speech, but the one that may be `hidden`."""

    word: str
    hidden: str
    others: list[str]


def english_corpus():
    return load_corpus(inputs.corpus_files("en"), language="en", lexicon=load_lexicon())


def nouns(corpus, *, for_fitting: bool) -> list[Noun]:
    """Half of all such nouns are for fitting and the other half for reporting, each in a fixed random order."""
    wordnet = load_lexicon()
    generator = random.Random(0)
    found = []
    for entry, word in enumerate(wordnet.words()):
        counts = wordnet.counts[slice(*wordnet.senses.starts[entry : entry + 2])]
        is_plain = word.pos == "n" and word.word.isalpha() and word.word.islower() and len(word.word) > 2
        if not is_plain or len(counts) < 2 or counts.sum() < FEWEST_TAGS:
            continue
        synsets = wordnet.senses[entry]
        topics = wordnet.topics.take(synsets)
        is_alone = np.array([Counter(topics)[topic] == 1 for topic in topics])
        possible = wordnet.ids.take(synsets[is_alone & (counts >= LEAST_SHARE * counts.sum())])
        (id,) = corpus.find([word.word])
        if possible and id >= 0 and corpus.uses[id] >= FEWEST_USES:
            hidden = generator.choice(possible)
            every = wordnet.ids.take(wordnet.synsets_of([word._replace(pos="")], any_case=True).values)
            found.append(Noun(word.word, hidden, [sense for sense in every if sense != hidden]))
    generator.shuffle(found)
    return [noun for noun in found if zlib.crc32(noun.word.encode()) % 2 == for_fitting]


def average_precision(scores, is_hidden) -> float:
    """Words that score alike count as found together."""
    scores, is_hidden = np.asarray(scores), np.asarray(is_hidden)
    return float(np.mean([is_hidden[scores >= score].mean() for score in scores[is_hidden]]))


def main() -> None:
    corpus = english_corpus()
    chosen = nouns(corpus, for_fitting=False)[:NOUNS]
    listed = {noun.word: noun.others for noun in chosen[:HIDDEN]}
    best = Counter()
    for row in discover([noun.word for noun in chosen], corpus=corpus, listed=listed):
        if row.kind == "missing sense":
            best[row.word] = max(best[row.word], row.score)
    scores = np.array([best[noun.word] for noun in chosen])
    is_hidden = np.arange(len(chosen)) < HIDDEN
    draws = np.random.default_rng(0).integers(len(chosen), size=(1000, len(chosen)))
    low, high = np.percentile([average_precision(scores[own], is_hidden[own]) for own in draws], [2.5, 97.5])
    figure = f"{average_precision(scores, is_hidden):.2f} ({low:.2f}–{high:.2f})"
    table = ["| nouns | with a hidden sense | chance | `discover` |", "|---|---|---|---|"]
    replace_section(
        "deleted", [*table, f"| {len(chosen)} | {HIDDEN} | {HIDDEN / len(chosen):.2f} | {figure} |"]
    )


if __name__ == "__main__":
    main()
