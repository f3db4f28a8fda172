"""How the pages word and write things."""

import re
from typing import Any
from urllib.parse import urlencode

from sensemill.kinds import Review
from sensemill.language.codes import ENGLISH_NAMES
from sensemill.resources import catalogue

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
    "explained",
    "for_people",
)

LANGUAGES = dict(
    sorted(((code, ENGLISH_NAMES[code]) for code in catalogue.languages()), key=lambda pair: pair[1])
)
FORMAT_NAMES = {"xlsx": "Excel", "csv": "CSV", "tsv": "TSV", "jsonl": "JSON Lines", "parquet": "Parquet"}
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
    "not_in_model": "too rare for the model",
    "debris": "noise in the corpus",
    "foreign": "another language",
    "missing multiword": "missing phrase",
    "unlinked": "fits no sense",
    "linked": "has a sense",
}
_EXPLANATIONS = {
    "agrees": "The sense that the lexicon lists first is also the usual one.",
    "disagrees": "The usual sense is one that the lexicon lists later.",
    "only sense": "The lexicon has one sense for the word, so there was nothing to choose.",
    "unknown": "The lexicon has neither this word nor one that it is a form of.",
    "unknown_tag": "Write noun, verb, adjective or adverb, or leave the part of speech out.",
    "function_word": "A word of grammar, such as an article or a preposition. Most lexicons leave these out.",
    "no_finding": "The uses that were read fit the lexicon's senses.",
    "no_vector": "The published method needs a vector for the word, and the vectors lack it.",
    "too_rare": "The corpus has too few uses of the word for an answer.",
    "not_in_model": "The model's corpus had too few uses of the word.",
    "not_in_text": "No form of the word stands in the sentence.",
    "no_context": "The sentence has nothing besides the word to judge it by.",
    "failed": "The work on it went wrong. The tab Failures says why.",
    "missing sense": "Many uses are alike, and none of the word's senses fits them.",
    "missing multiword": "Many uses stand in one fixed phrase that the lexicon lacks.",
    "missing headword": "The corpus often has this word, and the lexicon lacks it.",
    "unattested sense": "The lexicon expects this sense to be common, and the corpus hardly has it.",
    "name": "The word is used as a name of a person, place or thing.",
    "foreign": "The uses stand among the words of another language.",
    "debris": "The uses are parts of formulas, tables or abbreviations, or old spellings of another word.",
    "more": "The sense has a clearly larger share of the word's uses than in the other corpus.",
    "less": "The sense has a clearly smaller share of the word's uses than in the other corpus.",
    "steady": "Chance alone could explain the difference between the corpora.",
    "linked": "A prototype is a group of like uses that the model has learnt. This one fits a listed sense.",
    "unlinked": "A prototype is a group of like uses that the model has learnt. No listed sense fits this one.",
    "likely listed": "The use probably has one of the lexicon's senses.",
    "likely unlisted": "The use probably has a sense that the lexicon lacks.",
}
# What a message for the command line says, and what the pages say in its place.
_REWORDINGS = [
    (r"; get .* elsewhere and save it as .*", "; try again later, or upload the file under Resources"),
    (r": it is no .*`sensemill resources list` shows", "; choose one of those offered"),
    (r"; (run )?`sensemill runs retry \d+`[^;]*", "; try the run again"),
    (r"[;:] [^;:]*`(?:sensemill|pip) [^;]*", ""),
    (r"SENSEMILL_\w+|TMPDIR", "the server's settings"),
    (r"--lang\b", "the field Language"),
    (r"--([a-z][\w-]*)(?: [A-Z]+\b)?", r"the field “\1”"),
    (r"(?<![\w:/])/(?:[^\s/:,]+/)+", ""),
]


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


def explained(group: str) -> str:
    return _EXPLANATIONS.get(group, "")


def for_people(message: str) -> str:
    """A message without the flags, commands, variables and paths that only a server's keeper can use."""
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return message if re.match(r"\S+\.\w+[,:]", message) else sentence(message)  # a file keeps its name


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
