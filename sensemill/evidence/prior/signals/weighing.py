"""Weighs the signals into a score for each sense, kept by group so that an answer can be explained."""

import json
from functools import lru_cache

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.prior.shares import GROUPS, WEIGHTS, counts_of, shares_of
from sensemill.evidence.prior.signals import similarity, structure
from sensemill.evidence.prior.signals.english import Translations
from sensemill.evidence.prior.signals.matrices import Matrices, Profile, Signals
from sensemill.evidence.prior.signals.similarity import CentredVectors
from sensemill.lexicons import Lexicon
from sensemill.vectors import Vectors

# SemCor cannot fit these. docs/usual-sense-methods.md says how they were chosen.
_TRUST = {Profile.NO_GLOSSES: 0.7}  # weights fitted to WordNet are too sure of another kind of graph
_SOURCES = 0.7
_ENGLISH = 0.85
_ORDER = 0.3
_ORDER_ALONE = 1.0  # with no graph to go on, Zipf's law: the nth sense weighs 1/n

space_of = lru_cache(maxsize=8)(CentredVectors)


def signals_of(m: Matrices, space: CentredVectors | None) -> dict[str, Signals]:
    return {
        "relations": structure.relations(m),
        "mentions": structure.mentions(m),
        "synonyms": structure.synonyms(m),
        "definition": structure.definition(m),
        "vectors": similarity.nearness(m, space) if space else {},
    }


def score_tables(lexicon: Lexicon, vectors: Vectors) -> dict[str, Array]:
    """By sense, a column for each of `GROUPS`. Neither sense order nor tag counts go into the `blind` table."""
    if not (lexicon.senses.lengths > 1).any():
        return dict.fromkeys(("blind", "informed"), np.zeros((len(lexicon.counts), len(GROUPS)), np.float32))
    m = Matrices(lexicon, _profile(lexicon))
    space = space_of(vectors, lexicon.language)
    blind = _weighed(m, space)
    numbers = m.senses.numbers
    blind[:, GROUPS.index("sources")] = _SOURCES * np.log(lexicon.sources.clip(min=1))
    informed = blind.copy()
    if lexicon.ordered:
        informed[numbers, GROUPS.index("sense order")] = -(_ORDER if m.linked else _ORDER_ALONE) * np.log1p(
            m.senses.listed
        )
    if english := lexicon.english:
        translations = Translations(m.senses, english, space)
        theirs = translations.english
        scores = _weighed(Matrices(english, Profile.NO_VECTORS), None)[theirs.numbers].sum(axis=1)
        for table in (blind, informed):
            counts = counts_of(theirs, blind=table is blind)
            table[numbers, GROUPS.index("English")] = _ENGLISH * translations.scores(
                shares_of(theirs, scores, counts), counts
            )
    return {"blind": blind, "informed": informed}


def _profile(lexicon: Lexicon) -> Profile:
    """By what most senses have. A lexicon that holds only one batch of words has no whole graph."""
    if not lexicon.stored:
        return Profile.NO_GRAPH
    synsets = lexicon.senses.values
    if np.mean(lexicon.neighbours.lengths[synsets] > 0) < 0.5:
        return Profile.NO_GRAPH
    return Profile.FULL if np.mean(lexicon.gloss_words.lengths[synsets] > 0) >= 0.5 else Profile.NO_GLOSSES


def _weighed(m: Matrices, space: CentredVectors | None) -> Array:
    weights = json.loads(WEIGHTS.read_bytes())[m.profile]
    scores = np.zeros((len(m.lexicon.counts), len(GROUPS)), np.float32)
    for group, signals in signals_of(m, space).items():
        weighed = (weights.get(name, 0) * values.astype(np.float64) for name, values in signals.items())
        scores[m.senses.numbers, GROUPS.index(group)] = _TRUST.get(m.profile, 1) * sum(weighed)
    return scores
