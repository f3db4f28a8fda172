"""Words and their uses in the ids of a model, for the evidence that rests on one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sensemill.adagram.model import Model
from sensemill.arrays import Array, starts_of
from sensemill.errors import ResourceError
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.concordance import Sample
from sensemill.lexicons import Lexicon
from sensemill.records import Use
from sensemill.text import Corpus

FEWEST_USES = 20  # AdaGram's own floor for a word's vector
WIDTH = 25  # words on each side of a use: about a sentence


class Target(NamedTuple):
    """A word's `Candidates` with its `id` in the model. The `status` says why the model cannot judge it."""

    status: str
    id: int
    lexicon: Lexicon
    lemma: str
    senses: Array
    own: Array
    candidates: Candidates


def targets_of(model: Model, words: Sequence[Candidates]) -> list[Target]:
    ids = model.find([word.lemma for word in words]).tolist()
    return [
        Target(_status(model, id, word), id, word.lexicon, word.lemma, word.senses, word.own, word)
        for word, id in zip(words, ids, strict=True)
    ]


def is_informed(target: Target, contexts: Array) -> Array:
    """Whether each context has a word that the model knows, besides the target itself."""
    return ((contexts >= 0) & (contexts != target.id)).any(axis=1)


class ContextReader:
    """Gives the model's ids of the `WIDTH` words on each side of uses."""

    def __init__(self, model: Model):
        self._model = model
        self._ids: dict[str, Array] = {}

    def read(self, groups: Sequence[Sequence[Use]]) -> list[Array]:
        """A table for each group of uses. A corpus's are not read as text again."""
        written = [uses for uses in groups if not isinstance(uses, Sample)]
        tables = iter(self._of_texts(written) if written else ())
        return [self.of_sample(uses) if isinstance(uses, Sample) else next(tables) for uses in groups]

    def of_sample(self, sample: Sample) -> Array:
        contexts = np.empty((len(sample), 2 * WIDTH), np.int32)
        for number, corpus in enumerate(sample.corpora):
            own = sample.numbers == number
            contexts[own] = self.ids_of(corpus)[corpus.contexts(sample.positions[own], WIDTH)]
        return contexts

    def ids_of(self, corpus: Corpus) -> Array:
        """The model's id for each of the corpus's."""
        model = self._model
        if corpus.resource.id not in self._ids:
            if model.language and corpus.language not in ("", model.language):
                raise ResourceError(f"the corpus is in {corpus.language} and the model in {model.language}")
            self._ids[corpus.resource.id] = model.ids_of(corpus)
        return self._ids[corpus.resource.id]

    def _of_texts(self, groups: Sequence[Sequence[Use]]) -> list[Array]:
        contexts = self._model.contexts([use for uses in groups for use in uses], WIDTH)
        return np.split(contexts.ids, starts_of([len(uses) for uses in groups])[1:-1])


def _status(model: Model, id: int, word: Candidates) -> str:
    if not len(word.senses):
        return word.lacking
    if id < 0:
        return "no_vector"
    return "ok" if model.frequencies[id] >= FEWEST_USES else "too_rare"
