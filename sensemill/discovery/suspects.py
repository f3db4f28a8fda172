"""How likely a group of uses is to be a missing sense, and not a listed one that is badly described."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery.thesaurus import NearSense, Thesaurus
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.contextual import ContextualEvidence
from sensemill.evidence.expected import word_classes
from sensemill.evidence.groups import FEWEST_MEMBERS, Group, groups_of
from sensemill.evidence.survey import Surveyed
from sensemill.language.tags import OPEN_CLASSES
from sensemill.lexicons import Lexicon
from sensemill.vectors.vectors import unit

# The log-odds that a group is a missing sense are these weights times its signs, for a word with glosses and
# for one without. scripts/fit_discovery.py fits them.
WEIGHTS = {
    True: (25.12, -0.07, 0.14, 0.83, -8.48, -13.91, -1.02, -1.57, 0.03, -2.39, 0.42),
    False: (13.52, 0.08, -0.03, 0.3, -6.53, -10.05, -0.57, -2.51, 2.99, -0.36, -0.26),
}
WORTH_WEIGHING = 0.03  # the least probability of being unlisted

_RIVALS = 3
_KIN = 6  # rivals whose relations are looked at
_CROWDED = 400  # neighbours; a step further from so many reaches everything


class ClassUses(NamedTuple):
    """A word's uses in one word class, and their groups."""

    word_class: str
    uses: Surveyed
    groups: list[Group]


class Suspect(NamedTuple):
    """A group that may be a missing sense, with the `nearest` senses of other words.

    `apart` is how far it lies from the word's group that fits best, or 0 if it is that group.
    """

    within: ClassUses
    group: Group
    nearest: list[NearSense]
    signs: list[float]
    apart: float
    is_glossed: bool

    @property
    def probability(self) -> float:
        return float(1 / (1 + np.exp(-np.dot(WEIGHTS[self.is_glossed], self.signs))))


def by_class(uses: Surveyed, wanted: Sequence[str] = OPEN_CLASSES) -> list[ClassUses]:
    """As `mfs` counts them, so a use of doubtful class is in two."""
    parts = ((name, uses.of_classes(np.array(word_classes(name)))) for name in wanted)
    return [ClassUses(name, own, groups_of(own)) for name, own in parts if len(own.sample)]


def suspects_of(
    word: Candidates,
    parts: Sequence[ClassUses],
    thesaurus: Thesaurus,
    evidence: ContextualEvidence,
    least: float = WORTH_WEIGHING,
) -> Iterator[Suspect]:
    """The groups that have enough uses, and at `least` some probability of being unlisted."""
    fitting = max(
        (group for part in parts for group in part.groups if len(group.members) > 1),
        key=lambda group: group.fit,
        default=None,
    )
    for within in parts:
        for group in within.groups:
            is_its_class = _likeliest_class(within.uses.classes[group.members]) == within.word_class
            if not (
                fitting and is_its_class and len(group.members) >= FEWEST_MEMBERS and group.unlisted >= least
            ):
                continue
            nearest = thesaurus.nearest(word.lemma, group.centre, within.word_class)
            (senses,) = evidence.sense_vectors([word])
            own, other = unit(np.array([group.centre, fitting.centre]))
            apart = 0.0 if group is fitting else float(1 - own @ other)
            signs = [
                1,
                group.fit,
                math.log(len(group.members) / len(within.uses.sample)),
                # A meaning is near some other word's sense, and a mere topic or a run of odd uses is near none.
                float(np.mean([near.log_odds for near in nearest[:_RIVALS]] or [0])),
                float((unit(senses) @ own).max()),
                float(np.linalg.norm(group.centre)),
                float(np.linalg.norm(senses[group.nearest])),
                _kinship(word, nearest, thesaurus.lexicon),
                apart,
                within.word_class == "r",
                within.word_class == "v",
            ]
            yield Suspect(within, group, nearest, signs, apart, _is_glossed(word))


def _kinship(word: Candidates, nearest: Sequence[NearSense], lexicon: Lexicon) -> float:
    """The share of the nearest senses that lie within two relations of a listed one."""
    near = lexicon.id_index.find(word.lexicon.ids.take(word.senses))
    near = near[near >= 0]
    for _ in range(2):
        near = np.union1d(near, lexicon.neighbours.take(near).values) if len(near) < _CROWDED else near
    return float(np.isin([own.synset for own in nearest[:_KIN]], near).sum() / _KIN)


def _is_glossed(word: Candidates) -> bool:
    return bool(word.lexicon.english) or any(word.lexicon.glosses.take(word.senses))


def _likeliest_class(classes: Array) -> str:
    sums = classes.sum(axis=0) @ np.array([word_classes(name) for name in OPEN_CLASSES]).T
    return OPEN_CLASSES[sums.argmax()]
