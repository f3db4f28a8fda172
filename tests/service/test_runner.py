"""The runner and the queue on both databases, with a kind of job whose failures the test decides."""

import time
from dataclasses import replace

import pytest

from db import batches, outcomes
from db.batches import Scope
from sensemill.errors import InputError, Postponed, SensemillError, TransientError
from sensemill.jobs import JOBS
from sensemill.mfs.job import Answer
from sensemill.records import Word
from sensemill.runs import Request
from workers.backend import Backend
from workers.queue.runner import Runner
from workers.queue.spool import spooling
from workers.service import intake
from workers.service.service import Service
from workers.settings import Settings


class Bench:
    def __init__(self, backend):
        self.service, self.backend, self.troubles = Service(backend, own=True), backend, {}

    def work(self, jobs):
        for job in jobs:
            if trouble := self.troubles.get(job.word):
                raise trouble
        return [[Answer(job.language, job.word)] for job in jobs]

    def submit(self, words, **options):
        return self.service.submit(Request(), intake.of_words(map(Word, words)), **options).id

    def step(self, run):
        return Runner(self.backend, Scope(run_id=run)).step()

    def statuses(self, run):
        return [(row["word"], row["status"]) for row in self.service.rows(run)]


@pytest.fixture
def bench(database_url, monkeypatch):
    made = Bench(Backend.open(Settings(database_url=database_url, lease_seconds=5)))
    kind = replace(JOBS["mfs"], choose=lambda *_: {}, open=lambda *_: made.work, batch_size=3)
    monkeypatch.setitem(JOBS, "mfs", kind)
    yield made
    made.backend.database.engine.dispose()


def test_a_word_that_raises_fails_alone_and_can_be_retried_alone(bench):
    bench.troubles = {"b": ZeroDivisionError("oh"), "e": InputError("no")}
    run = bench.service.wait(bench.submit("abcde"))
    assert (run.state, run.done, run.failed) == ("done", 3, 2)
    assert [(job.word, job.error) for job in bench.service.failures(run.id)] == [
        ("b", "ZeroDivisionError: oh"),
        ("e", "no"),
    ]
    bench.troubles = {}
    bench.service.wait(bench.service.retry(run.id, 1).id)
    assert bench.statuses(run.id) == [*((word, "ok") for word in "abcd"), ("e", "failed")]
    run = bench.service.wait(bench.service.retry(run.id).id)
    assert (run.done, run.failed, bench.statuses(run.id)[-1]) == (5, 0, ("e", "ok"))


def test_pages_stop_before_jobs_that_are_still_to_come(bench):
    run = bench.submit("abcdefg")
    bench.step(run)
    page = bench.service.results(run)
    assert ([row["word"] for row in page.rows], page.next) == (["a", "b", "c"], 3)
    assert [bench.service.job(run, position).state for position in (2, 3)] == ["done", "queued"]


def test_a_cancelled_run_keeps_its_results_and_goes_on_from_there(bench):
    run = bench.submit("abcdefg")
    bench.step(run)
    assert bench.service.cancel(run).state == "cancelled"
    assert not bench.step(run)
    assert len(bench.statuses(run)) == 3
    bench.service.wait(bench.service.retry(run).id)
    assert bench.statuses(run) == [(word, "ok") for word in "abcdefg"]


def test_a_batch_is_stored_once(bench):
    run, database = bench.submit("ab"), bench.backend.database
    with database.write() as connection:
        batch = batches.claim(connection, Scope(run_id=run), 60)
    results = {position: [Answer("en", word)] for position, word in enumerate("ab")}
    for expected in (True, False):
        with database.write() as connection:
            assert outcomes.store(connection, batch, "mfs", results=results) is expected
    assert bench.service.run(run).done == 2


@pytest.mark.parametrize(
    "trouble", [Postponed("the budget is spent", time.time() + 86_400), TransientError("it is down")]
)
def test_a_waiting_run_says_why_and_fails_no_job(bench, trouble):
    bench.troubles = {"a": trouble}
    bench.step(run := bench.submit("ab"))
    waiting = bench.service.run(run)
    assert (waiting.state, waiting.failed) == ("running", 0)
    assert waiting.waiting.startswith(f"{trouble}; next try at")


def test_a_key_gives_the_same_run_only_for_the_same_content(bench):
    assert bench.submit("ab", key="k") == bench.submit("ab", key="k")
    with pytest.raises(InputError, match="other content"):
        bench.submit("ac", key="k")


def test_following_a_run_that_is_cancelled_ends_in_an_error(bench):
    run = bench.submit("abcdefg")
    bench.step(run)
    rows, file = bench.service.rows(run), bench.service.export(run, follow=True)
    assert next(rows)["word"] == "a"
    bench.service.cancel(run)
    for read in (lambda: list(rows), lambda: list(file), lambda: bench.service.export(run, follow=True)):
        with pytest.raises(SensemillError, match=f"run {run} was cancelled"):
            read()
    assert b"".join(bench.service.export(run)).count(b"\n") == 4


def test_a_batch_is_bounded_by_its_text():
    with spooling(2000) as spool:
        spool.add([("en", "bank", "", "x" * 50_000, None, None, "")] * 200, str)
        assert [plan["size"] for plan in spool.plans()] == [80, 80, 40]
