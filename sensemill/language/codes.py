"""Language codes, read in any usual spelling."""

from collections.abc import Container
from functools import lru_cache

from sensemill.errors import InputError

_NAMES = {
    "ar": "arabic",
    "de": "german deutsch",
    "en": "english",
    "es": "spanish español",
    "fi": "finnish suomi",
    "fr": "french français",
    "he": "hebrew",
    "it": "italian italiano",
    "ja": "japanese 日本語",
    "nl": "dutch nederlands",
    "no": "norwegian norsk",
    "pl": "polish polski",
    "pt": "portuguese português",
    "ru": "russian русский",
    "sh": "hbs",  # langcodes takes Serbo-Croatian for Serbian
    "sv": "swedish svenska",
    "zh": "chinese 中文",
}
_LANGUAGE_NAMES = {name: code for code, names in _NAMES.items() for name in [code, *names.split()]}

USUAL_CODES = {"arb": "ar", "cmn": "zh", "fil": "tl", "nb": "no", "zsm": "ms"}
"""Wordnets name the standard variety, where people and BabelNet name the language."""

_SERBO_CROATIAN = ("bs", "hr", "sr")


def is_short_code(text: str) -> bool:
    """Whether a cell is a two-letter code. Nearly any three letters are some language's code."""
    if len(text) != 2 or not text.isalpha():
        return False
    try:
        return bool(read_language(text))
    except InputError:
        return False


@lru_cache(1024)
def read_language(text: str) -> str:
    """The usual ISO 639 code: `EN`, `eng`, `en-GB` and `English` are all `en`. Empty stays empty."""
    name = text.strip().casefold()
    if not name or name in _LANGUAGE_NAMES:
        return _LANGUAGE_NAMES.get(name, "")
    import langcodes

    if langcodes.tag_is_valid(name) and (code := langcodes.Language.get(name).language):
        return USUAL_CODES.get(code, code)
    raise InputError(f"{text[:40]!r} is not a language code such as en, de or sv")


def names_of(language: str) -> list[str]:
    """The codes under which others may keep a language's data, the most fitting first."""
    varieties = [code for code, usual in USUAL_CODES.items() if usual == language]
    return [language, *varieties, *(["sh", "hbs"] if language in (*_SERBO_CROATIAN, "sh") else [])]


def name_among(language: str, codes: Container[str]) -> str:
    """The one of `codes` that stands for the language, or nothing."""
    return next((code for code in names_of(language) if code in codes), "")
