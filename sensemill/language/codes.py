"""Language codes, read in any usual spelling."""

from functools import lru_cache

from sensemill.errors import InputError

_NAMES = {
    "de": "german deutsch",
    "en": "english",
    "es": "spanish español",
    "fr": "french français",
    "it": "italian italiano",
    "ru": "russian русский",
    "sv": "swedish svenska",
}
_LANGUAGE_NAMES = {name: code for code, names in _NAMES.items() for name in [code, *names.split()]}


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
    """The shortest ISO 639 code: `EN`, `eng`, `en-GB` and `English` are all `en`. Empty stays empty."""
    name = text.strip().casefold()
    if not name or name in _LANGUAGE_NAMES:
        return _LANGUAGE_NAMES.get(name, "")
    import langcodes

    if langcodes.tag_is_valid(name) and (code := langcodes.Language.get(name).language):
        return code
    raise InputError(f"{text[:40]!r} is not a language code such as en, de or sv")
