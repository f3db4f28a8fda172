import json
import os
import pty
import subprocess
from collections import Counter
from contextlib import suppress

import pytest

from tests.servers import ROOT, SENSEMILL, command, rows_of, until

COLUMNS = "language word lemma pos status rank sense probability basis gloss"
SMALL = ["--lexicon", "dictionary.tsv", "--vectors", "world"]


def test_the_example_on_real_wordnet():
    done = command("mfs", ROOT / "examples" / "words.txt")
    rows = {(row["word"], row["pos"]): row for row in rows_of(done.stdout)}
    assert done.stdout.split()[:10] == COLUMNS.split()
    assert rows["mice", "n"]["lemma"] == "mouse"
    assert "rodent" in rows["mouse", "n"]["gloss"]
    assert (rows["ice cream", "n"]["probability"], rows["ice cream", "n"]["basis"]) == (
        "1.0",
        "only listed sense",
    )
    assert rows["xyzzy", ""]["status"] == "unknown"


def test_order_duplicates_and_spelling_are_kept(world, database_url):
    words = ["rock", "nothing", "ROCK", "bank", "rock", "NULL", '"', "a\\b"]
    done = command("mfs", *SMALL, input="\n".join(words), cwd=world, database_url=database_url)
    assert [row["word"] for row in rows_of(done.stdout)] == words


def test_all_senses_sum_to_one():
    sums = Counter()
    for row in rows_of(command("mfs", "-", "--all-senses", input="bank\nplant\n").stdout):
        sums[row["word"], row["pos"]] += float(row["probability"])
    assert list(sums.values()) == pytest.approx([1] * 4)


def test_one_run_mixes_languages(world, tmp_path):
    (tmp_path / "de.tsv").write_text("sense\tword\nb1\tBank\n")
    german = ["--lexicon", f"de={tmp_path / 'de.tsv'}", "--vectors", f"de={tmp_path / 'de.txt'}"]
    (tmp_path / "de.txt").write_text("bank 1 0\ngeld 0 1\n")
    words = "word,language\n" + "bank,\nBank,DE\n" * 1500
    rows = rows_of(command("mfs", *SMALL, *german, input=words, cwd=world).stdout)
    assert [(row["language"], row["sense"]) for row in rows] == [("en", "bank.money"), ("de", "b1")] * 1500


def test_a_terminal_gets_a_table_and_no_escape_from_a_word(world, tmp_path):
    (tmp_path / "words").write_text("rock\n\x1b]0;title\x07[bold]x\n")
    ours, theirs = pty.openpty()
    arguments = [SENSEMILL, "mfs", tmp_path / "words", *SMALL]
    with subprocess.Popen(
        arguments, stdout=theirs, stderr=theirs, cwd=world, env=os.environ | {"COLUMNS": "150"}
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    assert b"rock." in shown
    assert b"[bold]x" in shown
    assert b"\t" not in shown
    assert b"\x1b]0" not in shown


@pytest.mark.parametrize(
    ("arguments", "words", "message"),
    [
        (["missing.txt"], "", "missing.txt: no such file"),
        ([], "\n\n", "standard input: the list holds no words"),
        (["--lexicon", "nowhere"], "rock", "cannot find the lexicon 'nowhere'"),
        (["--lexicon", "wordnet", "--lang", "de"], "rock", "not de"),
        (["--method", "worst"], "rock", "should be 'best' or 'paper'"),
        (["--out", "results.pdf"], "rock", "must end in one of"),
        (["uses.tsv", "--out", "uses.tsv"], "", "this is the input"),
        (["--server", "http://user:secret@127.0.0.1:1"], "rock", "cannot reach http://127.0.0.1:1"),
    ],
)
def test_bad_input_gets_one_line(world, arguments, words, message):
    done = command("mfs", *arguments, input=words, cwd=world, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr.splitlines()[-1]


def test_a_corrupt_resource_gets_one_line(world, tmp_path):
    (tmp_path / "vectors.txt").write_text("rock 1 0\nmusic 0 1\n")
    arguments = ["mfs", "--lexicon", world / "dictionary.tsv", "--vectors", tmp_path / "vectors.txt"]
    command(*arguments, input="rock", home=tmp_path)
    for manifest in tmp_path.glob("resources/*/manifest.json"):
        manifest.write_text("{")
    done = command(*arguments, input="rock", home=tmp_path, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "is damaged" in done.stderr


def test_runs_are_listed_shown_exported_and_deleted(world, database_url, tmp_path):
    def run(*arguments, **options):
        return command(*arguments, cwd=world, database_url=database_url, **options)

    first = run("mfs", *SMALL, input="rock\nbank\n").stdout
    assert [(row["id"], row["state"], row["done"]) for row in rows_of(run("runs", "list").stdout)] == [
        ("1", "done", "2")
    ]
    shown = json.loads(run("runs", "show", 1, "--json").stdout)
    assert shown["options"]["method"] == "best"
    assert shown["languages"][0]["resources"].keys() >= {"lexicon", "vectors"}
    assert run("runs", "export", 1).stdout == first
    run("runs", "export", 1, "--out", tmp_path / "out.jsonl", "--credits")
    assert "dictionary.tsv" in (tmp_path / "out.jsonl").read_text().splitlines()[0]
    run("runs", "delete", 1)
    assert "there is no run 1" in run("runs", "export", 1, check=False).stderr


def test_a_detached_run_finishes_by_itself(world):
    run = command("mfs", *SMALL, "--detach", input="rock\n", cwd=world).stdout.strip()
    until(lambda: json.loads(command("runs", "show", run, "--json").stdout)["state"] == "done")
    assert rows_of(command("runs", "export", run).stdout)[0]["status"] == "ok"


def test_a_server_gives_the_same_table_from_uploaded_files(world, server):
    arguments = {"input": "rock\nbank\nnothing\n", "cwd": world}
    here = command("mfs", *SMALL, "--all-senses", **arguments).stdout
    assert command("mfs", *SMALL, "--all-senses", "--server", server.url, **arguments).stdout == here


def test_evaluate_puts_baselines_beside_the_method(world):
    rows = rows_of(command("evaluate", "mfs", "uses.tsv", *SMALL, cwd=world).stdout)
    accuracy = {row["method"]: float(row["value"]) for row in rows if row["metric"] == "accuracy"}
    assert accuracy == {"best": 0.5, "first sense": 0.5, "chance": 0.5}


def test_first_sense_on_the_standard_english_set(data):
    rows = rows_of(command("evaluate", "mfs", data / "gold" / "en-raganato-all.tsv").stdout)
    accuracy = {row["method"]: float(row["value"]) for row in rows if row["metric"] == "accuracy"}
    assert accuracy["first sense"] == pytest.approx(0.652, abs=0.0005)
    assert accuracy["best"] >= 0.66
