import numpy as np
import pytest

from sensemill import InputError, ResourceError, load_corpus
from sensemill.text import index
from sensemill.text.formats import running


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(running, "BLOCK_CHARACTERS", 500)
    monkeypatch.setattr(index, "SEGMENT_TOKENS", 300)


def random_text(seed):
    numbers = np.random.default_rng(seed).zipf(1.5, (300, 10))
    return "".join(" ".join(f"w{number}" for number in line) + "\n" for line in numbers)


def test_the_index_finds_what_a_scan_finds(corpus_of, small_segments):
    corpus = corpus_of(random_text(1), tokenized=True)
    assert len(corpus.index.segments) > 5
    ids = np.arange(-1, len(corpus.words))
    everything, few = corpus.sample(ids, 10**6), corpus.sample(ids, 4)
    for row, id in enumerate(ids):
        scanned = np.flatnonzero(corpus.tokens == id)
        assert everything[row].tolist() == scanned.tolist()
        assert len(set(few[row]) & set(scanned)) == min(4, len(scanned))
    commonest = corpus.sample(corpus.find(["w1"]), 4).values
    assert (commonest * 4 // len(corpus)).tolist() == [0, 1, 2, 3]
    assert len(corpus.sample([], 4)) == 0


def test_contexts_stop_at_the_ends_of_a_line(corpus_of):
    corpus = corpus_of("a b\nc d e\nf", tokenized=True)
    assert corpus.contexts([3, 5], 2).tolist() == [[-1, 2, 4, -1], [-1, -1, -1, -1]]


def test_a_sentence_is_shown_as_written(corpus_of):
    corpus = corpus_of("Åh, 😀 no! Mr. J. Banks met us, e.g. at 5. “Why?” He left.")
    (use,) = corpus.sentences(corpus.sample(corpus.find(["BANK"]), 1).values)
    assert (use.word, use.text[use.start : use.end]) == ("bank", "Banks")
    assert use.text.startswith("Mr. J. Banks met us")
    assert "He left" not in use.text


def test_a_corpus_is_encoded_once_and_opens_by_id(corpus_of, store):
    corpus = corpus_of("Some words")
    assert corpus_of("Some words").resource.id == corpus.resource.id
    assert load_corpus(corpus.resource.id, store=store).resource.id == corpus.resource.id
    assert corpus_of("Some words", tokenized=True).resource.id != corpus.resource.id


def test_stored_corpora_merge_as_their_files_would(tmp_path, store, swedish, small_segments):
    paths = [tmp_path / "a", tmp_path / "b"]
    paths[0].write_text("...\n" + random_text(2) + "pingisbollen tyckte om\n!\n", "utf-8")
    paths[1].write_text(random_text(3) + "en pingisboll", "utf-8")
    whole = load_corpus(paths, store=store, **swedish)
    merged = load_corpus([load_corpus(paths[0], store=store, **swedish).resource.id, paths[1]], store=store)
    assert list(merged.words) == list(whole.words)
    ids = np.arange(len(whole.words))
    assert merged.sample(ids, 9).values.tolist() == whole.sample(ids, 9).values.tolist()
    assert merged.sentences(range(len(whole))) == whole.sentences(range(len(whole)))


def test_a_stored_corpus_can_be_prepared_like_another(corpus_of, store):
    tokens = corpus_of("Two mice\nran off", tokenized=True)
    again = load_corpus(tokens.resource, like=corpus_of("lemmas"), store=store)
    assert again.words.take(again.tokens) == ["two", "mouse", "run", "off"]


def test_wrong_sources_are_refused(corpus_of, store):
    with pytest.raises(InputError, match="'en', not 'sv'"):
        load_corpus(corpus_of("English").resource, language="sv", store=store)
    with pytest.raises(ResourceError, match="cannot find the corpus"):
        load_corpus("nowhere", store=store)
