"""What the encoder and the prior say of a prototype's senses."""

from collections.abc import Iterator, Sequence

import numpy as np

from sensemill.adagram.model import Model
from sensemill.arrays import Array, starts_of
from sensemill.encoders.encoder import Encoder, Marked, marked
from sensemill.evidence.concordance import Concordance, Sample
from sensemill.evidence.contextual import ContextualEvidence
from sensemill.evidence.targets import ContextReader, Target
from sensemill.evidence.weighing import Blend, Weighed

# The weights of the encoder and of static vectors. scripts/fit_evidence.py fits them.
LINK_BLEND = Blend([0.41, 0.08], [1.17, 0.09], 1.59)

_SAMPLED = 300  # uses of a word; enough to meet a prototype with two per cent of them
_READ = 8  # uses of each prototype
_READ_FOR_ONE_SENSE = 3  # there is then only the false sense to weigh
_REACH = 60  # characters on each side of a use; a prototype rests on no more


class Portrayal:
    """The encoder reads some uses of each prototype. Where the corpora have none, its nearest words."""

    def __init__(self, encoder: Encoder, model: Model, concordance: Concordance):
        self._evidence = ContextualEvidence(encoder)
        self._model = model
        self._concordance = concordance
        self._contexts = ContextReader(model)

    def log_odds(self, targets: Sequence[Target], nearest: Sequence[Array]) -> list[Array]:
        """For each word, by prototype and sense. `nearest` has the model's rows that are nearest each."""
        if not targets:
            return []
        encoder = self._evidence.encoder
        samples = self._concordance.sample([self._model.words[target.id] for target in targets], _SAMPLED)
        groups = [own for word in zip(targets, samples, nearest, strict=True) for own in self._texts(*word)]
        sizes = np.array(list(map(len, groups)))
        vectors = encoder.words([text for own in groups for text in own]).vectors
        means = np.add.reduceat(vectors, starts_of(sizes)[:-1]) / sizes[:, None]
        senses = self._evidence.sense_vectors([target.candidates for target in targets])
        return list(map(encoder.log_odds, np.split(means, starts_of(list(map(len, nearest)))[1:-1]), senses))

    def _texts(self, target: Target, sample: Sample, nearest: Array) -> Iterator[list[Marked]]:
        """For each prototype, uses from the clearer half of its own."""
        model = self._model
        contexts = model.windows(self._contexts.of_sample(sample))
        posteriors = model.posteriors(np.full(len(sample), target.id), contexts)
        most = _READ if len(target.senses) > 1 else _READ_FOR_ONE_SENSE
        for slot, rows in zip(np.flatnonzero(model.rows[target.id] >= 0), nearest, strict=True):
            own = np.flatnonzero(posteriors.argmax(axis=1) == slot)
            # Rounding varies with the batch, and must not reorder uses that are level.
            clearer = own[np.argsort(-posteriors[own, slot].round(3), kind="stable")][
                : max(most, len(own) // 2)
            ]
            uses = sample.sentences(clearer[:: max(1, len(clearer) // most)][:most])
            yield [_shortened(marked(use)) for use in uses] or [self._among_neighbours(target.lemma, rows)]

    def _among_neighbours(self, lemma: str, rows: Array) -> Marked:
        words = dict.fromkeys(self._model.words.take(self._model.owners[rows[rows >= 0]]))
        return Marked(", ".join([lemma, *(word for word in words if word != lemma)]), 0, len(lemma))


def link_probabilities(encoded: Array, static: Array, shares: Array) -> Array:
    """By prototype and sense, with the false sense last."""
    log_odds = np.stack([encoded, static], axis=-1)
    fits = log_odds @ LINK_BLEND.fit + LINK_BLEND.bias
    undecided = np.zeros((1, len(shares) + 1))
    return Weighed("ok", fits, log_odds @ LINK_BLEND.choice, decided=undecided).given(shares)


def _shortened(use: Marked) -> Marked:
    text, start, end = use
    left = text.rfind(" ", 0, max(0, start - _REACH)) + 1
    right = text.find(" ", end + _REACH)
    return Marked(text[left : right if right >= 0 else None], start - left, end - left)
