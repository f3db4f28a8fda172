import gzip
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_expit

from benchmarks.train import posterior_errors
from sensemill import InputError, ResourceError, load_model, load_vectors
from sensemill.adagram.neighbours import nearest
from sensemill.adagram.parameters import Parameters, expected_priors, real_prototypes
from sensemill.arrays import Ragged
from sensemill.records import Use

RIVER, MONEY = "t0w1 t0w2 t0w3 Banks t0w4 t0w5", "t1w1 t1w2 zzz t1w3 bank t1w4 qqq t1w5"


def test_priors_break_the_stick():
    priors = expected_priors(np.array([[6.0, 2, 0]]), alpha=1, discount=0)
    assert priors[0] == pytest.approx([7 / 10, 3 / 10 * 3 / 4, 3 / 10 / 4])


def test_a_rare_word_has_no_phantom():
    counts = np.array([[20.0, 1e-6, 0]])
    assert expected_priors(counts, 0.1, 0)[0, 1] > 1e-3
    assert real_prototypes(counts, 0.1, 0).tolist() == [[True, False, False]]


def test_whitening_evens_the_variance_and_changes_no_prediction():
    random = np.random.default_rng(0)
    vectors, nodes = random.standard_normal((2, 500, 3), np.float32)
    vectors = vectors @ np.array([[2, 1, 0], [0, 2, 0], [0, 1, 2]], np.float32)
    white = Parameters([], None, None, nodes, None, None, vectors, 0.1, 0).whitened()
    np.testing.assert_allclose(white.vectors @ white.nodes.T, vectors @ nodes.T, atol=1e-4)
    np.testing.assert_allclose(white.vectors.T @ white.vectors, np.eye(3) * (vectors**2).sum() / 3, atol=0.1)


def test_uses_are_disambiguated_and_unknown_words_counted(model):
    uses = [Use("bank", RIVER), Use("bank", MONEY), Use("bank", "bank"), Use("zzz", MONEY), Use("bank", "t0w1")]
    posteriors, skipped = model.disambiguate(uses)
    assert posteriors[0] @ posteriors[1] < 0.01
    assert posteriors[2] == pytest.approx(model.priors_of(["BANK"])[0])
    assert posteriors.sum(axis=1) == pytest.approx([1, 1, 1, 0, 0])
    assert skipped.tolist() == [0, 2, 0, 1, 0]
    assert (model.disambiguate(uses[1:2]).posteriors == posteriors[1]).all()
    assert model.disambiguate([]).posteriors.shape == (0, model.rows.shape[1])


@settings(max_examples=25)
@given(st.lists(st.integers(-1, 120), max_size=300))
def test_log_likelihoods_agree_with_the_definition(model, context):
    bank = model.find(["bank"])
    steps = model.paths.take(np.array([id for id in context if id >= 0], int)).values.astype(int)
    rows = model.rows[bank[0]]
    dots = model.vectors[rows].astype(float) @ model.nodes[steps >> 1].T
    expected = log_expit(dots * (1 - 2 * (steps & 1))).sum(axis=1) * (rows >= 0)
    assert model.log_likelihoods(bank, Ragged.of([context]))[0] == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_ids_of_another_vocabulary_are_refused(model):
    with pytest.raises(ValueError, match="this model's ids"):
        model.posteriors(np.array([0]), np.array([[10**6]]))


@settings(max_examples=40)
@given(st.integers(0, 700), st.integers(1, 20), st.integers(0, 9))
def test_nearest_rows_are_those_of_a_full_sort(size, count, seed):
    random = np.random.default_rng(seed)
    table, queries = (random.standard_normal((rows, 8), np.float32) for rows in (size, 5))
    owners, excluded = np.arange(size) // 3, np.arange(-1, 4)
    found = nearest(queries, table, count, excluded, owners)
    for query, word, rows in zip(queries, excluded, found.rows, strict=True):
        ranked = [row for row in np.argsort(-(table @ query)) if owners[row] != word]
        assert rows.tolist() == (ranked + [-1] * count)[:count]


