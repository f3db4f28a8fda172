"""The words that stand around some uses."""

import math
from collections import Counter

import numpy as np

from sensemill.evidence.concordance import Sample
from sensemill.language.spelling import stop_words

_WIDTH = 5  # words on each side
_SHOWN = 8
_RARE = 20  # added to a word's uses, since meeting a rare word twice is mostly one text's doing


def typical_neighbours(sample: Sample) -> str:
    """The words that are near these uses most often, beside how common they are."""
    near = Counter[str]()
    expected: dict[str, float] = {}
    for number, corpus in enumerate(sample.corpora):
        positions = sample.positions[sample.numbers == number]
        stop = stop_words(corpus.language)
        for own, row in zip(corpus.tokens[positions], corpus.contexts(positions, _WIDTH), strict=True):
            ids = np.unique(row[(row >= 0) & (row != own)])
            for word, uses in zip(corpus.words.take(ids), corpus.frequencies[ids].tolist(), strict=True):
                if len(word) > 1 and word[0].isalpha() and word not in stop:
                    near[word] += 1
                    expected[word] = 2 * _WIDTH * len(sample) * (uses + _RARE) / len(corpus)
    merits = {word: count * math.log1p(count / expected[word]) for word, count in near.items() if count > 1}
    return ", ".join(sorted(merits, key=lambda word: (-merits[word], word))[:_SHOWN])
