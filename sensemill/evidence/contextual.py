"""Evidence from the encoder, which reads each use's sentence and each sense's description."""

from collections.abc import Sequence

import numpy as np

from sensemill.arrays import Array, starts_of
from sensemill.encoders.descriptions import descriptions_of
from sensemill.encoders.encoder import Encoded, Encoder, marked
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.lessons import Lessons
from sensemill.evidence.weighing import Opinion, Question
from sensemill.records import Use

_REMEMBERED_WORDS = 20_000  # with their senses' vectors, about 100 MB


class ContextualEvidence:
    """It has an opinion of every word, since every sense has at least its lemma to be read."""

    name = "encoder"

    def __init__(self, encoder: Encoder, lessons: Lessons | None = None):
        self.encoder = encoder
        self._lessons = lessons
        self._remembered: dict[tuple[str, bytes, bytes], Array] = {}

    def weigh(self, questions: Sequence[Question]) -> list[Opinion]:
        questions = [question._replace(uses=list(question.uses)) for question in questions]
        encoded = self.encoder.words([marked(use) for question in questions for use in question.uses])
        bounds = starts_of([len(question.uses) for question in questions]).tolist()
        return self.opinions(questions, [encoded.take(own) for own in map(slice, bounds, bounds[1:])])

    def opinions(self, questions: Sequence[Question], encoded: Sequence[Encoded]) -> list[Opinion]:
        """For uses that are encoded already."""
        senses = self.sense_vectors([question.candidates for question in questions])
        return [
            Opinion(
                self.encoder.log_odds(uses.vectors, own),
                np.array([_has_context(use) for use in question.uses], bool),
                classes=uses.classes,
                decided=self._lessons.decided(question, uses.vectors) if self._lessons else None,
            )
            for question, uses, own in zip(questions, encoded, senses, strict=True)
        ]

    def sense_vectors(self, words: Sequence[Candidates]) -> list[Array]:
        """A row for each sense of each word."""
        if len(self._remembered) > _REMEMBERED_WORDS:
            self._remembered = {}
        # A batch's own lexicon numbers its synsets anew.
        known = self._remembered if all(word.lexicon.whole for word in words) else {}
        keys = [(word.lemma, word.senses.tobytes(), word.own.tobytes()) for word in words]
        new = {key: word for key, word in zip(keys, words, strict=True) if key not in known}
        if new:
            described = [
                descriptions_of(word.lexicon, word.lemma, synset, word.own.tolist())
                for word in new.values()
                for synset in word.senses.tolist()
            ]
            counts = np.array(list(map(len, described)))
            vectors = self.encoder.senses([description for own in described for description in own])
            if counts.max() > 1:
                vectors = np.add.reduceat(vectors, starts_of(counts)[:-1]) / counts[:, None].astype(np.float32)
            bounds = starts_of([len(word.senses) for word in new.values()])[1:-1]
            known.update(zip(new, np.split(vectors, bounds), strict=True))
        return [known[key] for key in keys]


def _has_context(use: Use) -> bool:
    return any(map(str.isalpha, use.text[use.end :])) or any(map(str.isalpha, use.text[: use.start]))
