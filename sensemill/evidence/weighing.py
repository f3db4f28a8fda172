"""What a source of evidence is asked and what it answers, and how answers combine into probabilities."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from sensemill.arrays import Array, softmax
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
    the slot of each one's likeliest prototype, and one that can tell gives the probabilities of its word
    `classes`. `decided` is the part of each use that people's verdicts give to each sense and to none.
    """

    log_odds: Array
    informed: Array
    slots: Array | None = None
    classes: Array | None = None
    decided: Array | None = None


class Abstention(NamedTuple):
    """A source has nothing to say of a word. The `reason` becomes its status if no other source has."""

    reason: str


class Evidence(Protocol):
    """A source that gives uses the log-odds of their candidate senses, or abstains."""

    name: str

    def weigh(self, questions: Sequence[Question]) -> Sequence[Opinion | Abstention]:
        """An answer to each question. They all come from one lexicon, and each has at least one sense."""


class Blend(NamedTuple):
    """A weight for each source's log-odds: in the `choice` among listed senses, and in their `fit` at all."""

    choice: Sequence[float]
    fit: Sequence[float]
    bias: float = 0


# By the sources that have an opinion. scripts/fit_evidence.py fits those with the encoder.
BLENDS = {
    ("prototypes",): Blend([1], [1]),
    ("static",): Blend([0.6], [1]),  # it errs alike on all uses of a word, so it must not outweigh the prior
    ("encoder",): Blend([0.99], [1.4], 3.12),
    ("encoder", "static"): Blend([0.96, 0.16], [0.89, 0.89], 1.17),
}


class Weighed(NamedTuple):
    """What all sources say of a question's uses. Arrays are by use and sense.

    `fits` are log-odds against the false sense, and `leanings` are to be added to the log of a sense's share.
    """

    status: str
    fits: Array = np.empty((0, 0))
    leanings: Array = np.empty((0, 0))
    informed: Array = np.empty(0, bool)
    decided: Array = np.empty((0, 1))
    slots: Array | None = None
    classes: Array | None = None

    @property
    def probabilities(self) -> Array:
        """If all senses are equally common. The false sense comes last."""
        return overruled(with_false_sense(self.fits), self.decided)

    def given(self, shares: Array) -> Array:
        """The probabilities if the listed senses have these shares, which leave the false sense's as it is."""
        unlisted = with_false_sense(self.fits)[:, -1:]
        listed = (1 - unlisted) * softmax(self.leanings + np.log(shares.clip(_LEAST)))
        return overruled(np.hstack([listed, unlisted]), self.decided)


def weigh(sources: Sequence[Evidence], questions: Sequence[Question]) -> list[Weighed]:
    """Blend the log-odds of the sources that do not abstain."""
    listed = [question for question in questions if len(question.candidates.senses)]
    answers = zip(*(source.weigh(listed) for source in sources), strict=True)
    names = [source.name for source in sources]
    return [
        blended(dict(zip(names, next(answers), strict=True)))
        if len(question.candidates.senses)
        else Weighed(question.candidates.lacking)
        for question in questions
    ]


def blended(answers: Mapping[str, Opinion | Abstention]) -> Weighed:
    """One question's answers, by the names of their sources."""
    named = {name: answer for name, answer in answers.items() if isinstance(answer, Opinion)}
    if not named:
        return Weighed(next(answer.reason for answer in answers.values() if isinstance(answer, Abstention)))
    blend = BLENDS[tuple(named)]
    opinions = list(named.values())
    log_odds = np.stack([opinion.log_odds for opinion in opinions], axis=-1)
    decided = np.zeros((len(log_odds), log_odds.shape[1] + 1))
    for opinion in reversed(opinions):  # a verdict on a like use outweighs one on a whole prototype
        if opinion.decided is not None:
            decided = overruled(decided, opinion.decided)
    return Weighed(
        "ok",
        fits=log_odds @ np.array(blend.fit, float) + blend.bias,
        leanings=log_odds @ np.array(blend.choice, float),
        informed=np.logical_or.reduce([opinion.informed for opinion in opinions]),
        decided=decided,
        slots=next((opinion.slots for opinion in opinions if opinion.slots is not None), None),
        classes=next((opinion.classes for opinion in opinions if opinion.classes is not None), None),
    )


def overruled(probabilities: Array, decided: Array) -> Array:
    """Probabilities hold only for the part of each use that verdicts have not decided."""
    return probabilities * (1 - decided.sum(axis=1, keepdims=True)).clip(0) + decided


def likeliest(probabilities: Array) -> Array:
    """Each row's best column. Rounding varies with the batch, so of two that are level the first wins."""
    return (probabilities >= _TIE * probabilities.max(axis=1, keepdims=True)).argmax(axis=1)


def with_false_sense(log_odds: Array) -> Array:
    """The softmax of each row, with one more column whose logit is 0."""
    return softmax(np.concatenate([log_odds, np.zeros((len(log_odds), 1))], axis=1))


def against_false_sense(probabilities: Array) -> Array:
    """The inverse of `with_false_sense`."""
    logs = np.log(probabilities.clip(_LEAST))
    return logs[:, :-1] - logs[:, -1:]
