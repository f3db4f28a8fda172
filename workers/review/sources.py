"""What a person needs to see beside a result: the word's senses, and its uses in the corpus."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from db import runs
from sensemill.answering import answerer
from sensemill.arrays import Array
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.options import PrototypeOptions
from sensemill.evidence.prototypes import Prototypes, for_scoring
from sensemill.inputs.corpora import load_corpus
from sensemill.kinds import AnswerBatch
from sensemill.lexicons import Lexicon
from sensemill.lexicons.babelnet.cache import Unpaid
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.linking.examples import prototype_examples
from sensemill.linking.job import Link, LinkOptions
from sensemill.linking.linker import Linker
from sensemill.mfs.job import MfsOptions
from sensemill.records import Use, Word
from sensemill.review.verdicts import UNLISTED
from sensemill.scoring.job import ScoreOptions
from sensemill.scoring.scorer import Scorer
from sensemill.text import Corpus
from workers.backend import Backend
from workers.queue.tasks import Task

_MEMBERS = 6  # synonyms shown for a sense
_CLASS_ORDER = {"n": 0, "v": 1, "a": 2, "r": 3}


class ShownSense(NamedTuple):
    """A sense as it is shown. `tagged` is how often the lexicon's makers tagged it."""

    id: str
    pos: str = ""
    gloss: str = ""
    synonyms: Sequence[str] = ()
    example: str = ""
    tagged: int = 0


class Line(NamedTuple):
    """A concordance line, with the likeliest answer for it."""

    use: Use
    answer: str
    probability: float


