"""Finds the prototypes that people's verdicts are about, in the model at hand."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sensemill.adagram.model import Model
from sensemill.lexicons import Lexicon
from sensemill.linking.inventory import Inventory, Target
from sensemill.linking.options import Correction, Example
from sensemill.resources.arrays import Array
from sensemill.tables.records import Use

_ENOUGH_EXAMPLES = 0.3  # the share of them that a prototype must take; a retrained model may have split it
_MERGED = 0.3  # a prototype that has gained this much of the word's uses now holds other meanings too


def example_shares(model: Model, word: str, examples: Sequence[Example]) -> Array:
    """The share of the examples that each slot takes; all 0 if none can be read."""
    uses = [Use(word, text, start=start, end=end) for text, start, end in examples]
    posteriors = model.disambiguate(uses).posteriors
    return posteriors.sum(axis=0) / max(1, posteriors.any(axis=1).sum())


class Corrections:
    def __init__(self, corrections: Sequence[Correction], lexicon: Lexicon, model: Model):
        self._lexicon, self._model = lexicon, model
        self._by_word = defaultdict(list)
        lemmas = Inventory(lexicon, model).lemmas([correction["word"] for correction in corrections])
        for id, correction in zip(model.find(lemmas).tolist(), corrections, strict=True):
            self._by_word[id].append(correction)

    def of(self, target: Target) -> dict[int, int]:
        """For each corrected slot, its sense's place in `target.senses`, or the place after them for none.

        A correction to a sense that the target lacks is passed over.
        """
        places: dict[int, int] = {}
        if target.id in self._by_word:
            senses = [*self._lexicon.ids.take(target.senses), ""]
            for correction in self._by_word[target.id]:
                if correction["sense"] in senses:
                    places |= dict.fromkeys(
                        self._slots(target.id, correction), senses.index(correction["sense"])
                    )
        return places

    def _slots(self, id: int, correction: Correction) -> list[int]:
        model = self._model
        if correction.get("model") == model.resource.id and "prototype" in correction:
            return [
                slot
                for slot in np.flatnonzero(model.rows[id] >= 0).tolist()
                if slot + 1 == correction["prototype"]
            ]
        shares = example_shares(model, model.words[id], correction.get("examples", ()))
        same = model.priors[id] <= correction.get("prior", 1) + _MERGED
        return np.flatnonzero((shares >= _ENOUGH_EXAMPLES) & same).tolist()
