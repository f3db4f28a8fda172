"""Gives each word its change between two corpora, and the rows that show what has changed."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.comparison.distance import Distance, distance
from sensemill.comparison.job import Change, CompareOptions
from sensemill.comparison.rows import Sides, row_columns
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.expected import LexiconExpectations, word_classes
from sensemill.evidence.options import MethodOptions
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.survey import Surveyed
from sensemill.evidence.vocabulary import word_counts
from sensemill.inputs.opened import Inputs
from sensemill.language.grammar import grammar_of
from sensemill.language.segmenting import is_short
from sensemill.language.spelling import stop_words
from sensemill.language.tags import NAME, OPEN_CLASSES, class_of, read_pos
from sensemill.records import Word
from sensemill.scoring.scorer import Scorer

_LOOKS = (12, 36, 100)  # uses on each side
_DOUBTS = (0.07, 0.12)  # after each look, more is read of a word whose change seems this large
_LIKELY_NAME = 0.5
_NAME = WORD_CLASSES.index(NAME)


class _ComparedWord(NamedTuple):
    """A word in one part of speech, or in all."""

    pos: str
    sides: Sides
    distance: Distance


class Comparer:
    """Both corpora are sampled as `mfs` samples each."""

    def __init__(self, inputs: Inputs, options: CompareOptions):
        assert inputs.encoder
        lexicon = inputs.lexicon
        self._options = options
        self._language = inputs.language
        corpora = [*inputs.corpora, *inputs.against]
        scorer = Scorer.for_corpora(
            lexicon, inputs.vectors, inputs.model, corpora, MethodOptions(), inputs.store
        )
        scorer = scorer.reading(inputs.encoder, options.judged)
        self._inventory = scorer.inventory
        self._surveys = [
            scorer.survey(inputs.vectors, Concordance(own)) for own in (inputs.corpora, inputs.against)
        ]
        self._expectations = None
        if inputs.vectors:
            self._expectations = LexiconExpectations(
                prior_for(lexicon, [inputs.vectors], inputs.store, blind=False)
            )

    def words(self) -> list[str]:
        """The content words that are commonest on the side where they are rarer."""
        one, other = (word_counts(own.concordance.corpora, self._options.min_uses) for own in self._surveys)
        closed = stop_words(self._language) | grammar_of(self._language).function_words
        shared = [word for word in one if word in other and word not in closed and not is_short(word)]
        shared.sort(key=lambda word: -min(one[word], other[word]))
        lemmas = self._inventory.lemmas([Word(word) for word in shared[: 2 * self._options.top]])
        return list(islice(dict.fromkeys(lemma.word for lemma in lemmas), self._options.top))

    def compare(self, words: Sequence[Word]) -> list[list[Change]]:
        """Each word's rows, or one that says why it has none."""
        candidates = self._inventory.candidates(words)
        pairs = list(zip(*(survey.samples(candidates) for survey in self._surveys), strict=True))
        common = [n for n, pair in enumerate(pairs) if min(own.total for own in pair) >= self._options.min_uses]

        def in_doubt(number: int, uses: Surveyed) -> bool:
            place = common[number]
            doubt = _DOUBTS[len(uses.sample) > 2 * _LOOKS[0]]
            parts = list(self._compared(words[place], candidates[place], uses))
            return not parts or any(own.distance.change >= doubt for own in parts)

        samples = [_interleaved(*pairs[place]) for place in common]
        looks = [2 * look for look in _LOOKS]
        surveyed = self._surveys[0].surveyed([candidates[place] for place in common], samples, looks, in_doubt)
        found = {
            place: self._rows(words[place], candidates[place], uses)
            for place, uses in zip(common, surveyed, strict=True)
        }
        return [found.get(place) or [self._too_rare(word, pairs[place])] for place, word in enumerate(words)]

    def _too_rare(self, word: Word, samples: Sequence[Sample]) -> Change:
        uses, against_uses = (sample.total for sample in samples)
        pos = read_pos(word.pos, self._language)
        return Change(word.word, pos, "too_rare", uses=uses, against_uses=against_uses, language=self._language)

    def _compared(self, typed: Word, word: Candidates, uses: Surveyed) -> Iterator[_ComparedWord]:
        """For each part of speech that has enough uses. A name's uses say nothing of a word's change."""
        for pos in self._parts_of_speech(typed, word):
            own = uses.of_classes(np.array(word_classes(class_of(pos, self._language))))
            sides = Sides(own, own.sample.numbers >= len(self._surveys[0].concordance.corpora))
            is_name = (own.classes[:, _NAME] > _LIKELY_NAME) & ~np.array(
                list(map(str.islower, own.sample.forms())), bool
            )
            kept = [side[~is_name[side] | (not typed.word.islower())] for side in sides.places]
            if min(map(len, kept)) >= min(self._options.min_uses, _LOOKS[0] // 2):
                yield _ComparedWord(pos, sides, distance(*(own.vectors[side] for side in kept)))

    def _parts_of_speech(self, typed: Word, word: Candidates) -> list[str]:
        if typed.pos:
            return [read_pos(typed.pos, self._language)]
        lexicon = word.lexicon
        tags = dict.fromkeys(lexicon.tags[tag] for tag in lexicon.entry_tags[word.entries].tolist())
        return [tag for tag in tags if class_of(tag, self._language) in OPEN_CLASSES] or [""]

    def _rows(self, typed: Word, word: Candidates, uses: Surveyed) -> list[Change]:
        rows = []
        for pos, sides, (change, low, high, _) in self._compared(typed, word, uses):
            (entry,) = self._inventory.candidates([Word(word.lemma, pos)])
            columns = np.flatnonzero(np.isin(word.senses, entry.senses))
            entry = entry._replace(senses=word.senses[columns])
            expected = self._expectations.of([entry])[0] if self._expectations and len(columns) else None
            own_uses = sides.uses.of_senses(columns)
            for side in sides.places:
                own_uses.leanings[side] = self._surveys[0].on_topic(entry, own_uses.take(side)).leanings
            counts: dict[str, Any] = dict(zip(("uses", "against_uses"), map(len, sides.places), strict=True))
            rows += [
                Change(
                    typed.word,
                    pos,
                    "ok",
                    change,
                    low,
                    high,
                    language=self._language,
                    lemma=word.lemma,
                    **counts | own,
                )
                for own in row_columns(entry, sides._replace(uses=own_uses), expected)
            ]
        return rows


def _interleaved(one: Sample, other: Sample) -> Sample:
    """One sample over the corpora of both, which takes a use from each in turn."""
    one, other = (sample.take(np.arange(len(sample))[: _LOOKS[-1]]) for sample in (one, other))
    numbers = np.concatenate([one.numbers, other.numbers + len(one.corpora)])
    both = Sample(
        [*one.corpora, *other.corpora],
        numbers,
        np.concatenate([one.positions, other.positions]),
        one.total + other.total,
    )
    turns: Array = np.concatenate([np.arange(len(one)), np.arange(len(other))])
    return both.take(np.argsort(turns, kind="stable"))
