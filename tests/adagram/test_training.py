import json
import time
from contextlib import nullcontext
from dataclasses import asdict

import numpy as np
import pytest

from benchmarks.train import held_out_log_likelihood
from sensemill import InputError, Store, load_corpus, load_model, progress, train
from sensemill.adagram import training
from sensemill.adagram.options import TrainOptions
from sensemill.adagram.stream import BLOCK_TOKENS

OPTIONS = TrainOptions(threads=1, epochs=3)


class Watcher(progress.Reporter):
    """Presses Ctrl-C once some of the training is done, if told to."""

    def __init__(self, interrupt=False):
        self.interrupt, self.notices, self.done, self.total = interrupt, [], 0, None

    def step(self, title, total):
        self.total = total
        return nullcontext(self.advance)

    def advance(self, amount):
        self.done += amount
        if self.interrupt and self.done:
            raise KeyboardInterrupt

    def notice(self, message):
        self.notices.append(message)


@pytest.fixture
def interrupted(corpus, tmp_path, monkeypatch):
    """A store that holds the checkpoint of a training."""
    learn = training.Learner.learn
    with monkeypatch.context() as patch, progress.reporting(Watcher(interrupt=True)):
        patch.setattr(training.Learner, "learn", lambda *a, **k: (learn(*a, **k), time.sleep(0.1)))
        with pytest.raises(KeyboardInterrupt):
            train(corpus, OPTIONS, store=Store(tmp_path))
    return Store(tmp_path)


def test_the_ambiguous_word_splits_and_few_others_do(model):
    prototypes = (model.rows >= 0).sum(axis=1)
    assert prototypes[model.find(["bank"])] == 2
    assert (prototypes > 1).mean() < 0.1


def test_a_model_records_its_making(model, corpus, store):
    assert model.corpus_id == corpus.resource.id
    assert model.resource.meta["options"]["epochs"] == 3
    assert load_model(model.resource.id, store=store).preparation.id == corpus.preparation.id


def test_one_thread_and_a_seed_give_the_same_model(model, corpus, store):
    assert train(corpus, OPTIONS, store=store).resource.id == model.resource.id
    assert (train(corpus, OPTIONS, seed=2, store=store).nodes != model.nodes).any()


def test_threads_find_the_same_meanings(corpus, store):
    model = train(corpus, threads=2, epochs=6, store=store)
    assert model.resource.meta["options"]["threads"] == 2
    assert [row.neighbours[:2] for row in model.describe(["bank"])] == ["t0", "t1"]


def test_an_interrupted_training_resumes_to_the_same_model(interrupted, corpus, model):
    with progress.reporting(watcher := Watcher()):
        resumed = train(corpus, OPTIONS, store=interrupted)
    assert "Resuming" in watcher.notices[0]
    assert 0 < watcher.done == watcher.total < 21 * BLOCK_TOKENS
    assert resumed.resource.id == model.resource.id
    assert not list(interrupted.home.glob("checkpoints/*"))


def test_a_damaged_checkpoint_is_not_used(interrupted, corpus, model):
    (path,) = interrupted.home.glob("checkpoints/*")
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with progress.reporting(watcher := Watcher()):
        assert train(corpus, OPTIONS, store=interrupted).resource.id == model.resource.id
    assert "damaged" in watcher.notices[0]


def test_checkpoints_are_written_on_the_way(corpus, model, store, monkeypatch):
    saved = []
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "_REPORT_SECONDS", 0.001)
    monkeypatch.setattr(training.Checkpoint, "save", lambda self, done, arrays: saved.append(done))
    assert train(corpus, OPTIONS, store=store).resource.id == model.resource.id
    assert saved


def test_flags_filter_the_vocabulary(corpus, store):
    model = train(corpus, preset="paper", regex="^t[01]|bank", stopwords=["Bank"], remove_top_k=3, store=store)
    kept = [word for word in corpus.words if word[:2] in ("t0", "t1")]
    assert len(model.words) == 37
    assert set(model.words) < set(kept)
    assert model.frequencies[0] == np.sort(corpus.frequencies[corpus.find(kept)])[-4]


@pytest.mark.parametrize(
    "options",
    [
        {"window": 100, "alpha": 50},
        {"prototypes": 1, "context_cut": True, "subsample": 1e-3},
        {"d": 0.9, "alpha": 1e-9, "init_count": 1},
    ],
)
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_extreme_flags_give_a_sound_model(corpus, store, options, preset):
    model = train(corpus, preset=preset, epochs=1, threads=1, store=store, **options)
    assert np.linalg.norm(model.vectors, axis=1).max() < 100
    assert model.priors.sum(axis=1) == pytest.approx(1)


def test_too_small_a_vocabulary_is_explained(corpus, store):
    with pytest.raises(InputError, match="no word reaches --min-freq 5000"):
        train(corpus, min_freq=5000, store=store)
    with pytest.raises(InputError, match="needs two different words"):
        train(corpus, regex="bank", store=store)


@pytest.mark.parametrize(
    "bad",
    [{"dim": 0}, {"window": 1.5}, {"alpha": float("nan")}, {"d": 1}, {"preset": "fast"}, {"regex": "("}],
)
def test_bad_options_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        TrainOptions(**bad)


def test_options_survive_json():
    options = TrainOptions(stopwords=("a", "b"), subsample=float("inf"))
    assert TrainOptions(**json.loads(json.dumps(asdict(options), allow_nan=False))) == options


def test_the_paper_preset_predicts_held_out_text_as_well_as_julia(data, store, julia_model):
    corpus, held_out = (
        load_corpus(data / f"corpora/gcide-{part}.txt.xz", tokenized=True, store=store)
        for part in ("train", "heldout")
    )
    model = train(corpus, preset="paper", threads=1, store=store)
    assert len(model.words) == len(julia_model.words)
    assert held_out_log_likelihood(julia_model, held_out) == pytest.approx(-6.2003, abs=1e-4)
    assert held_out_log_likelihood(model, held_out) > -6.205
