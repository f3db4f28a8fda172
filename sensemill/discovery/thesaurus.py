"""Finds the senses of other words that some uses come nearest to."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, softmax
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.contextual import ContextualEvidence
from sensemill.evidence.expected import classes_of_tags
from sensemill.evidence.vocabulary import word_counts
from sensemill.language.spelling import key_of
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Word
from sensemill.text import Corpus

_WORDS = 5000  # the corpora's commonest; a good hypernym is seldom rarer, and each sense costs an encoding
_FEWEST_USES = 5
_NEAREST = 12
_SHORTLIST = 20 * _NEAREST
_STEM = 4  # letters; a word that starts with the same ones is likely a relative, and near for that reason
_HYPERNYM_VOTE = 0.7  # so that one that two near senses share beats either


class NearSense(NamedTuple):
    """Another word's sense, with its log-odds against the false sense."""

    lemma: str
    synset: int
    log_odds: float


class _CommonSenses(NamedTuple):
    lemmas: list[str]
    synsets: Array
    classes: Array
    vectors: Array


class Thesaurus:
    """The senses of the corpora's common words in the lexicon at hand. They are encoded on first use."""

    def __init__(self, finder: ReadingFinder, evidence: ContextualEvidence, corpora: Sequence[Corpus]):
        self.lexicon = finder.lexicon
        self.inventory = Inventory(finder.lexicon, finder)
        self._evidence = evidence
        self._corpora = corpora

    def nearest(self, lemma: str, centre: Array, word_class: str) -> list[NearSense]:
        """The best sense of each of some words, best first. None is a synset of the lemma, hidden or not."""
        senses = self._senses
        if not senses.lemmas:
            return []
        own = self.lexicon.synsets_of([Word(lemma)], any_case=True).values
        places = np.flatnonzero(
            senses.classes[:, WORD_CLASSES.index(word_class)] & ~np.isin(senses.synsets, own)
        )
        # Single precision is ten times as quick, and good enough to say which are worth ranking.
        rough = senses.vectors @ centre.astype(np.float32)
        places = np.sort(places[np.argsort(-rough[places], kind="stable")[:_SHORTLIST]])
        log_odds = self._evidence.encoder.log_odds(centre[None].astype(np.float32), senses.vectors[places])[0]
        found: dict[str, NearSense] = {}
        for row in np.argsort(-log_odds.round(3), kind="stable").tolist():
            other = senses.lemmas[places[row]]
            if len(found) < _NEAREST and not _are_relatives(key_of(lemma), key_of(other)):
                found.setdefault(
                    other, NearSense(other, int(senses.synsets[places[row]]), float(log_odds[row]))
                )
        return list(found.values())

    def suggestion(self, lemma: str, nearest: Sequence[NearSense]) -> int | None:
        """A synset for the word to join, or to go under: a near sense, or a hypernym that several share."""
        if not nearest:
            return None
        votes = Counter[int]()
        for near, weight in zip(
            nearest, softmax(np.array([[own.log_odds for own in nearest]]))[0], strict=True
        ):
            votes[near.synset] += weight
            votes.update(dict.fromkeys(self.lexicon.hypernyms[near.synset].tolist(), _HYPERNYM_VOTE * weight))
        own = self.lexicon.synsets_of([Word(lemma)], any_case=True).values.tolist()
        named = [synset for synset in votes if synset not in own and len(self.lexicon.members[synset])]
        return max(named, key=votes.__getitem__)

    @cached_property
    def _senses(self) -> _CommonSenses:
        lexicon = self.lexicon
        words = [Word(word) for word in word_counts(self._corpora, _FEWEST_USES)]
        is_lemma = (
            self.inventory.finder.are_lemmas(words) if len(lexicon.entry_terms) else np.zeros(len(words), bool)
        )
        common = list(islice((word for word, own in zip(words, is_lemma, strict=True) if own), _WORDS))
        if not common:
            return _CommonSenses([], np.empty(0), np.empty(0), np.empty(0))
        candidates = self.inventory.candidates(common)
        classes = np.zeros((len(lexicon.ids), len(WORD_CLASSES)), bool)
        classes[lexicon.senses.values] = classes_of_tags(lexicon)[lexicon.entry_tags[lexicon.senses.owners]]
        synsets = np.concatenate([word.senses for word in candidates])
        lemmas = [word.lemma for word in candidates for _ in word.senses]
        return _CommonSenses(
            lemmas, synsets, classes[synsets], np.concatenate(self._evidence.sense_vectors(candidates))
        )


def _are_relatives(one: str, other: str) -> bool:
    return one[:_STEM] == other[:_STEM] or one in other.split() or other in one.split()
