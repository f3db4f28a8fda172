"""Finds the prototypes that people's verdicts are about, in the model at hand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sensemill.adagram.model import Model
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.options import FALSE_SENSE, Correction
from sensemill.evidence.targets import Target
from sensemill.records import Use, Word

_ENOUGH_EXAMPLES = 0.3  # the share of them that a prototype must take; a retrained model may have split it
_MERGED = 0.3  # a prototype that has gained this much of the word's uses now holds other meanings too


def slots_of(verdict: Mapping[str, Any], model: Model, id: int) -> list[int]:
    """The slots of word `id` that a correction or rejection names, by number or else by its examples."""
    if verdict.get("model") == model.resource.id and verdict.get("prototype"):
        real = np.flatnonzero(model.rows[id] >= 0).tolist()
        return [slot for slot in real if slot + 1 == verdict["prototype"]]
    uses = [
        Use(model.words[id], text, start=start, end=end) for text, start, end in verdict.get("examples", ())
    ]
    posteriors = model.disambiguate(uses).posteriors
    shares = posteriors.sum(axis=0) / max(1, posteriors.any(axis=1).sum())
    unmerged = model.priors[id] <= verdict.get("prior", 1) + _MERGED
    return np.flatnonzero((shares >= _ENOUGH_EXAMPLES) & unmerged).tolist()


class Corrections:
    """People's links for a model's prototypes. The `inventory` gives the lemmas of their words."""

    def __init__(self, corrections: Sequence[Correction], inventory: Inventory, model: Model):
        self._model = model
        self._by_word = defaultdict(list)
        lemmas = [lemma.word for lemma in inventory.lemmas([Word(own["word"]) for own in corrections])]
        for id, correction in zip(model.find(lemmas).tolist(), corrections, strict=True):
            self._by_word[id].append(correction)

    def of(self, target: Target) -> dict[int, int]:
        """For each corrected slot, its sense's place in `target.senses`, or the place after them for none.

        A correction to a sense that the target lacks is passed over.
        """
        places: dict[int, int] = {}
        if target.id in self._by_word:
            senses = [*target.lexicon.ids.take(target.senses), FALSE_SENSE]
            for correction in self._by_word[target.id]:
                if correction["sense"] in senses:
                    places |= dict.fromkeys(
                        slots_of(correction, self._model, target.id), senses.index(correction["sense"])
                    )
        return places
