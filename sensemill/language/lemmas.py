"""Lemmas by simplemma, mended where it takes a common word for a rare word's inflection."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache

from sensemill.language import segmenting
from sensemill.language.codes import name_among

_PLAIN = str.maketrans({"’": "'", "‐": "-", "‑": "-", "_": " ", "\N{SOFT HYPHEN}": None})


def plain(word: str) -> str:
    """One spelling for the variants of a word that look the same. Letter case stays."""
    if word.isascii():
        return word.replace("_", " ")
    return unicodedata.normalize("NFC", word).translate(_PLAIN)


@cache
def inflections(language: str) -> Mapping[str, str]:
    """The lemma of each form that simplemma lists; empty for a language that it lacks."""
    from simplemma.strategies.dictionaries import dictionary_factory

    code = name_among(language, dictionary_factory.SUPPORTED_LANGUAGES)
    return dictionary_factory.DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code else {}


@cache
def lemmatizer(language: str) -> Callable[[str], str]:
    """A function from a form to its lemma, which may have capitals."""
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language == "ja":
        return segmenting.japanese_lemma
    if not (code := name_among(language, SUPPORTED_LANGUAGES)):
        return str
    guess = DefaultStrategy().get_lemma
    return lambda form: (form and guess(form, code)) or form


@cache
def frequencies(language: str, size: str = "best") -> Mapping[str, float]:
    """Each form's share of general text, commonest first; empty for a language that wordfreq lacks."""
    import wordfreq

    code = name_among(language, wordfreq.available_languages(size))
    return wordfreq.get_frequency_dict(code, size) if code else {}


@cache
def own_lemmas(language: str) -> list[str]:
    """Forms that are likelier to be a lemma themselves than the inflection that simplemma takes them for.

    Swedish *fil* is a noun and the imperative of *fila*. The noun's other forms are far commoner.
    """
    listed = inflections(language)
    shares = frequencies(language)
    mass: dict[str, float] = defaultdict(float)
    inflected = {}
    for form, share in shares.items():
        if lemma := listed.get(form):
            mass[lemma] += share
            if lemma.lower() != form:
                inflected[form] = lemma

    def stands_alone(form: str, lemma: str) -> bool:
        rest = mass[lemma] - shares[form] + 1e-9
        # A bare stem is never most of a verb's uses, so *rock* is no form of *rocka*.
        return mass[form] > rest or (lemma.startswith(form) and shares[form] > 2 * rest)

    return [form for form, lemma in inflected.items() if form in mass and stands_alone(form, lemma)]
