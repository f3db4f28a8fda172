"""Recognises the findings that reviewers have rejected."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery.job import Finding, Rejection
from sensemill.discovery.suspects import Suspect
from sensemill.encoders.encoder import Encoder, marked
from sensemill.evidence.groups import ALIKE
from sensemill.language.spelling import key_of
from sensemill.records import Use, Word
from sensemill.scoring.scorer import Scorer
from sensemill.vectors.vectors import unit

_SAME_FINDING = 0.5  # the share of a rejected finding's examples that a group must take to be that finding


class Rejections:
    """A rejected meaning stays away under any kind and in any corpus, since its examples find it again."""

    def __init__(self, rejected: Sequence[Rejection], scorer: Scorer, encoder: Encoder):
        self._scorer = scorer
        self._encoder = encoder
        self._by_lemma: dict[str, list[Rejection]] = defaultdict(list)
        lemmas = scorer.inventory.lemmas([Word(rejection["word"]) for rejection in rejected])
        for lemma, rejection in zip(lemmas, rejected, strict=True):
            self._by_lemma[key_of(lemma.word)].append(rejection)

    def has_group(self, lemma: str, suspect: Suspect) -> bool:
        others = [own for own in suspect.within.groups if len(own.members) > 1 and own is not suspect.group]
        centres = unit(np.array([group.centre for group in [suspect.group, *others]]))
        for rejection in self._of(lemma):
            cosines = self._examples(lemma, rejection) @ centres.T
            is_its_own = (cosines.argmax(axis=1) == 0) & (cosines[:, 0] >= ALIKE)
            if len(cosines) and is_its_own.mean() >= _SAME_FINDING:
                return True
        return False

    def has_finding(self, lemma: str, finding: Finding) -> bool:
        """For what no examples tell: a sense, a word or a phrase, or a kind that was rejected without any."""
        if finding.kind == "unattested sense":
            return any(
                own["kind"] == finding.kind and own.get("sense") == finding.sense for own in self._of(lemma)
            )
        if finding.kind == "missing multiword" and self._of(finding.headword):
            return True
        if not finding.group:
            return bool(self._of(lemma))
        return any(own["kind"] == finding.kind and not own.get("examples") for own in self._of(lemma))

    def _of(self, lemma: str) -> list[Rejection]:
        return self._by_lemma.get(key_of(lemma), [])

    def _examples(self, lemma: str, rejection: Rejection) -> Array:
        uses = [Use(lemma, text, start=start, end=end) for text, start, end in rejection.get("examples", ())]
        located = self._scorer.finder.locate(
            uses, [lemma] * len(uses), self._scorer.inventory.finder.lemma_keys
        )
        return self._encoder.words([marked(use) for use in located if use]).vectors
