"""Ranks what a lexicographer should look at, from the encoder's reading of some corpora."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

import numpy as np

from sensemill.discovery.headwords import HeadwordFinder
from sensemill.discovery.job import DiscoverOptions, Finding, FindingKind, Rejection, shown
from sensemill.discovery.senses import ClassUses, SenseFinder, Suspect, by_class
from sensemill.discovery.signs import SignReader
from sensemill.discovery.thesaurus import Thesaurus
from sensemill.encoders.encoder import marked
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.expected import Expectations, LexiconExpectations
from sensemill.evidence.groups import ALIKE
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.survey import SAMPLED, Survey, Surveyed
from sensemill.evidence.vocabulary import word_counts
from sensemill.inputs.opened import Inputs
from sensemill.language.spelling import key_of
from sensemill.language.tags import OPEN_CLASSES, class_of, read_pos
from sensemill.lexicons.readings.ways import FUNCTION_WORD
from sensemill.records import Use, Word
from sensemill.scoring.scorer import Scorer
from sensemill.vectors.vectors import unit

LOOKS = (10, 30, 80)
DOUBTS = (0.1, 0.4)
"""After each look, how likely some group must be to be unlisted, for more to be read."""

_FURTHER = 0.6  # a word's further findings often repeat its first
_REJECTED_SHARE = 0.5  # of a rejected finding's examples, which a group takes if it is that finding


class Discoverer:
    """Gives the rows of `discover`."""

    def __init__(self, scorer: Scorer, survey: Survey, expectations: Expectations, options: DiscoverOptions):
        self._options = options
        self._scorer = scorer
        self._expectations = expectations
        self._language = scorer.lexicon.language
        self._signs = SignReader(scorer.lexicon.at_hand)
        self.inventory = scorer.inventory
        self.survey = survey
        thesaurus = Thesaurus(scorer.inventory.finder, self.survey.evidence, scorer.concordance.corpora)
        self.senses = SenseFinder(thesaurus, self._signs, options)
        self._headwords = HeadwordFinder(self.survey, thesaurus, self._signs, options)
        self._rejected: dict[str, list[Rejection]] = defaultdict(list)
        lemmas = scorer.inventory.lemmas([Word(rejection["word"]) for rejection in options.rejected])
        for lemma, rejection in zip(lemmas, options.rejected, strict=True):
            self._rejected[key_of(lemma.word)].append(rejection)

    @classmethod
    def of(cls, inputs: Inputs, options: DiscoverOptions) -> Self:
        assert inputs.encoder and inputs.vectors
        lexicon = inputs.lexicon
        scorer = Scorer.for_corpora(
            lexicon, inputs.vectors, inputs.model, inputs.corpora, options, inputs.store
        )
        prior = prior_for(lexicon, [inputs.vectors], inputs.store, blind=False)
        scorer = scorer.listing(options.listed).reading(inputs.encoder, options.judged)
        return cls(scorer, scorer.survey(inputs.vectors), LexiconExpectations(prior), options)

    def words(self) -> list[str]:
        """The corpora's words with enough uses, the commonest first."""
        counts = word_counts(self._scorer.concordance.corpora, self._options.min_uses)
        words = list(map(Word, filter(self._signs.could_be_entry, counts)))
        lemmas = self.inventory.lemmas(words)
        is_listed = self.inventory.finder.are_lemmas(lemmas)
        pairs = zip(lemmas, is_listed, strict=True)
        return list(
            dict.fromkeys(
                word.word for word, listed in pairs if listed or self._signs.could_be_headword(word.word)
            )
        )

    def discover(self, words: Sequence[Word]) -> list[list[Finding]]:
        """Each word's findings, best first, or one row that says why it has none."""
        candidates = self.inventory.candidates([Word(word.word) for word in words])
        samples = self.survey.samples(candidates)
        readings = self.inventory.finder.of(words).entries
        found: dict[int, list[Finding]] = {}
        listed: list[int] = []
        unknown: list[int] = []
        for place, (word, own, sample) in enumerate(zip(words, candidates, samples, strict=True)):
            is_function = FUNCTION_WORD in readings[place][:1]
            if status := self._why_unjudged(own, sample.total, is_function=is_function):
                found[place] = [Finding(self._language, word.word, status)]
            else:
                (listed if len(own.senses) else unknown).append(place)

        def in_doubt(number: int, uses: Surveyed) -> bool:
            return is_in_doubt(self._by_class(words[listed[number]], uses), len(uses.sample))

        # An absence shows only in many uses, whatever the first ones are.
        is_about_absences = (
            "missing sense" not in self._options.kinds and "unattested sense" in self._options.kinds
        )
        looks = (SAMPLED,) if is_about_absences else LOOKS
        surveyed = self.survey.surveyed(
            [candidates[n] for n in listed], [samples[n] for n in listed], looks, in_doubt
        )
        for place, uses in zip(listed, surveyed, strict=True):
            found[place] = self._about_senses(words[place], candidates[place], uses)
        typed = [words[place].word for place in unknown]
        rows = self._headwords.findings(typed, [candidates[n] for n in unknown], [samples[n] for n in unknown])
        for place, row in zip(unknown, rows, strict=True):
            found[place] = [] if key_of(candidates[place].lemma) in self._rejected else [row]
        return [
            shown(found[place], self._language, word.word, self._options) for place, word in enumerate(words)
        ]

    def _why_unjudged(self, word: Candidates, total: int, *, is_function: bool) -> str:
        if is_function or (len(word.senses) and not self._signs.could_be_entry(word.lemma)):
            return "function_word"
        if not len(word.senses) and not (total and self._signs.could_be_headword(word.lemma)):
            return "unknown"
        return "too_rare" if total < self._options.min_uses else ""

    def _by_class(self, word: Word, uses: Surveyed) -> list[ClassUses]:
        asked = class_of(read_pos(word.pos, self._language), self._language)
        return by_class(uses, [asked] if asked in OPEN_CLASSES else OPEN_CLASSES)

    def _about_senses(self, typed: Word, word: Candidates, uses: Surveyed) -> list[Finding]:
        parts = self._by_class(typed, uses)
        rejected = self._rejected.get(key_of(word.lemma), [])
        suspects = [
            own for own in self.senses.suspects(word, parts) if not self._is_rejected(own, word, rejected)
        ]
        kinds = {verdict["kind"] for verdict in rejected if not verdict.get("examples")}
        rows = (self.senses.missing(typed.word, word, suspect) for suspect in suspects)
        findings = sorted(
            (row for row in rows if row and self._is_new(row, kinds)), key=lambda row: -(row.score or 0)
        )
        findings[1:] = [row._replace(score=_FURTHER * (row.score or 0)) for row in findings[1:]]
        senses = {verdict.get("sense") for verdict in rejected if verdict["kind"] == "unattested sense"}
        for within in [part for part in parts if len(part.uses.sample) > LOOKS[-2]]:
            (expected,) = self._expectations.of([word])
            within = within._replace(uses=self.survey.on_topic(word, within.uses))
            findings += [
                row
                for row in self.senses.unattested(typed.word, word, within, expected)
                if row.sense not in senses
            ]
        return findings

    def _is_new(self, row: Finding, rejected_kinds: set[FindingKind]) -> bool:
        """A verdict on a phrase is stored under the phrase."""
        is_rejected_phrase = row.kind == "missing multiword" and key_of(row.headword) in self._rejected
        return not (is_rejected_phrase or row.kind in rejected_kinds)

    def _is_rejected(self, suspect: Suspect, word: Candidates, rejected: Sequence[Rejection]) -> bool:
        """A rejected meaning stays away under any kind and in any corpus, since its examples find it again."""
        groups = [own for own in suspect.within.groups if len(own.members) > 1]
        centres = unit(np.array([group.centre for group in groups]))
        place = next(place for place, own in enumerate(groups) if own is suspect.group)
        for verdict in rejected:
            given = [
                Use(word.lemma, text, start=start, end=end) for text, start, end in verdict.get("examples", ())
            ]
            located = self._scorer.finder.locate(
                given, [word.lemma] * len(given), self.inventory.finder.lemma_keys
            )
            if examples := [marked(use) for use in located if use]:
                cosines = self.survey.evidence.encoder.words(examples).vectors @ centres.T
                if np.mean((cosines.argmax(axis=1) == place) & (cosines[:, place] >= ALIKE)) >= _REJECTED_SHARE:
                    return True
        return False


def is_in_doubt(parts: Sequence[ClassUses], read: int) -> bool:
    return (
        max((group.unlisted for part in parts for group in part.groups), default=0) >= DOUBTS[read > LOOKS[0]]
    )
