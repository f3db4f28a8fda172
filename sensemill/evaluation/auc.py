"""How well scores rank unlisted uses above listed ones: AUC by word, by group and in all."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.errors import InputError

_RESAMPLES = 1000
_MOST_POINTS = 200
_NO_OPINION = 0.5

Curve = list[tuple[float, float]]


class Judged(NamedTuple):
    """A use's label and score. A use without a score counts as 0.5, so that silence earns nothing.

    `hidden` names the hidden sense, where one word makes several cases.
    """

    word: str
    group: str
    unlisted: bool
    score: float | None
    hidden: str = ""


class AucRow(NamedTuple):
    """An AUC with its 95% interval, over `n` uses of which `unlisted` are unlisted.

    `level` is `word`; `group`, the mean of a group's words; `total`, the mean of the groups' means; or
    `pooled`, one ranking of all uses, which tests one threshold for all words.
    `note` is `one class`, or `inverted` where the whole interval lies below chance.
    """

    level: str
    group: str
    word: str
    hidden: str
    n: int
    unlisted: int
    unscored: int
    auc: float | None
    low: float | None
    high: float | None
    note: str = ""


@dataclass(frozen=True)
class AucReport:
    """`curves[i]` holds the ROC points (false, true positive rate) of `rows[i]`; a mean has none."""

    rows: list[AucRow]
    curves: list[Curve]

    @property
    def total(self) -> AucRow:
        return self.rows[-2]

    @property
    def pooled(self) -> AucRow:
        return self.rows[-1]

    def to_json(self) -> dict[str, Any]:
        pairs = zip(self.rows, self.curves, strict=True)
        return {"rows": [row._asdict() | {"roc": [list(point) for point in curve]} for row, curve in pairs]}

    def to_html(self, title: str = "Unlisted senses", credits: Sequence[str] = ()) -> str:
        """One page that loads nothing from elsewhere."""
        from sensemill.evaluation.pages import report_page

        return report_page(self, title, credits)


class _Ranking:
    """Uses in blocks, lowest scores first. A block is a tie, or a run of uses of one class."""

    def __init__(self, uses: Sequence[Judged]):
        self.labels = np.array([use.unlisted for use in uses], bool)
        self.unscored = sum(use.score is None for use in uses)
        scores = np.array([_NO_OPINION if use.score is None else use.score for use in uses], float)
        if np.isnan(scores).any():
            raise InputError("a score is not a number")
        ties = np.unique(scores, return_inverse=True)[1]
        share = np.bincount(ties, self.labels) / np.bincount(ties)
        self.blocks = np.cumsum((np.diff(share, prepend=-1) != 0) | (share % 1 != 0))[ties] - 1
        self.unlisted, self.listed = self.counts(np.ones(len(uses)))
        self.two_classes = bool(self.unlisted.any() and self.listed.any())

    def counts(self, weights: Array) -> tuple[Array, Array]:
        return np.bincount(self.blocks, weights * self.labels), np.bincount(self.blocks, weights * ~self.labels)

    def estimates(self, random: np.random.Generator) -> Array:
        """The AUC, and then that of each resample of both classes. Empty with one class."""
        if not self.two_classes:
            return np.empty(0)
        both = (self.unlisted, self.listed)
        draws = (random.multinomial(int(counts.sum()), counts / counts.sum(), _RESAMPLES) for counts in both)
        return np.append(_area(*both), _area(*draws))

    def curve(self) -> Curve:
        if not self.two_classes:
            return []
        rates = [np.append(0, counts[::-1].cumsum()) / counts.sum() for counts in (self.listed, self.unlisted)]
        kept = np.unique(np.linspace(0, len(self.listed), _MOST_POINTS).round().astype(int))
        return [(x, y) for x, y in np.transpose(rates)[kept].round(4).tolist()]

    def row(self, level: str, names: tuple[str, str, str], estimates: Array) -> AucRow:
        return _row(level, names, (len(self.labels), int(self.labels.sum()), self.unscored), estimates)


def auc_report(records: Iterable[Judged | tuple[str, str, bool, float | None]]) -> AucReport:
    """The AUC of each word, with means as in Table 3 of Nieto-Piña and Johansson (2018).

    A tie counts half. A word with one class has no AUC, and is left out of the means.
    """
    groups: dict[str, dict[tuple[str, str], list[Judged]]] = defaultdict(lambda: defaultdict(list))
    uses = [Judged(*record) for record in records]
    for use in uses:
        groups[use.group][use.word, use.hidden].append(use)
    random = np.random.default_rng(0)
    lines: list[tuple[AucRow, Curve]] = []
    means = []
    counted = []
    for group, cases in sorted(groups.items()):
        by_word = defaultdict(list)
        rows = []
        for (word, hidden), own in sorted(cases.items()):
            ranking = _Ranking(own)
            estimates = ranking.estimates(random)
            lines.append((ranking.row("word", (group, word, hidden), estimates), ranking.curve()))
            if ranking.two_classes:
                by_word[word].append(estimates)
                rows.append(lines[-1][0])
        mean = _mean_over_words(list(by_word.values()), random)
        if len(groups) > 1:
            lines.append((_row("group", (group, "", ""), _sizes(rows), mean), []))
        means += [mean] if rows else []
        counted += rows
    total = np.mean(means, axis=0) if means else np.empty(0)
    lines += [(_row("total", ("", "", ""), _sizes(counted), total), []), _pooled(uses, random)]
    return AucReport([row for row, _ in lines], [curve for _, curve in lines])


def _area(unlisted: Array, listed: Array) -> Array:
    below = listed.cumsum(axis=-1) - listed / 2
    return (unlisted * below).sum(axis=-1) / (unlisted.sum(axis=-1) * listed.sum(axis=-1))


def _mean_over_words(words: list[list[Array]], random: np.random.Generator) -> Array:
    """The mean over cases. Words are resampled as well as uses: a word's cases stand or fall together."""
    if not words:
        return np.empty(0)
    sums = np.array([np.sum(cases, axis=0) for cases in words])
    sizes = np.array(list(map(len, words)))
    draws = random.multinomial(len(words), np.full(len(words), 1 / len(words)), _RESAMPLES)
    weights = np.vstack([np.ones(len(words)), draws])
    return (weights * sums.T).sum(axis=1) / (weights @ sizes)


