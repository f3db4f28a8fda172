import pytest

from sensemill import load_corpus


@pytest.fixture
def corpus_of(tmp_path, store):
    """Encode a text or the bytes of a file."""

    def encode(content, **options):
        path = tmp_path / "corpus"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_corpus(path, store=store, **options)

    return encode


@pytest.fixture
def words_of(corpus_of):
    def words(content, **options):
        corpus = corpus_of(content, **options)
        return corpus.words.take(corpus.tokens)

    return words


@pytest.fixture(scope="session")
def swedish(tmp_path_factory):
    """A small Swedish dictionary."""
    words = (
        "tycka om;tycka;om;på grund av;på grund;pingis;boll;golf;golfboll;arbete;tid;flicka;skola;glass;strut"
    )
    words += ";lind;gren;fil;mänskliga rättigheter;dator"
    path = tmp_path_factory.mktemp("lexicon") / "swedish.tsv"
    path.write_text("word\tsense\n" + "".join(f"{word}\t{word}1\n" for word in words.split(";")), "utf-8")
    return {"lexicon": path, "language": "sv"}
