import pytest

from sensemill import load_lexicon, load_vectors
from sensemill.mfs.job import MfsOptions
from sensemill.mfs.ranker import Ranker


@pytest.fixture(scope="session")
def wordnet(store):
    return load_lexicon("wordnet", store=store)


@pytest.fixture(scope="session")
def wordllama(store):
    return load_vectors("wordllama", store=store)


@pytest.fixture(scope="session")
def ranker(wordnet, wordllama, store):
    """Makes a ranker, by default on WordNet."""

    def made(lexicon=wordnet, vectors=wordllama, **options):
        return Ranker(lexicon, vectors, MfsOptions(**options), store=store)

    return made


@pytest.fixture
def dictionary(tmp_path, store):
    """Makes a lexicon from rows of sense, word and gloss."""

    def made(*rows):
        path = tmp_path / "dictionary.tsv"
        path.write_text("\n".join("\t".join(row) for row in [("sense", "word", "gloss"), *rows]))
        return load_lexicon(path, store=store)

    return made
