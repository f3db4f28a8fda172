"""Gives each content word of some sentences its reading and its sense."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sensemill.arrays import Array
from sensemill.encoders.encoder import WORD_CLASSES, Encoded, Marked
from sensemill.evidence.contextual import ContextualEvidence
from sensemill.evidence.weighing import Question, blended, likeliest
from sensemill.garbage import uncollected
from sensemill.inputs.opened import Inputs
from sensemill.language import lemmas
from sensemill.language.grammar import FUNCTION
from sensemill.language.tags import NAME
from sensemill.lexicons import Lexicon
from sensemill.records import Sentence, Use, Word
from sensemill.scoring.job import ScoreOptions
from sensemill.scoring.scorer import Scorer
from sensemill.tagging.deciding import Decision, Sensed, WeighedSpot, decided, worth_weighing
from sensemill.tagging.job import TaggedWord, TagOptions
from sensemill.tagging.spots import Reading, Spot, SpotFinder


class _Asked(NamedTuple):
    """A reading of a spot, by the spot's place among the cases."""

    case: int
    reading: Reading


class Tagger:
    """One pass of the encoder over a sentence gives every word's class and its vector."""

    def __init__(self, scorer: Scorer):
        evidence = scorer.sources[0]
        assert isinstance(evidence, ContextualEvidence)
        self._scorer = scorer
        self._evidence = evidence
        self._language = scorer.lexicon.language
        self._spots = SpotFinder(scorer.inventory.finder)
        self._is_counted = bool(scorer.lexicon.at_hand.counts.any())
        self._is_fetched = not isinstance(scorer.lexicon, Lexicon)

    @classmethod
    def of(cls, inputs: Inputs, options: TagOptions) -> Self:
        return cls(Scorer.of(inputs, ScoreOptions(**vars(options))))

    @uncollected()
    def tag(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        """Each sentence's rows, in the order of its words."""
        rows: list[list[TaggedWord]] = [[] for _ in sentences]
        for decision in decided(self.cases(sentences), is_counted=self._is_counted):
            number = decision.case.spot.sentence
            rows[number].append(self._row(sentences[number], decision))
        return rows

    def cases(self, sentences: Sequence[Sentence]) -> dict[int, WeighedSpot]:
        """All that is known of each spot that may be a content word, by its place among the spots."""
        spots = {
            place: spot for place, spot in enumerate(self._spots.spots(sentences)) if not spot.is_function_word
        }
        words = [Marked(sentences[spot.sentence].text, spot.start, spot.end) for spot in spots.values()]
        encoded = self._evidence.encoder.words(words)
        cases = [
            WeighedSpot(self._with_guess(spot, classes), classes, {})
            for spot, classes in zip(spots.values(), encoded.classes.tolist(), strict=True)
        ]
        asked = defaultdict(list)
        for number, case in enumerate(cases):
            # Each reading that is asked of BabelNet costs requests.
            for reading in worth_weighing(case, only_best=self._is_fetched):
                asked[reading.word].append(_Asked(number, reading))
        self._add_senses(cases, asked, words, encoded)
        return dict(zip(spots, cases, strict=True))

    def _with_guess(self, spot: Spot, classes: list[float]) -> Spot:
        """A lexicon that is asked word by word may have a word that the one at hand lacks."""
        if spot.readings or not self._is_fetched:
            return spot
        word_class = WORD_CLASSES[classes.index(max(classes))]
        if word_class == FUNCTION:
            return spot
        lemma, pos, _ = spot.given or Word("")
        lemma = lemma or lemmas.lemmatizer(self._language)(spot.form)
        return spot._replace(readings=[Reading(Word(lemma, pos or word_class.replace(NAME, "n")), word_class)])

    def _add_senses(
        self,
        cases: Sequence[WeighedSpot],
        asked: dict[Word, list[_Asked]],
        words: Sequence[Marked],
        encoded: Encoded,
    ) -> None:
        found = zip(self._scorer.inventory.candidates(list(asked)), asked.values(), strict=True)
        listed = [(candidates, own) for candidates, own in found if len(candidates.senses)]
        questions = [
            Question(candidates, [_use_of(words[number]) for number, _ in own]) for candidates, own in listed
        ]
        parts = [encoded.take(np.array([number for number, _ in own])) for _, own in listed]
        opinions = self._evidence.opinions(questions, parts)
        expectations = self._scorer.expected([candidates for candidates, _ in listed])
        for (candidates, own), opinion, expected in zip(listed, opinions, expectations, strict=True):
            assert expected
            probabilities = blended({self._evidence.name: opinion}).given(expected.shares)
            fits = np.logaddexp.reduce(
                opinion.log_odds + np.log(expected.shares / expected.shares.sum()), axis=1
            )
            senses = _senses(candidates.lexicon, candidates.senses, probabilities, fits)
            for (number, reading), sensed in zip(own, senses, strict=True):
                cases[number].senses[reading] = sensed

    def _row(self, sentence: Sentence, decision: Decision) -> TaggedWord:
        spot = decision.case.spot
        place = (sentence.document, sentence.number, sentence.start + spot.start, sentence.start + spot.end)
        word = " ".join(spot.form.split())
        lemma, pos, _ = decision.word
        if not (sensed := decision.sensed):
            return TaggedWord(*place, word, lemma, pos, decision.status, language=self._language)
        answer = (sensed.sense, decision.probability * sensed.probability, sensed.unlisted, sensed.gloss)
        return TaggedWord(*place, word, lemma, pos, "ok", *answer, self._language)


def _use_of(word: Marked) -> Use:
    return Use("", word.text, "", "", word.start, word.end)


def _senses(lexicon: Lexicon, synsets: Array, probabilities: Array, fits: Array) -> list[Sensed]:
    listed = probabilities[:, :-1]
    chosen = synsets[likeliest(listed)].tolist()
    distinct = np.array(sorted(set(chosen)))
    shown = zip(lexicon.ids.take(distinct), lexicon.shown_glosses(distinct), strict=True)
    about = {
        synset: (id, gloss, _is_name(lexicon, synset))
        for synset, (id, gloss) in zip(distinct.tolist(), shown, strict=True)
    }
    figures = zip(listed.max(axis=1).tolist(), probabilities[:, -1].tolist(), fits.tolist(), strict=True)
    return [Sensed(*about[synset], *own) for synset, own in zip(chosen, figures, strict=True)]


def _is_name(lexicon: Lexicon, synset: int) -> bool:
    """By the spelling of its words, in English if it is borrowed, since German has capitals for all nouns."""
    if lexicon.english and synset < len(lexicon.english.ids):
        lexicon = lexicon.english
    return any(not lexicon.terms[member].islower() for member in lexicon.members[synset][:1].tolist())
