import numpy as np
import pytest

from sensemill import load_corpus, train


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, store):
    """Lines on six topics. `bank` is a word of the first two, three times as often of the first."""
    random = np.random.default_rng(0)
    lines = []
    for topic in np.arange(204) % 6:
        words = [f"t{topic}w{number}" for number in random.integers(20, size=500)]
        for place in range(12, 500, {0: 25, 1: 75}[topic]) if topic < 2 else ():
            words[place] = "bank"
        lines.append(" ".join(words))
    path = tmp_path_factory.mktemp("topics") / "topics.txt"
    path.write_text("\n".join(lines))
    return load_corpus(path, language="en", store=store)


@pytest.fixture(scope="session")
def model(corpus, store):
    return train(corpus, threads=1, epochs=3, store=store)


@pytest.fixture(scope="session")
def julia_model(data, store):
    from sensemill import load_model

    return load_model(data / "models" / "gcide-julia.model.gz", store=store)
