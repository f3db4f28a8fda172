"""What a person needs to see beside a result: the word's senses, and its uses in the corpus."""

import dataclasses
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from db import runs
from db.jobs import Job
from sensemill.adagram import load_model
from sensemill.adagram.model import Model
from sensemill.lexicons import Lexicon, load_lexicon
from sensemill.linking.examples import prototype_examples
from sensemill.linking.inventory import Inventory
from sensemill.linking.options import Link, ScoreOptions
from sensemill.mfs.options import MfsOptions
from sensemill.resources.arrays import Array
from sensemill.review.verdicts import UNLISTED
from sensemill.tables.records import Use, Word
from sensemill.text import Corpus, load_corpus
from workers.backend import Backend
from workers.kinds import kind_named
from workers.tasks import Task, Work

if TYPE_CHECKING:
    from sensemill.linking.scorer import Scorer

_MEMBERS = 6


class Sense(NamedTuple):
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


class Evidence:
    """One language of a run, with its resources opened as they are needed."""

    def __init__(self, backend: Backend, run_id: int, language: str):
        with backend.database.read() as connection:
            stored = runs.task_of(connection, run_id, language)
        assert stored is not None
        options = kind_named(stored.kind).options(**stored.options | stored.verdicts)
        self.task, self._store = Task(backend, language, options, stored.resources), backend.store

    @cached_property
    def lexicon(self) -> Lexicon | None:
        """None for BabelNet, which costs requests to read."""
        id = None if self.task.resource("babelnet") else self.task.resource("lexicon")
        return load_lexicon(id, store=self._store) if id else None

    @cached_property
    def model(self) -> Model | None:
        id = self.task.resource("model")
        return load_model(id, store=self._store) if id else None

    @cached_property
    def corpora(self) -> list[Corpus]:
        """The run's, or else the model's own if that is here."""
        own = self.model and self.model.corpus_id
        ids = self.task.resources.get("corpus") or ([own] if own and own in self._store else [])
        return [load_corpus(id, store=self._store) for id in ids]

    def senses(self, word: str, pos: str = "", *, of_lemma: bool = False) -> list[Sense]:
        """In the lexicon's order: those of one lemma, or all that the model's word may have."""
        if not (lexicon := self.lexicon):
            return []
        entries = lexicon.find([Word(word, pos)]).entries[0].tolist()
        entries.sort(key=lambda entry: "nvar".find(lexicon.tags[lexicon.entry_tags[entry]] or "?") % 5)
        listed = {
            int(synset): (lexicon.tags[lexicon.entry_tags[entry]], int(lexicon.counts[place]))
            for entry in entries
            for place, synset in enumerate(lexicon.senses[entry], lexicon.senses.starts[entry])
        }
        if self.model and not of_lemma:
            possible = self._inventory.targets([Word(word, pos)])[0].senses.tolist()
            listed = {s: own for s, own in listed.items() if s in possible}
            listed |= {synset: ("", 0) for synset in possible if synset not in listed}
        described = self._described(np.array(list(listed), np.int64), word)
        return [
            sense._replace(pos=tag, tagged=n)
            for sense, (tag, n) in zip(described, listed.values(), strict=True)
        ]

    def sense(self, id: str) -> Sense | None:
        synsets = self.lexicon.id_index.find([id]) if self.lexicon else np.array([-1])
        return self._described(synsets, "")[0] if synsets[0] >= 0 else None

    def examples(self, word: str, prototype: int, count: int) -> list[Use]:
        """The uses that most clearly belong to a prototype."""
        assert self.model
        [lemma] = self._inventory.lemmas([word])
        return prototype_examples(self.model, self.corpora, lemma, count=count).get(prototype, [])

    def every_sense(self, word: Word) -> Sequence[Any]:
        """A usual-sense run's answer as if it had been asked for all senses and their reasons."""
        [rows] = self._ranker([Job(0, self.task.language, word.word, word.pos)], 0)
        assert isinstance(rows, Sequence)
        return rows

    def links(self, word: str) -> list[Link]:
        return self._scorer.linker.link([word])[0] if self.model else []

    def concordance(self, word: str, count: int) -> list[Line]:
        """Uses spread evenly over the corpus."""
        if not (self.model and self.lexicon and self.corpora):
            return []
        [weighed] = self._scorer.weigh_corpus([word], count)
        uses = self._scorer.linker.concordance.sentences(weighed.sample, np.arange(len(weighed.probabilities)))
        answers = [*self.lexicon.ids.take(weighed.senses), UNLISTED]
        pairs = zip(uses, weighed.probabilities, strict=True)
        return [Line(use, answers[shares.argmax()], float(shares.max())) for use, shares in pairs]

    @cached_property
    def _inventory(self) -> Inventory:
        assert self.lexicon and self.model
        return Inventory(self.lexicon, self.model, getattr(self.task.options, "listed", {}))

    @cached_property
    def _ranker(self) -> Work:
        options = dataclasses.replace(self.task.options, all_senses=True, explain=True)
        return kind_named("mfs").start(dataclasses.replace(self.task, options=options))

    @cached_property
    def _scorer(self) -> "Scorer":
        from sensemill.linking.scorer import Scorer

        known = {option.name for option in dataclasses.fields(ScoreOptions)}
        options = ScoreOptions(
            **{name: value for name, value in vars(self.task.options).items() if name in known}
        )
        arguments = self.task.arguments()
        arguments.update(options=options, corpora=self.corpora)
        if isinstance(self.task.options, MfsOptions) and not arguments["vectors"].language:
            del arguments["vectors"]  # as the ranker's own scorer does with multilingual ones
        return Scorer(**arguments)

    def _described(self, synsets: Array, word: str) -> list[Sense]:
        lexicon = self.lexicon
        assert lexicon
        senses = []
        for synset, gloss in zip(synsets.tolist(), lexicon.shown_glosses(synsets), strict=True):
            others = [name for name in lexicon.terms.take(lexicon.members[synset]) if name != word]
            example = lexicon.examples[synset].partition("\n")[0]
            senses.append(Sense(lexicon.ids[synset], "", gloss, others[:_MEMBERS], example))
        return senses
