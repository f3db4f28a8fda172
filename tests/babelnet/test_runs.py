"""BabelNet through the real command, and through real workers."""

import csv
import re
import time
from functools import partial

import pytest

from sensemill.records import Word
from sensemill.runs import Request
from tests.babelnet_server import KEY
from tests.servers import Fleet, command, until
from workers.backend import Backend
from workers.queue.runner import Runner, Scope
from workers.service import intake
from workers.service.service import Service
from workers.service.submission import submit
from workers.settings import Settings


def rows_of(done):
    return list(csv.DictReader(done.stdout.splitlines(), delimiter="\t"))


def senses_of(rows):
    return [(row["word"], row["sense"], round(float(row["probability"] or 0), 4)) for row in rows]


def lemmas_asked(server):
    return re.findall(r"lemma=(\w+)", " ".join(server.asked))


@pytest.fixture
def settings(server, tmp_path):
    return {"babelnet_url": server.url, "babelnet_key": KEY, "database_url": f"sqlite:///{tmp_path}/runs.db"}


@pytest.fixture
def worked(settings, home):
    """Submits words in this process, and does what can be done at once."""

    def run(words, lexicon=("babelnet",), **changes):
        backend = Backend.open(Settings(home=home, **settings | changes))
        request = Request(kind="mfs", lexicon=lexicon)
        id = submit(backend, request, intake.of_words(Word(word, "n") for word in words), own=True)
        runner = Runner(backend, Scope(run_id=id))
        while runner.step():
            pass
        return Service(backend, own=True), id

    return run


def test_the_command_estimates_answers_and_then_needs_no_request(server, settings, tmp_path):
    mfs = partial(
        command, "mfs", "--lexicon", "babelnet", input="word\tlanguage\nlaw\ten\ndata\ten\nzzyzxq\ten\n"
    )
    first = mfs(**settings)
    assert [(row["sense"][:3], row["wordnet"]) for row in rows_of(first)] == [
        ("bn:", "08441203-n"),
        ("bn:", "08462320-n"),
        ("", ""),
    ]
    estimate = int(re.search(r"an estimated (\d+) requests, at least 3", first.stderr)[1])
    assert estimate == pytest.approx(cost := len(server.asked), rel=0.5)
    assert senses_of(rows_of(mfs(**settings | {"babelnet_key": ""}))) == senses_of(rows_of(first))
    assert len(server.asked) == cost
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("runs.db*"))
    assert b"getSenses" in stored
    assert KEY.encode() not in stored + first.stderr.encode()


def test_a_missing_or_wrong_key_is_one_line(server, settings):
    mfs = partial(command, "mfs", "--lexicon", "babelnet", input="law\nfact\ntheory\n", check=False)
    missing, wrong = (mfs(**settings | {"babelnet_key": key}) for key in ("", "mistyped"))
    assert missing.returncode and "needs a key in SENSEMILL_BABELNET_KEY" in missing.stderr
    assert wrong.returncode and "refused the key" in wrong.stderr
    assert "mistyped" not in wrong.stdout + wrong.stderr
    assert len(server.asked) == 1


def test_evaluate_matches_labels_by_wordnet_id(settings, tmp_path):
    (tmp_path / "labels.tsv").write_text("word\tpos\tsenses\ttext\nlaw\tn\t08441203-n\tthe law\n")
    command(
        "evaluate", "mfs", "labels.tsv", "--lexicon", "babelnet", "--out", "out.tsv", cwd=tmp_path, **settings
    )
    assert "accuracy\tbest\t1" in (tmp_path / "out.tsv").read_text()


def test_doubtful_words_are_paid_for_first_and_the_rest_wait_with_a_reason(worked, server):
    service, id = worked(["aardvark", "otter", "seal"], babelnet_requests=25)
    run = service.run(id)
    assert lemmas_asked(server)[:2] == ["seal", "otter"]
    assert (len(server.asked), run.done, run.failed, run.state) == (25, 2, 0, "running")
    assert re.fullmatch(r"today's 25 BabelNet requests are spent; next try at \S+ 00:00:00 UTC", run.waiting)
    assert "expect 1 more day" in run.notices[0]


def test_a_word_that_keeps_failing_fails_alone(worked, server):
    server.trouble = lambda request: (400, {"message": "Wrong parameters."}) if "=otter" in request else None
    service, id = worked(["aardvark", "otter", "data"])
    assert service.run(id).done == 2
    (failure,) = service.failures(id, limit=5)
    assert (failure.word, failure.error[-26:]) == ("otter", "HTTP 400 Wrong parameters.")


def test_an_outage_is_waited_out(worked, server):
    server.trouble = lambda request: (502, b"") if len(server.asked) <= 3 else None
    service, id = worked(["aardvark", "data"], lease_seconds=2.0)
    run = service.wait(id)
    assert (run.state, run.done) == ("done", 2)


def test_two_workers_share_the_cache_and_resume_after_the_reset(server, postgres, home, tmp_path):
    words = ["aardvark", "otter", "data", "fact", "theory", "heron"]
    server.delay = 0.01
    with Fleet(postgres, tmp_path, babelnet_url=server.url, babelnet_requests=20, lease_seconds=10) as fleet:
        workers = [fleet.add_worker(babelnet_key=KEY, home=home) for _ in range(2)]
        runs = [fleet.client.submit(words, kind="mfs", lexicon=["babelnet"]).id for _ in workers]
        until(lambda: all("requests are spent" in (fleet.client.run(id).waiting or "") for id in runs))
        assert len(server.asked) == 20
        # Let days pass.
        while any(fleet.client.run(id).state != "done" for id in runs):
            fleet.sql("UPDATE babelnet_accounts SET day = day - 86400; UPDATE batches SET not_before = 0")
            time.sleep(1)
        first, second = (list(fleet.client.rows(id)) for id in runs)
        assert senses_of(first) == senses_of(second)
        assert {row["status"] for row in first} == {"ok"}
        assert len(server.asked) == len(set(server.asked)) > 20
        tables = fleet.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        stored = [fleet.sql(f"SELECT t::text FROM {table} t") for (table,) in tables]
        assert KEY not in f"{stored} {[process.log for process in [*workers, fleet.server]]}"
