"""Finds a word in a text where no prepared token is simply that word."""

from sensemill.language import lemmas
from sensemill.text.tokens import Tokens, tokenize

_LONGEST_ENDING = 5
_VOWELS = "aeiouyаеиоыьяй"
_APART = str.maketrans("-‐‑_", "    ")


def find_word(word: str, text: str, language: str) -> tuple[int, int] | None:
    """The offsets of the first match: as typed, else by its lemma, else by an ending that looks right."""
    wanted = [lemmas.plain(form).lower() for form in _pieces(word).forms]
    tokens = _pieces(text)
    if not wanted:
        return None
    forms = [lemmas.plain(form) for form in tokens.forms]
    for matches in (_is_spelled, _is_form, _may_be_form):
        for first in range(len(forms) - len(wanted) + 1):
            if all(matches(form, piece, language) for form, piece in zip(forms[first:], wanted, strict=False)):
                return int(tokens.starts[first]), int(tokens.ends[first + len(wanted) - 1])
    return None


def _pieces(text: str) -> Tokens:
    return tokenize(text.translate(_APART) + "\n")


def _is_spelled(form: str, word: str, language: str) -> bool:
    return form.lower() == word


def _is_form(form: str, word: str, language: str) -> bool:
    return word in (form.lower(), lemmas.lemmatizer(language)(form).lower())


def _may_be_form(form: str, word: str, language: str) -> bool:
    """The lemmatiser gives a form one lemma at most, and lacks rare words. But a rocket is no rock."""
    lemmatize = lemmas.lemmatizer(language)
    if _is_form(form, word, language) or lemmatize(form).lower() == lemmatize(word).lower():
        return True
    stem = word[:-1] if len(word) > 3 and word[-1] in _VOWELS else word
    listed = lemmas.inflections(language).get(form.lower(), "")
    ending = len(form) - len(stem)
    return (
        form.lower().startswith(stem)
        and ending <= min(len(stem), _LONGEST_ENDING)
        and len(listed) <= len(word) + 1
    )