def _pooled(uses: Sequence[Judged], random: np.random.Generator) -> tuple[AucRow, Curve]:
    ranking = _Ranking(uses)
    estimates = []
    if ranking.two_classes:
        names, owners = np.unique([use.word for use in uses], return_inverse=True)
        estimates.append(_area(ranking.unlisted, ranking.listed))
        while len(estimates) <= _RESAMPLES:
            drawn = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
            unlisted, listed = ranking.counts(random.poisson(drawn[owners]))
            if unlisted.any() and listed.any():
                estimates.append(_area(unlisted, listed))
    return ranking.row("pooled", ("", "", ""), np.array(estimates)), ranking.curve()


def _sizes(rows: Sequence[AucRow]) -> tuple[int, int, int]:
    return sum(row.n for row in rows), sum(row.unlisted for row in rows), sum(row.unscored for row in rows)


def _row(level: str, names: tuple[str, str, str], sizes: tuple[int, int, int], estimates: Array) -> AucRow:
    if not len(estimates):
        return AucRow(level, *names, *sizes, None, None, None, "one class")
    low, high = np.percentile(estimates[1:], [2.5, 97.5]).tolist()
    # A handful of uses resamples to a narrow interval, though chance alone could have put them in that order.
    enough = math.comb(sizes[0], min(sizes[1], sizes[0] - sizes[1], 5)) >= 40
    note = "inverted" if high < 0.5 and enough else ""
    return AucRow(level, *names, *sizes, float(estimates[0]), low, high, note)
