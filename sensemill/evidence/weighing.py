"""What a source of evidence is asked and what it answers, and how answers combine into probabilities."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.candidates import Candidates
from sensemill.records import Use

_LEAST = 1e-30  # a probability that keeps its logarithm finite
_TIE = 1 - 2e-6  # float32 products are this exact


class Question(NamedTuple):
    """Which of a word's candidate senses some uses have. Every use has its offsets."""

    candidates: Candidates
    uses: Sequence[Use]


class Opinion(NamedTuple):
    """`log_odds` against the false sense, by use and sense.

    A use is not `informed` if the source could read nothing in its context. A source that groups uses gives
    the slot of each one's likeliest prototype.
    """

    log_odds: Array
    informed: Array
    slots: Array | None = None


class Abstention(NamedTuple):
    """A source has nothing to say of a word. The `reason` becomes its status if no other source has."""

    reason: str


class Evidence(Protocol):
    """A source that gives uses the log-odds of their candidate senses, or abstains."""

    def weigh(self, questions: Sequence[Question]) -> Sequence[Opinion | Abstention]:
        """An answer to each question. They all come from one lexicon, and each has at least one sense."""


class Weighed(NamedTuple):
    """What all sources say of a question. `probabilities` is by use and sense, with the false sense last."""

    status: str
    probabilities: Array = np.empty((0, 1))
    informed: Array = np.empty(0, bool)
    slots: Array | None = None


def weigh(sources: Sequence[Evidence], questions: Sequence[Question]) -> list[Weighed]:
    """Add up the log-odds of the sources that do not abstain."""
    listed = [question for question in questions if len(question.candidates.senses)]
    answers = zip(*(source.weigh(listed) for source in sources), strict=True)
    return [
        _combined(next(answers)) if len(question.candidates.senses) else Weighed(question.candidates.lacking)
        for question in questions
    ]


def likeliest(probabilities: Array) -> Array:
    """Each row's best column. Rounding varies with the batch, so of two that are level the first wins."""
    return (probabilities >= _TIE * probabilities.max(axis=1, keepdims=True)).argmax(axis=1)


def with_false_sense(log_odds: Array) -> Array:
    """The softmax of each row, with one more column whose logit is 0."""
    logits = np.concatenate([log_odds, np.zeros((len(log_odds), 1))], axis=1)
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def against_false_sense(probabilities: Array) -> Array:
    """The inverse of `with_false_sense`."""
    logs = np.log(probabilities.clip(_LEAST))
    return logs[:, :-1] - logs[:, -1:]


def _combined(answers: Sequence[Opinion | Abstention]) -> Weighed:
    opinions = [answer for answer in answers if isinstance(answer, Opinion)]
    if not opinions:
        return Weighed(next(answer.reason for answer in answers if isinstance(answer, Abstention)))
    log_odds, informed, _ = opinions[0]
    for other in opinions[1:]:
        log_odds = log_odds + other.log_odds
        informed = informed | other.informed
    slots = next((opinion.slots for opinion in opinions if opinion.slots is not None), None)
    return Weighed("ok", with_false_sense(log_odds), informed, slots)
