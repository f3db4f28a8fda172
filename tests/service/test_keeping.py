"""What the store keeps, what it says when something goes, and what it cleans up."""

import os
import time

import pytest

from sensemill.errors import TransientError
from sensemill.inputs import listing
from sensemill.inputs.opened import Inputs
from sensemill.resources import cleaning, uploads
from sensemill.resources.cleaning import DAY, HOUR
from sensemill.resources.store import Store
from sensemill.runs import InputFile, Request
from sensemill.training.job import TRAIN, TrainingOptions
from workers.backend import Backend
from workers.queue.cleaning import clean
from workers.service.service import Service
from workers.settings import Settings


@pytest.fixture
def service(tmp_path):
    made = Service(Backend.open(Settings(home=tmp_path / "home")), own=True)
    yield made
    made.backend.database.engine.dispose()


@pytest.fixture
def file(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return written


def pass_time(home, seconds):
    for path in home.rglob("*"):
        os.utime(path, (time.time(), path.stat().st_mtime - seconds), follow_symlinks=False)


def merges(store):
    return [id for id in store.ids() if "parts" in store.opened(id).meta]


def run_on_edit(service, file, edit):
    lexicons = [file("base.csv", "sense,word\nb1,bank\n"), file("ours.csv", f"sense,word\nb{edit},bank\n")]
    request = Request(lexicon=lexicons, vectors=[file("vectors", "a 1 0\nb 0 1\n")])
    return service.wait(service.start(request, InputFile(b"bank", "words")).id)


def test_old_merges_go_with_their_tables_and_come_back_for_a_review(service, file):
    store = service.backend.store
    first, *_ = [run_on_edit(service, file, edit) for edit in range(2, 7)]
    assert clean(service.backend) == 0
    before = len(store.ids())
    pass_time(store.home, 2 * HOUR)
    assert clean(service.backend) > 0
    assert len(merges(store)) == 2
    assert len(store.ids()) <= before - 6
    resources = first.languages[0].resources
    assert resources["lexicon"][0] not in store
    assert list(Inputs("en", resources, store).lexicon.ids) == ["b1", "b2"]


def test_what_users_added_named_or_still_wait_for_stays_for_ever(service, file):
    store = service.backend.store
    parts = [file(f"{word}.csv", f"sense,word\n{word}1,{word}\n") for word in ("a", "b", "c")]
    service.add_resource("lexicon", parts[:2], name="ours")
    service.add_resource("corpus", [file("corpus", "some text")])
    request = Request(lexicon=parts[1:], vectors=[file("vectors", "a 1 0\nb 0 1\n")])
    service.cancel(service.start(request, InputFile(b"b", "words")).id)
    before = [id for id in store.ids() if store.opened(id).kind.name != "tables"]
    pass_time(store.home, 1000 * DAY)
    clean(service.backend)
    assert store.ids() == before


def test_leftovers_go_once_they_are_old(service):
    store = service.backend.store
    with uploads.receiving(store) as receiver:
        receiver.add(b"text")
    uploads.assemble(store, {"corpus.txt": receiver.digest})
    for name in ("checkpoints/a.zip", "resources/.partial/abc/matrix", "resources/.k3j2h1g0/matrix"):
        (store.home / name).parent.mkdir(parents=True, exist_ok=True)
        (store.home / name).write_text("left behind")

    def left():
        clean(service.backend)
        folders = [store.home / name for name in ("uploads", "checkpoints", "resources")]
        return {path.name for folder in folders for path in folder.rglob("*") if path.is_file()} - {"abc.lock"}

    assert left() == {"a.zip", "matrix", "corpus.txt", receiver.digest}
    pass_time(store.home, 8 * DAY)
    assert left() == {"a.zip"}
    pass_time(store.home, 30 * DAY)
    assert left() == set()


def test_a_worker_drops_only_its_unused_copies(service, file, tmp_path):
    server = service.backend.store
    id = service.add_resource("corpus", [file("corpus", "some text")]).id

    def fetch(id, folder):
        for path in server.open(id).files:
            (folder / path.name).write_bytes(path.read_bytes())

    worker = Store(tmp_path / "worker", fetch=fetch)
    for store in (worker, Store(server.home, fetch=fetch)):
        store.open(id)
        pass_time(store.home, 8 * DAY)
        cleaning.clean(store, cleaning.Needed(resources=[id]))
        assert id in store
        cleaning.clean(store, cleaning.Needed())
    assert (id in worker, id in server) == (False, True)


def test_taking_a_name_from_another_resource_is_said(service, file):
    first = service.add_resource("corpus", [file("a", "some text")], name="ours")
    again = service.add_resource("corpus", [file("a", "some text")], name="ours")
    second = service.add_resource("corpus", [file("b", "other text")], name="ours")
    assert again.notices == []
    assert second.notices == [f"The name ours stood for another resource, which stays under its id {first.id}"]


def test_a_model_whose_upload_failed_is_not_trained_again_and_needs_its_corpus(service, world, monkeypatch):
    store = service.backend.store
    corpus = service.add_resource("corpus", [str(world / "corpus.txt")])
    inputs = Inputs("en", {"corpus": [corpus.id]}, store)
    options = TrainingOptions(name="ours", dim=8, epochs=1)

    def unreachable(name, resource):
        raise TransientError("no server")

    with monkeypatch.context() as patch, pytest.raises(TransientError):
        patch.setattr(store, "name", unreachable)
        TRAIN.open(inputs, options)([None])
    monkeypatch.setattr("sensemill.adagram.training.train", None)
    [[trained]] = TRAIN.open(inputs, options)([None])
    assert store.names() == {"ours": trained.model}
    assert [info.needed_by for info in service.resources() if info.id == corpus.id] == [["the model ours"]]


def test_a_merge_that_was_added_without_a_name_is_never_cleaned(tmp_path):
    store = Store(tmp_path)
    for name in "ab":
        (tmp_path / f"{name}.tsv").write_text(f"sense\tword\tgloss\n{name}\trock\t{name} stone\n")
    added = listing.add(store, "lexicon", [tmp_path / "a.tsv", tmp_path / "b.tsv"], language="mi")
    os.utime(store.opened(added.id).folder, (0, 0))
    cleaning.clean(store, cleaning.Needed())
    assert added.id in store


def test_a_lexicon_lists_the_runs_and_merges_that_need_it(service, file):
    run = run_on_edit(service, file, 2)
    needed_by = {info.title: info.needed_by for info in service.resources()}
    assert needed_by["base.csv"] == ["the lexicon base.csv + ours.csv"]
    assert needed_by["base.csv + ours.csv"] == [f"run {run.id}"]
