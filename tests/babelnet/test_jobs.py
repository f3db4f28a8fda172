"""BabelNet as the lexicon of every job, in the command, the library and the pages."""

import sqlite3
import time
from contextlib import closing
from functools import partial
from unittest.mock import ANY

import pytest

import sensemill
from sensemill import Postponed
from sensemill.runs import InputFile, Request
from tests import world
from tests.babelnet_server import KEY
from tests.servers import Server, command, rows_of
from workers.backend import Backend
from workers.queue.runner import Runner, Scope
from workers.service.service import Service
from workers.settings import Settings

STONE, MUSIC = "14696793-n", "07064715-n"
USES = [("rock", text) for topic in ("stone", "music") for text in world.uses("rock", topic, 5, seed=9)]
CORPUS = world.corpus() + "".join(f"{text}\n" for text in world.uses("zorblatt", "money", 100))
INPUTS = {
    "mfs": "rock",
    "link": "rock\nbank",
    "discover": "rock\nbank\nzorblatt",
    "score": "word\ttext\n" + "".join(f"{word}\t{text}\n" for word, text in USES),
}
TOO_MANY_KEYS = (403, {"message": "The maximum keys number per IP has been reached."})


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "corpus.txt"
    path.write_text(CORPUS)
    command("train", path, "--name", "babelnet-world", *world.TRAINING)
    return "babelnet-world"


@pytest.fixture
def settings(server, tmp_path, monkeypatch):
    """In the environment too, where the library finds them."""
    given = {"babelnet_url": server.url, "babelnet_key": KEY, "database_url": f"sqlite:///{tmp_path}/runs.db"}
    for name, value in given.items():
        monkeypatch.setenv(f"SENSEMILL_{name.upper()}", value)
    return given


def id_of(content, offset):
    return content.id_of(int(content.wordnet.id_index.find([offset])[0]))


def work(service, run):
    runner = Runner(service.backend, Scope(run_id=run.id))
    while runner.step():
        pass
    return service.run(run.id)


@pytest.mark.parametrize("kind", INPUTS)
def test_a_job_waits_out_a_spent_budget_and_a_second_run_pays_nothing(
    kind, model, server, settings, home, tmp_path
):
    service = Service(Backend.open(Settings(home=home, babelnet_requests=15, **settings)), own=True)
    encoder = ["none"] if kind in ("mfs", "discover") else []  # it would read hundreds of uses
    start = partial(
        service.start,
        Request(kind=kind, lexicon=["babelnet"], model=[model], encoder=encoder),
        InputFile(INPUTS[kind].encode(), "input"),
    )
    run = work(service, start())
    assert (len(server.asked), run.state, run.failed) == (15, "running", 0)
    assert "15 BabelNet requests are spent" in run.waiting
    while run.active:
        with closing(sqlite3.connect(tmp_path / "runs.db")) as database:
            database.executescript("UPDATE babelnet_accounts SET day = 0; UPDATE batches SET not_before = 0")
        run = work(service, run)
    assert (run.state, run.failed, run.languages[0].naming) == ("done", 0, "babelnet")
    cost = len(server.asked)
    assert cost == len(set(server.asked))
    again = work(service, start())
    assert (again.state, len(server.asked)) == ("done", cost)
    # The last digit of a probability depends on the size of its batch.
    rows = [row | {"probabilities": ANY} if "probabilities" in row else row for row in service.rows(run.id)]
    assert list(service.rows(again.id)) == [pytest.approx(row, abs=1e-5) for row in rows]
    rows = [row for row in rows if row["status"] != "no_finding"]
    assert rows and {row["status"] for row in rows} == {"ok"}
    assert all(row["sense"].startswith("bn:") or row["kind"] == "missing headword" for row in rows)


def test_uses_get_babelnets_senses_and_listed_hides_the_others(model, content, settings):
    stone, music = id_of(content, STONE), id_of(content, MUSIC)
    score = partial(sensemill.score, USES, model=model, lexicon="babelnet")
    assert [row.sense for row in score(listed={"rock": [stone, music]})] == [stone] * 5 + [music] * 5
    unlisted = [row.unlisted for row in score(listed={"rock": [stone]})]
    assert max(unlisted[:5]) < min(unlisted[5:])