class RunSources:
    """One language of a run, with its resources opened as they are needed. It never pays BabelNet."""

    def __init__(self, backend: Backend, run_id: int, language: str):
        with backend.database.read() as connection:
            stored = runs.task_of(connection, run_id, language)
        assert stored is not None
        self.task = Task.stored(backend, language, stored)
        self.inputs = self.task.inputs(paying=False)

    @cached_property
    def corpora(self) -> list[Corpus]:
        """The run's, or else the model's own if that is here."""
        model = self.inputs.model
        if self.inputs.corpora or not (model and model.corpus_id and model.corpus_id in self.inputs.store):
            return self.inputs.corpora
        return [load_corpus(model.corpus_id, store=self.inputs.store)]

    def senses(self, word: str, pos: str = "", *, of_lemma: bool = False) -> list[ShownSense]:
        """In the lexicon's order: those of one lemma, or all that a use of the word may have."""
        with suppress(Unpaid):
            return self._senses(Word(word, pos), of_lemma=of_lemma or not self._reads_uses)
        return []

    def sense(self, id: str, word: Word | None = None) -> ShownSense | None:
        """A sense of the lexicon at hand, or of a `word` that the run has asked about."""
        source = self.inputs.lexicon
        with suppress(Unpaid):
            lexicon = source.covering([word]) if word else source.at_hand
            synsets = lexicon.id_index.find([id])
            if synsets[0] >= 0:
                return _described(lexicon, synsets, "")[0]
        return None

    def examples(self, word: str, prototype: int, count: int) -> list[Use]:
        """The uses that most clearly belong to a prototype."""
        assert self.inputs.model
        lemma = self._inventory.lemmas([Word(word)])[0].word
        return prototype_examples(self.inputs.model, self.corpora, lemma, count=count).get(prototype, [])

    def every_sense(self, word: Word) -> Sequence[Any]:
        """A usual-sense run's answer as if it had been asked for all senses and their reasons."""
        with suppress(Unpaid):
            return self._ranker([word])[0]
        return []

    def links(self, word: str) -> list[Link]:
        with suppress(Unpaid):
            return (
                Linker(self._prototypes, self._options(LinkOptions)).link([word])[0]
                if self.inputs.model
                else []
            )
        return []

    def concordance(self, word: str, count: int) -> list[Line]:
        """Uses spread evenly over the corpus."""
        if not (self._reads_uses and self.corpora):
            return []
        with suppress(Unpaid):
            [(candidates, sample, weighed)] = self._scorer.weigh_corpus([Word(word)], count)
            answers = [*candidates.lexicon.ids.take(candidates.senses), UNLISTED]
            pairs = zip(sample[: len(weighed.probabilities)], weighed.probabilities, strict=True)
            return [Line(use, answers[shares.argmax()], float(shares.max())) for use, shares in pairs]
        return []

    def _senses(self, word: Word, *, of_lemma: bool) -> list[ShownSense]:
        candidates = None if of_lemma else self._inventory.candidates([word])[0]
        lexicon = candidates.lexicon if candidates else self.inputs.lexicon.covering([word])
        if candidates and lexicon.whole:
            word = word._replace(word=candidates.lemma)
        tags = {
            entry: lexicon.tags[lexicon.entry_tags[entry]] for entry in lexicon.find([word]).entries[0].tolist()
        }
        listed = {
            int(synset): (tags[entry], int(lexicon.counts[place]))
            for entry in sorted(tags, key=lambda entry: _CLASS_ORDER.get(tags[entry], len(_CLASS_ORDER)))
            for place, synset in enumerate(lexicon.senses[entry], lexicon.senses.starts[entry])
        }
        if candidates:
            possible = candidates.senses.tolist()
            listed = {synset: own for synset, own in listed.items() if synset in possible}
            listed |= {synset: ("", 0) for synset in possible if synset not in listed}
        described = _described(lexicon, np.array(list(listed), np.int64), word.word)
        pairs = zip(described, listed.values(), strict=True)
        return [sense._replace(pos=tag, tagged=count) for sense, (tag, count) in pairs]

    def _options(self, wanted: type[Any]) -> Any:
        """Another job's options, with the values that this run has for them."""
        given = {name: value for name, value in vars(self.task.options).items() if value is not None}
        return wanted(**{own.name: given[own.name] for own in dataclasses.fields(wanted) if own.name in given})

    @property
    def _reads_uses(self) -> bool:
        return bool(self.task.resource("model") or self.task.resource("encoder"))

    @cached_property
    def _inventory(self) -> Inventory:
        any_case = not (self.inputs.model and self.inputs.model.preparation.tokenized)
        finder = ReadingFinder(self.inputs.lexicon.at_hand, self.inputs.store)
        return Inventory(self.inputs.lexicon, finder, self._options(ScoreOptions).listed, any_case=any_case)

    @cached_property
    def _ranker(self) -> AnswerBatch:
        options = dataclasses.replace(self.task.options, all_senses=True, explain=True)
        return answerer(self.task.kind, self.inputs, options)

    @cached_property
    def _prototypes(self) -> Prototypes:
        inputs = self.inputs
        assert inputs.model
        vectors = for_scoring(inputs.vectors) if isinstance(self.task.options, MfsOptions) else inputs.vectors
        options = self._options(PrototypeOptions)
        return Prototypes(
            inputs.lexicon,
            inputs.model,
            options,
            vectors=vectors,
            corpora=self.corpora,
            encoder=inputs.encoder,
            prior_vectors=inputs.prior_vectors,
            store=inputs.store,
        )

    @cached_property
    def _scorer(self) -> Scorer:
        inputs = self.inputs
        options = self._options(ScoreOptions)
        if inputs.model:
            scorer = Scorer.with_model(self._prototypes)
        else:
            scorer = Scorer.without_model(inputs.lexicon, self.corpora, inputs.store)
        scorer = scorer.listing(options.listed)
        return scorer.reading(inputs.encoder, options.judged) if inputs.encoder else scorer


def _described(lexicon: Lexicon, synsets: Array, word: str) -> list[ShownSense]:
    senses = []
    for synset, gloss in zip(synsets.tolist(), lexicon.shown_glosses(synsets), strict=True):
        others = [name for name in lexicon.terms.take(lexicon.members[synset]) if name != word]
        example = lexicon.examples[synset].partition("\n")[0]
        senses.append(ShownSense(lexicon.ids[synset], "", gloss, others[:_MEMBERS], example))
    return senses
