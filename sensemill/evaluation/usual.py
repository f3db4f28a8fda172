"""Accuracy, divergence and calibration of usual-sense answers, beside their baselines."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.evaluation.bootstrap import over_words, ratio
from sensemill.mfs.job import Answer
from sensemill.records import Label, Word

Answers = Mapping[Word, Sequence[Answer]]
_BINS = 10


class Figure(NamedTuple):
    """One measurement with its 95% interval, and how many words and uses it rests on."""

    metric: str
    method: str
    value: float
    low: float
    high: float
    words: int
    uses: int


class _LabelledWord(NamedTuple):
    """A word's senses in order of rank, and its uses' labels in the same ids."""

    senses: list[Answer]
    labels: list[tuple[str, ...]]

    def hits(self) -> Array:
        """Whether each sense (column) is right for each use (row)."""
        rows = [[answer.sense in label for answer in self.senses] for label in self.labels]
        return np.array(rows, bool).reshape(len(self.labels), len(self.senses))


def words_of(labels: Iterable[Label]) -> list[Word]:
    """The words to ask about, each once."""
    return list(dict.fromkeys(map(_word, labels)))


def report(
    labels: Sequence[Label], answers: Answers, method: str = "best", *, listed: Answers | None = None
) -> list[Figure]:
    """Measure answers to `words_of(labels)`, which must hold all senses. An unanswered word is wrong.

    The baselines take each word's senses from `listed`, for a method that leaves listed words unanswered.
    `coverage` is the share of uses whose word got an answer, and `ceiling` the share whose label is listed.
    """
    cases = _cases(labels, answers)
    known = _cases(labels, listed or answers)
    shares = [np.array([answer.probability for answer in case.senses], float) for case in cases]
    tops = [np.arange(len(row)) == 0 for row in shares]
    firsts = [np.array([answer.listed == 1 for answer in case.senses], float) for case in known]
    evens = [np.ones(len(case.senses)) / max(1, len(case.senses)) for case in known]
    rivals = [
        (method, cases, tops, shares),
        ("first sense", known, firsts, firsts),
        ("chance", known, evens, evens),
    ]
    uses = np.array([len(case.labels) for case in cases])
    labelled = np.array([sum(map(bool, case.labels)) for case in cases])
    figures = []

    def add(metric: str, name: str, totals: Array, counted: Array = uses) -> None:
        kept = counted > 0
        if kept.any():
            estimate = over_words(totals[kept], _calibration_error if metric == "calibration" else ratio)
            figures.append(Figure(metric, name, *estimate, int(kept.sum()), int(counted.sum())))

    for name, own, picks, _ in rivals:
        right = [(case.hits() * pick).sum() for case, pick in zip(own, picks, strict=True)]
        add("accuracy", name, np.column_stack([right, uses]))
    for name, own, _, predicted in rivals:
        divergences = [_divergence(case, row) for case, row in zip(own, predicted, strict=True)]
        add("jsd", name, np.column_stack([divergences, np.ones(len(own))]), labelled)
    hits = [case.hits() for case in cases]
    answerable = np.array([hit.any(axis=1).sum() for hit in hits])
    add("calibration", method, _gaps(shares, hits, answerable), answerable)
    add("coverage", method, np.column_stack([uses * [bool(case.senses) for case in cases], uses]))
    add("ceiling", "lexicon", np.column_stack([[case.hits().any(axis=1).sum() for case in known], uses]))
    return figures


def _word(label: Label) -> Word:
    return Word(label.use.word, label.use.pos, label.use.language)


def _cases(labels: Sequence[Label], answers: Answers) -> list[_LabelledWord]:
    by_word: dict[Word, list[tuple[str, ...]]] = {}
    for label in labels:
        by_word.setdefault(_word(label), []).append(label.senses)
    cases = []
    for word, senses in by_word.items():
        rows = [answer for answer in answers.get(word, ()) if answer.status == "ok"]
        # Where a word has several lemmas or parts of speech, the first stands for it.
        rows = [row for row in rows if (row.lemma, row.pos) == (rows[0].lemma, rows[0].pos)]
        rows.sort(key=lambda row: row.rank or 0)
        # Labels may name a WordNet 3.0 synset that the lexicon knows under an id of its own.
        own = {row.wordnet: row.sense for row in reversed(rows) if row.wordnet}
        own |= {row.sense: row.sense for row in rows}
        cases.append(_LabelledWord(rows, [tuple(own.get(id, id) for id in label) for label in senses]))
    return cases


def _divergence(case: _LabelledWord, predicted: Array) -> float:
    """Jensen-Shannon divergence in bits. A use with several labels is shared among them."""
    if not case.senses or not any(case.labels):
        return 1.0
    tally: Counter[str] = Counter()
    for label in case.labels:
        for id in label:
            tally[id] += 1 / len(label)  # type: ignore[assignment]
    labelled = np.array([tally.pop(answer.sense, 0) for answer in case.senses] + [tally.total()], float)
    pair = np.stack([np.append(predicted, 0), labelled / labelled.sum()])
    ratios = np.divide(pair, pair.mean(axis=0), out=np.ones_like(pair), where=pair > 0)
    return float((pair * np.log2(ratios)).sum() / 2)


def _gaps(shares: list[Array], hits: list[Array], listed: Array) -> Array:
    """For each word, right uses less expected right uses in its top probability's bin, then its uses."""
    totals = np.zeros((len(hits), _BINS + 1))
    totals[:, -1] = listed
    for word in np.flatnonzero(listed):
        top = shares[word][0]
        totals[word, min(int(top * _BINS), _BINS - 1)] = hits[word][:, 0].sum() - top * listed[word]
    return totals


def _calibration_error(sums: Array) -> float:
    return float(np.abs(sums[:-1]).sum() / sums[-1])
