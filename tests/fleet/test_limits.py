"""Input past a limit gets one clear line from a command that has far too little memory to hold it."""

import gzip
import io
import resource
import subprocess

import pytest
import xlsxwriter
from fastapi.testclient import TestClient

from api.app import create_app
from sensemill import limits
from tests.servers import SENSEMILL, environment
from workers.settings import Settings

MEMORY_BYTES = 2 << 30
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
LEXICON = '<LexicalResource><Lexicon language="mi">{}</Lexicon></LexicalResource>'


def endless_list():
    return gzip.compress(b"word\n" * (1 << 20), mtime=0) * 2000


def far_cell():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "word")
        sheet.write("XFD1048576", "far")
    return buffer.getvalue()


def entities():
    start = f'<!DOCTYPE LexicalResource [<!ENTITY e0 "word">{ENTITIES}]>'
    return (start + LEXICON.format('<Synset id="s"><Definition>&e10;</Definition></Synset>')).encode()


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("mfs", endless_list, "limit of 1,024 MiB"),
        ("mfs", far_cell, "its sheets span"),
        ("mfs", lambda: b"word\n" + b"a" * (limits.WORD_CHARACTERS + 1), "at most 500 characters"),
        ("resources add lexicon", entities, "entit"),
        ("resources add lexicon", lambda: LEXICON.format("<a>" * 1_000_000).encode(), "256 deep"),
        ("resources add vectors", lambda: b"1000000000 1000000000\nword " + bytes(400), "20,000"),
        ("resources add model", lambda: b"1000000000 1000000 5\n0.1 0.0\n30\n" + bytes(400), "cut off"),
    ],
)
def test_a_command_refuses(arguments, content, message, tmp_path):
    (path := tmp_path / "input").write_bytes(content())
    done = subprocess.run(
        [SENSEMILL, *arguments.split(), path],
        env=environment(home=tmp_path) | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert message in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("limit", "body"),
    [
        ("WORDS_PER_RUN", {"words": ["word"] * 6}),
        ("TEXT_CHARACTERS", {"kind": "score", "lang": "en", "uses": [{"word": "a", "text": "a b c d"}]}),
    ],
)
def test_the_server_refuses_and_stores_nothing(limit, body, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, limit, 5)
    http = TestClient(create_app(Settings(home=tmp_path), loopback=True), "http://127.0.0.1")
    reply = http.post("/runs", json=body)
    assert (reply.status_code, "at most 5" in reply.json()["detail"]) == (413, True)
    assert http.get("/runs").json() == []
