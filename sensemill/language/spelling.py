"""How a lexicon's words are spelled for look-up, and how its glosses are cut into words."""

import re
import unicodedata
from functools import cache

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Stress on a Cyrillic vowel; soft hyphens, zero-width spaces and byte-order marks.
_MARKS = re.compile("(?i)(?:(?<=[аеиоуыэюяіє])|(?<=[еі]\u0308))[\u0300\u0301]|[\u00ad\u200b\ufeff]")
_COMMONEST = 100


def plain(word: str) -> str:
    """The spelling that counts as exact: one Unicode form, no stress marks, and spaces for underscores."""
    if not word.isascii():
        word = _unmarked(word).replace("’", "'")
    return " ".join(word.replace("_", " ").split())


def all_plain(words: list[str]) -> list[str]:
    """Most batches need no change, which is quicker to see in one string than word by word."""
    joined = " ".join(words)
    clean = joined.isascii() and joined.isprintable() and "_" not in joined and "  " not in f" {joined} "
    return words if clean else [plain(word) for word in words]


def folded(word: str) -> str:
    """A plain spelling without letter case or ligatures, and with е for ё, which Russians seldom type."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).lower().replace("ё", "е")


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
    import wordfreq

    listed = frozenset(stopwordsiso.stopwords(language))
    if language not in wordfreq.available_languages("small"):
        return listed
    return listed.intersection(wordfreq.top_n_list(language, _COMMONEST, "small"))
