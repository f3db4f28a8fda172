"""What people's verdicts on some uses of a word say about its other uses."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sensemill.arrays import Array
from sensemill.encoders.encoder import Encoder, Marked, marked
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.options import FALSE_SENSE, JudgedUse
from sensemill.evidence.weighing import Question
from sensemill.language.spelling import key_of
from sensemill.records import Use, Word
from sensemill.text.uses import UseFinder

# A judged use at the cosine `EQUAL_SAY` counts as much as all else. scripts/fit_evidence.py fits both.
SHARPNESS = 14.0
EQUAL_SAY = 0.7


class Lessons:
    """Judged uses vote on the uses that are like them. Each is encoded when its word is first asked about.

    A use has no vote on itself, so that a report on judged uses is still a fair one.
    """

    def __init__(self, judged: Sequence[JudgedUse], encoder: Encoder, inventory: Inventory, finder: UseFinder):
        self._encoder = encoder
        self._inventory = inventory
        self._finder = finder
        self._judged: dict[str, list[JudgedUse]] = defaultdict(list)
        for own, lemma in zip(judged, inventory.lemmas([Word(own["word"]) for own in judged]), strict=True):
            self._judged[key_of(lemma.word)].append(own)
        self._read: dict[str, tuple[list[Marked], list[str], Array]] = {}

    def decided(self, question: Question, vectors: Array) -> Array | None:
        """The part of each use that the votes give to each sense, and to none. Other senses get no vote."""
        candidates = question.candidates
        if (key := key_of(candidates.lemma)) not in self._judged:
            return None
        if key not in self._read:
            self._read[key] = self._encoded(self._judged[key], candidates.lemma)
        judged, answers, judged_vectors = self._read[key]
        columns = [*candidates.lexicon.ids.take(candidates.senses), FALSE_SENSE]
        ballots = np.zeros((len(answers), len(columns)))
        for row, answer in enumerate(answers):
            accepted = [answer] if answer in columns else answer.split()
            ballots[row] = [(column in accepted) / len(accepted) for column in columns] if accepted else 0
        weights = vote_weights(vectors.astype(float) @ judged_vectors.T)
        places = {use: place for place, use in enumerate(judged)}
        for row, use in enumerate(question.uses):
            if (own := places.get(marked(use))) is not None:
                weights[row, own] = 0
        votes = weights @ ballots
        return votes / (1 + votes.sum(axis=1, keepdims=True))

    def _encoded(self, judged: Sequence[JudgedUse], lemma: str) -> tuple[list[Marked], list[str], Array]:
        """Of two verdicts on one use, the later holds."""
        uses = [Use(own["word"], own["text"], start=own.get("start"), end=own.get("end")) for own in judged]
        located = self._finder.locate(uses, [lemma] * len(uses), self._inventory.finder.lemma_keys)
        answers = {marked(use): own["sense"] for use, own in zip(located, judged, strict=True) if use}
        return list(answers), list(answers.values()), self._encoder.words(list(answers)).vectors


def vote_weights(cosines: Array) -> Array:
    return np.exp(SHARPNESS * (cosines - EQUAL_SAY))
