import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from sklearn.metrics import roc_auc_score

from sensemill import InputError
from sensemill.evaluation.auc import Judged, auc_report


def word(name, group, listed, unlisted):
    return [(name, group, False, score) for score in listed] + [
        (name, group, True, score) for score in unlisted
    ]


SCORES = st.lists(st.sampled_from([0, 0.25, 0.5, 1]) | st.floats(0, 1), min_size=1, max_size=25)


@settings(max_examples=20)
@given(SCORES, SCORES)
def test_auc_and_its_curve_agree_with_scikit_learn_on_ties(listed, unlisted):
    report = auc_report(word("a", "", listed, unlisted))
    expected = roc_auc_score([0] * len(listed) + [1] * len(unlisted), listed + unlisted)
    assert [row.auc for row in report.rows] == pytest.approx([expected] * 3)
    x, y = np.transpose(report.curves[0])
    assert np.trapezoid(y, x) == pytest.approx(expected, abs=1e-3)
    assert (report.curves[0][0], report.curves[0][-1]) == ((0, 0), (1, 1))


def test_the_interval_has_the_width_that_theory_gives():
    random, n = np.random.default_rng(1), 400
    row = auc_report(word("a", "", random.random(n), random.random(n))).rows[0]
    assert row.high - row.low == pytest.approx(2 * 1.96 * np.sqrt((2 * n + 1) / (12 * n * n)), rel=0.15)


@pytest.fixture(scope="module")
def report():
    return auc_report(
        [
            *word("klient", "unlisted senses", [0.9] * 10, [0.1] * 10),
            *word("fet", "unlisted senses", [0.1, 0.2], [0.3]),
            *word("pirat", "unlisted senses", [0.9], [0.1]),
            *word("sida", "unlisted senses", [0.1, 0.9], []),
            *word("<script>x</script>", "spurious <b>", [0.1, None], [0.9]),
        ]
    )


def test_means_are_as_in_the_papers_table_and_leave_out_one_class_words(report):
    assert [(row.level, row.word, row.n, row.auc, row.note) for row in report.rows[:-1]] == [
        ("word", "<script>x</script>", 3, 1, ""),
        ("group", "", 3, 1, ""),
        ("word", "fet", 3, 1, ""),
        ("word", "klient", 20, 0, "inverted"),
        ("word", "pirat", 2, 0, ""),  # two uses prove nothing
        ("word", "sida", 2, None, "one class"),
        ("group", "", 25, pytest.approx(1 / 3), ""),
        ("total", "", 28, pytest.approx(2 / 3), ""),
    ]
    assert (report.pooled.n, report.pooled.unscored) == (30, 1)
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["rows"][3]["roc"] == [
        [0, 0],
        [1, 0],
        [1, 1],
    ]


def test_pooling_shows_that_one_threshold_does_not_serve():
    report = auc_report([*word("a", "", [0.1], [0.2]), *word("b", "", [0.8], [0.9])])
    assert (report.total.auc, report.pooled.auc) == (1, 0.75)


def test_each_hidden_sense_is_a_case():
    records = [Judged(*use, "s1") for use in word("a", "", [0], [1])]
    records += [Judged(*use, "s2") for use in word("a", "", [None], [None])]
    assert [row.auc for row in auc_report(records).rows[:3]] == [1, 0.5, 0.75]


def test_the_page_stands_alone_and_keeps_words_as_text(report):
    page = report.to_html("<i>title</i>", ["<u>credit</u>"])
    tree = html.fromstring(page)
    assert not tree.xpath("//script | //i | //u | //*[@src or @href]")
    assert not re.search(r"url\(|@import", page)
    assert "<script>x</script>" in tree.text_content()
    assert "klient (0.00)" in tree.xpath("//aside")[0].text_content()
    assert len(tree.xpath("//svg[@class='roc']//polyline")) == 5


def test_nothing_to_measure_is_still_a_report():
    report = auc_report([])
    assert (report.total.auc, report.pooled.n) == (None, 0)
    assert "Total average" in report.to_html()


def test_a_score_must_be_a_number():
    with pytest.raises(InputError, match="not a number"):
        auc_report(word("a", "", [float("nan")], [1]))
