"""What each release stored must open whole. scripts/pin_release.py wrote the archives."""

import json
import tarfile
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psycopg2
import pytest

from sensemill import Client
from tests.servers import Server, command, rows_of

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))
MODELLED = ["--lexicon", "dictionary", "--vectors", "vectors", "--model", "world"]


@pytest.fixture(
    scope="module",
    params=[(archive, engine) for archive in ARCHIVES for engine in ("sqlite", "postgresql")],
    ids=lambda param: f"{param[0].name.removesuffix('.tar.xz')}-{param[1]}",
)
def stored(request, tmp_path_factory):
    (archive, engine), folder = request.param, tmp_path_factory.mktemp("release")
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    settings = {"home": folder / "home"}
    if engine == "postgresql":
        settings["database_url"] = request.getfixturevalue("postgres").new_database()
        with closing(psycopg2.connect(settings["database_url"])) as connection, connection:
            connection.cursor().execute((folder / "postgresql.sql").read_text())
    expected = json.loads((folder / "expected.json").read_text())[engine]
    server = Server(**settings)
    server.http.headers["Authorization"] = f"Bearer {expected['token']}"
    yield SimpleNamespace(
        run=partial(command, cwd=folder, **settings),
        client=Client(server.url, expected["token"]),
        http=server.http,
        runs={run["id"]: run for run in expected["runs"]},
        verdicts=expected["verdicts"],
    )
    server.kill()
    assert "Traceback" not in server.log, server.log


def within(rows, expected):
    """Rows without the columns that later versions have added."""
    return [{name: row[name] for name in expected[0]} for row in rows] if expected else rows


def test_every_run_has_its_rows_and_verdicts(stored):
    for id, expected in stored.runs.items():
        run = stored.client.run(id)
        facts = ("kind", "title", "state", "total", "done", "failed", "credits", "notices", "created_at")
        assert {fact: getattr(run, fact) for fact in facts} == {fact: expected[fact] for fact in facts}
        judged = any("verdict" in row for row in expected["rows"])
        rows = rows_of(b"".join(stored.client.export(id, verdicts=judged)).decode())
        assert within(rows, expected["rows"]) == expected["rows"]
    verdicts = rows_of(b"".join(stored.client.desk.export()).decode())
    assert {verdict["kind"] for verdict in verdicts} == {"usual", "link", "use", "finding"}
    assert within(verdicts, stored.verdicts) == stored.verdicts
    assert b"the side of a river" in stored.client.desk.new_senses()
    assert "refused the key" in stored.client.failures(9)[0].error


def test_every_page_opens(stored):
    resources = [info for info in stored.client.resources() if info.id]
    assert {name for info in resources for name in info.names} == {"dictionary", "merged", "vectors", "world"}
    paths = ["/", "/desk/verdicts", "/desk/resources", "/desk/runs/4/report"]
    paths += [f"/desk/resources/{info.id}" for info in resources]
    paths += [f"/desk/runs/{id}{tab}" for id in stored.runs for tab in ("", "/export")]
    for id in (2, 3, 4, 5, 7, 10):
        paths += [f"/desk/runs/{id}/review?judged=yes", f"/desk/word?word=bank&run={id}"]
    assert [path for path in paths if stored.http.get(path).status_code != 200] == []


def test_the_resources_and_verdicts_give_the_same_links(stored):
    stored.run("resources", "verify")
    rows = rows_of(stored.run("link", "words.txt", *MODELLED, "--method", "paper").stdout)
    expected = stored.runs[10]["rows"]
    assert "corrected" in {row["basis"] for row in rows}
    for row, old in zip(rows, expected, strict=True):
        assert (row["sense"], row["basis"], row["neighbours"]) == (
            old["sense"],
            old["basis"],
            old["neighbours"],
        )
        assert float(row["probability"] or 0) == pytest.approx(float(old["probability"] or 0), abs=1e-4)
    merged = rows_of(stored.run("mfs", "--lexicon", "merged", "--vectors", "world", input="rocks").stdout)
    assert {(row["lemma"], row["pos"]) for row in merged} == {("rock", "n"), ("rock", "v")}


def test_a_stopped_run_goes_on_and_a_replaced_verdict_comes_back(stored):
    run = stored.client.wait(stored.client.retry(11).id)
    assert (run.state, [row["lemma"] for row in stored.client.rows(11)]) == ("done", ["rock"])
    (newest,) = (row for row in stored.verdicts if (row["kind"], row["reviewer"]) == ("usual", "first"))
    stored.client.desk.undo(int(newest["id"]), reviewer="first")
    usual = rows_of(b"".join(stored.client.desk.export(kind="usual")).decode())
    assert {row["answer"] for row in usual} == {"rock.stone"}
