import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensemill import InputError, compare, usual_senses
from sensemill.comparison.distance import distance
from sensemill.vectors.vectors import unit
from tests.english import ANIMAL, DEVICE

RODENT, POINTER = "02330245-n", "03793489-n"


@pytest.fixture
def sides(texts):
    return {"corpus": texts / "new.txt", "against": texts / "old.txt"}


def test_the_changed_word_comes_first_with_the_senses_that_gain_and_lose(sides):
    rows = compare(["bucket", "xyzzy", "mice"], **sides)
    assert list(dict.fromkeys((row.word, row.status) for row in rows)) == [
        ("mice", "ok"),
        ("bucket", "ok"),
        ("xyzzy", "too_rare"),
    ]
    by_sense = {row.sense: row for row in rows if row.word == "mice"}
    assert {sense: row.trend for sense, row in by_sense.items()} == {POINTER: "more", RODENT: "less"}
    gain, loss = by_sense[POINTER], by_sense[RODENT]
    assert 0 < gain.low < gain.change < gain.high and gain.shift_low < 0.5 < gain.shift_high
    assert json.loads(gain.examples)[0][0] in DEVICE and json.loads(gain.against_examples) == []
    assert json.loads(loss.against_examples)[0][0] in ANIMAL
    assert {(row.trend, row.low) for row in rows if row.word == "bucket"} == {("", 0)}
    shares = json.loads(usual_senses([("mouse", "n")], corpus=sides["corpus"])[0].shares)
    assert gain.share == pytest.approx(shares[POINTER], abs=0.1)


@pytest.mark.parametrize("lexicon", ["dictionary.tsv", None])
def test_a_meaning_that_is_not_listed_is_a_group(sides, texts, lexicon):
    keywords = {"lexicon": texts / lexicon} if lexicon else {"no_lexicon": True}
    [gain] = [row for row in compare("mouse", **sides, **keywords) if row.trend == "more"]
    assert (gain.sense, gain.against_share, bool(gain.group)) == ("", 0, True)
    assert json.loads(gain.examples)[0][0] in DEVICE


def test_two_halves_show_nothing(tmp_path):
    for number in (0, 1):
        (tmp_path / f"{number}.txt").write_text("\n".join((ANIMAL + DEVICE)[number::2]))
    rows = compare(corpus=tmp_path / "0.txt", against=tmp_path / "1.txt", no_lexicon=True, min_uses=20)
    assert {(row.word, row.trend, row.low) for row in rows} == {("mouse", "", 0)} and rows[0].change < 0.05


def test_it_says_what_it_lacks(sides):
    with pytest.raises(InputError, match="two corpora"):
        compare("mouse", corpus=sides["corpus"])
    with pytest.raises(InputError, match="cannot go with a lexicon"):
        compare("mouse", **sides, no_lexicon=True, lexicon="wordnet")


@given(st.integers(3, 40), st.integers(3, 40), st.floats(0, 3), st.integers(0, 99))
def test_a_distance_lies_in_its_interval_and_has_no_direction(first, second, apart, seed):
    generator = np.random.default_rng(seed)
    common, shift = generator.normal(size=(2, 50))
    one, other = (
        unit(common + own + generator.normal(size=(n, 50))) for n, own in ((first, 0), (second, apart * shift))
    )
    found = distance(one, other)
    assert 0 <= found.low <= found.change <= found.high <= 1
    assert found == pytest.approx(distance(other, one))


def test_chance_alone_is_seldom_taken_for_a_change():
    generator = np.random.default_rng(0)
    senses = generator.normal(size=(3, 50)) + generator.normal(size=50)

    def sample(shares):
        return unit(senses[generator.choice(3, 30, p=shares)] + generator.normal(size=(30, 50)))

    alike, unlike = (
        np.mean([distance(sample([0.6, 0.3, 0.1]), sample(shares)).low > 0 for _ in range(200)])
        for shares in ([0.6, 0.3, 0.1], [0.1, 0.1, 0.8])
    )
    assert alike < 0.05 and unlike > 0.8
