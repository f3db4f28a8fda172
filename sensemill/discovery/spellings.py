"""Tells an old spelling or a missed inflection of a listed word from a word that the lexicon lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sensemill.language.lemmas import frequencies
from sensemill.lexicons import Lexicon
from sensemill.records import Word

_LETTERS = 32  # an alphabet, without the strays of other scripts
_LONG = 5  # letters; a shorter word is one letter from some word by chance
_LEARNT_FROM = 3000  # unlisted words, the commonest
_REGULAR = 8  # words that one change must turn into listed ones, to be a rule of spelling
_FAR_COMMONER = 100
_RAREST = 1e-8  # the least share that wordfreq lists


class Respelling(NamedTuple):
    """A listed form that is one letter away. The `change` has the letter or edge that follows it too."""

    form: str
    change: tuple[str, str]


class Speller:
    """Learns a corpus's habits from its `unlisted` words: Swedish novels have hv and fv for v in hundreds."""

    def __init__(self, lexicon: Lexicon, unlisted: Sequence[str]):
        self._lexicon = lexicon
        self._unlisted = unlisted
        self._shares = frequencies(lexicon.language)

    def listed_spelling(self, word: str) -> str:
        """The listed form that the word stands for, as hvita does for vita; else nothing."""
        if "-" in word:
            return next(iter(self._listed([word.replace("-", ""), word.replace("-", " ")])), "")
        own_share = self._shares.get(word, _RAREST)
        for form, change in sorted(self.near(word), key=lambda near: -self._shares.get(near.form, 0)):
            lead = self._shares.get(form, 0) / own_share
            if (change in self._rules and lead > 1) or (len(word) >= _LONG and lead > _FAR_COMMONER):
                return form
        return ""

    def near(self, word: str) -> list[Respelling]:
        """Of a language that has frequencies, only the forms that are in use."""
        edits = [edit for edit in self._edits(word) if not self._shares or edit.form in self._shares]
        listed = set(self._listed([edit.form for edit in edits]))
        return [edit for edit in edits if edit.form in listed]

    def _edits(self, word: str) -> Iterator[Respelling]:
        for place in range(len(word) + 1):
            for old in dict.fromkeys(["", word[place : place + 1]]):
                rest = word[place + len(old) :]
                for new in ["", *self._letters]:
                    if new != old:
                        yield Respelling(word[:place] + new + rest, (old + rest[:1], new + rest[:1]))

    def _listed(self, forms: list[str]) -> list[str]:
        matches = self._lexicon.find(list(map(Word, forms))).matches
        return [form for form, match in zip(forms, matches, strict=True) if match]

    @cached_property
    def _rules(self) -> set[tuple[str, str]]:
        counts = Counter[tuple[str, str]]()
        for word in [word for word in self._unlisted if len(word) >= _LONG][:_LEARNT_FROM]:
            least = self._shares.get(word, _RAREST)
            counts.update({near.change for near in self.near(word) if self._shares.get(near.form, 1) > least})
        return {change for change, count in counts.items() if count >= _REGULAR}

    @cached_property
    def _letters(self) -> list[str]:
        counts = Counter(filter(str.isalpha, "".join(self._unlisted).lower()))
        return [letter for letter, _ in counts.most_common(_LETTERS)]
