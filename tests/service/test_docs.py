"""Runs the manual's examples as a reader would."""

import lzma
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import fields

import psycopg2
import pytest
import typer

from cli.main import app
from db.tables import RESULT_KEY, RESULTS, metadata
from tests.other_tools import nltk_wordnet
from tests.servers import ROOT, SENSEMILL, Server, command, environment, program, rows_of
from workers.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TINY_WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">
<LexicalResource><Lexicon id="tiny" label="Tiny" language="fi" email="" license="CC0" version="1">
<LexicalEntry id="w"><Lemma writtenForm="hiiri" partOfSpeech="n"/><Sense id="s" synset="mouse"/></LexicalEntry>
<Synset id="mouse" ili="i47795" partOfSpeech="n"/></Lexicon></LexicalResource>
"""


def text_of(page):
    return (ROOT / "docs" / f"{page}.md").read_text()


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)
    assert found
    return found


def follow(page, language, folder, **settings):
    own = environment(**settings)
    own["PATH"] = f"{SENSEMILL.parent}:{own['PATH']}"
    interpreter = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
    script = "\n".join(blocks(page, language))
    done = subprocess.run([*interpreter, script], cwd=folder, env=own, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def answers(page, url):
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        return [cursor.execute(query) or cursor.fetchall() for query in blocks(page, "sql")]


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


def test_the_usual_sense_tutorial(folder):
    printed = follow("tutorial-usual-sense", "sh", folder, database_url=f"sqlite:///{folder}/runs.db")
    assert "first sense" in printed
    assert "xyzzy" in (folder / "first.csv").read_text()
    with closing(sqlite3.connect(folder / "runs.db")) as connection:
        assert connection.execute(blocks("tables", "sql")[0]).fetchall()


def test_the_tagging_page(folder):
    assert "interest rate" in follow("tagging", "sh", folder, database_url=f"sqlite:///{folder}/runs.db")
    assert "Sense=09213565-n" in (folder / "story.conllu").read_text()


def test_the_missing_senses_tutorial_on_real_swedish(data, folder, postgres):
    (folder / "corpus").mkdir()
    with lzma.open(data / "corpora" / "sv-mixed.txt.xz", "rt") as text:
        lines = [line for number, line in enumerate(text) if number < 600 or " sida " in line[:200]]
    (folder / "corpus" / "mixed.txt").write_text("".join(lines))
    (folder / "saldo.xml").symlink_to(data / "lexicons" / "saldo.xml.gz")
    labelled = "".join((data / "gold" / "sv-swewic.tsv").read_text().splitlines(keepends=True)[:60])
    (folder / "labelled.tsv").write_text(labelled)
    follow("tutorial-missing-senses", "sh", folder, database_url=(url := postgres.new_database()))
    assert any(sense.startswith("sida..") for _, _, _, sense, *_ in answers("tutorial-missing-senses", url)[0])
    assert len(rows_of((folder / "scores.tsv").read_text())) == len(rows_of(labelled))
    assert "<svg" in (folder / "hidden.html").read_text()


def test_the_http_and_python_pages(folder, world):
    program("curl", apt="curl", brew="curl")
    for name in ("corpus.txt", "dictionary.tsv"):
        shutil.copy(world / name, folder)
    server = Server(database_url=f"sqlite:///{folder}/runs.db")
    try:
        assert "xyzzy" in follow("http", "sh", folder, server=server.url)
        assert "mouse n 02330245-n" in follow("python", "python", folder, server=server.url)
    finally:
        server.kill()


def test_the_recipes(folder, monkeypatch):
    nltk_wordnet(folder)
    (folder / "tiny.xml").write_text(TINY_WORDNET)
    monkeypatch.setenv("NLTK_DATA", str(folder))
    monkeypatch.setenv("WN_DATA_DIR", str(folder))
    subprocess.run([sys.executable, "-c", "import wn; wn.add('tiny.xml')"], cwd=folder, check=True)
    printed = follow("recipes", "python", folder)
    for expected in (
        "depository_financial_institution.n.01 bank.n.01",
        "['hiiri']",
        "crane.n.04",
        "crane.n.05",
    ):
        assert expected in printed


def test_the_example_queries(world, postgres):
    url, small = postgres.new_database(), ["--lexicon", "dictionary.tsv", "--vectors", "world"]
    small += ["--encoder", "none"]
    for arguments in (["mfs"], ["mfs", "--model=world"], ["link", "--model=world"], ["score", "--model=world"]):
        command(*arguments, "uses.tsv", *small, cwd=world, database_url=url)
    certain, _, _, matrix, uses = answers("tables", url)
    assert (certain[0][0], uses[0][0]) == ("rock", "bank")
    assert {sense for _, sense, _ in matrix} == {"rock.music", "rock.stone", ""}


def test_the_references_are_complete():
    groups = typer.main.get_command(app).commands
    names = [
        f"{name} {sub}".strip() for name, group in groups.items() for sub in getattr(group, "commands", [""])
    ]
    settings = [f"SENSEMILL_{setting.name.upper()}" for setting in fields(Settings)]
    kinds = ("mfs", "tag", "link", "score", "discover", "compare")
    columns = {column.name for kind in kinds for column in RESULTS[kind].c}
    expected = {"commands": names + settings, "tables": metadata.tables, "files": columns - set(RESULT_KEY)}
    assert [name for page, own in expected.items() for name in own if f"`{name}" not in text_of(page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
