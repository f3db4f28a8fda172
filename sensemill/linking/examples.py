"""The uses that show a prototype, and a correction made of them."""

from collections.abc import Sequence

import numpy as np

from sensemill.adagram.model import Model
from sensemill.errors import InputError
from sensemill.evidence.concordance import Concordance
from sensemill.evidence.options import Correction
from sensemill.evidence.targets import ContextReader
from sensemill.records import Use, as_examples
from sensemill.text import Corpus

_SAMPLED = 2000  # enough to show a prototype with one per cent of the uses


def prototype_examples(
    model: Model, corpora: Sequence[Corpus], word: str, *, count: int = 5, only: int | None = None
) -> dict[int, list[Use]]:
    """For each of a word's prototypes, or `only` one, by its number from 1: its clearest uses."""
    id = int(model.find([word])[0])
    if id < 0:
        return {}
    [sample] = Concordance(corpora).sample([model.words[id]], _SAMPLED)
    posteriors = model.posteriors(
        np.full(len(sample), id), model.windows(ContextReader(model).of_sample(sample))
    )
    examples = {}
    for slot in np.flatnonzero(model.rows[id] >= 0).tolist():
        if only not in (None, slot + 1):
            continue
        own = np.flatnonzero(posteriors.argmax(axis=1) == slot)
        examples[slot + 1] = sample.examples(own[np.argsort(-posteriors[own, slot], kind="stable")], count)
    return examples


def correction(model: Model, corpora: Sequence[Corpus], word: str, prototype: int, sense: str) -> Correction:
    """The verdict that a prototype belongs to `sense`, or to none if that is empty, for `corrections`."""
    examples = prototype_examples(model, corpora, word, count=10, only=prototype)
    if prototype not in examples:
        raise InputError(f"the model has no prototype {prototype} of {word[:80]!r}")
    return Correction(
        word=word,
        sense=sense,
        model=model.resource.id,
        prototype=prototype,
        prior=float(model.priors_of([word])[0, prototype - 1]),
        examples=as_examples(examples[prototype]),
    )
