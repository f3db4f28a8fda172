"""A model's prototypes, and their links to a lexicon's senses."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from sensemill.adagram.model import Model
from sensemill.arrays import Array, starts_of
from sensemill.encoders.encoder import Encoder
from sensemill.errors import ResourceError
from sensemill.evidence import paper
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.concordance import Concordance
from sensemill.evidence.corrections import Corrections
from sensemill.evidence.expected import LexiconExpectations
from sensemill.evidence.graph import Graph
from sensemill.evidence.options import PrototypeOptions, RhoTarget
from sensemill.evidence.portrayal import Portrayal, link_probabilities
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.space import Space
from sensemill.evidence.static import Likeness, link_logits
from sensemill.evidence.targets import FEWEST_USES, ContextReader, Target, targets_of
from sensemill.evidence.weighing import likeliest, with_false_sense
from sensemill.inputs.opened import Inputs
from sensemill.lexicons import LexiconSource
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Word
from sensemill.resources.store import Store
from sensemill.text import Corpus
from sensemill.vectors import Vectors

SHOWN_WORDS = 10


class Links(NamedTuple):
    """One word's links. Rows are its prototypes, and columns its senses followed by the false sense."""

    slots: Array
    priors: Array
    probabilities: Array
    corrected: dict[int, int]  # a column for each slot that a person has linked
    nearest: Array  # rows of the model
    described: Array  # for each sense, whether the model has any word that describes it

    def chosen(self, rho: float, rho_on: RhoTarget) -> list[int]:
        """Each prototype's column: its likeliest sense's, or the false sense's at or below the threshold."""
        false = self.probabilities.shape[1] - 1
        columns = likeliest(self.probabilities)
        top = self.probabilities.max(axis=1)
        strength = self.priors if rho_on == "prior" else top
        columns[(strength <= rho) | (top == self.probabilities[:, false])] = false
        pairs = zip(self.slots.tolist(), columns.tolist(), strict=True)
        return [self.corrected.get(slot, column) for slot, column in pairs]


class Compared(NamedTuple):
    """One word's prototypes beside its senses, by the model's vectors alone. See `Links`."""

    log_odds: Array
    nearest: Array
    described: Array