def test_tag_waits_out_a_spent_budget_and_a_second_run_pays_nothing(server, content, settings, home, tmp_path):
    service = Service(Backend.open(Settings(home=home, babelnet_requests=3, **settings)), own=True)
    text = InputFile(b"The otters ate. A rock fell from the cliff.", "input")
    run = work(service, service.start(Request(kind="tag", lexicon=["babelnet"]), text))
    assert (len(server.asked), run.state, run.failed) == (3, "running", 0)
    service.cancel(run.id)
    rows = sensemill.tag(text.data.decode(), lexicon="babelnet")
    assert [row.lemma for row in rows] == ["otter", "eat", "rock", "fall", "cliff"]
    assert all(row.sense.startswith("bn:") for row in rows)
    cost = len(server.asked)
    again = work(service, service.start(Request(kind="tag", lexicon=["babelnet"]), text))
    assert ([row["sense"] for row in service.rows(again.id)], len(server.asked)) == (
        [row.sense for row in rows],
        cost,
    )


def test_an_answer_does_not_depend_on_its_batch(model, settings):
    link = partial(sensemill.link, model=model, lexicon="babelnet")
    words = [("rock", "n"), "Rock", "stones", "rock", "stone", "xyzzy"]
    alone = [row for word in words for row in link([word])]
    assert [row[:3] + row[5:7] for row in link(words)] == [row[:3] + row[5:7] for row in alone]
    assert [row.probability or 0 for row in link(words)] == pytest.approx(
        [row.probability or 0 for row in alone], abs=1e-5
    )


def test_without_a_list_the_words_are_those_of_the_corpus(model, settings):
    arguments = ["--model", model, "--lexicon", "babelnet", "--encoder", "none"]
    rows = rows_of(command("link", *arguments, babelnet_requests=10**5).stdout)
    assert {row["word"] for row in rows} == set(CORPUS.split())


def test_the_library_shares_the_commands_cache_and_budget(server, settings, monkeypatch):
    (row,) = rows_of(command("mfs", "--lexicon", "babelnet", input="otter").stdout)
    cost = len(server.asked)
    monkeypatch.setenv("SENSEMILL_BABELNET_REQUESTS", str(cost))
    assert [answer.sense for answer in sensemill.usual_senses("otter", lexicon="babelnet")] == [row["sense"]]
    with pytest.raises(Postponed, match="are spent") as spent:
        sensemill.usual_senses("heron", lexicon="babelnet")
    assert (len(server.asked), spent.value.until > time.time()) == (cost, True)


def test_too_many_keys_stops_the_run_at_once_and_it_can_go_on(server, settings):
    server.trouble = lambda request: TOO_MANY_KEYS
    stopped = command("mfs", "--lexicon", "babelnet", input="otter\nheron\ndata\n", check=False)
    assert (stopped.returncode, len(server.asked)) == (1, 1)
    assert "too many keys" in stopped.stderr
    server.trouble = lambda request: None
    command("runs", "retry", "1")
    assert [row["status"] for row in rows_of(command("runs", "export", "1").stdout)] == ["ok"] * 3


def test_the_pages_show_every_sense_and_pay_for_nothing(model, content, server, settings):
    for kind, text in INPUTS.items():
        more = ["--model", model, "--encoder", "none"] if kind != "mfs" else []
        command(kind, "-", "--lexicon", "babelnet", *more, input=text)
    cost, desk = len(server.asked), Server()
    try:
        for run in range(1, 5):
            assert desk.http.get(f"/desk/runs/{run}").status_code == 200
            assert desk.http.get(f"/desk/word?word=rock&run={run}").status_code == 200
        for run in (1, 2, 4):
            page = desk.http.get(f"/desk/runs/{run}/review?at=0.0").text
            assert id_of(content, STONE) in page and id_of(content, MUSIC) in page
        assert desk.client.desk.judge(2, 0, id_of(content, STONE), reviewer="a").naming == "babelnet"
    finally:
        desk.terminate()
        assert "Traceback" not in desk.log, desk.log[-1500:]
    assert len(server.asked) == cost
    rows = rows_of(
        command("link", "-", "--lexicon", "babelnet", "--model", model, "--encoder=none", input="rock").stdout
    )
    assert (rows[0]["sense"], rows[0]["basis"]) == (id_of(content, STONE), "corrected")
