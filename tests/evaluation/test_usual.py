import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon

from sensemill.evaluation.usual import report, words_of
from sensemill.mfs.job import Answer
from sensemill.records import Label, Use, Word


def labelled(word, *labels):
    return [Label(Use(word, ""), tuple(label.split())) for label in labels]


def ranked(word, **shares):
    """Answers for senses that the lexicon lists in the order given."""
    order = sorted(shares, key=shares.get, reverse=True)
    return [
        Answer(
            "en",
            word,
            word,
            "n",
            "ok",
            rank,
            id,
            shares[id],
            wordnet=f"wn-{id}",
            listed=[*shares].index(id) + 1,
        )
        for rank, id in enumerate(order, 1)
    ]


def values(labels, answers, **options):
    return {(f.metric, f.method): f.value for f in report(labels, answers, **options)}


def test_figures_worked_by_hand():
    labels = [*labelled("bank", "b", "wn-b", "a b", "a", "c", ""), *labelled("zip", "z", "z")]
    answers = {Word("bank"): ranked("bank", a=0.4, b=0.6), Word("zip"): [Answer("en", "zip", status="unknown")]}
    assert words_of(labels) == list(answers)
    figures = values(labels, answers)
    assert figures["accuracy", "best"] == 3 / 8
    assert figures["accuracy", "first sense"] == 2 / 8
    assert figures["accuracy", "chance"] == 2.5 / 8
    assert figures["calibration", "best"] == pytest.approx(3 / 4 - 0.6)
    assert (figures["coverage", "best"], figures["ceiling", "lexicon"]) == (6 / 8, 4 / 8)
    bank = jensenshannon([0.4, 0.6, 0], [1.5, 2.5, 1], base=2) ** 2
    assert figures["jsd", "best"] == pytest.approx((bank + 1) / 2)


def test_baselines_do_not_suffer_for_a_methods_gaps():
    labels, listed = labelled("bank", "a"), {Word("bank"): ranked("bank", a=0.4, b=0.6)}
    figures = values(labels, {}, method="paper", listed=listed)
    assert (figures["accuracy", "paper"], figures["accuracy", "first sense"]) == (0, 1)


def test_the_interval_resamples_words_and_not_uses():
    def accuracy(words, uses):
        labels = [label for n in range(words) for label in labelled(f"w{n}", *["ab"[n % 2]] * uses)]
        return report(labels, {word: ranked(word.word, a=0.9, b=0.1) for word in words_of(labels)})[0]

    figure = accuracy(100, 20)
    assert (figure.value, figure.words, figure.uses) == (0.5, 100, 2000)
    assert (figure.low, figure.high) == pytest.approx((0.402, 0.598), abs=0.015)
    assert accuracy(100, 1)[2:5] == figure[2:5]


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.integers(1, 50), st.integers(0, 9)), min_size=1, max_size=6).filter(lambda s: s[0][1])
)
def test_divergence_agrees_with_scipy(senses):
    weights, uses = np.array(senses).T
    labels = labelled("w", *(f"s{n}" for n, count in enumerate(uses) for _ in range(count)))
    answers = {Word("w"): ranked("w", **{f"s{n}": weight / weights.sum() for n, weight in enumerate(weights)})}
    expected = np.nan_to_num(jensenshannon(weights, uses, base=2)) ** 2
    assert values(labels, answers)["jsd", "best"] == pytest.approx(expected, abs=1e-9)
