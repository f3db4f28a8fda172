"""Chooses each word's reading, and between a multiword and its parts."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.expected import word_classes
from sensemill.language.grammar import FUNCTION
from sensemill.language.tags import NAME
from sensemill.records import Word
from sensemill.tagging.spots import Reading, Spot

WEIGHTS = Path(__file__).with_name("weights.json")
"""Those of the signs below. scripts/fit_tagging.py fits them."""

_UNSEEN = 0.003  # added to a share or a probability, since either may be wrongly nil
WORTH_WEIGHING = 0.03  # beside the likeliest reading; each costs the encoding of its senses
_SURELY_FUNCTION = 0.97  # the encoder alone then decides, as for a word that no list of function words has
_FUNCTION = WORD_CLASSES.index(FUNCTION)
_NAME = WORD_CLASSES.index(NAME)
_LIKELY_NAME = 0.7
_NAME_DESPITE_FIT = 1.0  # a common sense must fit better than this to hold for a name, as in World Bank


class Sensed(NamedTuple):
    """A reading's likeliest sense. `fit` is the log-odds of all its senses against an unlisted one."""

    sense: str
    gloss: str
    is_name: bool
    probability: float
    unlisted: float
    fit: float


class WeighedSpot(NamedTuple):
    """A spot, its probability of each word class, and the senses of those readings that were weighed."""

    spot: Spot
    classes: Sequence[float]
    senses: dict[Reading, Sensed]


class Decision(NamedTuple):
    """A content word's reading with its `probability`. It has either a sense or a `status`."""

    case: WeighedSpot
    word: Word
    sensed: Sensed | None = None
    probability: float = 1.0
    status: str = "ok"


def worth_weighing(case: WeighedSpot, *, only_best: bool) -> list[Reading]:
    """The content readings that the word's class leaves in play."""
    readings = case.spot.readings
    if len(readings) > 1:
        odds = [_odds("reading", reading_signs(case, reading)) for reading in readings]
        least = max(odds) * (1 if only_best else WORTH_WEIGHING)
        readings = [reading for reading, own in zip(readings, odds, strict=True) if own >= least]
    return [reading for reading in readings if reading.word_class != FUNCTION]


def decided(cases: Mapping[int, WeighedSpot], *, is_counted: bool) -> list[Decision]:
    """The content words, in order. A multiword that is taken as one stands for its parts.

    A lexicon `is_counted` if it has tag counts, which say how often a phrase is meant as its entry.
    """
    kind = "counted multiword" if is_counted else "multiword"
    decisions = {place: decision for place, case in cases.items() if (decision := decision_of(case))}
    kept = {place: decision for place, decision in decisions.items() if not decision.case.spot.parts}
    for decision in decisions.values():
        parts = decision.case.spot.parts
        if parts and decision.sensed:
            odds = _odds(kind, multiword_signs(decision, decisions))
            if odds >= 1:
                for part in parts:
                    kept.pop(part, None)
                kept[parts[0]] = decision._replace(probability=decision.probability * odds / (1 + odds))
    return [kept[place] for place in sorted(kept)]


def decision_of(case: WeighedSpot) -> Decision | None:
    """None for a function word."""
    spot = case.spot
    is_given = bool(spot.given and spot.given.pos)
    if not (is_given or spot.parts) and case.classes[_FUNCTION] > _SURELY_FUNCTION:
        return None
    if not case.senses:
        return _without_senses(case)
    readings = in_play(case)
    odds = [_odds("reading", reading_signs(case, own)) for own in readings] if readings[1:] else [1.0]
    reading = readings[odds.index(max(odds))]
    if not (sensed := case.senses.get(reading)):
        return None
    # The capital of a sentence's first word says little, and a name is seldom an inflected form.
    may_be_name = spot.start > 1 or spot.form.lower() == reading.word.word.lower()
    if may_be_name and _is_name(case) and not sensed.is_name and sensed.fit < _NAME_DESPITE_FIT:
        return Decision(case, Word(spot.form, "n"), status=NAME)
    return Decision(case, reading.word, sensed, max(odds) / sum(odds))


def in_play(case: WeighedSpot) -> list[Reading]:
    return [own for own in case.spot.readings if own in case.senses or own.word_class == FUNCTION]


def reading_signs(case: WeighedSpot, reading: Reading) -> list[float]:
    sensed = case.senses.get(reading)
    in_class = sum(own.share for own in case.spot.readings if own.word_class == reading.word_class)
    return [
        math.log((reading.share + _UNSEEN) / (in_class + _UNSEEN)),
        math.log(_class_probability(case, reading.word_class) + _UNSEEN),
        sensed.fit if sensed else 0,
    ]


def multiword_signs(decision: Decision, decisions: Mapping[int, Decision]) -> list[float]:
    """What speaks for a multiword against its parts, whose own `decisions` are by their places."""
    assert decision.sensed
    spot = decision.case.spot
    reading = _reading_of(decision)
    parts = [decisions[part] for part in spot.parts if part in decisions]
    fits = [part.sensed.fit if part.sensed else -2 for part in parts]
    return [
        1,
        decision.sensed.fit,
        min(fits, default=0),
        math.log(_class_probability(decision.case, reading.word_class) + 0.03),
        len(parts) == len(spot.parts),
        spot.parts[0] not in decisions,
        reading.word_class == "v",
        reading.word_class == "n",
        len(spot.parts) > 2,
        math.log1p(reading.tagged),
    ]


def _without_senses(case: WeighedSpot) -> Decision | None:
    spot = case.spot
    if spot.given and spot.given.pos and not any(own.word_class == FUNCTION for own in spot.readings):
        return Decision(case, spot.given, status=NAME if _is_name(case) else "unknown")
    word_class = WORD_CLASSES[max(range(len(WORD_CLASSES)), key=case.classes.__getitem__)]
    if word_class == FUNCTION or any(own.word_class == FUNCTION for own in spot.readings):
        return None
    if _is_name(case):
        return Decision(case, Word(spot.form, "n"), status=NAME)
    return Decision(case, Word("", word_class.replace(NAME, "n")), status="unknown")


def _is_name(case: WeighedSpot) -> bool:
    return case.classes[_NAME] > _LIKELY_NAME and not case.spot.form.islower()


def _reading_of(decision: Decision) -> Reading:
    return next(reading for reading in decision.case.senses if reading.word == decision.word)


def _class_probability(case: WeighedSpot, word_class: str) -> float:
    return sum(case.classes[place] for place in _class_places(word_class))


@cache
def _class_places(word_class: str) -> list[int]:
    return [place for place, fits in enumerate(word_classes(word_class)) if fits]


def _odds(kind: str, signs: Sequence[float]) -> float:
    return math.exp(sum(weight * sign for weight, sign in zip(weights()[kind], signs, strict=True)))


@cache
def weights() -> dict[str, list[float]]:
    return json.loads(WEIGHTS.read_bytes())
