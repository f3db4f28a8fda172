"""Links each prototype of a word to one of its senses, or to none."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensemill.adagram.exports import writing
from sensemill.adagram.model import Model
from sensemill.lexicons import Lexicon
from sensemill.linking import paper
from sensemill.linking.best import Best, link_logits
from sensemill.linking.corrections import Corrections
from sensemill.linking.examples import Concordance
from sensemill.linking.graph import Graph
from sensemill.linking.inventory import Inventory, Target, as_words
from sensemill.linking.options import FALSE_SENSE, Link, LinkOptions
from sensemill.linking.space import Space
from sensemill.resources.arrays import Array, starts_of
from sensemill.resources.store import Store
from sensemill.tables.records import Word
from sensemill.text import Corpus
from sensemill.vectors import Vectors

_WORDS_AT_ONCE = 1000
_SHOWN = 10
_TOO_COMMON = 3e-4


class Links(NamedTuple):
    """One word's links. Rows are its prototypes, and columns its senses followed by the false sense."""

    slots: Array
    probabilities: Array
    chosen: list[int]  # a column for each row
    corrected: dict[int, int]
    nearest: Array  # rows of the model
    described: Array  # for each sense, whether the model has any word that describes it


def with_false_sense(logits: Array) -> Array:
    """The softmax of each row, with one more column whose logit is 0."""
    logits = np.concatenate([logits, np.zeros((len(logits), 1))], axis=1)
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


