"""The queue's rules, on both databases, with no worker in the way."""

import pytest
from sqlalchemy import inspect, select, update

from db import batches, outcomes, tables
from db.batches import PREPARATION, Scope
from db.database import REVISION
from sensemill.resources import uploads
from sensemill.resources.store import Store
from sensemill.runs import Request
from workers.backend import Backend
from workers.queue.runner import Runner
from workers.queue.sweeper import sweep
from workers.service import intake
from workers.service.service import Service
from workers.settings import Settings


@pytest.fixture
def backend(database_url, material):
    return Backend.open(Settings(home=material.home, database_url=database_url), paths=False)


@pytest.fixture
def submit(backend, material):
    def submit(count, language="mi"):
        words = intake.of_words(material.words(count, [language]))
        return Service(backend, own=False).submit(Request(**material.request), words).id

    return submit


def claim(backend, seconds=60, *queues):
    with backend.database.write() as connection:
        return batches.claim(connection, Scope(queues), seconds)


def rows(backend, *columns):
    with backend.database.read() as connection:
        return connection.execute(select(*tables.batches.c[columns]).order_by("id")).all()


def change(backend, **values):
    with backend.database.write() as connection:
        connection.execute(update(tables.batches).values(values))


def schema(connection):
    found = inspect(connection)
    parts = (found.get_pk_constraint, found.get_foreign_keys, found.get_indexes, found.get_unique_constraints)
    return {
        table: [sorted(map(str, found.get_columns(table))), *(part(table) for part in parts)]
        for table in found.get_table_names()
        if table != "alembic_version"
    }


def test_the_migrations_give_the_declared_schema(backend):
    assert backend.database.revision() == REVISION
    with backend.database.write() as connection:
        migrated = schema(connection)
        tables.metadata.drop_all(connection)
        tables.metadata.create_all(connection)
        assert migrated == schema(connection)


def test_a_small_run_is_done_within_two_batches_of_a_large_one(backend, submit):
    submit(30_000)
    runner, service = Runner(backend, Scope()), Service(backend, own=False)
    runner.step()
    small = submit(10)
    runner.step()
    runner.step()
    assert service.run(small).state == "done"


def test_runs_alternate_although_another_has_no_worker(backend, submit):
    submit(10, "yo")
    first = submit(12_000)
    for _ in range(6):
        claim(backend, 60, "mi")
    second = submit(6000)
    claimed = [claim(backend, 60, "mi").run_id for _ in range(6)]
    assert claimed.count(first) == claimed.count(second) == 3


def test_a_lease_renewed_after_the_sweeper_looked_is_left_alone(backend, submit):
    submit(100)
    batch = claim(backend, -1)
    with backend.database.write() as connection:
        (seen,) = batches.expired(connection)
        assert batches.renew(connection, batch, 60, None)
        assert not outcomes.rescue(connection, seen)
    assert rows(backend, "lease") == [(batch.lease,)]


def test_a_lease_that_ran_out_gets_one_extension_and_then_its_batch_is_split(backend, submit):
    submit(100)
    batch = claim(backend, -1)
    change(backend, version="0.0.1")
    sweep(backend)
    assert rows(backend, "lease") == [(batch.lease,)]
    change(backend, expires=0)
    sweep(backend)
    parts = rows(backend, "size", "lease", "version")
    assert (len(parts), set(parts)) == (25, {(4, None, "0.0.1")})
    with backend.database.write() as connection:
        assert not outcomes.store(connection, batch, "mfs", errors={0: "too late"})


def test_a_word_that_kills_every_command_fails_in_the_end(backend, submit):
    run, service = submit(1), Service(backend, own=False)
    for _ in range(outcomes.MAX_ATTEMPTS):
        assert claim(backend, -1)
        service.retry(run)
    assert service.run(run).failed == 1


def test_what_a_server_notices_in_preparing_a_run_reaches_its_user(backend, tmp_path):
    service = Service(Backend(backend.settings, backend.database, Store(tmp_path, paths=False)), own=False)
    with uploads.receiving(service.backend.store) as receiver:
        receiver.add(b"he wai, he awa")
    corpus = uploads.assemble(service.backend.store, {"corpus.txt": receiver.digest})
    run = service.submit(Request(kind="train", lang="mi", corpus=[corpus], options={"name": "model"}))
    Runner(service.backend, Scope((PREPARATION,))).step()
    assert any("no lemmatiser" in notice for notice in service.run(run.id).notices)
