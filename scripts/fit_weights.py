"""Fit the weights of `--method best` to the SemCor tag counts in WordNet 3.0.

python scripts/fit_weights.py             # rewrite sensemill/evidence/prior/weights.json
python scripts/fit_weights.py --check V   # cross-validate over words, and try the weights with vectors V
"""

import argparse
import json
import zlib

import numpy as np
from scipy.optimize import minimize

from sensemill import load_lexicon, load_vectors
from sensemill.arrays import Array
from sensemill.evidence.prior.senses import Senses
from sensemill.evidence.prior.shares import WEIGHTS
from sensemill.evidence.prior.signals.matrices import Matrices, Profile
from sensemill.evidence.prior.signals.similarity import CentredVectors
from sensemill.evidence.prior.signals.weighing import signals_of
from sensemill.lexicons import Lexicon

RIDGE = 2e-3
FOLDS = 5
WELL_TAGGED = 5


def examples(lexicon: Lexicon, profile: Profile, space: CentredVectors) -> tuple[Senses, list[str], Array]:
    """The senses of the tagged words, the signals' names, and a column for each signal."""
    m = Matrices(lexicon, profile)
    groups = signals_of(m, None if profile == Profile.NO_VECTORS else space)
    signals = {name: values for group in groups.values() for name, values in group.items()}
    tagged = m.senses.total(lexicon.counts[m.senses.numbers]) > 0
    senses = Senses(lexicon, m.senses.entries[tagged[m.senses.starts[:-1]]])
    return senses, list(signals), np.column_stack(list(signals.values())).astype(float)[tagged]


def fit(senses: Senses, signals: Array, used: Array | bool = True) -> Array:
    """A softmax over each word's senses. A word weighs the root of its tags, lest *be* decide all."""
    counts = senses.lexicon.counts[senses.numbers]
    targets = counts / np.sqrt(senses.total(counts)) * used
    targets /= targets.sum()
    masses, scales = senses.total(targets), signals.std(axis=0) + 1e-6
    standard = signals / scales

    def loss(weights: Array) -> tuple[float, Array]:
        shares = senses.softmax(standard @ weights)
        gradient = (masses * shares - targets) @ standard + 2 * RIDGE * weights
        return float(RIDGE * weights @ weights - targets @ np.log(shares)), gradient

    options = {"ftol": 1e-14, "gtol": 1e-9}
    return minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options=options).x / scales


def fitted(lexicon: Lexicon, profile: Profile, space: CentredVectors) -> dict[str, float]:
    senses, names, signals = examples(lexicon, profile, space)
    return dict(zip(names, fit(senses, signals).round(3).tolist(), strict=True))


def top_sense_right(senses: Senses, scores: Array) -> float:
    counts = senses.lexicon.counts[senses.numbers]
    tops = np.lexsort((-scores, senses.owners))[senses.starts[:-1]]
    tops = tops[senses.total(counts)[tops] >= WELL_TAGGED]
    return float(np.mean(counts[tops] == senses.top(counts)[tops]))


def check(lexicon: Lexicon, profile: Profile, space: CentredVectors, other: CentredVectors) -> str:
    senses, _, signals = examples(lexicon, profile, space)
    other_signals = examples(lexicon, profile, other)[2]
    folds = np.array([zlib.crc32(lemma.lower().encode()) % FOLDS for lemma in lexicon.terms.take(senses.terms)])
    scores = np.zeros((3, len(senses)))
    for fold in range(FOLDS):
        held = folds == fold
        weights, refitted = fit(senses, signals, ~held), fit(senses, other_signals, ~held)
        scores[:, held] = signals[held] @ weights, other_signals[held] @ weights, other_signals[held] @ refitted
    own, carried, best = (f"{top_sense_right(senses, row):.1%}" for row in scores)
    return f"{profile}: {own} of held-out words right; {carried} with the other vectors ({best} if refitted)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", metavar="VECTORS")
    other = parser.parse_args().check
    lexicon, space = load_lexicon("wordnet"), CentredVectors(load_vectors("wordllama"), "en")
    if other:
        for profile in Profile:
            print(check(lexicon, profile, space, CentredVectors(load_vectors(other), "en")))
    else:
        weights = {profile: fitted(lexicon, profile, space) for profile in Profile}
        WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
