"""Workers that are sick, crash on a word, or are stopped in a long job."""

import os
import shutil
import sys

import pytest

from db.outcomes import MAX_ATTEMPTS
from sensemill.errors import InputError
from sensemill.records import Word
from tests import world
from tests.fleet.material import differences, ended
from tests.servers import free_port, until

CRASHING = """
import os, signal
from cli.main import main
from db import jobs

def deadly(*arguments, fetch=jobs.fetch, parent=os.getpid()):
    asked = fetch(*arguments)
    if os.getpid() != parent and any(job.word == "poison" for job in asked):
        os.kill(os.getpid(), signal.SIGKILL)
    return asked

jobs.fetch = deadly
main()
"""
TRAINING = {"tokenized": True, "threads": 1, "dim": 16}


@pytest.fixture(autouse=True)
def _no_workers_left(fleet):
    yield
    for worker in fleet.workers:
        worker.kill()


def largest_file(home, id):
    return max((home / "resources" / id).iterdir(), key=lambda path: path.stat().st_size)


def waits(fleet, run, words):
    until(lambda: words in (fleet.client.run(run).waiting or ""))


def test_a_word_that_kills_its_process_fails_alone(fleet):
    words = fleet.material.words(30, ["mi"])
    fleet.add_worker(launcher=[sys.executable, "-c", CRASHING], lease_seconds=0.5)
    run = ended(fleet.client, fleet.submit([*words, Word("poison", "n", "mi")]))
    assert (run.state, run.done, run.failed) == ("done", 30, 1)
    (job,) = fleet.client.failures(run.id)
    assert job.word == "poison"
    assert f"died or went silent {MAX_ATTEMPTS} times" in job.error
    assert not differences(fleet.rows(run.id)[:-1], fleet.material.expected(words))


def test_sick_workers_cost_no_attempts(fleet, tmp_path):
    (tmp_path / "resources").write_text("a file where a folder should be")
    sick = [fleet.add_worker(home=tmp_path), fleet.add_worker(server=f"http://127.0.0.1:{free_port()}")]
    run = fleet.submit()
    until(lambda: len(sick[0].logged("a batch failed")) > MAX_ATTEMPTS and sick[1].logged("cannot reach"))
    assert max(fleet.sql("SELECT attempts - (lease IS NOT NULL)::int FROM batches")) == (0,)
    until(lambda: fleet.client.run(run).waiting)
    fleet.add_worker()
    fleet.check(run)


def test_a_damaged_copy_is_fetched_again_and_a_damaged_download_refused(fleet, tmp_path):
    worker = fleet.add_worker(home=tmp_path)
    fleet.check(fleet.submit())
    worker.kill()
    for folder in (tmp_path / "resources").glob("[!.]*"):
        os.truncate(largest_file(tmp_path, folder.name), 8)
    # Damage that the server does not notice is, to a worker, damage on the way.
    original = largest_file(fleet.material.home, fleet.material.vectors)
    content, status = original.read_bytes(), original.stat()
    original.write_bytes(bytes(len(content)))
    os.utime(original, ns=(status.st_atime_ns, status.st_mtime_ns))
    try:
        worker.start()
        run = fleet.submit()
        waits(fleet, run, "is damaged")
        assert fleet.client.run(run).done == 0
    finally:
        original.write_bytes(content)
    fleet.check(run)


def test_a_damaged_original_fails_its_run_and_is_not_deleted(fleet, tmp_path):
    home = fleet.material.home
    id = fleet.material.add("vectors", "only-copy", "".join(f"word{i} 0.{i} 1.5\n" for i in range(99)))
    run = fleet.submit(vectors=["only-copy"])
    with pytest.raises(InputError, match=f"run {run} needs only-copy"):
        fleet.client.delete_resource("only-copy")
    file = largest_file(home, id)
    shutil.copy(file, tmp_path / "backup")
    os.truncate(file, 8)
    fleet.add_worker(home=home)
    failed = ended(fleet.client, run)
    assert (failed.state, failed.failed) == ("failed", 0)
    assert f"resource {id} is damaged" in failed.error
    assert file.stat().st_size == 8
    shutil.copy(tmp_path / "backup", file)
    fleet.client.retry(run)
    assert ended(fleet.client, run).done == len(fleet.words)
    fleet.client.delete_resource("only-copy")


def test_a_training_outlasts_the_server_and_saves_its_state_on_sigterm(fleet, tmp_path):
    (corpus := tmp_path / "corpus.txt").write_text(world.corpus())

    def train(name, **options):
        options |= TRAINING | {"name": name}
        return fleet.client.submit(kind="train", lang="en", corpus=corpus, options=options).id

    def is_doing(run, activity):
        return fleet.sql("SELECT 1 FROM batches WHERE run_id = %s AND activity LIKE %s", run, f"{activity}%")

    worker = fleet.add_worker(home=tmp_path / "home", lease_seconds=5)
    endless = train("endless", epochs=10_000)
    until(lambda: is_doing(endless, "Training:"))
    assert worker.terminate() == 0
    assert fleet.sql("SELECT lease, attempts FROM batches WHERE run_id = %s", endless) == [(None, 0)]
    assert list((tmp_path / "home" / "checkpoints").iterdir())
    fleet.client.cancel(endless)

    short = train("short", epochs=1)
    waits(fleet, short, "no live worker")
    fleet.server.kill()
    worker.start()
    until(lambda: is_doing(short, "Sending the model"))
    fleet.server.start()
    assert ended(fleet.client, short).done == 1
    assert any("short" in info.names for info in fleet.client.resources())
    assert not worker.logged("a batch failed")
