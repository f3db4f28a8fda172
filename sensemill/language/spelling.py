"""How a lexicon's words are spelled for look-up, and how its glosses are cut into words."""

import re
import unicodedata
from functools import cache
from itertools import islice

from sensemill.language.lemmas import frequencies

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Stress on a Cyrillic vowel; soft hyphens, zero-width spaces and byte-order marks.
_MARKS = re.compile("(?i)(?:(?<=[аеиоуыэюяіє])|(?<=[еі]\u0308))[\u0300\u0301]|[\u00ad\u200b\ufeff]")
_COMMONEST = 100
# Hebrew points and cantillation, Arabic vowel marks and the tatweel.
_OPTIONAL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u0652\u0670]")
_SAME = {"œ": "oe", "ё": "е", "ş": "ș", "ţ": "ț", **dict.fromkeys("-‐‑‒–\u05be", " ")}
_ACCENT = re.compile("[\u0300-\u036f]")
_DOTLESS_I = ("tr", "az")
_LETTER_AE = ("da", "nn", "no", "is", "fo")
_OWN_LETTERS = {
    "cs": "čěňřšůž",
    "de": "äöü",
    "es": "ñ",
    "hu": "öőüű",
    "pl": "ąćęńóśźż",
    "ro": "ăâîșț",
    **dict.fromkeys(["sv", "fi", "et", *_LETTER_AE], "åäöõü"),
    **dict.fromkeys(["ru", "uk", "bg", "be"], "йїў"),
    **dict.fromkeys(_DOTLESS_I, "çğöșü"),
}


def plain(word: str) -> str:
    """The spelling that counts as exact: one Unicode form, no stress marks, and spaces for underscores."""
    if not word.isascii():
        word = _unmarked(word).replace("’", "'")
    return " ".join(word.replace("_", " ").split())


def all_plain(words: list[str]) -> list[str]:
    """Most batches need no change, which is quicker to see in one string than word by word."""
    joined = " ".join(words)
    clean = joined.isascii() and joined.isprintable() and "_" not in joined and "  " not in f" {joined} "
    return words if clean else [word if word.isascii() and word.isalpha() else plain(word) for word in words]


def folded(word: str) -> str:
    """A plain spelling without letter case or ligatures, and with е for ё, which Russians seldom type."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).lower().replace("ё", "е")


def unified(word: str, language: str) -> str:
    """The one key of a plain word's spellings, in any letter case: ß and ss, œ and oe, hyphen and space."""
    if word.isascii() and language not in _DOTLESS_I:
        return word.lower().replace("-", " ")
    word = unicodedata.normalize("NFKC", word)
    word = word.replace("İ", "i").replace("I", "ı" if language in _DOTLESS_I else "i")
    word = _OPTIONAL_MARKS.sub("", word).casefold()
    for letter, same in _SAME.items():  # many times faster than `str.translate`
        word = word.replace(letter, same)
    return word if language in _LETTER_AE else word.replace("æ", "ae")


def all_unified(words: list[str], language: str) -> list[str]:
    """`unified` for plain words, in one pass over them all. No rule looks past a line's end."""
    return unified("\n".join(words), language).split("\n") if words else []


def unaccented(word: str, language: str) -> str:
    """A word without its accents. A letter of the language's own alphabet, such as Swedish å, has none."""
    own = _OWN_LETTERS.get(language, "")
    letters = (
        letter if letter in own else _ACCENT.sub("", unicodedata.normalize("NFD", letter)) for letter in word
    )
    return unicodedata.normalize("NFC", "".join(letters))


def key_of(word: str) -> str:
    """What the spellings of one word have in common."""
    return folded(plain(word))


def words_in(text: str) -> list[str]:
    return _WORD.findall((text if text.isascii() else _unmarked(text)).lower())


def _unmarked(text: str) -> str:
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFD", text)))


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words: the commonest of a published list, which also holds words such as "world"."""
    import stopwordsiso

    listed = frozenset(stopwordsiso.stopwords(language))
    if not (shares := frequencies(language, "small")):
        return listed
    words = (word for word in shares if not re.search(r"\d\d", word))  # wordfreq writes every number as 00
    return listed.intersection(islice(words, _COMMONEST))
