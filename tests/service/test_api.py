import hashlib
import json

import pytest

from sensemill.errors import InputError, NotFoundError
from sensemill.records import Use, Word
from tests import world as made_up
from tests.servers import rows_of

SMALL = {"lexicon": ["dictionary"], "vectors": ["world"]}


def test_submit_poll_and_fetch(server):
    words = ["rock", {"word": "bank", "pos": "Noun"}, "nothing"]
    reply = server.http.post("/runs", json={"words": words, "options": {"all_senses": True}, **SMALL})
    assert reply.status_code == 202
    path = f"/runs/{reply.json()['id']}"
    run = server.http.get(path, params={"wait": 60}).json()
    assert (run["state"], run["total"], run["done"], run["failed"]) == ("done", 3, 3, 0)
    first = server.http.get(f"{path}/results", params={"limit": 2}).json()
    assert ([row["job"] for row in first["rows"]], first["next"]) == ([0, 0, 1], 2)
    last = server.http.get(f"{path}/results", params={"start": 2}).json()
    assert ([row["status"] for row in last["rows"]], last["next"]) == (["function_word"], None)
    job = server.http.get(f"{path}/jobs/1").json()
    assert (job["state"], job["pos"], job["rows"][0]["sense"]) == ("done", "n", "bank.money")
    assert server.http.get(f"{path}/jobs/3").status_code == 404


def test_a_file_is_read_as_the_command_reads_it_and_results_stream(server):
    content = "My words\r\n\r\nWord;POS\r\n" + "rock;n\r\nfår;n\r\n" * 3000
    form = SMALL | {"options": json.dumps({"blind": True})}
    run = server.http.post("/runs/file", data=form, files={"file": ("a.csv", content.encode("cp1252"))}).json()
    assert "semicolons" in run["notices"][0]
    streamed = server.http.get(f"/runs/{run['id']}/export", params={"follow": True}).text
    assert [row["word"] for row in rows_of(streamed)] == ["rock", "får"] * 3000


def test_a_run_whose_resource_is_not_compiled_gets_its_id_at_once(server, tmp_path):
    (tmp_path / "new.tsv").write_text("sense\tword\nonly\tnovelty\n")
    run = server.client.submit(["novelty"], lang="en", lexicon=tmp_path / "new.tsv", vectors="world")
    assert [row["sense"] for row in server.client.rows(run.id)] == ["only"]


def test_a_resource_that_fails_to_compile_fails_the_run_visibly(server, tmp_path):
    (tmp_path / "bad.txt").write_text("rock 1 2\nbank 1\n")
    run = server.client.submit(["rock"], lexicon="dictionary", vectors=tmp_path / "bad.txt")
    run = server.client.wait(run.id)
    assert run.state == "failed"
    assert "bad.txt, line 2" in run.error
    assert server.client.job(run.id, 0).state == "failed"


def test_the_client_gives_a_data_frame(server):
    run = server.client.submit([Word("rock", "n"), "bank"], **SMALL)
    assert server.client.frame(run.id)["word"].tolist() == ["rock", "bank"]


def test_uses_as_json(server):
    uses = [Use("bank", next(made_up.uses("bank", topic, 1))) for topic in ("money", "river")]
    run = server.client.submit(
        uses, kind="score", lexicon="dictionary", model="world", options={"method": "paper"}
    )
    listed, unlisted = server.client.rows(run.id)
    assert (listed["text"], listed["sense"]) == (uses[0].text, "bank.money")
    assert listed["unlisted"] < unlisted["unlisted"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"words": []}, "holds no words"),
        ({"words": ["rock", " "]}, "words.1: the word is empty"),
        ({"words": ["a\0b"]}, "U+0000"),
        ({"words": [7]}, "words.0"),
        ({"words": ["rock"], "kind": "__init__"}, "the kind of job must be"),
        ({"words": ["rock"], "kind": "score"}, "reads uses"),
        ({"words": ["rock"], "options": {"colour": 1}}, "no option 'colour'"),
        ({"words": ["rock"], "lexicon": ["dictionary.tsv"]}, "cannot find the lexicon"),
        ({"words": ["rock"], "lang": "not a language"}, "not a language code"),
    ],
)
def test_a_bad_submission_is_refused_and_stores_nothing(server, body, message):
    before = server.client.runs(1)
    reply = server.http.post("/runs", json=SMALL | body)
    assert reply.status_code == 422
    assert message in reply.json()["detail"]
    assert [run.id for run in server.client.runs(1)] == [run.id for run in before]


def test_an_upload_must_have_its_hash_and_stay_in_its_folder(server):
    digest = hashlib.sha256(b"text").hexdigest()
    assert server.http.put(f"/uploads/{digest}", content=b"other").status_code == 422
    assert server.http.head(f"/uploads/{digest}").status_code == 404
    assert server.http.put(f"/uploads/{digest}", content=b"text").status_code == 204
    for name in ("../out", "/out", "a/../../out"):
        assert server.http.post("/uploads", json={"files": {name: digest}}).status_code == 422


def test_the_client_raises_the_library_s_errors(server):
    with pytest.raises(NotFoundError, match="no run 999999"):
        server.client.run(999_999)
    with pytest.raises(InputError, match="needs --model"):
        server.client.submit(["rock"], kind="link", lexicon="dictionary")
