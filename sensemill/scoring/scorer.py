"""Gives each use its likeliest listed sense, and the probability that it has none of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

from sensemill.batching import pieces
from sensemill.encoders.encoder import Encoder
from sensemill.evidence.candidates import Candidates, Inventory
from sensemill.evidence.census import Census, CorpusExpectations
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.contextual import ContextualEvidence
from sensemill.evidence.expected import Expectations, Expected, LexiconExpectations
from sensemill.evidence.lessons import Lessons
from sensemill.evidence.options import JudgedUse, MethodOptions, PrototypeOptions
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.survey import Survey
from sensemill.evidence.topics import Topics
from sensemill.evidence.weighing import Evidence, Question, Weighed, likeliest, weigh
from sensemill.inputs.opened import Inputs
from sensemill.lexicons import LexiconSource
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Use, Word
from sensemill.resources.store import Store
from sensemill.scoring.job import Score, ScoreOptions
from sensemill.text import Corpus
from sensemill.text.preparation import Preparation
from sensemill.text.uses import UseFinder
from sensemill.vectors import Vectors

if TYPE_CHECKING:
    from sensemill.adagram.model import Model
    from sensemill.evidence.prototypes import Prototypes

_WORDS_AT_ONCE = 256  # bounds the memory of their samples


class WeighedSample(NamedTuple):
    """A word's uses in the corpora, with what the evidence says of them."""

    candidates: Candidates
    sample: Sample
    weighed: Weighed


