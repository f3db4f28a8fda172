"""python -m scripts.fit_evidence

Prints the constants with which the encoder's evidence is blended, counted and taught, as fitted to held-out
SemCor. It uses the model named en.
"""

from itertools import product
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks import inputs as benchmark_inputs
from scripts.held_out import held_out_sentences, inputs_without, labels_by_word
from sensemill.arrays import Array, starts_of
from sensemill.encoders.encoder import marked
from sensemill.evidence import census, lessons
from sensemill.evidence.prototypes import Prototypes
from sensemill.evidence.targets import targets_of
from sensemill.evidence.weighing import Opinion, Question, Weighed, blended, overruled
from sensemill.scoring.job import ScoreOptions
from sensemill.scoring.scorer import Scorer

UNLISTED_USES = 0.05  # the share of uses that `unlisted` expects to have no listed sense
UNLISTED_PROTOTYPES = 0.2  # prototypes also stand for names and noise
# SemCor's fine senses would give static vectors no say in whether a use is unlisted. But a missing meaning is
# mostly a missing topic, which they see best, so they get as much weight there as the encoder.
EQUAL_FIT = np.ones((2, 1))
JUDGED = 3  # uses of each sense


class HeldOutWord(NamedTuple):
    """A word's held-out uses. `right` is by use and sense, and so is `alike`: of the right one's topic."""

    question: Question
    shares: Array
    right: Array
    alike: Array
    opinions: dict[str, Opinion]


class Rows(NamedTuple):
    """The senses of many uses, one after another. `log_odds` has a column for each source."""

    starts: Array
    log_odds: Array
    log_shares: Array
    right: Array
    alike: Array

    @classmethod
    def of(cls, cases: list[tuple[Array, Array, Array, Array]]) -> "Rows":
        """From each use's four arrays."""
        return cls(
            starts_of([len(case[0]) for case in cases])[:-1], *map(np.concatenate, zip(*cases, strict=True))
        )

    def log_sums(self, logits: Array, among: Array | bool = True) -> Array:
        return np.logaddexp.reduceat(np.where(among, logits, -1e4), self.starts)


def print_blend(title: str, rows: Rows, unlisted: float, tying: Array | None = None) -> None:
    """A sense is hidden together with those of its topic, so that what is missing is a meaning of its own.

    `tying` turns fewer free numbers into the sources' weights in the fit.
    """
    width = rows.log_odds.shape[1]
    tying = np.eye(width) if tying is None else tying

    def choice(weights: Array) -> float:
        logits = rows.log_odds @ weights + rows.log_shares
        return np.mean(rows.log_sums(logits) - rows.log_sums(logits, rows.right))

    def sides(weights: Array) -> tuple[Array, Array]:
        logits = rows.log_odds @ tying @ weights[:-1] + weights[-1]
        hidden = rows.log_sums(logits, ~rows.alike)
        return rows.log_sums(logits), hidden[hidden > -1000]

    def fit(weights: Array) -> float:
        listed, hidden = sides(weights)
        return (1 - unlisted) * np.logaddexp(0, -listed).mean() + unlisted * np.logaddexp(0, hidden).mean()

    chosen = minimize(choice, np.full(width, 0.5))
    fitted = minimize(fit, np.full(tying.shape[1] + 1, 0.5)).x
    logits = rows.log_odds @ chosen.x + rows.log_shares
    accuracy = np.mean(
        np.maximum.reduceat(logits, rows.starts)
        == np.maximum.reduceat(np.where(rows.right, logits, -1e4), rows.starts)
    )
    listed, hidden = sides(fitted)
    auc = np.searchsorted(np.sort(hidden), listed).mean() / len(hidden)
    weights = (own.round(2).tolist() for own in (chosen.x, tying @ fitted[:-1], fitted[-1]))
    print(f"{title}: Blend({', '.join(map(str, weights))})")
    print(
        f"  {len(rows.starts):,} uses: accuracy {accuracy:.1%}, surprise {chosen.fun:.3f}, pooled AUC {auc:.3f}"
    )


def held_out_words(scorer: Scorer, labels: dict) -> list[HeldOutWord]:
    found = zip(scorer.inventory.candidates(list(labels)), labels.values(), strict=True)
    listed = []
    for candidates, own in found:
        ids = candidates.lexicon.ids.take(candidates.senses)
        if own := [label for label in own if set(label.senses) & set(ids)]:
            right = np.array([[id in label.senses for id in ids] for label in own])
            listed.append((Question(candidates, [label.use for label in own]), right))
    questions = [question for question, _ in listed]
    answers = zip(*(source.weigh(questions) for source in scorer.sources), strict=True)
    expected = scorer.expected([question.candidates for question in questions])
    words = []
    for (question, right), own, prior in zip(listed, answers, expected, strict=True):
        topics = np.array(question.candidates.lexicon.topics.take(question.candidates.senses))
        opinions = {
            s.name: answer for s, answer in zip(scorer.sources, own, strict=True) if isinstance(answer, Opinion)
        }
        words.append(HeldOutWord(question, prior.shares, right, right @ (topics[:, None] == topics), opinions))
    return words


