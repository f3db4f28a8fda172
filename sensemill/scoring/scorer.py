"""Gives each use its likeliest listed sense, and the probability that it has none of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from sensemill.batching import pieces
from sensemill.evidence.candidates import Candidates, Inventory
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.modelled import evidence_from
from sensemill.evidence.prototypes import Prototypes
from sensemill.evidence.weighing import Evidence, Question, Weighed, likeliest, weigh
from sensemill.lexicons import LexiconSource
from sensemill.records import Use, Word
from sensemill.scoring.job import Score, ScoreOptions
from sensemill.text.uses import UseFinder

_WORDS_AT_ONCE = 256  # bounds the memory of their samples


class WeighedSample(NamedTuple):
    """A word's uses in the corpora, with what the evidence says of them."""

    candidates: Candidates
    sample: Sample
    weighed: Weighed


@dataclass(frozen=True)
class Scorer:
    """Asks the `sources` of evidence about the senses that the `inventory` gives each use's word."""

    inventory: Inventory
    sources: Sequence[Evidence]
    finder: UseFinder
    concordance: Concordance

    @classmethod
    def with_model(cls, prototypes: Prototypes, options: ScoreOptions | None = None) -> Self:
        options = options or ScoreOptions()
        evidence = evidence_from(prototypes, options.rho, options.rho_on)
        scorer = cls(prototypes.inventory, [evidence], prototypes.model.finder, prototypes.concordance)
        return scorer.listing(options.listed)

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
        for places, question, weighed in zip(
            groups.values(), questions, weigh(self.sources, questions), strict=True
        ):
            status = "not_in_text" if weighed.status == "ok" else weighed.status
            unscored = Score(self.lexicon.language, uses[places[0]].word, status)
            rows = self._rows(question, weighed)
            for place in places:
                scores[place] = next(rows) if located[place] and weighed.status == "ok" else unscored
        return [scores[place] for place in range(len(uses))]

    def weigh_corpus(self, words: Sequence[Word], limit: int) -> Iterator[WeighedSample]:
        """For each word, up to about `limit` of its uses in the corpora. Senses are taken as equally common."""
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = self.inventory.candidates(words[start : start + _WORDS_AT_ONCE])
            samples = self.concordance.sample([candidates.lemma for candidates in batch], limit)
            answers = weigh(self.sources, list(map(Question, batch, samples)))
            for candidates, sample, weighed in zip(batch, samples, answers, strict=True):
                unseen = weighed.status == "ok" and not sample.total
                yield WeighedSample(candidates, sample, Weighed("too_rare") if unseen else weighed)

    def _rows(self, question: Question, weighed: Weighed) -> Iterator[Score]:
        language = self.lexicon.language
        senses = question.candidates.lexicon.ids.take(question.candidates.senses)
        listed = weighed.probabilities[:, :-1]
        for use, informed, sense, probability, unlisted, prototype in zip(
            question.uses,
            weighed.informed.tolist(),
            likeliest(listed).tolist(),
            listed.max(axis=1).tolist(),
            weighed.probabilities[:, -1].tolist(),
            [None] * len(listed) if weighed.slots is None else (weighed.slots + 1).tolist(),
            strict=True,
        ):
            if informed:
                yield Score(
                    language,
                    use.word,
                    "ok",
                    senses[sense],
                    unlisted,
                    probability,
                    prototype,
                    use.start,
                    use.end,
                )
            else:
                yield Score(language, use.word, "no_context", start=use.start, end=use.end)