def test_a_word_is_described_by_its_prototypes(model):
    first, second, unknown = model.describe(["Bank", "zzz"], neighbours=5)
    assert [word[:2] for word in first.neighbours.split(", ")] == ["t0"] * 5
    assert [word[:2] for word in second.neighbours.split(", ")] == ["t1"] * 5
    assert first.prior == pytest.approx(0.75, abs=0.08)
    assert first.uses + second.uses == pytest.approx(model.frequencies[model.find(["bank"])[0]], abs=2)
    assert (unknown.word, unknown.status, unknown.prototype) == ("zzz", "no_vector", None)


def test_describing_imports_no_numba(model, store):
    code = f"sensemill.load_model({model.resource.id!r}).describe(['bank']); assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", f"import sys, sensemill; {code}"], check=True)


def test_a_model_survives_julias_format(model, tmp_path, store):
    model.write_julia(tmp_path / "model.gz")
    read = load_model(tmp_path / "model.gz", language="en", store=store)
    assert list(read.words) == list(model.words)
    for name in ["frequencies", "rows", "priors", "vectors", "nodes"]:
        assert (getattr(read, name) == getattr(model, name)).all()
    assert (read.paths.values == model.paths.values).all()


@pytest.mark.parametrize("kept", [0, 5, 30, 5000, 60_000, -402, -2, -1])
def test_a_cut_off_model_is_refused(model, tmp_path, store, kept):
    path = tmp_path / "model"
    model.write_julia(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"cut off|not a model"):
        load_model(path, store=store)


def test_a_false_header_is_refused(tmp_path, store):
    (tmp_path / "model").write_text("2000000000 2000000000 5\n0.1 0.0\n30\n")
    with pytest.raises(InputError, match="cut off"):
        load_model(tmp_path / "model", store=store)


def test_every_prototype_is_exported_as_word2vec_text(model, tmp_path, store):
    model.write_word2vec(tmp_path / "vectors.txt")
    exported = load_vectors(tmp_path / "vectors.txt", store=store)
    assert len(exported.keys) == len(model.vectors)
    for row in model.describe(["bank"]):
        vector = model.vectors[model.rows[model.find(["bank"])[0], row.prototype - 1]]
        assert exported.embed([f"bank#{row.prototype}"])[0] == pytest.approx(vector, abs=2e-3)
    with pytest.raises(InputError, match="cannot be written"):
        model.write_word2vec(tmp_path / "missing" / "vectors.txt")


def test_a_model_serves_as_vectors(model, tmp_path, store):
    model.write_julia(tmp_path / "model")
    for ref in (model.resource.id, tmp_path / "model"):
        vectors = load_vectors(ref, language="en", store=store)
        one, same_topic, other_topic = load_vectors(vectors.resource.id, store=store).embed(
            ["t2w1", "t2w2", "t3w1"]
        )
        assert one @ same_topic > 0 > one @ other_topic


def test_a_model_of_another_language_is_refused(model, store):
    with pytest.raises(ResourceError, match="of en, not sv"):
        load_model(model.resource.id, language="sv", store=store)


def test_posteriors_are_julias(julia_model, data):
    errors = posterior_errors(julia_model, data)
    assert len(errors) == 140
    assert errors.max() < 1e-5


def test_written_blocks_are_julias_byte_for_byte(julia_model, data, tmp_path):
    julia_model.write_julia(tmp_path / "model")
    original = gzip.decompress((data / "models/gcide-julia.model.gz").read_bytes())
    records = original.index(
        b"%b\n" % julia_model.words[0].encode() + b"%d\n1\n" % (julia_model.rows[0] >= 0).sum()
    )
    assert records > julia_model.nodes.nbytes
    assert (tmp_path / "model").read_bytes()[: records + 400] == original[: records + 400]


def test_a_julia_model_of_inflected_forms_is_not_given_lemmas(data, store):
    model = load_model(data / "models/gcide-julia.model.gz", language="en", store=store)
    contexts = model.contexts([Use("body", "Birds, body", start=7, end=11)], 1)
    assert contexts.ids[0, 0] == model.find(["birds"])[0] >= 0
