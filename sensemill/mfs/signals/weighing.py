"""Weighs the signals into a score for each sense, kept by group so that an answer can be explained."""

import json
from functools import lru_cache

import numpy as np

from sensemill.lexicons import Lexicon
from sensemill.mfs.prior import GROUPS, WEIGHTS, counts_of, shares_of
from sensemill.mfs.signals import similarity, structure
from sensemill.mfs.signals.english import Translations
from sensemill.mfs.signals.matrices import Matrices, Profile, Signals
from sensemill.mfs.signals.similarity import Space
from sensemill.resources.arrays import Array
from sensemill.vectors import Vectors

# A borrowing wordnet pools two opinions: its own structure's, and its English translations'.
_OWN, _ENGLISH = 0.5, 0.6
_SOURCES = 0.5

space_of = lru_cache(maxsize=8)(Space)


def signals_of(m: Matrices, space: Space | None) -> dict[str, Signals]:
    return {
        "relations": structure.relations(m),
        "mentions": structure.mentions(m),
        "synonyms": structure.synonyms(m),
        "definition": structure.definition(m),
        "vectors": similarity.nearness(m, space) if space else {},
    }


def score_tables(lexicon: Lexicon, vectors: Vectors) -> dict[str, Array]:
    """By sense, a column for each of `GROUPS`. `blind` is there only if tag counts went into `scores`."""
    if not (lexicon.senses.lengths > 1).any():
        return {"scores": np.zeros((len(lexicon.counts), len(GROUPS)), np.float32)}
    m, space = Matrices(lexicon, _profile(lexicon)), space_of(vectors, lexicon.language)
    scores = _weighed(m, space) * np.float32(_OWN if lexicon.english else 1)
    scores[:, GROUPS.index("sources")] = _SOURCES * np.log(lexicon.sources.clip(min=1))
    if not lexicon.english:
        return {"scores": scores}
    translations = Translations(m.senses, lexicon.english, space)
    theirs = translations.english
    english = _weighed(Matrices(lexicon.english, Profile.NO_VECTORS), None)[theirs.numbers].sum(axis=1)
    tables = {"scores": scores, "blind": scores.copy()}
    for name, table in tables.items():
        counts = counts_of(theirs, blind=name == "blind")
        shares = shares_of(theirs, english, counts)
        table[m.senses.numbers, GROUPS.index("English")] = _ENGLISH * translations.scores(shares, counts)
    return tables


def _profile(lexicon: Lexicon) -> Profile:
    """By what most senses have. A lexicon that holds only one batch of words has no whole graph."""
    if not lexicon.stored:
        return Profile.NO_GRAPH
    synsets = lexicon.senses.values
    if np.mean(lexicon.neighbours.lengths[synsets] > 0) < 0.5:
        return Profile.NO_GRAPH
    return Profile.FULL if np.mean(lexicon.gloss_words.lengths[synsets] > 0) >= 0.5 else Profile.NO_GLOSSES


def _weighed(m: Matrices, space: Space | None) -> Array:
    weights = json.loads(WEIGHTS.read_bytes())[m.profile]
    scores = np.zeros((len(m.lexicon.counts), len(GROUPS)), np.float32)
    for group, signals in signals_of(m, space).items():
        weighed = (weights.get(name, 0) * values.astype(np.float64) for name, values in signals.items())
        scores[m.senses.numbers, GROUPS.index(group)] = sum(weighed)
    return scores
