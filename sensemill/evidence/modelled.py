"""The two sources of evidence about uses that rest on a model: its prototypes, and static vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from sensemill.arrays import Array, starts_of
from sensemill.evidence.options import RhoTarget
from sensemill.evidence.prototypes import Links, Prototypes, why_unjudged
from sensemill.evidence.static import Likeness, WordProfile
from sensemill.evidence.targets import Target, is_informed, targets_of
from sensemill.evidence.weighing import (
    Abstention,
    Evidence,
    Opinion,
    Question,
    against_false_sense,
)

# These two bound the memory of one call.
_WORDS_AT_ONCE = 256
_USES_AT_ONCE = 4096


def evidence_from(prototypes: Prototypes, rho: float | None = None, rho_on: RhoTarget = "prior") -> Evidence:
    """The evidence of the prototypes' method. With `rho`, the uses of an unlinked prototype are unlisted."""
    source = StaticEvidence if prototypes.likeness else PrototypeEvidence
    return source(prototypes, rho, rho_on)


class _ModelEvidence:
    """Reads the uses in the model's words, and lets corrections decide the share that their prototypes take."""

    def __init__(self, prototypes: Prototypes, rho: float | None, rho_on: RhoTarget):
        self._prototypes = prototypes
        self._model = prototypes.model
        self._rho = rho
        self._rho_on = rho_on

    def weigh(self, questions: Sequence[Question]) -> list[Opinion | Abstention]:
        targets = targets_of(self._model, [question.candidates for question in questions])
        contexts = self._prototypes.contexts.read([question.uses for question in questions])
        parts = [slice(start, start + _WORDS_AT_ONCE) for start in range(0, len(targets), _WORDS_AT_ONCE)]
        return [answer for part in parts for answer in self._answers(targets[part], contexts[part])]

    def _answers(self, targets: Sequence[Target], contexts: Sequence[Array]) -> Iterator[Opinion | Abstention]:
        raise NotImplementedError

    def _posteriors(self, target: Target, contexts: Array) -> Array:
        return self._model.posteriors(np.full(len(contexts), target.id), self._model.windows(contexts))

    def _unlinked(self, links: Links | None) -> dict[int, int]:
        """The false sense's column for each slot that `rho` leaves unlinked."""
        if self._rho is None or links is None:
            return {}
        false = len(links.described)
        pairs = zip(links.slots.tolist(), links.chosen(self._rho, self._rho_on), strict=True)
        return {slot: false for slot, column in pairs if column == false}


class PrototypeEvidence(_ModelEvidence):
    """The paper's equation 3: a use's prototypes, times their links."""

    name = "prototypes"

    def _answers(self, targets: Sequence[Target], contexts: Sequence[Array]) -> Iterator[Opinion | Abstention]:
        for target, own, links in zip(targets, contexts, self._prototypes.links(targets), strict=True):
            if not links:
                yield Abstention(why_unjudged(target))
                continue
            matrix = links.probabilities.copy()
            for slot, column in self._unlinked(links).items():
                matrix[links.slots == slot] = np.arange(matrix.shape[1]) == column
            posteriors = self._posteriors(target, own)
            log_odds = against_false_sense(posteriors[:, links.slots] @ matrix)
            yield Opinion(log_odds, is_informed(target, own), posteriors.argmax(axis=1))


class StaticEvidence(_ModelEvidence):
    """Compares a use's context with each sense directly, and with the word's other uses in the corpora."""

    name = "static"

    def _answers(self, targets: Sequence[Target], contexts: Sequence[Array]) -> Iterator[Opinion | Abstention]:
        likeness = self._prototypes.likeness
        assert likeness
        usable = [target for target in targets if target.status == "ok"]
        bounds = starts_of([len(target.senses) for target in usable])[1:]
        described = zip(np.split(likeness.sense_vectors(usable), bounds), likeness.peers(usable), strict=False)
        links = [None] * len(targets) if self._rho is None else self._prototypes.links(targets)
        for target, own, linked in zip(targets, contexts, links, strict=True):
            if target.status != "ok":
                yield Abstention(target.status)
                continue
            senses, peers = next(described)
            fixed = self._unlinked(linked) | self._prototypes.corrections.of(target)
            if senses.any() or len(fixed) == (self._model.rows[target.id] >= 0).sum():
                yield self._opinion(likeness, likeness.profile(target.id, senses, peers), target, own, fixed)
            else:
                yield Abstention("no_vector")

    def _opinion(
        self, likeness: Likeness, profile: WordProfile, target: Target, contexts: Array, fixed: dict[int, int]
    ) -> Opinion:
        posteriors = self._posteriors(target, contexts)
        log_odds = np.empty((len(contexts), len(target.senses)))
        for start in range(0, len(contexts), _USES_AT_ONCE):
            part = slice(start, start + _USES_AT_ONCE)
            log_odds[part] = likeness.logits(profile, contexts[part], posteriors[part])
        decided = np.zeros((len(contexts), len(target.senses) + 1))
        for slot, column in fixed.items():
            decided[:, column] += posteriors[:, slot]
        return Opinion(log_odds, is_informed(target, contexts), posteriors.argmax(axis=1), decided=decided)
