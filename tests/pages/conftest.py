import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from sensemill import load_corpus, load_lexicon, train
from sensemill.adagram.options import TrainOptions
from tests import world
from tests.servers import Server, program
from workers.backend import Backend
from workers.review.desk import Desk
from workers.service.service import Service
from workers.settings import Settings

PATIENCE = 120_000  # ms
# Without these, Chromium calls its maker's hosts.
OFFLINE = "gpu quic background-networking component-update sync"


@pytest.fixture(scope="session")
def folder(tmp_path_factory, store):
    """A dictionary and a corpus, and in the store `desk-lexicon`, `desk-model` and `desk-retrained`."""
    folder = tmp_path_factory.mktemp("desk")
    hostile = "tag.1\t<script>\tn\t<img src=x onerror=alert(1)>\t\nsum.1\t=1+1\tn\t=2+2\t\n"
    (folder / "dictionary.tsv").write_text(world.dictionary() + hostile)
    (folder / "corpus.txt").write_text(world.corpus())
    store.name("desk-lexicon", load_lexicon(folder / "dictionary.tsv", store=store).resource)
    corpus = load_corpus(folder / "corpus.txt", language="en", tokenized=True, store=store)
    for seed, name in enumerate(["desk-model", "desk-retrained"], 1):
        options = TrainOptions(threads=1, seed=seed, dim=16, alpha=0.25, epochs=3, remove_top_k=0, subsample=0)
        store.name(name, train(corpus, options, store=store).resource)
    return folder


@pytest.fixture(scope="session")
def little(texts, store):
    """Real English in the store: the dictionary `little`, `old-text` and `new-text`."""
    lexicon = load_lexicon(texts / "dictionary.tsv")
    store.name("little", lexicon.resource)
    for name in ("old", "new"):
        store.name(f"{name}-text", load_corpus(texts / f"{name}.txt", lexicon=lexicon).resource)


@pytest.fixture
def settings(request, home, folder, tmp_path):
    """With an empty SQLite database, or with each kind for a test that is marked `on_both`."""
    if getattr(request, "param", "") == "postgresql":
        return Settings(home=home, database_url=request.getfixturevalue("postgres").new_database())
    return Settings(home=home, database_url=f"sqlite:///{tmp_path / 'desk.db'}")


@pytest.fixture
def desk(settings):
    """It works its own runs."""
    backend = Backend.open(settings)
    yield Desk(Service(backend, own=True))
    backend.database.engine.dispose()


@pytest.fixture
def server(settings):
    process = Server(home=settings.home, database_url=settings.database_url)
    yield process
    process.kill()
    assert "Traceback" not in process.log, process.log


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium-browser") or program("chromium", apt="chromium", brew="chromium")
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in OFFLINE.split())]
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def page(browser, server):
    """Fails the test if a script breaks, the security policy is violated, or another host is asked."""
    context, problems = browser.new_context(base_url=server.url), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("console", lambda line: "Security Policy" in line.text and problems.append(line.text))
    context.on("dialog", lambda dialog: dialog.accept())
    context.on("request", lambda request: request.url.startswith(server.url) or problems.append(request.url))
    yield context.new_page()
    context.close()
    assert not problems
