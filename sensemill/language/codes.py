"""Language codes, read in any usual spelling."""

from collections.abc import Container
from functools import lru_cache

from sensemill.errors import InputError

_IN_ENGLISH = """
ar:Arabic bg:Bulgarian bs:Bosnian ca:Catalan cs:Czech da:Danish de:German el:Greek en:English eo:Esperanto
es:Spanish eu:Basque fa:Persian fi:Finnish fr:French ga:Irish gd:Gaelic gl:Galician he:Hebrew hi:Hindi
hr:Croatian hu:Hungarian hy:Armenian id:Indonesian is:Icelandic it:Italian ja:Japanese ka:Georgian ko:Korean
la:Latin lt:Lithuanian mk:Macedonian ms:Malay nl:Dutch nn:Nynorsk no:Norwegian pl:Polish pt:Portuguese
ro:Romanian ru:Russian sh:Serbo-Croatian sk:Slovak sl:Slovenian sq:Albanian sr:Serbian sv:Swedish th:Thai
tr:Turkish uk:Ukrainian vi:Vietnamese vo:Volapük zh:Chinese
"""
# langcodes would take hbs for Serbian.
_OTHER_NAMES = "de:deutsch es:español fi:suomi fr:français it:italiano ru:русский sv:svenska sh:hbs"
ENGLISH_NAMES = dict(pair.split(":") for pair in _IN_ENGLISH.split())
_LANGUAGE_NAMES = {code: code for code in ENGLISH_NAMES} | {
    pair[3:].casefold(): pair[:2] for pair in f"{_IN_ENGLISH} {_OTHER_NAMES}".split()
}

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