class Linker:
    """Pretrained `vectors` sharpen the `best` method. `corpora` matter only to what is built on a linker."""

    def __init__(
        self,
        lexicon: Lexicon,
        model: Model,
        options: LinkOptions | None = None,
        *,
        vectors: Vectors | None = None,
        corpora: Sequence[Corpus] = (),
        store: Store | None = None,
    ):
        store = store or Store()
        self.lexicon, self.model, self.options = lexicon, model, options or LinkOptions()
        self.inventory = Inventory(lexicon, model)
        self.graph = Graph(lexicon, model, store)
        self.corrections = Corrections(self.options.corrections, lexicon, model)
        self.concordance = Concordance(model, corpora)
        self._too_common = _TOO_COMMON * model.frequencies.sum()
        self.best = None
        if self.options.method == "best":
            self.best = Best(self.graph, model, Space(model, vectors, store), self.concordance)

    def words(self) -> list[str]:
        """Every word that the lexicon and the model share."""
        return self.inventory.shared()

    def link(self, words: Sequence[str | Word]) -> list[list[Link]]:
        """For each word a row for each prototype, commonest first, or one row with its status."""
        answers = []
        for batch, targets, links in self._batches(words):
            linked = [target for target, found in zip(targets, links, strict=True) if found]
            evidence = self.graph.neighbours(linked)
            firsts = iter(starts_of([len(target.senses) for target in linked]).tolist())
            for word, target, found in zip(batch, targets, links, strict=True):
                if found:
                    first = next(firsts)
                    shown = [self._telling(evidence[first + place]) for place in range(len(target.senses))]
                    answers.append(self._rows(word.word, target, found, shown))
                else:
                    status = "no_vector" if target.status == "ok" else target.status
                    answers.append([Link(self.lexicon.language, word.word, status)])
        return answers

    def links(self, targets: Sequence[Target]) -> list[Links | None]:
        """None for a word that cannot be judged: by its status, or since no sense has words in the model."""
        usable, model = [target for target in targets if target.status == "ok"], self.model
        table = model.rows[np.array([target.id for target in usable], np.int64)]
        rows = table[table >= 0]
        nearest = model.neighbours(rows, self.options.neighbours).rows
        if self.best:
            senses, prototypes = self.best.sense_vectors(usable), self.best.prototype_vectors(rows, nearest)
            logits_of = link_logits
        else:
            senses = paper.sense_vectors(model, self.graph.neighbours(usable))
            prototypes, logits_of = paper.prototype_vectors(model, nearest), paper.link_logits
        found = []
        row_bounds = pairwise(starts_of((table >= 0).sum(axis=1)).tolist())
        sense_bounds = pairwise(starts_of([len(target.senses) for target in usable]).tolist())
        for target, (first, stop), bounds in zip(usable, row_bounds, sense_bounds, strict=True):
            own = senses[slice(*bounds)]
            described = np.count_nonzero(own, axis=1) > 0
            logits = logits_of(prototypes[first:stop], own)
            links = self._decide(target, with_false_sense(logits), nearest[first:stop], described)
            found.append(links if described.any() or len(links.corrected) == len(links.slots) else None)
        answers = iter(found)
        return [next(answers) if target.status == "ok" else None for target in targets]

    def write_vectors(self, path: str | Path, words: Sequence[str | Word] | None = None) -> int:
        """Write word2vec text keyed by sense id, and say for how many senses.

        A sense's vector is the mean of the prototypes linked to it, weighted by their uses.
        """
        model, linked = self.model, defaultdict(set)
        for _, targets, links in self._batches(self.words() if words is None else words):
            for target, found in zip(targets, links, strict=True):
                for slot, place in zip(found.slots.tolist(), found.chosen, strict=True) if found else ():
                    if place < len(target.senses):
                        linked[self.lexicon.ids[target.senses[place]]].add(int(model.rows[target.id, slot]))
        uses = model.frequencies[model.owners] * model.priors[model.owners, model.slots]
        line = "%s" + " %.6g" * model.dim + "\n"
        with writing(Path(path)) as file:
            file.write(f"{len(linked)} {model.dim}\n".encode())
            for sense, rows in sorted((sense, sorted(rows)) for sense, rows in linked.items()):
                vector = np.average(model.vectors[rows], axis=0, weights=uses[rows])
                file.write((line % ("_".join(sense.split()), *vector.tolist())).encode())
        return len(linked)

    def shown_neighbours(self, nearest: Array) -> str:
        words = self.model.words.take(self.model.owners[nearest[nearest >= 0]])
        return ", ".join([*dict.fromkeys(words)][:_SHOWN])

    def _telling(self, ids: Array) -> Array:
        """The words to show for a sense: commonest first, but for those that would fit any sense."""
        return ids[np.argsort(self.model.frequencies[ids] > self._too_common, kind="stable")[:_SHOWN]]

    def _batches(
        self, words: Sequence[str | Word]
    ) -> Iterator[tuple[list[Word], list[Target], list[Links | None]]]:
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = as_words(words[start : start + _WORDS_AT_ONCE])
            targets = self.inventory.targets(batch)
            yield batch, targets, self.links(targets)

    def _decide(self, target: Target, probabilities: Array, nearest: Array, described: Array) -> Links:
        slots, false = np.flatnonzero(self.model.rows[target.id] >= 0), len(target.senses)
        chosen, top = probabilities.argmax(axis=1), probabilities.max(axis=1)
        strength = self.model.priors[target.id, slots] if self.options.rho_on == "prior" else top
        chosen[(strength <= self.options.rho) | (top == probabilities[:, false])] = false
        corrected = self.corrections.of(target)
        for slot, place in corrected.items():
            probabilities[slots == slot], chosen[slots == slot] = np.arange(false + 1) == place, place
        return Links(slots, probabilities, chosen.tolist(), corrected, nearest, described)

    def _rows(self, word: str, target: Target, links: Links, evidence: list[Array]) -> list[Link]:
        senses = [*self.lexicon.ids.take(target.senses), FALSE_SENSE]
        glosses = [*self.lexicon.shown_glosses(target.senses), ""]
        priors, frequency = self.model.priors[target.id].tolist(), int(self.model.frequencies[target.id])
        rows = []
        for slot, shares, place, nearest in zip(
            links.slots.tolist(), links.probabilities.tolist(), links.chosen, links.nearest, strict=True
        ):
            rounded = {sense: float(f"{share:.6g}") for sense, share in zip(senses, shares, strict=True)}
            rows.append(
                Link(
                    self.lexicon.language,
                    word,
                    prototype=slot + 1,
                    prior=priors[slot],
                    neighbours=self.shown_neighbours(nearest),
                    sense=senses[place],
                    probability=shares[place],
                    gloss=glosses[place],
                    sense_neighbours=", ".join(self.model.words.take(evidence[place])) if senses[place] else "",
                    probabilities=json.dumps(rounded, ensure_ascii=False),
                    uses=round(frequency * priors[slot]),
                    basis="corrected" if slot in links.corrected else self.options.method,
                )
            )
        return sorted(rows, key=lambda row: -(row.prior or 0))
