"""The senses and the unlisted groups of one word on two sides."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.census import examples_among, listed_shares, sense_probabilities
from sensemill.evidence.company import typical_neighbours
from sensemill.evidence.expected import Expected
from sensemill.evidence.groups import (
    FEWEST_MEMBERS,
    Group,
    examples_of_group,
    groups_of,
    key_of_group,
    unlisted_by_use,
)
from sensemill.evidence.intervals import interval
from sensemill.evidence.survey import Surveyed
from sensemill.records import Use, packed_examples

_SHOWN = 0.05  # the least share, on either side, that gets a row
_LIKELY = 0.5


class Sides(NamedTuple):
    """A word's uses in both corpora. `is_against` tells for each which it is from."""

    uses: Surveyed
    is_against: Array

    @property
    def places(self) -> list[Array]:
        return [np.flatnonzero(~self.is_against), np.flatnonzero(self.is_against)]


def row_columns(word: Candidates, sides: Sides, expected: Expected | None) -> list[dict[str, Any]]:
    """The largest shift comes first. Uses are grouped with no regard to their side."""
    groups = groups_of(sides.uses)
    unlisted = [own for own in groups if own.unlisted >= _LIKELY and len(own.members) >= FEWEST_MEMBERS]
    rows = [_of_group(sides, group) for group in unlisted or ([] if expected else groups[:1])]
    if expected:
        rows += _of_senses(word, sides, groups, unlisted, expected)
    rows.sort(key=lambda row: -round(abs(row["share"] - row["against_share"]), 4))
    return [row for row in rows if max(row["share"], row["against_share"]) >= _SHOWN] or rows[:1]


def _of_group(sides: Sides, group: Group) -> dict[str, Any]:
    uses = sides.uses
    members = [group.members[np.isin(group.members, own)] for own in sides.places]
    shares = [len(own) / len(side) for own, side in zip(members, sides.places, strict=True)]
    examples = [examples_of_group(uses, group._replace(members=own), 1) if len(own) else [] for own in members]
    return {"group": key_of_group(uses, group), **_shared_columns(sides, shares, examples, group.members)}


def _of_senses(
    word: Candidates, sides: Sides, groups: list[Group], shown: list[Group], expected: Expected
) -> Iterator[dict[str, Any]]:
    """A side's shares are those of `mfs`, among the uses that no shown group takes."""
    unlisted = unlisted_by_use(groups)
    is_listed = np.ones(len(unlisted), bool)
    for group in shown:
        is_listed[group.members] = False
    listed = [listed_shares(sides.uses.take(own), unlisted[own], expected) for own in sides.places]
    shares = np.array([own * is_listed[side].mean() for own, side in zip(listed, sides.places, strict=True)])
    certainties = np.zeros_like(sides.uses.fits)
    for own, side in zip(listed, sides.places, strict=True):
        certainties[side] = sense_probabilities(sides.uses.take(side), expected._replace(shares=own))
    certainties *= is_listed[:, None]
    for place in np.flatnonzero(shares.max(axis=0) >= min(_SHOWN, shares.max())).tolist():
        synset = word.senses[place : place + 1]
        own = certainties[:, place]
        examples = [examples_among(sides.uses.take(side), own[side], 1, least=_LIKELY) for side in sides.places]
        yield {
            "sense": word.lexicon.ids[synset[0]],
            "gloss": word.lexicon.shown_glosses(synset)[0],
            **_shared_columns(sides, shares[:, place].tolist(), examples, np.flatnonzero(own >= _LIKELY)),
        }


def _shared_columns(
    sides: Sides, shares: list[float], examples: list[list[Use]], members: Array
) -> dict[str, Any]:
    low, high = _shift(shares, [len(own) for own in sides.places])
    return {
        "share": shares[0],
        "against_share": shares[1],
        "trend": "more" if low > 0 else "less" if high < 0 else "",
        "shift_low": low,
        "shift_high": high,
        "neighbours": typical_neighbours(sides.uses.sample.take(members)),
        "examples": packed_examples(examples[0]),
        "against_examples": packed_examples(examples[1]),
    }


def _shift(shares: list[float], counts: list[int]) -> tuple[float, float]:
    """Newcombe's interval for the first share less the second."""
    first, second = shares
    (first_low, first_high), (second_low, second_high) = map(interval, shares, counts)
    below = np.hypot(first - first_low, second_high - second)
    above = np.hypot(first_high - first, second - second_low)
    return float(first - second - below), float(first - second + above)
