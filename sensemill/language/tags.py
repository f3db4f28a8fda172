"""Parts of speech, read from the tag sets of corpora and the labels of dictionaries."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

OPEN_CLASSES = ("n", "v", "a", "r")
NAME = "name"
CLOSED_CLASSES = ("adposition", "pronoun", "conjunction", "numeral", "particle", "interjection", "modal")
"""The classes of function words. A determiner counts as a pronoun, as many lexicons have it."""

CLASSES = ("", *OPEN_CLASSES, NAME, *CLOSED_CLASSES)
"""A stored corpus numbers its tokens' classes by their places here, so new ones go last."""

_ANY = "any"
_LIST_MARK = re.compile(r"\s*(?:[,/;&+]|\b(?:or|and)\b)\s*")
_PIECE = re.compile(r"[^\W_]+\$?")


class Tag(NamedTuple):
    """What a tag says of a word. No `classes` means any.

    The `fallback` class counts only for a word that has no reading in the others.
    """

    classes: tuple[str, ...] = ()
    inflected: bool = False
    fallback: str = ""


@lru_cache(4096)
def read_tag(text: str, language: str = "") -> Tag | None:
    """None for a tag that is not understood. Some, such as `s` and `pp`, depend on the language."""
    text = text.strip().casefold()
    if not _PIECE.search(text):
        return Tag()
    first, *others = (_read_part(part, language) for part in _LIST_MARK.split(text))
    if first is None or not first.classes:
        return first
    # After a comma comes either another class or a feature, as in `S,m,inan`.
    listed = [first, *others] if all(others) else [first]
    classes = tuple(dict.fromkeys(name for tag in listed if tag for name in tag.classes))
    return first._replace(classes=classes, inflected=first.inflected or _has_inflection(text, language))


@lru_cache(4096)
def read_pos(text: str, language: str = "") -> str:
    """A tag as results have it: `n`, `v`, `a` or `r`, or else itself in lower case. Empty means any."""
    own = text.strip().rstrip(".").casefold()
    tag = read_tag(text, language)
    if tag is None or own in _sets()["kept"]:
        return own
    if not tag.classes:
        return ""
    first = "n" if tag.classes == (NAME,) else tag.classes[0]
    return first if first in OPEN_CLASSES else own


def class_of(tag: str, language: str) -> str:
    """The class of a lexicon's tag, or nothing for any. A tag that is not understood is a class of its own."""
    known = read_tag(tag, language)
    return tag if known is None else "".join(known.classes[:1])


def each_pos(text: str, language: str) -> list[str]:
    """`read_pos` for each tag of a label such as `noun, verb`."""
    parts = _LIST_MARK.split(text.strip())
    if len(parts) == 1 or not all(read_tag(part, language) for part in parts):
        parts = [text]
    return list(dict.fromkeys(read_pos(part, language) for part in parts))


@lru_cache(4096)
def shortest_tag(text: str) -> str:
    """`n`, `v`, `a` or `r` if the tag means just that in every language, and else the tag as it was typed."""
    pos = read_pos(text)
    same = all(read_tag(text, language) == Tag((pos,)) for language in ["", *_sets()["languages"]])
    return pos if same or pos == text.strip().casefold() else text.strip()


def is_tag(text: str) -> bool:
    """Whether a cell is a tag in some language. A phrase such as "a stone" only starts like one."""
    parts = text.casefold().replace(",", " ").split()
    if len(parts) > 1 and not all(map(is_tag, parts)):
        names_class = len(parts) <= 3 and any(part in _sets()["words"] for part in parts)
        if not names_class and " " in text.strip():
            return False
    tags = (read_tag(text, language) for language in ["", *_sets()["languages"]])
    return any(tag and tag.classes for tag in tags)


def _read_part(text: str, language: str) -> Tag | None:
    """By the whole tag, by its first piece as in `NN.NEU.SIN`, or by a full word as in `phrasal verb`."""
    pieces = _PIECE.findall(text)
    later_words = [piece for piece in pieces[1:] if piece in _sets()["words"]]
    for spelling in [" ".join(pieces), " ".join(pieces[:2]), *later_words[:1], *pieces[:1]]:
        for pattern, tag in _patterns(language):
            if pattern.fullmatch(spelling):
                return tag
    return None


def _has_inflection(text: str, language: str) -> bool:
    marks = _sets()["inflection"]
    return any(re.search(marks[own], text) for own in ("all", language) if own in marks)


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], Tag]]:
    """The language's own tags come before those that mean the same everywhere."""
    tables = [_sets()["languages"].get(language, {}), _sets()["all"]]
    return [(re.compile(pattern), _meaning(key)) for table in tables for key, pattern in table.items()]


def _meaning(key: str) -> Tag:
    """From a key of tags.toml, such as `v inflected` or `a, else pronoun`."""
    main, _, fallback = key.partition(", else ")
    classes = tuple(name for name in main.split() if name not in ("inflected", _ANY))
    return Tag(classes, "inflected" in main.split(), "n" if classes == (NAME,) else fallback)


@cache
def _sets() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("tags.toml").read_text("utf-8"))
