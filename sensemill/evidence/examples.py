"""Chooses sentences that would serve as a dictionary's examples."""

import math
import re
from collections.abc import Sequence

import numpy as np

from sensemill.arrays import Array
from sensemill.language.lemmas import frequencies
from sensemill.records import Use

_WORD = re.compile(r"[^\W\d_]+")
_WHOLE = re.compile(r"""["“„«»'‘¿¡]?[^\W\d_].*[^\W_]["”“«»'’)]?[.!?。！？]["”“«»'’]?""")
_CLUTTER = re.compile(r"[\d()\[\]{}<>/\\|@#*=_+%&~^§]|--|\.\.\.|\w\.\w")
_PAUSE = re.compile(r"[,;:–—]")
_QUOTE = re.compile(r'["“”„«»]')
_WORDS = range(7, 19)  # fewer show too little, and more do not fit an entry
_COMMON = 2e-6  # a word with this share of running text is among the commonest 20,000 or so
_SAME_WORDS = 0.4  # two sentences that share so many of their words are one example
_CERTAINTY_WEIGHT = 4.0  # a sure sense is worth more than a plain sentence


def plainness(use: Use) -> float:
    """At most 0, for a whole, short sentence of common words. Each unit below is one clear fault."""
    text = use.text.strip()
    words = _WORD.findall(text)
    others = _WORD.findall(f"{use.text[: use.start]} {use.text[use.end :]}")
    shares = frequencies(use.language)
    rare = sum(shares.get(word.casefold(), 0) < _COMMON for word in others) if shares else 0
    faults = [
        3 * (not _WHOLE.fullmatch(text) or text[0].islower() or len(_QUOTE.findall(text)) % 2),
        0.7 * max(0, _WORDS.start - len(words)) + 0.12 * max(0, len(words) - _WORDS.stop),
        0.5 * min(6, len(_CLUTTER.findall(text))),
        0.3 * rare,
        0.15 * len(_PAUSE.findall(text)),
        0.15 * sum(word[0].isupper() for word in words[1:]) * (use.language != "de"),
    ]
    return -sum(faults)


def best_examples(uses: Sequence[Use], certainties: Array, count: int) -> list[Use]:
    """Up to `count` that are plain, surely of the sense, and unlike each other."""
    merits = [
        round(plainness(use) + _CERTAINTY_WEIGHT * math.log(max(certainty, 1e-9)), 3)
        for use, certainty in zip(uses, certainties.tolist(), strict=True)
    ]
    return unlike_each_other([uses[place] for place in np.argsort(np.negative(merits), kind="stable")], count)


def unlike_each_other(uses: Sequence[Use], count: int) -> list[Use]:
    """The first `count` that do not repeat an earlier one."""
    chosen: list[tuple[Use, set[str]]] = []
    for use in uses:
        if len(chosen) == count:
            break
        words = set(use.text.lower().split())
        if all(len(words & other) < _SAME_WORDS * len(words | other) for _, other in chosen):
            chosen.append((use, words))
    return [use for use, _ in chosen]
