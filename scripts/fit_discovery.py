"""python -m scripts.fit_discovery [groups] [en] [sv]

Prints the weights with which groups of uses are found unlisted, and those that rank them in a lexicon with
glosses and in one without. It hides senses of the words that benchmarks/deleted.py does not report on. A group
counts as missing if its best sense is a hidden one.
"""

import random
import sys
import zlib
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks import inputs
from benchmarks.deleted import english_corpus, nouns
from sensemill import Store, Word
from sensemill.discovery.discoverer import LOOKS, Discoverer
from sensemill.discovery.job import DISCOVER, DiscoverOptions
from sensemill.discovery.suspects import by_class, suspects_of
from sensemill.evidence.groups import FEWEST_MEMBERS, group_signs
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs

NOUNS = 150
WHOLE_WEIGHT = 3  # of a noun with no sense hidden, so that one word in four lacks one
COMMONEST = 5000
WORDS = {"en": 1300, "sv": 1100}
CLEAR_FIT = {"en": 1, "sv": 0}  # the log-odds from which a group's best sense is believed
MISSING_SHARE = 0.05  # of the groups of common words, as a guess at real lexicons
PENALTIES = {"groups": 0.1, "en": 0.001, "sv": 0.001}  # cosines vary little, and so need large weights
LEXICONS = {"en": inputs.DATA / "lexicons" / "english-wordnet-2024.xml.gz", "sv": inputs.SALDO}


class Case(NamedTuple):
    signs: list[float]
    is_missing: bool
    weight: float = 1


def fitted(cases: list[Case], penalty: float) -> tuple[float, ...]:
    """By logistic regression."""
    signs, labels, weights = (np.array(column, float) for column in zip(*cases, strict=True))
    table = signs * (2 * labels - 1)[:, None]

    def loss(own: np.ndarray) -> float:
        return weights @ np.logaddexp(0, -table @ own) + penalty * own[1:] @ own[1:]

    return tuple(minimize(loss, np.zeros(table.shape[1])).x.round(2).tolist())


def discoverer(language: str, **resources) -> Discoverer:
    named = Named(language, resources, Store())
    options = DiscoverOptions()
    return Discoverer.of(
        Inputs(language, DISCOVER.choose(named.choice(language), options), named.store), options
    )


def best_sense(whole, part, group) -> int:
    (own,) = (each for each in whole if each.word_class == part.word_class)
    return own.uses.fits[group.members].mean(axis=0).argmax()


def group_cases() -> Iterator[Case]:
    finder = discoverer("en", corpus=(corpus := english_corpus()))
    chosen = nouns(corpus, for_fitting=True)[:NOUNS]
    words = finder.inventory.candidates([Word(noun.word) for noun in chosen])
    surveyed = finder.survey.surveyed(words, finder.survey.samples(words), LOOKS[-1:], lambda *_: False)
    for noun, word, every in zip(chosen, words, surveyed, strict=True):
        ids = np.array(word.lexicon.ids.take(word.senses))
        for look in LOOKS:
            whole = by_class(uses := every.take(np.arange(look)))
            for hidden, weight in ((noun.hidden, 1), ("", WHOLE_WEIGHT)):
                for part in by_class(uses.of_senses(np.flatnonzero(ids != hidden))):
                    for group in part.groups:
                        signs = group_signs(group.fit, len(group.members), len(part.uses.sample))
                        yield Case(signs, ids[best_sense(whole, part, group)] == hidden, weight)


def suspect_cases(language: str, folder: str) -> list[Case]:
    """Common words of every class, as they are and with each sense hidden that some group clearly has."""
    finder = discoverer(language, corpus=inputs.half_corpus(language, 1, folder), lexicon=LEXICONS[language])
    plain = (
        word for word in finder.words()[:COMMONEST] if " " not in word and len(word) > 2 and word.islower()
    )
    found = finder.inventory.candidates([Word(word) for word in plain if zlib.crc32(word.encode()) % 2])
    words = [word for word in found if len(word.senses)]
    random.Random(0).shuffle(words)
    words = words[: WORDS[language]]
    surveyed = finder.survey.surveyed(words, finder.survey.samples(words), LOOKS[1:2], lambda *_: False)
    cases = [
        case
        for word, uses in zip(words, surveyed, strict=True)
        for look in LOOKS[:2]
        for case in cases_of(finder, word, uses.take(np.arange(len(uses.sample))[:look]), language)
    ]
    missing = sum(case.is_missing for case in cases)
    weight = MISSING_SHARE * (len(cases) - missing) / missing
    return [case._replace(weight=weight) if case.is_missing else case for case in cases]


def cases_of(finder: Discoverer, word, uses, language: str) -> Iterator[Case]:
    whole = by_class(uses)
    tools = (finder.thesaurus, finder.survey.evidence, 0)
    yield from (Case(own.signs, False) for own in suspects_of(word, whole, *tools))
    clear = [
        group
        for part in whole
        for group in part.groups
        if len(group.members) >= FEWEST_MEMBERS and group.fit > CLEAR_FIT[language]
    ]
    # Senses of one topic are often one meaning, so they are hidden together.
    topics = np.array(
        [
            topic or id
            for topic, id in zip(word.lexicon.topics.take(word.senses), word.senses.astype(str), strict=True)
        ]
    )
    for topic in sorted({topics[group.nearest] for group in clear}):
        if len(kept := np.flatnonzero(topics != topic)):
            for own in suspects_of(
                word._replace(senses=word.senses[kept]), by_class(uses.of_senses(kept)), *tools
            ):
                # Without glosses, a whole word that fits badly is nearly always only badly described.
                if topics[best_sense(whole, own.within, own.group)] == topic and (own.is_glossed or own.apart):
                    yield Case(own.signs, True)


def main() -> None:
    for name in sys.argv[1:] or ["groups", *LEXICONS]:
        with TemporaryDirectory() as folder:
            cases = list(group_cases()) if name == "groups" else suspect_cases(name, folder)
        print(f"{name}: {fitted(cases, PENALTIES[name])}", flush=True)


if __name__ == "__main__":
    main()
