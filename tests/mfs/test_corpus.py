"""In the made-up world, `rock` is music three times in four, and half of `bank` is unlisted."""

import pytest

from sensemill import load_corpus, train, usual_senses
from sensemill.options import METHODS
from tests import world


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    (folder / "corpus.txt").write_text(world.corpus())
    (folder / "quarry.txt").write_text("\n".join(world.uses("rock", "stone", 100, seed=1)))
    (folder / "scrap.txt").write_text("\n".join(world.uses("rock", "stone", 3, seed=2)))
    (folder / "dictionary.tsv").write_text(world.dictionary() + "bank.vault\tbank\tv\tdeposit savings\t\n")
    return folder


@pytest.fixture(scope="module")
def model(folder, store):
    corpus = load_corpus(folder / "corpus.txt", tokenized=True, store=store)
    return train(corpus, threads=1, dim=16, alpha=0.25, epochs=3, remove_top_k=0, subsample=0, store=store)


@pytest.fixture
def ask(folder, store):
    return lambda words, **given: usual_senses(
        words, lexicon=folder / "dictionary.tsv", store=store, encoder=[], **given
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_models_prototypes_give_its_corpuss_shares(ask, model, method):
    music, stone = ask("rock", model=model, method=method, all_senses=True)
    assert (music.sense, music.basis) == ("rock.music", "prototypes of 1,600 corpus uses")
    assert 0.5 < music.probability < 0.9
    assert music.probability + stone.probability == pytest.approx(1)


@pytest.mark.parametrize("method", METHODS)
def test_another_corpus_turns_the_answer(ask, model, folder, method):
    [row] = ask("rock", model=model, corpus=folder / "quarry.txt", method=method, explain=True)
    assert (row.sense, row.basis) == ("rock.stone", "100 corpus uses")
    assert row.probability > 0.8
    assert row.explanation.startswith("100 corpus uses moved it from 0.")


def test_unlisted_uses_have_their_own_column(ask, model, folder):
    bank, rock = ask([("bank", "n"), "rock"], model=model, corpus=folder / "corpus.txt")
    assert bank.probability == 1
    assert 0.25 < bank.unlisted < 0.7
    assert rock.unlisted < 0.1
    assert rock.basis == "300 corpus uses of 1,600"


def test_too_few_uses_are_no_finding(ask, model, folder):
    given = {"model": model, "corpus": folder / "scrap.txt"}
    assert [(row.status, row.basis, row.unlisted) for row in ask("rock", **given)] == [
        ("ok", "3 corpus uses", None)
    ]
    assert [(row.status, row.sense) for row in ask("rock", method="paper", **given)] == [("too_rare", "")]


def test_a_word_that_the_corpus_lacks_keeps_the_lexicons_answer(ask, model, folder, tmp_path):
    (tmp_path / "other.txt").write_text("money loan cash")
    [row] = ask("rock", model=model, corpus=tmp_path / "other.txt")
    assert (row.status, row.unlisted) == ("ok", None)
    assert row.basis.startswith("lexicon structure")


def test_an_answer_does_not_depend_on_its_batch(ask, model, folder):
    given = {"model": model, "corpus": folder / "corpus.txt", "all_senses": True}
    words = ["rock", "bank", "xqzzy", "money", "rock"]
    together, alone = ask(words, **given), [row for word in words for row in ask(word, **given)]
    assert [row.sense for row in together] == [row.sense for row in alone]
    assert [row.probability or 0 for row in together] == pytest.approx([row.probability or 0 for row in alone])


def test_the_encoder_and_a_model_count_together(model, folder):
    given = {"lexicon": folder / "dictionary.tsv", "model": model}
    [row] = usual_senses("rock", corpus=folder / "corpus.txt", **given)
    assert (row.sense, row.probability) == ("rock.music", pytest.approx(0.75, abs=0.1))
    assert usual_senses("rock", **given)[0].sense == "rock.music"
