"""Schemathesis sends what the OpenAPI description allows, and what it does not. No reply may be a 5xx."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from api.app import create_app
from tests.fleet.material import ended
from tests.servers import Server
from workers.settings import Settings

EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "5")


@pytest.mark.parametrize("value", ["NaN", "Infinity", '"\\ud800"'])
def test_an_option_that_cannot_be_stored_is_refused(material, postgres, value):
    app = create_app(Settings(home=material.home, database_url=postgres.new_database()), loopback=True)
    correction = f'{{"word": "a", "sense": "", "model": "m", "prototype": 1, "note": {value}}}'
    body = f'{{"words": ["a"], "options": {{"corrections": [{correction}]}}}}'
    reply = TestClient(app, "http://127.0.0.1").post(
        "/runs", content=body, headers={"content-type": "application/json"}
    )
    assert (reply.status_code, "option" in reply.json()["detail"]) == (422, True)


def test_no_request_gets_a_server_error(material, postgres, tmp_path):
    home = shutil.copytree(material.home, tmp_path / "home", ignore=shutil.ignore_patterns("sensemill.db*"))
    # A file in place of the folder keeps a catalogue name from starting a download. That gives a 507.
    (home / "downloads").touch()
    (tmp_path / "schemathesis.toml").write_text(
        '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "3xx", "4xx", "507"]\n'
    )
    server = Server(home=home, database_url=postgres.new_database())
    try:
        for _ in range(3):
            ended(server.client, server.client.submit(material.words(20), **material.request).id)
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        flags = ["--checks=not_a_server_error", "--phases=fuzzing", f"--max-examples={EXAMPLES}", "--seed=0"]
        flags += ["--suppress-health-check=all", "--request-timeout=120"]
        done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True)
    finally:
        server.kill()
    assert done.returncode == 0, done.stdout
    assert not [
        line["traceback"]
        for line in server.logged()
        if "traceback" in line and "downloads" not in line["message"]
    ]
