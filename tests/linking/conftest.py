import numpy as np
import pytest

from sensemill import load_corpus, train
from sensemill.adagram.model import Model
from sensemill.adagram.parameters import MODEL, Parameters
from tests.linking import world


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, store):
    path = tmp_path_factory.mktemp("linking") / "corpus.txt"
    path.write_text(world.text())
    return load_corpus(path, language="sv", store=store)


@pytest.fixture(scope="session")
def unsplit(corpus, store):
    return train(corpus, preset="paper", prototypes=1, dim=24, epochs=3, min_freq=10, threads=1, store=store)


def split(model, store, order):
    """Give each word two prototypes, by its topics. On so little text, training does so only by luck."""
    counts, vectors = np.zeros((len(model.words), 2), np.float32), [[vector] for vector in model.vectors]
    counts[:, 0] = model.frequencies
    for id, topics in zip(model.find(world.WRITTEN), world.WRITTEN.values(), strict=True):
        counts[id], topics = model.frequencies[id] / 2, [*topics, *topics][:2]
        vectors[id] = [model.vectors[model.find(world.words_of(topic))].mean(axis=0) for topic in order(topics)]
    words, nodes, table = list(model.words), model.nodes, np.concatenate(vectors)
    parameters = Parameters(words, model.frequencies, model.paths, nodes, counts, counts > 0, table, 0.1, 0)

    def write(builder):
        parameters.write(builder, model.preparation)
        builder.meta.update(title="split model", corpus=model.corpus_id)

    return Model(store.keep(MODEL, write))


@pytest.fixture(scope="session")
def model(unsplit, store):
    return split(unsplit, store, list)


@pytest.fixture(scope="session")
def retrained(unsplit, store):
    """The same meanings under other prototype numbers."""
    return split(unsplit, store, reversed)


@pytest.fixture(scope="session")
def lexicon():
    return world.lexicon()


@pytest.fixture(params=["best", "paper"])
def method(request):
    return request.param
