"""The shares that a word's candidate senses are expected to have, before a use's sentence is read."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from sensemill.arrays import Array, Ragged
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.prior.senses import ShareMethod, WordSenses
from sensemill.evidence.prior.shares import shares_by_counts
from sensemill.language.grammar import FUNCTION
from sensemill.language.tags import CLOSED_CLASSES, NAME, class_of
from sensemill.lexicons import Lexicon
from sensemill.records import Word

_OTHER_SPELLING = 0.02  # the share of a sense that only another letter case has, as Sten beside sten
_MISREAD = 0.02  # how often the encoder is sure of the wrong word class


class Expected(NamedTuple):
    """Each sense's share of its entry's uses, and whether it can be of each of `WORD_CLASSES`."""

    shares: Array
    classes: Array

    @property
    def word_classes(self) -> Array:
        """Whether any sense can be of each class."""
        return self.classes.max(axis=0)

    def among(self, classes: Array | None) -> Array:
        """The shares for uses with these probabilities of the word classes."""
        return self.shares if classes is None else self.shares * (classes @ self.classes.T + _MISREAD)


class Expectations(Protocol):
    """The lexicon's shares, or those of a corpus."""

    def of(self, words: Sequence[Candidates]) -> list[Expected]:
        """They all come from one lexicon, and each has at least one sense."""


class LexiconExpectations:
    """The shares of `mfs`. A hidden sense would sway those, so a word with one has only its tag counts."""

    def __init__(self, prior: ShareMethod):
        self._prior = prior

    def of(self, words: Sequence[Candidates]) -> list[Expected]:
        if not words:
            return []
        lexicon = words[0].lexicon
        entries = Ragged.of([word.entries.tolist() for word in words])
        batch = WordSenses(lexicon, [Word(word.lemma) for word in words], entries)
        shares = self._prior.shares(batch).probabilities if len(batch) else np.empty(0)
        classes = classes_of_tags(lexicon)[lexicon.entry_tags[batch.entries]][batch.owners]
        bounds = batch.starts[entries.starts].tolist()
        found = []
        for word, own in zip(words, map(slice, bounds, bounds[1:]), strict=True):
            same = word.senses[:, None] == batch.synsets[own]
            is_listed = same.any(axis=1)
            if word.is_cut:
                expected = shares_by_counts(same @ lexicon.counts[batch.numbers[own]])
            else:
                expected = np.where(is_listed, same @ shares[own], _OTHER_SPELLING)
            found.append(Expected(expected, same @ classes[own] | ~is_listed[:, None]))
        return found


def classes_of_tags(lexicon: Lexicon) -> Array:
    return np.array([word_classes(class_of(tag, lexicon.language)) for tag in lexicon.tags], bool).reshape(
        -1, len(WORD_CLASSES)
    )


def word_classes(name: str) -> list[bool]:
    """Which of `WORD_CLASSES` a word of this class may be taken for. Wordnets list names as nouns."""
    if name in CLOSED_CLASSES:
        name = FUNCTION
    return [name not in WORD_CLASSES or own == name or (own, name) == (NAME, "n") for own in WORD_CLASSES]
