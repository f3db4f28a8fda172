"""`tag` as a stored run: in the command, over HTTP and in a fleet."""

import subprocess
from pathlib import Path

import pytest

from sensemill import tag
from tests.fleet.material import ended
from tests.servers import SENSEMILL, Fleet, command, environment, rows_of

TEXTS = {"a.txt": "We sat on the bank of the river. So it is.", "b.txt": "The bank lent her money."}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "texts" / name).write_text(text)
    return tmp_path


def figures(rows):
    return [
        (Path(row["document"]).name, int(row["start"]), row["sense"], float(row["probability"])) for row in rows
    ]


def test_the_command_gives_the_librarys_rows_and_conllu(folder, database_url):
    rows = rows_of(command("tag", "texts", cwd=folder, database_url=database_url).stdout)
    assert " ".join(rows[0]).startswith(
        "document sentence start end word lemma pos status sense probability unlisted gloss"
    )
    assert figures(rows) == figures(row._asdict() for row in tag(folder / "texts"))
    command("runs", "export", 1, "--out", "out.conllu", cwd=folder, database_url=database_url)
    written = (folder / "out.conllu").read_text()
    assert written.count("# text = ") == 3 and written.count("Sense=") == len(rows)


def test_a_pipe_gets_rows_at_once_and_closing_it_ends_the_work(tmp_path):
    url = f"sqlite:///{tmp_path}/runs.db"
    (tmp_path / "long.txt").write_text("".join(f"It is river {number}.\n" for number in range(50_000)))
    script = f"{SENSEMILL} tag --conllu < long.txt | head -n 6"
    done = subprocess.run(
        ["sh", "-c", script], cwd=tmp_path, env=environment(database_url=url), capture_output=True, text=True
    )
    assert "# text = It is river 0." in done.stdout and "Traceback" not in done.stderr
    assert rows_of(command("runs", "list", database_url=url).stdout)[0]["state"] == "cancelled"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tag", "none.txt"], "cannot find the text"),
        (["tag", "texts/a.txt", "--out", "texts/a.txt"], "this is the input"),
        (["tag", "-"], "the text holds no words"),
        (["mfs", "texts/a.txt", "--out", "x.conllu"], "the name must end in"),
    ],
)
def test_bad_input_gets_one_line(folder, arguments, message):
    done = command(*arguments, cwd=folder, input=" ... ", check=False)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


def test_a_fleet_gives_the_laptops_rows(folder, postgres, home, tmp_path_factory):
    expected = figures(row._asdict() for row in tag(folder / "texts"))
    with Fleet(postgres, tmp_path_factory.mktemp("workers"), home=home) as fleet:
        fleet.add_worker()
        client = fleet.client
        run = ended(client, client.submit(kind="tag", files=folder / "texts").id)
        assert figures(client.rows(run.id)) == [pytest.approx(row, abs=1e-5) for row in expected]
        run = ended(client, client.submit(TEXTS["b.txt"], kind="tag").id)
        assert b"# text = The bank lent her money." in b"".join(client.export(run.id, "conllu"))
