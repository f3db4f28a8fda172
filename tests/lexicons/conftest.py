import pytest

from sensemill import load_lexicon


@pytest.fixture(scope="session")
def wordnet(store):
    return load_lexicon("wordnet", store=store)


@pytest.fixture
def write(tmp_path):
    def written(content, name="lexicon", encoding="utf-8"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return tmp_path / name

    return written
