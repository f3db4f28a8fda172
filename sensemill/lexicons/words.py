"""How a lexicon's words are spelled for look-up, and how its glosses are cut into words."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_COMMONEST = 100


def plain(word: str) -> str:
    """The spelling that counts as exact: one Unicode form, with single spaces for underscores."""
    return " ".join(unicodedata.normalize("NFC", word).replace("_", " ").split())


def folded(word: str) -> str:
    """A plain spelling without its letter case."""
    return word.lower()


def words_in(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words: the commonest of a published list, which also holds words such as "world"."""
    import stopwordsiso
    import wordfreq

    listed = frozenset(stopwordsiso.stopwords(language))
    if language not in wordfreq.available_languages("small"):
        return listed
    return listed.intersection(wordfreq.top_n_list(language, _COMMONEST, "small"))


def known_forms(language: str) -> Mapping[str, str]:
    """The lemma of each inflected form that simplemma lists for the language."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language)
    except ValueError:  # not one of its languages
        return {}
