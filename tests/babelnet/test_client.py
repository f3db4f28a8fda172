import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from sqlalchemy import insert

from db import babelnet as shared
from db.database import Database
from db.tables import babelnet_replies
from sensemill.errors import Halted, InputError, Postponed, ResourceError, TransientError
from sensemill.lexicons.babelnet import BabelNetClient, Budget, client
from sensemill.lexicons.babelnet.budget import DAY
from tests.babelnet_server import KEY, REFUSAL
from tests.servers import free_port

DOG = "bn:00090000n"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_PAUSE", 0.01)


@pytest.fixture
def database(database_url):
    database = Database(database_url)
    database.migrate()
    yield database
    database.engine.dispose()


class Clock:
    now = 100 * DAY + 7200.0

    def __call__(self):
        return self.now


@pytest.mark.parametrize(
    ("reply", "error", "requests"),
    [
        ((503, b"<html>busy</html>"), TransientError, 3),
        ((429, b""), TransientError, 3),
        ((200, b"[{"), TransientError, 3),
        ((200, {}), TransientError, 3),
        ((400, {"message": f"BabelSynset not found. {KEY}"}), ResourceError, 1),
        ((200, {"message": "Wrong parameters."}), ResourceError, 1),
        ((403, {"message": "The maximum keys number per IP has been reached."}), Halted, 1),
    ],
)
def test_an_error_is_neither_kept_nor_taken_for_no_hypernyms(server, caplog, reply, error, requests):
    caplog.set_level(logging.DEBUG)
    asker, server.trouble = BabelNetClient(KEY, server.url), lambda request: reply
    with pytest.raises(error) as raised:
        asker.hypernyms([DOG])
    assert len(server.asked) == requests
    server.trouble = lambda request: None
    assert asker.hypernyms([DOG])[DOG]
    assert "getOutgoingEdges" in caplog.text
    assert KEY not in caplog.text + "".join(traceback.format_exception(raised.value))


def test_a_time_out_is_tried_again(server):
    server.trouble = lambda request: time.sleep(1) if len(server.asked) == 1 else None
    assert BabelNetClient(KEY, server.url, timeout=0.5).hypernyms([DOG])[DOG]
    assert len(server.asked) > 1


def test_a_request_that_never_arrived_costs_nothing(server):
    budget = Budget(1)
    with pytest.raises(TransientError, match=r"did not answer \(ConnectError\)"):
        BabelNetClient(KEY, f"http://127.0.0.1:{free_port()}/v9", budget=budget).hypernyms([DOG])
    assert BabelNetClient(KEY, server.url, budget=budget).hypernyms([DOG])


def test_a_key_that_never_worked_is_called_wrong_and_not_sent_again(server):
    asker = BabelNetClient("mistyped", server.url)
    for _ in range(3):
        with pytest.raises(InputError, match="refused the key: check SENSEMILL_BABELNET_KEY"):
            asker.hypernyms([DOG])
    assert len(server.asked) == 1


@pytest.mark.parametrize("status", [200, 401, 403])
def test_a_refusal_of_a_key_that_worked_means_waiting_for_the_reset(server, status):
    asker = BabelNetClient(KEY, server.url, budget=Budget(reset=3600, clock=(clock := Clock())))
    asker.senses(["dog"], "en")
    server.trouble = lambda request: (status, {"message": REFUSAL})

    def wait():
        with pytest.raises(Postponed, match="daily requests are spent") as raised:
            asker.hypernyms([DOG])
        return raised.value.until

    assert wait() == wait() == 101 * DAY + 3600
    assert len(server.asked) == 2
    # Still refused after our reset: BabelNet's may be later, so try each hour.
    clock.now = wait()
    assert wait() == clock.now + 3600
    clock.now, server.trouble = wait(), lambda request: None
    assert asker.hypernyms([DOG])


def test_workers_share_one_budget_and_never_pay_twice(server, database):
    clock, server.delay = Clock(), 0.02

    def ask(words):
        budget = Budget(6, ledger=partial(shared.ledger, database, "holder"), clock=clock)
        return BabelNetClient(KEY, server.url, cache=shared.SharedCache(database), budget=budget).senses(
            words, "en"
        )

    def outcome(word):
        try:
            return bool(ask([word]))
        except Postponed as error:
            return error.until

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(ask, [["dog", "zzyzxq", "cat"]] * 4))
        assert replies == [replies[0]] * 4
        assert (replies[0]["zzyzxq"], len(server.asked)) == ([], 3)
        assert sorted(pool.map(outcome, "abcde")) == [True] * 3 + [101 * DAY] * 2
        clock.now = 101 * DAY
        assert list(pool.map(outcome, "abcde")) == [True] * 5
    assert len(server.asked) == len(set(server.asked)) == 8


def test_the_claim_of_a_dead_worker_runs_out(database):
    with database.write() as connection:
        connection.execute(
            insert(babelnet_replies).values(request="r", claim="dead", expires=time.time() + 0.2)
        )
    cache = shared.SharedCache(database)
    assert cache.known(["r"]) == {}
    assert cache.obtain("r", lambda: ["paid"]) == ["paid"]
    assert cache.known(["r"]) == {"r": ["paid"]}