def use_rows(words: list[HeldOutWord], names: tuple[str, ...]) -> Rows:
    cases = []
    for word in words:
        if set(names) <= set(word.opinions) and word.question.candidates.lemma != "be":
            log_odds = np.stack([word.opinions[name].log_odds for name in names], axis=-1)
            cases += [
                (own, np.log(word.shares), *rest)
                for own, *rest in zip(log_odds, word.right, word.alike, strict=True)
            ]
    return Rows.of(cases)


def link_rows(words: list[HeldOutWord], prototypes: Prototypes) -> Rows:
    """Each use asks for the link of its likeliest prototype."""
    words = [word for word in words if "static" in word.opinions and word.question.candidates.lemma != "be"]
    candidates = [word.question.candidates for word in words]
    targets = targets_of(prototypes.model, candidates)
    compared = prototypes.compared(targets)
    encoded = prototypes.portrayal.log_odds(targets, [own.nearest for own in compared])
    cases = []
    for word, target, static, own in zip(words, targets, compared, encoded, strict=True):
        slots = np.flatnonzero(prototypes.model.rows[target.id] >= 0)
        log_odds = np.stack([own, static.log_odds], axis=-1)[
            np.searchsorted(slots, word.opinions["static"].slots)
        ]
        cases += [
            (row, np.log(word.shares), *rest)
            for row, *rest in zip(log_odds, word.right, word.alike, strict=True)
        ]
    return Rows.of(cases)


def print_census(words: list[HeldOutWord], weighed: list[Weighed]) -> None:
    """How often the commonest sense is right for the uses that were counted, and how near the shares are."""
    for prior_uses, per_use in product((0.25, 0.5, 1, 2), (0, 0.25, 0.5, 1)):
        hits = []
        surprises = []
        with patch.multiple(census, PRIOR_USES=prior_uses, PRIOR_PER_USE=per_use):
            for word, own in zip(words, weighed, strict=True):
                shares = census.shares_in(own.leanings, own.probabilities[:, -1], own.decided, word.shares)
                hits += word.right[:, shares.argmax()].tolist()
                surprises += (-np.log(word.right @ shares)).tolist()
        figures = f"{np.mean(hits):.1%}, surprise {np.mean(surprises):.3f}"
        print(f"PRIOR_USES {prior_uses}, PRIOR_PER_USE {per_use}: {figures}")


def print_lessons(words: list[HeldOutWord], weighed: list[Weighed], scorer: Scorer) -> None:
    """The first few uses of each sense are judged, and the others answered."""
    encoded = scorer.sources[0].encoder.words([marked(use) for word in words for use in word.question.uses])
    cases = []
    every = np.split(encoded.vectors, starts_of([len(word.right) for word in words])[1:-1])
    for word, own, vectors in zip(words, weighed, every, strict=True):
        judged = ((word.right.cumsum(axis=0) <= JUDGED) & word.right).any(axis=1)
        if not judged.all():
            right = np.pad(word.right, [(0, 0), (0, 1)])
            before = own.given(word.shares)[~judged]
            cases.append((vectors[~judged] @ vectors[judged].T, right[judged], before, right[~judged]))

    def taught(constants: Array) -> list[tuple[Array, Array]]:
        with patch.multiple(lessons, SHARPNESS=10 * constants[0], EQUAL_SAY=constants[1]):
            votes = [lessons.vote_weights(cosines) @ ballots for cosines, ballots, _, _ in cases]
        shares = [own / (1 + own.sum(axis=1, keepdims=True)) for own in votes]
        return [(overruled(case[2], own), case[3]) for case, own in zip(cases, shares, strict=True)]

    def surprise(constants: Array) -> float:
        return -np.concatenate(
            [logsumexp(np.log(own), b=right, axis=1) for own, right in taught(constants)]
        ).mean()

    def accuracy(constants: Array) -> float:
        return np.concatenate(
            [right[np.arange(len(own)), own.argmax(axis=1)] for own, right in taught(constants)]
        ).mean()

    best = minimize(surprise, [1.2, 0.8], method="Nelder-Mead", options={"xatol": 0.01}).x
    print(f"SHARPNESS {10 * best[0]:.0f}, EQUAL_SAY {best[1]:.2f}")
    print(f"  accuracy {accuracy([10, 9]):.1%} without the verdicts, and {accuracy(best):.1%} with them")


def main() -> None:
    labels = labels_by_word(held_out_sentences())
    inputs = inputs_without(labels, benchmark_inputs.model("en"))
    scorer = Scorer.of(inputs, ScoreOptions())
    words = held_out_words(scorer, labels)
    print_blend("encoder", use_rows(words, ("encoder",)), UNLISTED_USES)
    print_blend("encoder, static", use_rows(words, ("encoder", "static")), UNLISTED_USES, EQUAL_FIT)
    nouns = [word for word in words if word.question.uses[0].pos == "n"]  # a model's verbs are often nouns too
    print_blend("LINK_BLEND", link_rows(nouns[::2], Prototypes.of(inputs, ScoreOptions())), UNLISTED_PROTOTYPES)
    ambiguous = [word for word in words if len(word.shares) > 1 and word.question.candidates.lemma != "be"]
    weighed = [blended({"encoder": word.opinions["encoder"]}) for word in ambiguous]
    print_census(ambiguous, weighed)
    print_lessons(ambiguous, weighed, scorer)


if __name__ == "__main__":
    main()
