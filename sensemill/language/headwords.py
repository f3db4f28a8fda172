"""The word in a headword as vocabulary lists print it: `to run`, `die Katze, -n`, `bank (n.)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensemill.language.tags import read_tag

# What may stand before a word, and the part of speech that it shows.
_BEFORE = {
    "en": {"v": "to", "n": "an?|the"},
    "de": {"v": "sich|zu", "n": "der/die|d(?:er|ie|as)|eine?"},
    "es": {"n": "el/la|el|l[ao]s?|una?"},
    "fr": {"v": "se|s'", "n": "le/la|un/une|l[ea]|les|l'|une?|des"},
    "it": {"n": "il/la|il|l[oae]|l'|gli|i|un[oa']?"},
    "nl": {"v": "zich", "n": "de|het|een"},
    "pt": {"n": "[oa]s?|uma?"},
    "sv": {"v": "att", "n": "en|ett"},
    "da": {"v": "at", "n": "en|et"},
    **{code: {"v": "å", "n": "en|ei|et"} for code in ("nn", "no")},
}
_NOTE = re.compile(r"\s*[(\[{<]([^)\]}>]*)[)\]}>]")
_TAG_AFTER = re.compile(r"(.+?)[\s/#|-]([^\s/#|]+)")
_STRESS = re.compile(r"(?<=[аеёиоуыэюя])['`´]", re.IGNORECASE)
# Numbers of a list's items and of homographs, and marks such as a star.
_AROUND = re.compile(r"^(?:\d+[.)]\s*|[\W_]+)+|(?<=[^\W\d])[\W\d_¹²³]+$")


class Headword(NamedTuple):
    """A guess at the word, with the tag that its notes give, if any."""

    word: str
    tag: str = ""


def headwords_in(text: str, language: str) -> Iterator[Headword]:
    """What a plain text that is no entry itself may stand for, the least changed first."""
    notes = [note for note in _NOTE.findall(text) if _names_a_class(note, language)]
    tag = notes[0] if notes else ""
    bare = _STRESS.sub("", _NOTE.sub("", text)).strip()
    yield from _without_article(bare, tag, language)
    # A lone letter in lower case is more often part of a phrase than a tag, unless it has its full stop.
    match = _TAG_AFTER.fullmatch(bare)
    if (
        match
        and _names_a_class(match[2], language)
        and (match[2] != match[2].lower() or not match[2].isalpha() or " " not in bare)
    ):
        yield from _without_article(match[1], match[2], language)
    if len(alternatives := re.split(r"\s*[,;/=]\s*", bare)) > 1:
        tags = [part for part in alternatives[1:] if _names_a_class(part, language)]
        for alternative in alternatives[:1] if tags or "/" not in bare else alternatives:
            yield from _without_article(alternative, tags[0] if tags else tag, language)


def bare_headword(text: str, language: str) -> str:
    """A dictionary's own headword without its article, its notes in brackets and its homograph's number."""
    bare = re.sub(r"(?<=[^\W\d]{3})[1-9¹²³]$|, -\w*$", "", _NOTE.sub("", text)).strip()
    return _after_article(bare, language).word


def _after_article(text: str, language: str) -> Headword:
    for pos, pattern in _BEFORE.get(language, {}).items():
        if match := re.fullmatch(rf"(?:{pattern})(?:(?<=')|\s)\s*(.+)", text, re.IGNORECASE):
            return Headword(match[1], pos)
    return Headword(text)


def _without_article(text: str, tag: str, language: str) -> Iterator[Headword]:
    text = _AROUND.sub("", text)
    yield Headword(text, tag)
    word, pos = _after_article(text, language)
    if pos:
        yield Headword(word, tag or pos)


def _names_a_class(text: str, language: str) -> bool:
    tag = read_tag(text, language)
    return bool(tag and tag.classes)
