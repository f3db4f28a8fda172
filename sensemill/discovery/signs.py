"""Tells names, foreign words and debris from meanings, by how a word's uses are written."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, Self

from sensemill.language.grammar import CAPITALISED_NOUNS, grammar_of
from sensemill.language.lemmas import frequencies
from sensemill.language.segmenting import is_short
from sensemill.language.spelling import stop_words
from sensemill.lexicons import Lexicon
from sensemill.records import Use, Word

_FOREIGN_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "da", "fi")
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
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
    as_lemma: float = 1  # written as the lemma; if never, the lemmatiser may have made it up

    def kind(self, otherwise: str) -> str:
        for kind in ("foreign", "name", "debris"):
            if getattr(self, kind) >= 0.5:
                return kind
        return otherwise

    @property
    def plain(self) -> float:
        """About the share of uses that show none of them."""
        return 1 - min(1, self.name + self.foreign + self.debris + self.listed)


class _Place(NamedTuple):
    """A use as it is written."""

    form: str
    before: list[str]
    after: list[str]
    initial: bool
    glued: bool

    @classmethod
    def of(cls, use: Use) -> Self:
        left = use.text[: use.start][-60:]
        form = use.text[use.start : use.end]
        right = use.text[use.end :][:60]
        before = _WORD.findall(left.lower())[-_NEAR:]
        after = _WORD.findall(right.lower())[:_NEAR]
        in_table = 2 * sum(near.isalpha() and len(near) > 1 for near in before + after) < len(before + after)
        glued = _GLUED_BEFORE.search(left[-2:]) or _GLUED_AFTER.match(right) or any(map(str.isdigit, form))
        return cls(form, before, after, bool(_SENTENCE_START.search(left)), in_table or bool(glued))

    @property
    def beside(self) -> list[tuple[int, str]]:
        return [(side, near) for side, words in enumerate([self.before[-1:], self.after[:1]]) for near in words]

    def phrases(self, lemma: str) -> list[str]:
        """The runs of two and three words that hold it."""
        return [
            " ".join([*self.before[len(self.before) - left :], spelling, *self.after[:right]])
            for left, right in [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
            if left <= len(self.before) and right <= len(self.after)
            for spelling in {self.form.lower(), lemma}
        ]


class SignReader:
    """Reads the signs in a word's uses, or in its nearest words."""

    def __init__(self, lexicon: Lexicon):
        self._lexicon = lexicon
        self._capitals_tell = lexicon.language not in CAPITALISED_NOUNS

    def could_be_entry(self, word: str) -> bool:
        """Numbers and function words go with every topic, and a wordnet leaves them out on purpose."""
        return not any(map(str.isdigit, word)) and word.lower() not in self._stop

    def could_be_headword(self, word: str) -> bool:
        return word.replace("-", "").isalpha() and word.lower() not in self._function_words

    def has_function_word(self, phrase: str) -> bool:
        words = phrase.lower().split()
        closed = (self._stop, grammar_of(self._lexicon.language).function_words)
        return len(words) > 1 and any(word in own for word in words for own in closed)

    def of_uses(self, word: str, uses: Sequence[Use]) -> Signs:
        places = [_Place.of(use) for use in uses]
        phrases = [place.phrases(word) for place in places]
        listed = self._listed(
            {text for own in phrases for text in own} | {place.form.lower() for place in places}
        )
        # A word that only ever opens a sentence is a heading or a speaker's name, if it has a capital.
        within = [place for place in places if not place.initial] or places
        capitals = [place.form != place.form.lower() for place in within]
        beside = Counter(pair for place in places for pair in place.beside if pair[1] not in self._stop)
        others = listed - {word.lower()}
        needs_capital = not self._capitals_tell and word[:1].isupper()  # wagte is no form of Wagen
        debris = [
            place.glued or place.form.lower() in others or (needs_capital and place.form.islower())
            for place in places
        ]
        foreign = [not self._foreign_words.isdisjoint([word, *place.before, *place.after]) for place in places]
        return Signs(
            name=fmean(capitals) if self._capitals_tell else 0,
            foreign=fmean(foreign),
            debris=1 if is_short(word) else fmean(debris),
            listed=fmean(not listed.isdisjoint(own) for own in phrases),
            formulaic=max(beside.values(), default=0) / len(uses),
            as_lemma=fmean(place.form.lower() == word.lower() for place in places),
        )

    def of_neighbours(self, word: str, neighbours: Sequence[str]) -> Signs:
        """What can be told without a corpus: a word is like its nearest words."""
        lexicon = self._lexicon
        count = max(1, len(neighbours))
        entries = lexicon.find([Word(near) for near in neighbours]).entries
        spellings = lexicon.terms.take(lexicon.sense_terms[lexicon.senses.starts[entries.values]])
        common = {
            owner for owner, term in zip(entries.owners.tolist(), spellings, strict=True) if term.islower()
        }
        foreign = sum(near in self._foreign_words for near in neighbours)
        odd = sum(is_short(near) or not near[0].isalpha() for near in neighbours)
        # An empty lexicon lacks every word, which makes none of them a name.
        can_tell = self._capitals_tell and len(lexicon.entry_terms) > 0
        names = max(0, len(neighbours) - len(common) - odd) if can_tell else 0
        return Signs(names / count, min(1, 2 * foreign / count), 1 if is_short(word) else odd / count)

    def is_listed(self, phrase: str) -> bool:
        """Also without a last word that only grammar puts there, as in "at the expense of"."""
        shorter = phrase.rpartition(" ")[0]
        return bool(self._listed({phrase, shorter} if " " in shorter else {phrase}))

    def _listed(self, lemmas: set[str]) -> set[str]:
        matches = self._lexicon.find([Word(lemma) for lemma in lemmas]).matches
        return {lemma for lemma, match in zip(lemmas, matches, strict=True) if match in ("exact", "case")}

    @cached_property
    def _stop(self) -> frozenset[str]:
        return stop_words(self._lexicon.language)

    @cached_property
    def _function_words(self) -> set[str]:
        """This list is long enough to hold "whose" and "whereas", which wordnets leave out."""
        import stopwordsiso

        return stopwordsiso.stopwords(self._lexicon.language)

    @cached_property
    def _foreign_words(self) -> frozenset[str]:
        """Other languages' function words, but for those that are words of this one."""
        own = frequencies(self._lexicon.language, "small")
        words = [
            word
            for other in _FOREIGN_LANGUAGES
            for word in stop_words(other)
            if frequencies(other, "small").get(word, 0) > 10 * own.get(word, 0)
        ]
        unknown = self._lexicon.find([Word(word) for word in words]).entries.lengths == 0
        return frozenset(word for word, new in zip(words, unknown, strict=True) if new and len(word) > 1)
