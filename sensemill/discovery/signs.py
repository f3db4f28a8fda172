"""Tells names, foreign words and debris from meanings, by how a word's uses are written."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sensemill.lexicons import Lexicon
from sensemill.lexicons.words import stop_words
from sensemill.tables.records import Use, Word

_FOREIGN_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "da", "fi")
_CAPITALISED_NOUNS = ("de", "lb")
_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_GLUED_BEFORE = re.compile(r"(?:\w[.:'’]|[-/\\_=+@#&^|<>*~%$\d])$")
_GLUED_AFTER = re.compile(r"[.:]\w|[-/\\_=+@#&^|<>*~\d]|\. [a-zåäö\d]")
_SENTENCE_START = re.compile(r"(?:^|[.!?:…–—\"“”«»])[\W\d]*$")
_NEAR = 4  # words on each side


class Signs(NamedTuple):
    """The share of some uses that show each sign."""

    name: float = 0  # a capital within a sentence
    foreign: float = 0  # another language's function words nearby
    debris: float = 0  # part of an abbreviation, formula or table, or a form of some other word
    listed: float = 0  # part of a multiword entry
    formulaic: float = 0  # beside one and the same word

    def kind(self, otherwise: str) -> str:
        for kind in ("foreign", "name", "debris"):
            if getattr(self, kind) >= 0.5:
                return kind
        return otherwise

    @property
    def plain(self) -> float:
        """About the share of uses that show none of them."""
        return 1 - min(1, self.name + self.foreign + self.debris + self.listed)


class SignReader:
    def __init__(self, lexicon: Lexicon):
        self._lexicon = lexicon
        self._capitals_tell = lexicon.language not in _CAPITALISED_NOUNS

    def of_uses(self, word: str, uses: Sequence[Use]) -> Signs:
        forms, phrases = [], []
        capitals, beside = Counter[bool](), Counter[tuple[int, str]]()
        foreign, glued = np.zeros((2, len(uses)), bool)
        for place, use in enumerate(uses):
            left, form, right = use.text[: use.start], use.text[use.start : use.end], use.text[use.end :]
            left, right = left[-60:], right[:60]
            before, after = _WORD.findall(left.lower())[-_NEAR:], _WORD.findall(right.lower())[:_NEAR]
            if not _SENTENCE_START.search(left):
                capitals[not form.islower() and form != form.lower()] += 1
            foreign[place] = not self._foreign_words.isdisjoint(before + after)
            glued[place] = bool(_GLUED_BEFORE.search(left[-2:]) or _GLUED_AFTER.match(right))
            glued[place] |= 2 * sum(near.isalpha() and len(near) > 1 for near in before + after) < len(
                before + after
            )
            beside.update(
                (side, near) for side, near in enumerate([*before[-1:], *after[:1]]) if near not in self._stop
            )
            forms.append(form.lower())
            phrases += _phrases(before, {forms[-1], word}, after, place)
        listed = self._has([phrase for phrase, _ in phrases])
        others = self._has(forms) & np.array([form != word for form in forms], bool)
        return Signs(
            name=self._capitals_tell
            * (capitals[True] + 0.5)
            / (capitals.total() + 1)
            * (capitals.total() < 1 or capitals[True] > 0),
            foreign=float(foreign.mean()),
            debris=1 if len(word) < 3 else float((glued | others).mean()),
            listed=len({place for (_, place), has in zip(phrases, listed, strict=True) if has}) / len(uses),
            formulaic=max(beside.values(), default=0) / len(uses),
        )

    def of_neighbours(self, word: str, neighbours: Sequence[str]) -> Signs:
        """What can be told without a corpus: a word is like its nearest words."""
        lexicon, count = self._lexicon, max(1, len(neighbours))
        entries = lexicon.find([Word(near) for near in neighbours]).entries
        spellings = lexicon.terms.take(lexicon.sense_terms[lexicon.senses.starts[entries.values]])
        common = {
            owner for owner, term in zip(entries.owners.tolist(), spellings, strict=True) if term.islower()
        }
        foreign = sum(near in self._foreign_words for near in neighbours)
        odd = sum(len(near) < 3 or not near[0].isalpha() for near in neighbours)
        names = max(0, len(neighbours) - len(common) - odd) * self._capitals_tell
        return Signs(names / count, min(1, 2 * foreign / count), 1 if len(word) < 3 else odd / count)

    def _has(self, lemmas: Sequence[str]) -> np.ndarray:
        return np.isin(self._lexicon.find([Word(lemma) for lemma in lemmas]).matches, ["exact", "case"])

    @cached_property
    def _stop(self) -> frozenset[str]:
        return stop_words(self._lexicon.language)

    @cached_property
    def _foreign_words(self) -> frozenset[str]:
        """Other languages' function words, but for those that are words of this one."""
        import wordfreq

        language = self._lexicon.language
        words = sorted(
            {word for other in _FOREIGN_LANGUAGES if other != language for word in stop_words(other)}
        )
        if language in wordfreq.available_languages("small"):
            own = set(wordfreq.top_n_list(language, 300, "small"))
            words = [word for word in words if word not in own]
        unknown = self._lexicon.find([Word(word) for word in words]).entries.lengths == 0
        return frozenset(word for word, new in zip(words, unknown, strict=True) if new and len(word) > 1)


def _phrases(before: list[str], spellings: set[str], after: list[str], place: int) -> list[tuple[str, int]]:
    """The runs of two and three words that hold a use, each with the use's place."""
    reaches = [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
    return [
        (" ".join([*before[len(before) - left :], spelling, *after[:right]]), place)
        for left, right in reaches
        if left <= len(before) and right <= len(after)
        for spelling in spellings
    ]
