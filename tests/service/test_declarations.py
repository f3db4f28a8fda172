"""A job's flags, keywords, schema, form and table all come from its declaration."""

import subprocess
import sys
from dataclasses import fields
from inspect import signature

import pytest
from typer.main import get_command

import sensemill
from cli.main import app
from sensemill import InputError
from sensemill.jobs import JOBS
from sensemill.options import shape_of
from tests.servers import command, rows_of

OFFERED = [kind for kind in JOBS.values() if kind.question]
MODELLED = ["--lexicon", "dictionary.tsv", "--model", "world", "--encoder", "none"]

# A new kind of job, with nothing but its declaration. A migration would make its table.
LETTERS = """
import sys
from dataclasses import dataclass
from typing import NamedTuple

from sensemill.jobs import JOBS
from sensemill.kinds import JobKind
from sensemill.options import Options, option

@dataclass(frozen=True, kw_only=True)
class LetterOptions(Options):
    each_worth: int = option(1, "What a letter counts.", ge=1)

class Letters(NamedTuple):
    word: str
    worth: int | None
    status: str = "ok"

JOBS["letters"] = JobKind(
    name="letters", title="Letters", summary="Count letters.", question="How long is each word?",
    reads="words", roles=(), options=LetterOptions, choose=lambda choice, options: {},
    open=lambda inputs, options: lambda words: [
        [Letters(word.word, len(word.word) * options.each_worth)] for word in words
    ],
    row=Letters, table="letters",
)

from db.tables import RESULTS
from workers.backend import Backend

with Backend.open().database.write() as connection:
    # In another order than the row's, as after a later migration.
    connection.exec_driver_sql(
        "CREATE TABLE IF NOT EXISTS letters (status, worth, word, run_id, position, ordinal)"
    )
if sys.argv[1] == "letters":
    from cli.main import main
    main()

from fastapi.testclient import TestClient
from api.app import create_app
from workers.settings import Settings

with TestClient(create_app(Settings.from_environment(), loopback=True), "http://127.0.0.1") as http:
    assert "What a letter counts." in http.get("/openapi.json").text
    assert 'name="each_worth"' in http.get("/desk/new").text
    page = http.post("/desk/new", data={"kind": "letters", "text": "crane", "each_worth": "100"})
    assert page.status_code == 200, page.text
    http.get("/runs/2?wait=60")
    assert "<td>500</td>" in http.get("/desk/runs/2").text
"""


def test_a_new_job_needs_only_its_declaration_and_table(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSEMILL_HOME", str(tmp_path))
    python = [sys.executable, "-c", LETTERS]
    done = subprocess.run(
        [*python, "letters", "--each-worth", "2"], input="bank", capture_output=True, text=True
    )
    assert rows_of(done.stdout) == [{"word": "bank", "worth": "8", "status": "ok"}], done.stderr
    done = subprocess.run([*python, "serve"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("kind", OFFERED, ids=lambda kind: kind.name)
def test_every_option_is_a_flag_a_keyword_a_field_and_in_the_schema(kind, server):
    names = {declared.name for declared in fields(kind.options)}
    flags = {parameter.name for parameter in get_command(app).commands[kind.name].params}
    assert names - flags <= {"corrections", "judged", "rejected", "sample"}
    function = getattr(sensemill, "usual_senses" if kind.name == "mfs" else kind.name)
    assert {*names, *kind.roles, "lang"} <= set(signature(function).parameters)
    schemas = server.http.get("/openapi.json").json()["components"]["schemas"]
    assert set(schemas[kind.options.__name__]["properties"]) == names
    form = server.http.get("/desk/new").text
    typed = [own for own in fields(kind.options) if own.name in flags and not shape_of(own).many]
    assert all(f'{own.name}"' in form for own in typed)


def test_the_library_takes_what_the_command_takes(world, monkeypatch):
    monkeypatch.chdir(world)
    links = sensemill.link(["rock"], lang="en", model="world", lexicon="dictionary.tsv", rho=0.6)
    rows = rows_of(command("link", "-", *MODELLED, "--lang=en", "--rho=0.6", input="rock").stdout)
    assert [link.sense for link in links] == [row["sense"] for row in rows] == ["rock.music", ""]
    early, late = (sensemill.usual_senses([("bank", "n")], method="paper", margin=margin) for margin in (0, 2))
    assert early[0].basis != late[0].basis


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"margin": 3}, "margin: should be less than or equal to 2"),
        ({"blind": 1}, "blind: should be a valid boolean"),
        ({"method": "magic"}, "method: should be 'best' or 'paper'"),
        ({"rho": 0.1}, "no option 'rho'"),
    ],
)
def test_a_wrong_option_has_one_message_everywhere(options, problem, server):
    with pytest.raises(InputError, match=problem):
        sensemill.usual_senses("bank", **options)
    with pytest.raises(InputError, match=problem):
        server.client.submit(["bank"], options=options)


@pytest.mark.parametrize("measure", ["mfs", "hidden"])
def test_an_evaluation_is_a_stored_run_here_or_on_a_server(measure, world, server):
    arguments = ["evaluate", measure, "uses.tsv", *MODELLED]
    here = rows_of(command(*arguments, cwd=world).stdout)
    there = rows_of(command(*arguments, "--server", server.url, cwd=world).stdout)
    (run,) = server.client.runs(1)
    assert [row.keys() for row in here] == [row.keys() for row in there]
    figure = "auc" if measure == "hidden" else "value"
    stored = [row[figure] for row in server.client.rows(run.id)]
    assert [float(row[figure]) for row in here] == pytest.approx(stored, abs=1e-4)
    assert server.http.get(f"/desk/runs/{run.id}").status_code == 200
