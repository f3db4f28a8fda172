"""Which senses a word can have, by the lexicon alone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, Ragged
from sensemill.errors import InputError
from sensemill.language.spelling import key_of
from sensemill.lexicons import Feature, Lexicon, LexiconSource
from sensemill.lexicons.readings.finder import ReadingFinder, why_unlisted
from sensemill.records import Word


class Candidates(NamedTuple):
    """A word's `senses`, as synsets of `lexicon` in the order of their ids.

    `own` holds all its synsets, hidden ones and other parts of speech too. No description may enter them.
    `entries` are those that the word's spelling finds, and it `is_cut` if only some senses are listed for it.
    """

    lexicon: Lexicon
    lemma: str
    senses: Array
    own: Array
    lacking: str = "unknown"  # the status of a word with no senses
    entries: Array = np.empty(0, np.int32)
    is_cut: bool = False


class Inventory:
    """Finds words' candidate senses. For the words in `listed`, only those senses exist.

    With `any_case` a word has the senses of all its capitalisations, as text in lower case needs.
    """

    def __init__(
        self,
        source: LexiconSource,
        finder: ReadingFinder,
        listed: Mapping[str, Sequence[str]] = {},
        *,
        any_case: bool = True,
    ):
        self.source = source
        self.finder = finder
        self.any_case = any_case
        self._listed: dict[str, list[str]] = defaultdict(list)
        for word, senses in listed.items():
            _require(source.has_senses(senses), senses, word)
            self._listed[key_of(word)] += senses

    def candidates(self, words: Sequence[Word]) -> list[Candidates]:
        asked = self.lemmas(words)
        lexicon = self.source.covering(asked, Feature.HYPERNYM_GLOSS)
        lemmas = [word.word for word in asked] if lexicon.whole else _fetched_lemmas(lexicon, asked)
        fitting, everything = self._synsets(lexicon, asked)
        entries = lexicon.find(asked).entries
        found = []
        for place, (word, lemma) in enumerate(zip(words, lemmas, strict=True)):
            candidates = self._cut_down(
                word.word, Candidates(lexicon, lemma, fitting[place], everything[place], entries=entries[place])
            )
            if not len(candidates.senses):
                candidates = candidates._replace(lacking=why_unlisted(word, self.source.at_hand))
            if lexicon.english:  # its own synsets are numbered after the borrowed ones
                order = np.argsort(lexicon.ids.take(candidates.senses))
                candidates = candidates._replace(senses=candidates.senses[order])
            found.append(candidates)
        return found

    def lemmas(self, words: Sequence[Word]) -> list[Word]:
        """Each word itself if it is a lemma as it stands, and else its likeliest reading's lemma."""
        lexicon = self.source.at_hand
        doubtful = np.flatnonzero(~self.finder.are_lemmas(words)).tolist()
        lemmas = list(words)
        if doubtful:
            entries = self.finder.of([words[place] for place in doubtful]).listed().entries
            for row, place in enumerate(doubtful):
                for entry in entries[row][:1]:
                    lemmas[place] = words[place]._replace(word=lexicon.terms[lexicon.entry_terms[entry]])
        return lemmas

    def _synsets(self, lexicon: Lexicon, words: Sequence[Word]) -> tuple[Ragged, Ragged]:
        """Each word's synsets in its part of speech, and in any."""
        # A batch's lexicon has other spellings and classes only if other words brought them.
        fitting = lexicon.synsets_of(words, any_case=self.any_case and lexicon.whole)
        if not (lexicon.whole and any(word.pos for word in words)):
            return fitting, fitting
        return fitting, lexicon.synsets_of([Word(word.word) for word in words], any_case=self.any_case)

    def _cut_down(self, word: str, candidates: Candidates) -> Candidates:
        """Only the listed senses. Of those, the ones of the word's part of speech, if there are any."""
        if not self._listed:
            return candidates
        lexicon, lemma, senses, own = candidates[:4]
        ids = self._listed.get(key_of(word), self._listed.get(key_of(lemma)))
        if ids is None:
            return candidates
        listed = np.unique(lexicon.synsets_named(ids, lemma))
        listed = listed[listed >= 0]  # BabelNet's ids are known only among the senses that were fetched
        in_class = np.intersect1d(listed, senses)
        senses = np.union1d(in_class, np.setdiff1d(listed, own)) if len(in_class) else listed
        return candidates._replace(senses=senses, own=np.union1d(own, listed), is_cut=True)


def _fetched_lemmas(lexicon: Lexicon, words: Sequence[Word]) -> list[str]:
    """Each word itself, or its lemma if it was fetched as an inflected form."""
    found = lexicon.find(words)
    return [
        lexicon.terms[lexicon.entry_terms[found.entries[place][0]]] if match == "inflected" else word.word
        for place, (word, match) in enumerate(zip(words, found.matches, strict=True))
    ]


def _require(known: Sequence[bool], senses: Sequence[str], word: str) -> None:
    for sense, is_known in zip(senses, known, strict=True):
        if not is_known:
            raise InputError(f"the lexicon has no sense {sense[:80]!r}, which is listed for {word[:80]!r}")
