"""Findings about a listed word: groups of its uses that fit none of its senses, and senses with no use."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery import measures
from sensemill.discovery.entries import entry_columns
from sensemill.discovery.job import DiscoverOptions, Finding
from sensemill.discovery.phrases import fixed_phrase
from sensemill.discovery.signs import SignReader
from sensemill.discovery.thesaurus import NearSense, Thesaurus
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.census import listed_shares
from sensemill.evidence.expected import Expected, word_classes
from sensemill.evidence.groups import (
    FEWEST_MEMBERS,
    Group,
    group_signs,
    groups_of,
    key_of_group,
    unlisted_by_use,
)
from sensemill.evidence.survey import Surveyed
from sensemill.language.tags import NAME, OPEN_CLASSES

# The log-odds that a group is a missing sense are these weights times `finding_signs`.
# scripts/fit_discovery.py fits them.
WEIGHTS = (4.28, -1.65, 1.98, -0.3, -7.15, 1.87, 1.09)
FAINTEST = 0.05  # a finding that scores less is dropped

WORTH_WEIGHING = 0.03  # the least probability of being unlisted
_RIVALS = 3
_UNATTESTED = 0.05  # the interval of an unattested sense's share lies below this
_EXPECTED = 0.1  # and the lexicon gives it at least this share, or its absence is no news


class ClassUses(NamedTuple):
    """A word's uses in one word class, and their groups."""

    word_class: str
    uses: Surveyed
    groups: list[Group]


class Suspect(NamedTuple):
    """A group that may be a missing sense, with the `nearest` senses of other words."""

    within: ClassUses
    group: Group
    nearest: list[NearSense]
    signs: list[float]

    @property
    def probability(self) -> float:
        return float(1 / (1 + np.exp(-np.dot(WEIGHTS, self.signs))))


def by_class(uses: Surveyed, wanted: Sequence[str] = OPEN_CLASSES) -> list[ClassUses]:
    """As `mfs` counts them, so a use of doubtful class is in two."""
    parts = ((name, uses.of_classes(np.array(word_classes(name)))) for name in wanted)
    return [ClassUses(name, own, groups_of(own)) for name, own in parts if len(own.sample)]


def finding_signs(within: ClassUses, group: Group, nearest: Sequence[NearSense]) -> list[float]:
    """A meaning is near some other word's sense, and a mere topic or a run of odd uses is near none."""
    rivals = [near.log_odds for near in nearest[:_RIVALS]] or [0]
    return [*group_signs(group.fit, len(group.members), len(within.uses.sample)), float(np.mean(rivals))]


class SenseFinder:
    """Weighs each group of a word's uses, and tells a meaning from a name, an idiom and noise."""

    def __init__(self, thesaurus: Thesaurus, signs: SignReader, options: DiscoverOptions):
        self._thesaurus = thesaurus
        self._signs = signs
        self._options = options
        self._language = thesaurus.lexicon.language

    def suspects(self, word: Candidates, parts: Sequence[ClassUses]) -> Iterator[Suspect]:
        for within in parts:
            for group in within.groups:
                is_its_class = _likeliest_class(within.uses.classes[group.members]) == within.word_class
                if is_its_class and len(group.members) >= FEWEST_MEMBERS and group.unlisted >= WORTH_WEIGHING:
                    nearest = self._thesaurus.nearest(word.lemma, group.centre, within.word_class)
                    yield Suspect(within, group, nearest, finding_signs(within, group, nearest))

    def missing(self, typed: str, word: Candidates, suspect: Suspect) -> Finding | None:
        (word_class, uses, _), group, nearest, _ = suspect
        extent = measures.extent(len(group.members) / len(uses.sample), len(uses.sample), uses.sample.total)
        # A verdict that gives the uses a sense has lowered their group's own probability.
        score = suspect.probability * (1 - uses.decided[group.members, :-1].sum(axis=1).mean())
        if score < FAINTEST or extent["uses"] < self._options.min_uses:
            return None
        sentences = uses.sample.sentences(group.members)
        signs = self._signs.of_uses(word.lemma, sentences)
        signs = signs._replace(
            name=max(signs.name, uses.classes[group.members, WORD_CLASSES.index(NAME)].mean())
        )
        phrase = fixed_phrase(sentences, word.lemma, word_class)
        if signs.listed >= 0.5 or (phrase and self._signs.is_listed(phrase)):
            return None
        kind = signs.kind("missing multiword" if phrase else "missing sense")
        places = measures.places_of(uses.sample, group.members)
        score *= min(1, places / len(group.members) * 2) * (signs.plain if kind.startswith("missing") else 1)
        assert group.nearest is not None
        return Finding(
            self._language,
            typed,
            kind=kind,
            score=float(score),
            pos=word_class,
            headword=phrase if kind == "missing multiword" else word.lemma,
            group=key_of_group(uses, group),
            **extent,
            **_sense(word, group.nearest),
            **entry_columns(word.lemma, uses, group, nearest, self._thesaurus, self._options.examples),
        )

    def unattested(
        self, typed: str, word: Candidates, within: ClassUses, expected: Expected
    ) -> Iterator[Finding]:
        uses = within.uses
        shares = listed_shares(uses, unlisted_by_use(within.groups), expected)
        in_class = expected.classes[:, WORD_CLASSES.index(within.word_class)]
        prior = expected.shares * in_class / max(1e-9, expected.shares @ in_class)
        for place in np.flatnonzero(prior >= _EXPECTED).tolist():
            extent = measures.extent(float(shares[place]), len(uses.sample), uses.sample.total)
            if extent["high"] < _UNATTESTED:
                columns: dict[str, Any] = {
                    "score": float(prior[place]),
                    "pos": within.word_class,
                    "examples": "[]",
                }
                yield Finding(
                    self._language, typed, kind="unattested sense", **columns | extent | _sense(word, place)
                )


def _likeliest_class(classes: Array) -> str:
    sums = classes.sum(axis=0) @ np.array([word_classes(name) for name in OPEN_CLASSES]).T
    return OPEN_CLASSES[sums.argmax()]


def _sense(word: Candidates, place: int) -> dict[str, Any]:
    synset = word.senses[place : place + 1]
    return {"sense": word.lexicon.ids[synset[0]], "gloss": word.lexicon.shown_glosses(synset)[0]}
