"""Finds a word in a text where no prepared token is simply that word, and checks offsets that were given."""

from collections.abc import Callable, Iterator, Sequence

from sensemill.language import lemmas
from sensemill.language.spelling import all_plain, all_unified
from sensemill.text.tokens import Tokens, tokenize

LemmaKeys = Callable[[Sequence[str]], Sequence[set[str]]]
"""The unified spelling of every lemma that each form can have in a lexicon."""

Span = tuple[int, int]

_LONGEST_ENDING = 5
_VOWELS = "aeiouyаеиоыьяй"
_APART = str.maketrans("-‐‑_", "    ")
_SHARED_START = 3  # letters; two unrelated neighbours seldom share so many


def no_lexicon(forms: Sequence[str]) -> list[set[str]]:
    return [set() for _ in forms]


def find_word(word: str, text: str, language: str, lemma_keys: LemmaKeys = no_lexicon) -> list[Span]:
    """The offsets of each match of the best sort: as typed, else as a known form, else by a likely ending."""
    wanted = _keys(_pieces(word, language).forms, language)
    tokens = _pieces(text, language)
    if not wanted or not tokens.forms:
        return []
    for fits in _tests(tokens.forms, language, lemma_keys):
        firsts = [
            first
            for first in range(len(tokens.forms) - len(wanted) + 1)
            if all(fits(place, piece) for place, piece in enumerate(wanted, first))
        ]
        if firsts:
            return [(int(tokens.starts[first]), int(tokens.ends[first + len(wanted) - 1])) for first in firsts]
    return []


def may_be_form(written: str, word: str, language: str, lemma_keys: LemmaKeys) -> bool:
    """Whether what a person marked can be this word. That is more lenient than a search may be."""
    pieces = _pieces(word, language).forms
    marked = _keys(_pieces(written, language).forms, language)
    for piece, key in zip(pieces, _keys(pieces, language), strict=True):
        alike = (
            own.startswith(key[:_SHARED_START]) or (len(key) >= _SHARED_START and key in own) for own in marked
        )
        if any(alike) or find_word(piece, written, language, lemma_keys):
            return True
    return False


def _tests(forms: list[str], language: str, lemma_keys: LemmaKeys) -> Iterator[Callable[[int, str], bool]]:
    """Each says whether the form at a place fits a word. The later ones cost more, and are often not needed."""
    keys = _keys(forms, language)
    yield lambda place, word: keys[place] == word
    lemmatize = lemmas.lemmatizer(language)
    lemmatized = _keys([lemmatize(lemmas.plain(form)) for form in forms], language)
    known = [{*own, key, lemma} for own, key, lemma in zip(lemma_keys(forms), keys, lemmatized, strict=True)]
    yield lambda place, word: word in known[place]
    yield (
        lambda place, word: (
            word in known[place]
            or lemmatize(word).lower() == lemmatized[place]
            or _has_ending(keys[place], word, language)
        )
    )


def _has_ending(form: str, word: str, language: str) -> bool:
    """The lemmatiser gives a form one lemma at most, and lacks rare words. But a rocket is no rock."""
    stem = word[:-1] if len(word) > 3 and word[-1] in _VOWELS else word
    listed = lemmas.inflections(language).get(form, "")
    ending = len(form) - len(stem)
    return form.startswith(stem) and ending <= min(len(stem), _LONGEST_ENDING) and len(listed) <= len(word) + 1


def _pieces(text: str, language: str) -> Tokens:
    return tokenize(text.translate(_APART) + "\n", language)


def _keys(words: list[str], language: str) -> list[str]:
    return all_unified(all_plain(words), language)
