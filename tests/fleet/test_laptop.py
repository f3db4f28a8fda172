"""Commands, and a server without a broker, that are interrupted, killed or run at once."""

import signal
import sqlite3
from contextlib import closing

import pytest

from tests import world
from tests.fleet.material import differences, ended, stored
from tests.servers import SENSEMILL, Process, Server, command, environment, until


@pytest.fixture(scope="module")
def long_list(material, tmp_path_factory):
    words, path = material.words(40_000), tmp_path_factory.mktemp("list") / "words.tsv"
    path.write_text("word\tpos\tlanguage\n" + "".join("\t".join(word) + "\n" for word in words))
    flags = [f"--{kind}={ref}" for kind, refs in material.request.items() for ref in refs]
    return ["mfs", path, *flags], material.expected(words)


@pytest.fixture
def settings(material, tmp_path):
    return {"home": material.home, "database_url": f"sqlite:///{tmp_path / 'runs.db'}", "lease_seconds": 1}


def sql(settings, query):
    with closing(sqlite3.connect(settings["database_url"].removeprefix("sqlite:///"), 60)) as connection:
        try:
            return connection.execute(query).fetchall()
        except sqlite3.OperationalError:  # no tables yet
            return []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_says_so_and_resumes(long_list, settings, number):
    arguments, expected = long_list
    # A suite that was started in the background would pass on its deafness to Ctrl-C.
    hearing = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    process = Process([SENSEMILL, *arguments], env=environment(**settings), **hearing)
    until(lambda: sql(settings, "SELECT 1 FROM run_languages WHERE done > 0"))
    process.signal(number)
    process.popen.wait()
    assert sql(settings, "SELECT 1 FROM batches")
    if number == signal.SIGINT:
        assert process.popen.returncode == 130
        assert "sensemill runs retry 1" in process.log
    else:
        until(lambda: "command that worked on it has ended" in command("runs", "show", 1, **settings).stdout)
    command("runs", "retry", 1, **settings)
    assert not differences(stored(settings["database_url"], 1), expected)


def test_two_commands_at_once_on_a_new_database(long_list, settings):
    arguments, expected = long_list
    processes = [Process([SENSEMILL, *arguments], env=environment(**settings)) for _ in range(2)]
    assert [process.popen.wait() for process in processes] == [0, 0], processes[0].log[:999]
    for run in (1, 2):
        assert not differences(stored(settings["database_url"], run), expected)


def test_a_server_gives_back_its_batches_when_it_is_stopped(material, settings, tmp_path):
    (corpus := tmp_path / "corpus.txt").write_text(world.corpus())
    server = Server(**settings | {"lease_seconds": 5})
    try:
        options = {"name": "endless", "tokenized": True, "threads": 1, "dim": 16, "epochs": 10_000}
        run = server.client.submit(kind="train", lang="en", corpus=corpus, options=options)
        until(lambda: "Training" in (server.client.run(run.id).activity or ""))
        small = server.client.submit(material.words(10), **material.request)
        assert ended(server.client, small.id).done == 10
        server.terminate()
        assert sql(settings, "SELECT lease, attempts FROM batches") == [(None, 0)]
    finally:
        server.kill()
