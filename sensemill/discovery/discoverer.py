"""Ranks what a lexicographer should look at, from the encoder's reading of some corpora."""

from collections.abc import Iterable, Sequence
from typing import Self

from sensemill.discovery.headwords import HeadwordFinder
from sensemill.discovery.job import DiscoverOptions, Finding, shown
from sensemill.discovery.rejections import Rejections
from sensemill.discovery.senses import SenseFinder
from sensemill.discovery.signs import SignReader
from sensemill.discovery.suspects import ClassUses, Suspect, by_class, suspects_of
from sensemill.discovery.thesaurus import Thesaurus
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.expected import Expectations, LexiconExpectations
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.survey import SAMPLED, Survey, Surveyed
from sensemill.evidence.vocabulary import word_counts
from sensemill.inputs.opened import Inputs
from sensemill.language.tags import OPEN_CLASSES, class_of, read_pos
from sensemill.lexicons.readings.ways import FUNCTION_WORD
from sensemill.records import Word
from sensemill.scoring.scorer import Scorer

LOOKS = (10, 30, 80)
_FIRST_DOUBT = 0.1  # after the first look, more is read if some group is so likely to be unlisted
_SECOND_DOUBT = 0.1  # and after the second, if one is so likely to be a missing sense

_FURTHER = 0.6  # a word's further findings often repeat its first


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
        self.thesaurus = thesaurus
        self._senses = SenseFinder(thesaurus, self._signs, options)
        self._headwords = HeadwordFinder(self.survey, thesaurus, self._signs, options)
        self._rejections = Rejections(options.rejected, scorer, survey.evidence.encoder)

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
        lemmas = self.inventory.lemmas([Word(word) for word in counts if self._signs.could_be_entry(word)])
        pairs = zip(lemmas, self.inventory.finder.are_lemmas(lemmas), strict=True)
        words = [
            lemma.word for lemma, is_listed in pairs if is_listed or self._signs.could_be_headword(lemma.word)
        ]
        return list(dict.fromkeys(words))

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
            parts = self._by_class(words[listed[number]], uses)
            if len(uses.sample) <= LOOKS[0]:
                return any(group.unlisted >= _FIRST_DOUBT for part in parts for group in part.groups)
            return any(
                own.probability >= _SECOND_DOUBT for own in self._suspects(candidates[listed[number]], parts)
            )

        # An absence shows only in many uses, whatever the first ones are.
        looks = (SAMPLED,) if set(self._options.kinds) == {"unattested sense"} else LOOKS
        surveyed = self.survey.surveyed(
            [candidates[n] for n in listed], [samples[n] for n in listed], looks, in_doubt
        )
        for place, uses in zip(listed, surveyed, strict=True):
            found[place] = self._about_senses(words[place], candidates[place], uses)
        typed = [words[place].word for place in unknown]
        rows = self._headwords.findings(typed, [candidates[n] for n in unknown], [samples[n] for n in unknown])
        for place, row in zip(unknown, rows, strict=True):
            found[place] = self._unrejected(candidates[place], [row])
        return [
            shown(found[place], self._language, word.word, candidates[place].lemma, self._options)
            for place, word in enumerate(words)
        ]

    def _why_unjudged(self, word: Candidates, total: int, *, is_function: bool) -> str:
        if is_function or (len(word.senses) and not self._signs.could_be_entry(word.lemma)):
            return "function_word"
        if not len(word.senses) and not (total and self._signs.could_be_headword(word.lemma)):
            return "unknown"
        if total < self._options.min_uses:
            return "too_rare"
        # Where "work in" fits no sense of that entry, it is only the verb before a place.
        return "no_finding" if len(word.senses) and self._signs.has_function_word(word.lemma) else ""

    def _by_class(self, word: Word, uses: Surveyed) -> list[ClassUses]:
        asked = class_of(read_pos(word.pos, self._language), self._language)
        return by_class(uses, [asked] if asked in OPEN_CLASSES else OPEN_CLASSES)

    def _suspects(self, word: Candidates, parts: Sequence[ClassUses]) -> Iterable[Suspect]:
        return suspects_of(word, parts, self.thesaurus, self.survey.evidence)

    def _about_senses(self, typed: Word, word: Candidates, uses: Surveyed) -> list[Finding]:
        parts = self._by_class(typed, uses)
        suspects = [
            own for own in self._suspects(word, parts) if not self._rejections.has_group(word.lemma, own)
        ]
        findings = self._unrejected(word, [self._senses.missing(typed.word, word, own) for own in suspects])
        findings.sort(key=lambda row: -(row.score or 0))
        findings[1:] = [row._replace(score=_FURTHER * (row.score or 0)) for row in findings[1:]]
        for within in [part for part in parts if len(part.uses.sample) > LOOKS[-2]]:
            (expected,) = self._expectations.of([word])
            on_topic = within._replace(uses=self.survey.on_topic(word, within.uses))
            findings += self._unrejected(word, self._senses.unattested(typed.word, word, on_topic, expected))
        return findings

    def _unrejected(self, word: Candidates, rows: Iterable[Finding | None]) -> list[Finding]:
        return [row for row in rows if row and not self._rejections.has_finding(word.lemma, row)]
