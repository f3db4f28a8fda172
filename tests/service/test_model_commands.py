import json

import pytest

from sensemill.discovery.job import KINDS
from tests.servers import command, rows_of

SMALL = ["--lexicon", "dictionary.tsv", "--model", "world", "--vectors", "world", "--encoder", "none"]


@pytest.fixture
def run(world):
    return lambda *arguments, **options: rows_of(command(*arguments, cwd=world, **options).stdout)


def test_a_server_trains_the_same_model_on_an_uploaded_corpus(server, store):
    assert [info.id for info in server.client.resources() if "world" in info.names] == [store.names()["world"]]


def test_prototypes_are_shown(run):
    rows = run("prototypes", "rock", "--model", "world")
    assert [row["neighbours"].split(", ")[0] for row in rows] == ["music", "stone"]


@pytest.mark.parametrize("format", ["word2vec", "julia", "senses"])
def test_exports_can_be_read_back(run, tmp_path, format):
    run("resources", "export", "world", tmp_path / "file", "--format", format, "--lexicon", "dictionary.tsv")
    assert run("resources", "add", "model" if format == "julia" else "vectors", tmp_path / "file")[0]["id"]


def test_link_without_words_links_all_and_keeps_the_whole_matrix(run, database_url):
    rows = run("link", *SMALL, database_url=database_url)
    assert len({row["word"] for row in rows}) == 50
    rock = [row for row in rows if row["word"] == "rock"]
    assert [row["sense"] for row in rock] == ["rock.music", "rock.stone"]
    assert json.loads(rock[0]["probabilities"]).keys() == {"rock.music", "rock.stone", ""}


def test_a_server_links_the_same(run, server):
    assert run("link", *SMALL, "--server", server.url) == run("link", *SMALL)


def test_score_gives_each_row_back_with_its_score(run, world, database_url):
    given, rows = (
        rows_of((world / "uses.tsv").read_text()),
        run("score", "uses.tsv", *SMALL, database_url=database_url),
    )
    assert [{name: row[name] for name in given[0]} for row in rows] == given
    assert list(rows[0])[:6] == ["word", "text", "senses", "status", "sense", "unlisted"]
    assert all(row["sense"] == row["senses"] for row in rows if row["word"] == "rock")


def test_scores_filter_unlisted_uses_out(run):
    rows = run("score", "uses.tsv", *SMALL)
    limit = max(float(row["unlisted"]) for row in rows if row["senses"] != "unlisted")
    kept = run("score", "uses.tsv", *SMALL, "--max-unlisted", limit)
    assert kept == [row for row in rows if row["senses"] != "unlisted"]


def test_listed_hides_the_other_senses(run, tmp_path):
    (tmp_path / "listed.csv").write_text("word,sense\nRock,rock.stone\n")
    rows = run("score", "uses.tsv", *SMALL, "--listed", tmp_path / "listed.csv")
    assert {row["sense"] for row in rows if row["word"] == "rock"} == {"rock.stone"}
    report = {row["word"]: row for row in run("evaluate", "auc")}
    assert (report["rock"]["n"], report["rock"]["unlisted"]) == ("40", "20")


def test_discover_ranks_the_missing_sense_first(run):
    rows = run("discover", *SMALL)
    assert (rows[0]["word"], rows[0]["kind"]) == ("bank", "missing sense")
    ranks = [(KINDS.index(row["kind"]), -float(row["score"])) for row in rows if row["status"] == "ok"]
    assert ranks == sorted(ranks) and rows[-1]["status"] == "no_finding"


def test_discover_keeps_the_kinds_asked_for(run):
    assert {row["kind"] for row in run("discover", *SMALL, "--kind", "missing sense")} == {"missing sense", ""}
    assert "missing sense" not in {row["kind"] for row in run("discover", *SMALL, "--kind", "name")}


def test_the_auc_report_of_stored_scores(run, database_url, tmp_path):
    run("score", "uses.tsv", *SMALL, database_url=database_url)
    rows = {
        row["word"]: row
        for row in run("evaluate", "auc", 1, database_url=database_url)
        if row["level"] == "word"
    }
    assert (rows["bank"]["n"], rows["bank"]["auc"], rows["rock"]["note"]) == ("40", "1.0", "one class")
    for name in ("report.html", "report.json"):
        run("evaluate", "auc", 1, "--out", tmp_path / name, database_url=database_url)
    assert "<svg" in (tmp_path / "report.html").read_text()
    assert json.loads((tmp_path / "report.json").read_text())["rows"][0]["roc"][-1] == [1, 1]


def test_the_hidden_sense_protocol(run):
    rows = [row for row in run("evaluate", "hidden", "uses.tsv", *SMALL) if row["level"] == "word"]
    assert [(row["hidden"], float(row["auc"]) > 0.9) for row in rows] == [
        ("rock.music", True),
        ("rock.stone", True),
    ]


@pytest.mark.parametrize("evidence", [[], ["--corpus", "corpus.txt"]])
def test_mfs_gives_the_distribution_of_the_user_s_corpus(run, evidence):
    rock, bank = run("mfs", *SMALL, *evidence, input="rock\nbank\n")
    assert (rock["sense"], float(rock["probability"])) == ("rock.music", pytest.approx(0.75, abs=0.15))
    assert "corpus uses" in rock["basis"]
    assert float(bank["unlisted"]) > float(rock["unlisted"])
