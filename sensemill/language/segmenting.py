"""Finds the words of scripts that put no space between them. The libraries come with the extra `unspaced`."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sensemill.errors import ResourceError

UNSPACED_LANGUAGES = ("ja", "th", "zh")
UNSPACED_LETTER = re.compile("[\u0e00-\u0e7f\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")

_LONGEST = 5000  # characters; Sudachi refuses more than 49,149 bytes
_JAPANESE_ENDINGS = ("助動詞", "助詞")  # auxiliaries and particles


def words_of(run: str, language: str) -> list[str]:
    """The words of a run of letters and digits. Joined, they give it back."""
    if not UNSPACED_LETTER.search(run):
        return [run]
    cut = _cutter(language)
    return [
        word for start in range(0, len(run), _LONGEST) for word in cut(run[start : start + _LONGEST]) if word
    ]


def japanese_lemma(form: str) -> str:
    """The dictionary form of a word with its endings: 食べました is 食べる."""
    if not UNSPACED_LETTER.search(form) or len(form) > _LONGEST:
        return form
    first, *rest = _japanese_morphemes(form)
    is_one_word = all(own.part_of_speech()[0] in _JAPANESE_ENDINGS for own in rest)
    return first.dictionary_form() if is_one_word else form


@cache
def has_japanese() -> bool:
    """A list of lemmas does without it."""
    return all(map(find_spec, ("sudachipy", "sudachidict_core")))


def is_short(word: str) -> bool:
    """Whether it has too few letters to be more than an abbreviation. A Chinese character is a word."""
    return len(word) < 3 and not UNSPACED_LETTER.search(word)


@cache
def _cutter(language: str) -> Callable[[str], list[str]]:
    if language == "ja":
        return lambda text: [own.surface() for own in _japanese_morphemes(text)]
    if language == "th":
        return _library("pythainlp.tokenize").word_tokenize
    return _library("rjieba").cut


def _japanese_morphemes(text: str) -> Any:
    return _sudachi().tokenizer().tokenize(text)  # a tokenizer serves one thread, and costs little


@cache
def _sudachi() -> Any:
    _library("sudachidict_core")
    return _library("sudachipy").Dictionary()


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise ResourceError(
            'Chinese, Japanese and Thai text needs an extra: run `pip install ".[unspaced]"` in the checkout'
        ) from None
