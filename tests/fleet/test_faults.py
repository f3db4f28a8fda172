"""Each fault strikes while workers are in the middle of a run, held there by a lock on a table."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from sensemill.errors import InputError
from tests.fleet.material import ended
from tests.servers import until


@pytest.fixture(scope="module")
def pair(fleet):
    workers = fleet.add_worker(), fleet.add_worker()
    with storing(fleet) as run:
        pass
    fleet.check(run)
    return workers


@contextmanager
def storing(fleet):
    """A new run, with both workers inside the transaction that stores a batch."""
    with fleet.holding("usual_senses") as held:
        run = fleet.submit()
        until(lambda: held() == 2)
        yield run


def children(worker):
    return psutil.Process(worker.popen.pid).children()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_child_is_replaced(fleet, pair):
    with storing(fleet) as run:
        for worker in pair:
            children(worker)[0].kill()
    fleet.check(run)


def test_a_killed_parent_leaves_no_orphan(fleet, pair):
    with storing(fleet) as run:
        (child,) = children(pair[0])
        pair[0].popen.kill()
        until(lambda: is_gone(child))
    fleet.check(run)
    pair[0].kill()
    pair[0].start()


def test_workers_sweep_without_the_server(fleet, pair):
    with storing(fleet) as run:
        fleet.server.kill()
        children(pair[0])[0].kill()
    until(lambda: fleet.sql("SELECT state FROM runs WHERE id = %s", run) == [("done",)])
    fleet.server.start()
    fleet.check(run)


def test_a_worker_frozen_in_a_copy_loses_its_locks(fleet, pair):
    with storing(fleet) as run:
        pair[0].signal(signal.SIGSTOP)
    try:
        fleet.check(run)
        assert fleet.server.logged("database sessions") + pair[1].logged("database sessions")
    finally:
        pair[0].signal(signal.SIGCONT)
    until(lambda: [line for line in pair[0].logged("lost a batch's lease") if line["run"] == run])
    fleet.check(run)


def test_a_worker_that_wakes_after_its_lease_stores_nothing(fleet, pair):
    with pair[1].frozen():
        pair[0].signal(signal.SIGSTOP)
        run = fleet.submit()
        with fleet.holding("jobs") as held:
            pair[0].signal(signal.SIGCONT)
            until(held)
            pair[0].signal(signal.SIGSTOP)
    fleet.check(run)
    pair[0].signal(signal.SIGCONT)
    until(lambda: [line for line in pair[0].logged("lost a batch's lease") if line["run"] == run])
    fleet.check(run)


def test_flushed_messages_are_sent_again(fleet, pair):
    with pair[0].frozen(), pair[1].frozen():
        run = fleet.submit()
        fleet.redis.flush()
    fleet.check(run)


def test_redis_down_in_a_run_and_at_submission(fleet, pair):
    with storing(fleet) as first:
        fleet.redis.kill()
        second = fleet.submit()
    # Workers that cannot reach Redis still say that they live.
    until(lambda: all(worker.logged("Cannot connect") for worker in pair))
    ((since,),) = fleet.sql("SELECT max(expires) FROM workers")
    until(lambda: fleet.sql("SELECT count(*) FROM workers WHERE expires > %s", since) == [(2,)])
    fleet.check(first)
    fleet.check(second)
    third = fleet.submit()
    fleet.redis.start()
    fleet.check(third)


def test_finished_work_outlasts_a_crash_of_postgres(fleet, pair):
    with storing(fleet) as run:
        fleet.postgres.kill()
    assert fleet.server.http.get("/health").status_code == 200
    assert fleet.server.http.get("/ready").json() == {"database": False, "home": True}
    assert fleet.server.http.post("/runs", json={"words": ["a"]}).status_code == 503
    fleet.postgres.start()
    fleet.check(run)
    assert not [line for worker in pair for line in worker.logged("a batch failed") if line["run"] == run]
    assert fleet.server.http.get("/ready").status_code == 200


def test_a_cancelled_run_stores_no_more_and_can_go_on(fleet, pair):
    with ExitStack() as stack:
        with pair[0].frozen(), pair[1].frozen():
            run = fleet.submit()
            held = stack.enter_context(fleet.holding("jobs"))
        until(lambda: held() == 2)
        assert fleet.client.cancel(run).state == "cancelled"
    until(lambda: all(any(line["run"] == run for line in worker.logged("lost a batch")) for worker in pair))
    assert fleet.rows(run) == []
    fleet.client.retry(run)
    fleet.check(run)


def test_a_submission_sent_several_times_at_once_is_one_run(fleet, pair):
    with ThreadPoolExecutor(4) as pool:
        (run,) = set(pool.map(lambda _: fleet.submit(key="once"), range(4)))
    fleet.check(run)
    with pytest.raises(InputError, match="other content"):
        fleet.submit(fleet.words[:5], key="once")


def test_a_newer_schema_stops_the_work(fleet, pair):
    ((revision,),) = fleet.sql("SELECT version_num FROM alembic_version")
    fleet.sql("UPDATE alembic_version SET version_num = '9999'")
    run = fleet.submit()
    until(lambda: "no live worker" in (fleet.client.run(run).waiting or ""))
    until(lambda: pair[0].logged("upgrade sensemill"))
    assert fleet.sql("SELECT max(attempts) FROM batches WHERE run_id = %s", run) == [(0,)]
    fleet.sql("UPDATE alembic_version SET version_num = %s", revision)
    fleet.check(run)


def test_a_run_of_another_version_waits_until_it_is_retried(fleet, pair):
    with pair[0].frozen(), pair[1].frozen():
        run = fleet.submit(fleet.words[:30])
        fleet.sql("UPDATE batches SET version = '0.0.1' WHERE run_id = %s", run)
    until(lambda: "version 0.0.1" in (fleet.client.run(run).waiting or ""))
    fleet.client.retry(run)
    assert ended(fleet.client, run).done == 30


@pytest.mark.parametrize("whole_group", [False, True])
def test_sigterm_leaves_nothing_leased(fleet, pair, whole_group):
    with storing(fleet) as run:
        for worker in pair:
            worker.signal(signal.SIGTERM) if whole_group else worker.popen.terminate()
    assert [worker.popen.wait(120) for worker in pair] == [0, 0]
    assert fleet.sql("SELECT count(lease), max(attempts) FROM batches WHERE run_id = %s", run) == [(0, 0)]
    assert "no live worker serves" in fleet.client.run(run).waiting
    for worker in pair:
        worker.start()
    fleet.check(run)
