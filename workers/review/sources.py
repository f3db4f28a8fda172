"""What a person needs to see beside a result: the word's senses, and its uses in the corpus."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from db import runs
from sensemill.answering import answerer, listed_in
from sensemill.arrays import Array
from sensemill.encoders.encoder import Encoder, Marked, marked
from sensemill.errors import NotFoundError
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
from sensemill.resources.cleaning import merged_parts
from sensemill.resources.store import Store
from sensemill.review.verdicts import UNLISTED
from sensemill.scoring.job import ScoreOptions
from sensemill.scoring.scorer import Scorer
from sensemill.text import Corpus
from workers.backend import Backend
from workers.queue.tasks import Task
from workers.queue.validity import Validity

_MEMBERS = 6  # synonyms shown for a sense
_KEPT_WORDS = 100
_FEWEST_ON_MAP = 5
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
    point: tuple[float, float] | None = None  # on a map of the word's uses


class RunSources:
    """One language of a run, with its resources opened as they are needed. It never pays BabelNet.

    It does without the resources that have been deleted. `missing` has their roles.
    """

    def __init__(self, task: Task):
        self.task = task
        self.missing = missing_roles(task.resources, task.backend.store)
        present = {role: ids for role, ids in task.resources.items() if role not in self.missing}
        self.inputs = dataclasses.replace(task, resources=present).inputs(paying=False)
        self.lacks_lexicon = "lexicon" in self.missing
        self.validity = Validity(self.inputs, None if self.lacks_lexicon else task.options)
        self.concordance = lru_cache(_KEPT_WORDS)(self._concordance)

    @classmethod
    def of_run(cls, backend: Backend, run_id: int, language: str) -> Self:
        with backend.database.read() as connection:
            stored = runs.task_of(connection, run_id, language)
        if stored is None:
            raise NotFoundError(f"there is no run {run_id}")
        return cls(Task.stored(backend, language, stored))

    def hidden(self, word: str) -> set[str]:
        """The ids of the word's senses that the option `listed` leaves out."""
        if not self._listed:
            return set()
        with suppress(Unpaid):
            (own,) = self._inventory.candidates([Word(word)])
            return set(own.lexicon.ids.take(np.setdiff1d(own.own, own.senses)))
        return set()

    def placed(self, lines: Sequence[Line]) -> list[Line]:
        """With the two directions in which the encoder finds these uses to differ most, each from 0 to 1."""
        if not self.inputs.encoder or len(lines) < _FEWEST_ON_MAP:
            return list(lines)
        points = _flattened(self.inputs.encoder, tuple(marked(line.use) for line in lines))
        return [line._replace(point=(x, y)) for line, (x, y) in zip(lines, points, strict=True)]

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
            hidden = self.hidden(word)
            senses = self._senses(Word(word, pos), of_lemma=of_lemma or not self._reads_uses)
            return [sense for sense in senses if sense.id not in hidden]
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
        if not self.inputs.model:
            return []
        lemma = self._inventory.lemmas([Word(word)])[0].word
        found = prototype_examples(self.inputs.model, self.corpora, lemma, count=count, only=prototype)
        return found.get(prototype, [])

    def every_sense(self, word: Word) -> Sequence[Any]:
        """A usual-sense run's answer as if it had been asked for all senses and their reasons."""
        with suppress(Unpaid):
            return [] if self.missing else self._ranker([word])[0]
        return []

    def links(self, word: str) -> list[Link]:
        """A link may be to any of the word's senses, so a word with hidden ones has none."""
        if not self.inputs.model or self.missing or self.hidden(word):
            return []
        with suppress(Unpaid):
            return Linker(self._prototypes, self._options(LinkOptions)).link([word])[0]
        return []

    def _concordance(self, word: str, count: int) -> list[Line]:
        """Uses spread evenly over the corpus."""
        if self.missing or not (self._reads_uses and self.corpora):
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
    def _listed(self) -> dict[str, list[str]]:
        return {} if self.lacks_lexicon else listed_in(self.task.options, self.inputs)

    @cached_property
    def _inventory(self) -> Inventory:
        any_case = not (self.inputs.model and self.inputs.model.preparation.tokenized)
        finder = ReadingFinder(self.inputs.lexicon.at_hand, self.inputs.store)
        return Inventory(self.inputs.lexicon, finder, self._listed, any_case=any_case)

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
        scorer = scorer.listing(self._listed)
        return scorer.reading(inputs.encoder, options.judged) if inputs.encoder else scorer


def missing_roles(resources: Mapping[str, Sequence[str]], store: Store) -> list[str]:
    return [
        role for role, ids in resources.items() if not all(id in store or merged_parts(store, id) for id in ids)
    ]


@lru_cache(_KEPT_WORDS)
def _flattened(encoder: Encoder, uses: tuple[Marked, ...]) -> list[list[float]]:
    vectors = encoder.words(uses).vectors
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = left[:, :2] * sizes[:2]
    return ((points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-6)).tolist()


def _described(lexicon: Lexicon, synsets: Array, word: str) -> list[ShownSense]:
    senses = []
    for synset, gloss in zip(synsets.tolist(), lexicon.shown_glosses(synsets), strict=True):
        others = [name for name in lexicon.terms.take(lexicon.members[synset]) if name != word]
        example = lexicon.examples[synset].partition("\n")[0]
        senses.append(ShownSense(lexicon.ids[synset], "", gloss, others[:_MEMBERS], example))
    return senses
