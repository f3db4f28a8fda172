"""How the pages word and write things."""

from typing import Any
from urllib.parse import urlencode

from sensemill.kinds import Review

FILTERS = (
    "number",
    "counted",
    "percent",
    "duration",
    "part_of_speech",
    "language_name",
    "group_name",
    "sentence",
    "orders",
)


LANGUAGES = {
    "en": "English",
    "fr": "French",
    "de": "German",
    "it": "Italian",
    "ru": "Russian",
    "es": "Spanish",
    "sv": "Swedish",
}
_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb", "pm": "proper name"}
_GROUPS = {
    "agrees": "the lexicon's first sense",
    "disagrees": "not the lexicon's first sense",
    "only sense": "the only listed sense",
    "unknown": "not in the lexicon",
    "unknown_tag": "its part of speech is not understood",
    "function_word": "a function word",
    "no_finding": "nothing was found",
    "more": "commoner in the corpus",
    "less": "rarer in the corpus",
    "steady": "no clear shift",
    "no_vector": "no vector",
    "too_rare": "too rare in the corpus",
    "not_in_text": "the word is not in the text",
    "name": "name",
    "no_context": "no known word around it",
}


def orders(review: Review) -> list[tuple[str, str]]:
    """The orders in which a run's items can be listed, the default first."""
    names = {
        "input": "Input order",
        "doubt": "Least certain first",
        "weight": review.by_weight,
        "word": "Alphabetical",
    }
    return sorted(names.items(), key=lambda pair: pair[0] != review.listed_by)


def url(path: str, /, **query: Any) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(share: float | None) -> str:
    """Never 0% or 100% for what is only near them."""
    if share is None:
        return "–"
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-6 else f"{share:.0%}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def part_of_speech(tag: str) -> str:
    return _CLASSES.get(tag, tag)


def language_name(code: str) -> str:
    return LANGUAGES.get(code, code)


def group_name(group: str) -> str:
    return _GROUPS.get(group, group)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
