"""What a finding's place in the model says about it."""

from collections import Counter
from functools import cached_property
from itertools import compress

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.prototypes import Prototypes
from sensemill.evidence.space import Space
from sensemill.evidence.targets import Target, targets_of
from sensemill.language.lemmas import frequencies
from sensemill.language.spelling import stop_words
from sensemill.records import Word
from sensemill.vectors.vectors import unit

# These were set by reading ranked lists; docs/linking-methods.md says which.
_GENRE_COSINES = (0.45, 0.9)  # to a function word's prototype
_GENRE_WEIGHTS = (1, 0.1)  # that those cosines give
_AGREEING = 0.4  # the squared length of the mean of words that clearly belong together
_SAME_WORD = 0.2  # the cosine from which a similar spelling is no coincidence
# A near miss of a far commoner word needs no cosine, unless it is so short that any word is near.
_LONG = 5
_FAR_COMMONER = 100
_RAREST = 1e-8  # the least share that wordfreq lists
_LETTERS = 32  # an alphabet, without the strays of other scripts


class Vicinity:
    """Looks at the words near a finding, in the lexicon at hand."""

    def __init__(self, prototypes: Prototypes):
        self._lexicon = prototypes.lexicon.at_hand
        self._model = prototypes.model
        self._inventory = Inventory(
            self._lexicon, prototypes.inventory.finder, any_case=prototypes.inventory.any_case
        )
        likeness = prototypes.likeness
        self.space = likeness.space if likeness else Space(self._model, None, prototypes.store)

    def known(self, word: str) -> Target:
        """The word as the lexicon at hand has it."""
        return targets_of(self._model, self._inventory.candidates([Word(word)]))[0]

    def specificity(self, prototype: Array) -> float:
        """From 0 to 1. Function words split by genre, so a prototype near one of theirs marks no meaning."""
        cosines = self._genres @ prototype
        return float(np.interp(cosines.max(initial=0), _GENRE_COSINES, _GENRE_WEIGHTS))

    def agreement(self, ids: Array) -> float:
        """From 0 to 1: how well some words belong together."""
        mean = unit(self.space.words[ids]).sum(axis=0) / max(1, len(ids))
        return min(1, float(mean @ mean) / _AGREEING)

    def respelled(self, word: str, meaning: Array) -> str | None:
        """The listed word of which this is another spelling or a missed inflection, as hvita is of vit."""
        lexicon = self._lexicon
        if "-" in word:
            spellings = [word.replace("-", ""), word.replace("-", " ")]
            matches = lexicon.find([Word(spelling) for spelling in spellings]).matches
            return next((spelling for spelling, match in zip(spellings, matches, strict=True) if match), None)
        cuts = [(word[:at], word[at + dropped :]) for at in range(len(word)) for dropped in (0, 1)]
        edits = [before + new + after for before, after in cuts for new in ["", *self._letters]]
        found = lexicon.find([Word(edit) for edit in edits]).entries
        shares = frequencies(lexicon.language)
        usual = max(compress(edits, found.lengths), key=lambda edit: shares.get(edit, 0), default="")
        if len(word) >= _LONG and shares.get(usual, 0) > _FAR_COMMONER * shares.get(word, _RAREST):
            return usual
        entries = np.unique(found.values)
        ids = self._model.find(lexicon.terms.take(lexicon.entry_terms[entries]))
        ids = ids[ids >= 0]
        cosines = unit(self.space.words[ids]) @ meaning
        return self._model.words[ids[cosines.argmax()]] if cosines.max(initial=0) >= _SAME_WORD else None

    @cached_property
    def _genres(self) -> Array:
        ids = self._model.find(sorted(stop_words(self._lexicon.language)))
        rows = self._model.rows[ids[ids >= 0]]
        return self.space.prototypes(rows[rows >= 0])

    @cached_property
    def _letters(self) -> list[str]:
        counts = Counter(filter(str.isalpha, "".join(self._model.words)))
        return [letter for letter, _ in counts.most_common(_LETTERS)]