class Prototypes:
    """A model beside a lexicon. For the method `best`, pretrained `vectors` and the `corpora` help it.

    An `encoder` helps to link it, and then so does the prior if it has `prior_vectors`.
    """

    def __init__(
        self,
        lexicon: LexiconSource,
        model: Model,
        options: PrototypeOptions | None = None,
        *,
        vectors: Vectors | None = None,
        corpora: Sequence[Corpus] = (),
        encoder: Encoder | None = None,
        prior_vectors: Vectors | None = None,
        store: Store | None = None,
    ):
        if model.language not in ("", lexicon.language):
            raise ResourceError(f"the model is of {model.language} and the lexicon of {lexicon.language}")
        self.lexicon = lexicon
        self.model = model
        self.options = options or PrototypeOptions()
        self.store = store or Store()
        self.inventory = Inventory(
            lexicon, ReadingFinder(lexicon.at_hand, self.store), any_case=not model.preparation.tokenized
        )
        self.graph = Graph(lexicon, model, self.store)
        self.corrections = Corrections(self.options.corrections, self.inventory, model)
        self.concordance = Concordance(corpora)
        self.contexts = ContextReader(model)
        for corpus in corpora:
            self.contexts.ids_of(corpus)  # refuses one of another language now
        self.likeness = None
        if self.options.method == "best":
            space = Space(model, vectors, self.store)
            self.likeness = Likeness(self.graph, model, space, self.concordance, self.contexts)
        self.portrayal = Portrayal(encoder, model, self.concordance) if self.likeness and encoder else None
        self._expectations = None
        if self.portrayal and prior_vectors:
            prior = prior_for(lexicon, [prior_vectors], self.store, blind=False)
            self._expectations = LexiconExpectations(prior)

    @classmethod
    def of(cls, inputs: Inputs, options: PrototypeOptions) -> Self:
        assert inputs.model
        return cls(
            inputs.lexicon,
            inputs.model,
            options,
            vectors=inputs.vectors,
            corpora=inputs.corpora,
            encoder=inputs.encoder,
            prior_vectors=inputs.prior_vectors,
            store=inputs.store,
        )

    def words(self) -> list[str]:
        """The lemmas that the model has, in alphabetical order. Of "Sten" and "sten", the latter serves."""
        model = self.model
        common = model.words.take(np.flatnonzero(model.frequencies >= FEWEST_USES))
        lemmas = self.lexicon.headwords(word for word in common if any(map(str.isalpha, word)))
        by_id = dict(zip(model.find(lemmas).tolist(), lemmas, strict=True))
        return sorted(lemma for id, lemma in by_id.items() if id >= 0)

    def targets(self, words: Sequence[Word]) -> list[Target]:
        return targets_of(self.model, self.inventory.candidates(words))

    def links(self, targets: Sequence[Target]) -> list[Links | None]:
        """None for a word that cannot be judged: by its status, or since no sense has words in the model."""
        usable = [target for target in targets if target.status == "ok"]
        compared = self.compared(usable)
        if self.portrayal:
            encoded = self.portrayal.log_odds(usable, [own.nearest for own in compared])
            shares = self._shares(usable)
            tables = list(map(link_probabilities, encoded, [own.log_odds for own in compared], shares))
        else:
            tables = [with_false_sense(own.log_odds) for own in compared]
        found = []
        for target, own, probabilities in zip(usable, compared, tables, strict=True):
            links = self._corrected(target, probabilities, own.nearest, own.described)
            is_judged = self.portrayal or own.described.any() or len(links.corrected) == len(links.slots)
            found.append(links if is_judged else None)
        answers = iter(found)
        return [next(answers) if target.status == "ok" else None for target in targets]

    def compared(self, targets: Sequence[Target]) -> list[Compared]:
        """For words that the model can judge."""
        model = self.model
        table = model.rows[np.array([target.id for target in targets], np.int64)]
        rows = table[table >= 0]
        nearest = model.neighbours(rows, self.options.neighbours).rows
        if self.likeness:
            senses = self.likeness.sense_vectors(targets)
            prototypes = self.likeness.prototype_vectors(rows, nearest)
            logits_of = link_logits
        else:
            senses = paper.sense_vectors(model, self.graph.neighbours(targets))
            prototypes = paper.prototype_vectors(model, nearest)
            logits_of = paper.link_logits
        found = []
        row_bounds = pairwise(starts_of((table >= 0).sum(axis=1)).tolist())
        sense_bounds = pairwise(starts_of([len(target.senses) for target in targets]).tolist())
        for (first, stop), bounds in zip(row_bounds, sense_bounds, strict=True):
            own = senses[slice(*bounds)]
            described = np.count_nonzero(own, axis=1) > 0
            found.append(Compared(logits_of(prototypes[first:stop], own), nearest[first:stop], described))
        return found

    def shown_neighbours(self, nearest: Array) -> str:
        words = self.model.words.take(self.model.owners[nearest[nearest >= 0]])
        return ", ".join([*dict.fromkeys(words)][:SHOWN_WORDS])

    def _shares(self, targets: Sequence[Target]) -> list[Array]:
        if not self._expectations:
            return [np.ones(len(target.senses)) for target in targets]
        return [own.shares for own in self._expectations.of([target.candidates for target in targets])]

    def _corrected(self, target: Target, probabilities: Array, nearest: Array, described: Array) -> Links:
        slots = np.flatnonzero(self.model.rows[target.id] >= 0)
        corrected = self.corrections.of(target)
        for slot, column in corrected.items():
            probabilities[slots == slot] = np.arange(probabilities.shape[1]) == column
        return Links(slots, self.model.priors[target.id, slots], probabilities, corrected, nearest, described)


def why_unjudged(target: Target) -> str:
    """The status of a word that has no links."""
    return "no_vector" if target.status == "ok" else target.status


def for_scoring(vectors: Vectors | None) -> Vectors | None:
    """The prior's vectors if they help a model too. Multilingual ones, which name no language, do not."""
    return vectors if vectors and vectors.language else None
