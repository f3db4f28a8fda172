"""Finds the tokens of a text, a whole block at a time."""

import sys
import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.language.segmenting import UNSPACED_LANGUAGES, words_of

_OTHER, _LETTER, _DIGIT, _JOINER, _NUMBER_JOINER, _SPACE = range(6)


class Tokens(NamedTuple):
    """The tokens of `text`. A form is followed by a tab and its lemma where the file gives one.

    `classes` has each token's place in `tags.CLASSES`, if the file has tags.
    """

    text: str
    forms: list[str]
    starts: Array
    ends: Array
    classes: Array | None = None


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


@cache
def _classes() -> Array:
    characters = np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1")
    classes = np.full(len(characters), _OTHER, np.uint8)
    classes[np.strings.isalpha(characters)] = _LETTER
    classes[[point for point in range(0x300, 0x3100) if unicodedata.category(chr(point))[0] == "M"]] = _LETTER
    classes[np.strings.isdecimal(characters)] = _DIGIT
    classes[np.strings.isspace(characters)] = _SPACE
    classes[code_points("-‐‑'’\N{SOFT HYPHEN}\N{ZERO WIDTH NON-JOINER}")] = _JOINER
    classes[code_points(".,:")] = _NUMBER_JOINER
    return classes


def tokenize(text: str, language: str = "", *, tokenized: bool = False) -> Tokens:
    """Words and numbers, without punctuation; or, if `tokenized`, whatever white space separates."""
    points = code_points(text)
    classes = _classes().take(points)
    inside = classes != _SPACE if tokenized else _in_words(points, classes)
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    blanked = np.where(inside, points, np.uint32(ord(" ")))
    tokens = Tokens(text, str(blanked.data, "utf-32-le").split(), edges[::2], edges[1::2])
    return _segmented(tokens, language) if language in UNSPACED_LANGUAGES and not tokenized else tokens


def _segmented(runs: Tokens, language: str) -> Tokens:
    words = [words_of(run, language) for run in runs.forms]
    forms = [form for own in words for form in own]
    lengths = np.array([len(form) for form in forms], np.int64)
    # What lies between the runs moves all of a run's words alike.
    skipped = runs.ends - np.cumsum(runs.ends - runs.starts)
    ends = np.cumsum(lengths) + np.repeat(skipped, [len(own) for own in words])
    return Tokens(runs.text, forms, ends - lengths, ends)


def _in_words(points: Array, classes: Array) -> Array:
    """Hyphens and apostrophes hold a word together, as do the marks in 3.14 and in Swedish EU:s."""
    inside = (classes == _LETTER) | (classes == _DIGIT)
    marks = np.flatnonzero(inside[:-2] & ~inside[1:-1] & inside[2:] & (classes[1:-1] != _SPACE)) + 1
    in_number = (classes[marks - 1] == _DIGIT) & (classes[marks + 1] == _DIGIT)
    short = ~(inside.take(marks + 2, mode="clip") & inside.take(marks + 3, mode="clip"))
    ending = (points[marks] == ord(":")) & (points[marks + 1] >= ord("a")) & short
    joins = (classes[marks] == _JOINER) | ((classes[marks] == _NUMBER_JOINER) & in_number) | ending
    inside[marks[joins]] = True
    return inside


def runs_on(tokens: Tokens) -> Array:
    """Whether each token is followed by another on the same line, with nothing but space between them."""
    points = code_points(tokens.text)
    visible = (_classes().take(points) != _SPACE) | (points == ord("\n"))
    before = np.concatenate([[0], np.cumsum(visible, dtype=np.int32)])
    follows = np.zeros(len(tokens.starts), bool)
    follows[:-1] = before[tokens.starts[1:]] == before[tokens.ends[:-1]]
    return follows
