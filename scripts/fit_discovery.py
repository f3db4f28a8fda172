"""python -m scripts.fit_discovery

Prints the weights with which groups of uses are found unlisted and ranked. It hides senses of the nouns that
benchmarks/deleted.py does not report on. A group counts as missing if its best sense is the hidden one.
"""

from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.deleted import Noun, average_precision, english_corpus, nouns
from sensemill import Store, Word
from sensemill.discovery import senses
from sensemill.discovery.discoverer import DOUBTS, LOOKS, Discoverer
from sensemill.discovery.job import DISCOVER, DiscoverOptions
from sensemill.evidence.groups import group_signs
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs

NOUNS = 150
FOLDS = 5
PENALTY = 0.1
WHOLE_WEIGHT = 3  # of a noun with no sense hidden, so that one word in four lacks one


class Trial(NamedTuple):
    """A noun after one look. Each of its groups and suspects has its signs, and whether it is missing."""

    noun: int
    is_hidden: bool
    look: int
    groups: list[tuple[list[float], bool]]
    suspects: list[tuple[list[float], bool]]


def trials(finder: Discoverer, chosen: list[Noun]) -> list[Trial]:
    words = finder.inventory.candidates([Word(noun.word) for noun in chosen])
    surveyed = finder.survey.surveyed(words, finder.survey.samples(words), LOOKS[-1:], lambda *_: False)
    return [
        trial(finder, number, word, uses.take(np.arange(look)), chosen[number].hidden if is_hidden else "")
        for number, (word, uses) in enumerate(zip(words, surveyed, strict=True))
        for is_hidden in (False, True)
        for look in LOOKS
    ]


def trial(finder: Discoverer, number: int, word, uses, hidden: str) -> Trial:
    ids = word.lexicon.ids.take(word.senses)
    kept = np.flatnonzero([id != hidden for id in ids])
    parts = senses.by_class(uses.of_senses(kept))
    whole = {part.word_class: part.uses for part in senses.by_class(uses)}

    def is_missing(part, group) -> bool:
        return ids[whole[part.word_class].fits[group.members].mean(axis=0).argmax()] == hidden

    groups = [
        (group_signs(group.fit, len(group.members), len(part.uses.sample)), is_missing(part, group))
        for part in parts
        for group in part.groups
    ]
    with patch.object(senses, "WORTH_WEIGHING", 0):
        suspects = [
            (own.signs, is_missing(own.within, own.group)) for own in finder.senses.suspects(word, parts)
        ]
    return Trial(number, bool(hidden), len(uses.sample), groups, suspects)


def fitted(every: list[Trial], field: str) -> np.ndarray:
    """By logistic regression."""
    cases = [(*case, 1 if own.is_hidden else WHOLE_WEIGHT) for own in every for case in getattr(own, field)]
    signs, labels, weights = map(np.array, zip(*cases, strict=True))
    table = signs * np.where(labels, 1, -1)[:, None]

    def loss(own: np.ndarray) -> float:
        return weights @ np.logaddexp(0, -table @ own) + PENALTY * own[1:] @ own[1:]

    return minimize(loss, np.zeros(table.shape[1])).x


def check(every: list[Trial]) -> None:
    """Cross-validated over nouns, reading as far as `discover` would."""
    others = ([own for own in every if own.noun % FOLDS != fold] for fold in range(FOLDS))
    weights = [(fitted(own, "groups"), fitted(own, "suspects")) for own in others]
    outcomes = []
    for start in range(0, len(every), len(LOOKS)):
        for own, doubt in zip(every[start:], [*DOUBTS, 2], strict=False):
            of_groups, of_suspects = weights[own.noun % FOLDS]
            if max(expit(of_groups @ signs) for signs, _ in own.groups) < doubt:
                break
        score = max((expit(of_suspects @ signs) for signs, _ in own.suspects), default=0)
        outcomes += [(score, own.is_hidden, own.look)] * (1 if own.is_hidden else WHOLE_WEIGHT)
    scores, is_hidden, read = map(np.array, zip(*outcomes, strict=True))
    print(f"average precision {average_precision(scores, is_hidden):.3f}")
    print(f"uses read: {read[is_hidden].mean():.0f} with a sense hidden, else {read[~is_hidden].mean():.0f}")


def default_discoverer(corpus) -> Discoverer:
    named = Named("en", {"corpus": corpus}, Store())
    options = DiscoverOptions()
    return Discoverer.of(Inputs("en", DISCOVER.choose(named.choice("en"), options), named.store), options)


def main() -> None:
    corpus = english_corpus()
    every = trials(default_discoverer(corpus), nouns(corpus, for_fitting=True)[:NOUNS])
    for module, field in (("evidence.groups", "groups"), ("discovery.senses", "suspects")):
        print(f"{module}: WEIGHTS = {tuple(fitted(every, field).round(2).tolist())}")
    check(every)


if __name__ == "__main__":
    main()