@dataclass(frozen=True)
class Scorer:
    """Asks the `sources` of evidence about the senses that the `inventory` gives each use's word.

    Without `expectations`, all senses are taken as equally common.
    """

    inventory: Inventory
    sources: Sequence[Evidence]
    finder: UseFinder
    concordance: Concordance
    expectations: Expectations | None = None

    @classmethod
    def of(cls, inputs: Inputs, options: ScoreOptions) -> Self:
        """With all the evidence that a run's resources give."""
        if inputs.model:
            from sensemill.evidence.prototypes import Prototypes

            scorer = cls.with_model(Prototypes.of(inputs, options), options)
        else:
            scorer = cls.without_model(inputs.lexicon, inputs.corpora, inputs.store).listing(options.listed)
        if inputs.encoder:
            scorer = scorer.reading(inputs.encoder, options.judged)
        if options.method == "paper" or not inputs.prior_vectors:
            return scorer
        prior = prior_for(inputs.lexicon, [inputs.prior_vectors], inputs.store, blind=False)
        expectations: Expectations = LexiconExpectations(prior)
        if "domain" in inputs.chosen:
            expectations = CorpusExpectations(Census(scorer.survey(inputs.prior_vectors)), expectations)
        return replace(scorer, expectations=expectations)

    @classmethod
    def with_model(cls, prototypes: "Prototypes", options: ScoreOptions | None = None) -> Self:
        from sensemill.evidence.modelled import evidence_from

        options = options or ScoreOptions()
        evidence = evidence_from(prototypes, options.rho, options.rho_on)
        scorer = cls(prototypes.inventory, [evidence], prototypes.model.finder, prototypes.concordance)
        return scorer.listing(options.listed)

    @classmethod
    def without_model(cls, lexicon: LexiconSource, corpora: Sequence[Corpus], store: Store) -> Self:
        """It has no source yet."""
        inventory = Inventory(lexicon, ReadingFinder(lexicon.at_hand, store))
        return cls(inventory, [], UseFinder(Preparation(lexicon.language, "forms")), Concordance(corpora))

    @classmethod
    def for_corpora(
        cls,
        lexicon: LexiconSource,
        vectors: Vectors | None,
        model: "Model | None",
        corpora: Sequence[Corpus],
        options: MethodOptions,
        store: Store,
    ) -> Self:
        """The one with which every job divides a corpus's uses, once it is `reading`. A model helps."""
        if not model:
            return cls.without_model(lexicon, corpora, store)
        from sensemill.evidence.prototypes import Prototypes, for_scoring

        linking = PrototypeOptions(corrections=options.corrections)
        return cls.with_model(
            Prototypes(lexicon, model, linking, vectors=for_scoring(vectors), corpora=corpora, store=store)
        )

    def reading(self, encoder: Encoder, judged: Sequence[JudgedUse] = ()) -> Self:
        """The same scorer, with the encoder as its first source."""
        lessons = Lessons(judged, encoder, self.inventory, self.finder) if judged else None
        return replace(self, sources=[ContextualEvidence(encoder, lessons), *self.sources])

    def survey(self, vectors: Vectors | None, concordance: Concordance | None = None) -> Survey:
        """Of its own corpora, or of others. It must be `reading`. Multilingual `vectors` tell no topics."""
        topics = Topics(vectors) if vectors and vectors.language else None
        return Survey(self.sources, concordance or self.concordance, self.inventory.finder, topics)

    @property
    def lexicon(self) -> LexiconSource:
        return self.inventory.source

    def listing(self, listed: Mapping[str, Sequence[str]]) -> Self:
        """The same scorer, for which these words have only these senses."""
        return replace(
            self,
            inventory=Inventory(self.lexicon, self.inventory.finder, listed, any_case=self.inventory.any_case),
        )

    def score(self, uses: Sequence[Use]) -> list[Score]:
        """A row for each use, in order."""
        batches = pieces(uses, lambda use: len(use.text), len(uses))
        return [row for batch in batches for row in self._score(batch)]

    def _score(self, uses: Sequence[Use]) -> list[Score]:
        groups = defaultdict(list)
        for place, use in enumerate(uses):
            groups[use.word, use.pos].append(place)
        words = self.inventory.candidates([Word(*word) for word in groups])
        lemmas = dict(zip(groups, (candidates.lemma for candidates in words), strict=True))
        located = self.finder.locate(
            uses, [lemmas[use.word, use.pos] for use in uses], self.inventory.finder.lemma_keys
        )
        questions = [
            Question(candidates, [found for place in places if (found := located[place])])
            for candidates, places in zip(words, groups.values(), strict=True)
        ]
        scores: dict[int, Score] = {}
        answers = zip(questions, weigh(self.sources, questions), self.expected(words), strict=True)
        for places, (question, weighed, expected) in zip(groups.values(), answers, strict=True):
            status = "not_in_text" if weighed.status == "ok" else weighed.status
            lemma = question.candidates.lemma if len(question.candidates.senses) else ""
            unscored = Score(self.lexicon.language, uses[places[0]].word, status, lemma=lemma)
            rows = self._rows(question, weighed, expected)
            for place in places:
                scores[place] = next(rows) if located[place] and weighed.status == "ok" else unscored
        return [scores[place] for place in range(len(uses))]

    def expected(self, words: Sequence[Candidates]) -> list[Expected | None]:
        """None for a word with no sense."""
        if not self.expectations:
            return [None] * len(words)
        found = iter(self.expectations.of([word for word in words if len(word.senses)]))
        return [next(found) if len(word.senses) else None for word in words]

    def weigh_corpus(self, words: Sequence[Word], limit: int) -> Iterator[WeighedSample]:
        """For each word, up to about `limit` of its uses in the corpora. Senses are taken as equally common."""
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = self.inventory.candidates(words[start : start + _WORDS_AT_ONCE])
            samples = self.concordance.sample([candidates.lemma for candidates in batch], limit)
            answers = weigh(self.sources, list(map(Question, batch, samples)))
            for candidates, sample, weighed in zip(batch, samples, answers, strict=True):
                unseen = weighed.status == "ok" and not sample.total
                yield WeighedSample(candidates, sample, Weighed("too_rare") if unseen else weighed)

    def _rows(self, question: Question, weighed: Weighed, expected: Expected | None) -> Iterator[Score]:
        lexicon, lemma, synsets = question.candidates[:3]
        senses = lexicon.ids.take(synsets)
        glosses = lexicon.shown_glosses(synsets)
        probabilities = weighed.given(expected.among(weighed.classes)) if expected else weighed.probabilities
        listed = probabilities[:, :-1]
        for use, informed, sense, probability, unlisted, prototype in zip(
            question.uses,
            weighed.informed.tolist(),
            likeliest(listed).tolist(),
            listed.max(axis=1).tolist(),
            probabilities[:, -1].tolist(),
            [None] * len(listed) if weighed.slots is None else (weighed.slots + 1).tolist(),
            strict=True,
        ):
            if informed:
                answer = (senses[sense], unlisted, probability, prototype)
                yield Score(
                    lexicon.language, use.word, "ok", *answer, use.start, use.end, lemma, glosses[sense]
                )
            else:
                yield Score(lexicon.language, use.word, "no_context", start=use.start, end=use.end, lemma=lemma)
