"""docker-compose.yml, as Compose reads it, with each service run as a plain process. No image is built."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from sensemill import Client
from tests.fleet.material import differences, ended, stored
from tests.servers import ROOT, SENSEMILL, Postgres, Process, command, free_port, program, until

SECRETS = {name: secrets.token_hex(24) for name in ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "WORKER_TOKEN")}


def config(variables):
    plugin = shutil.which("docker") and not subprocess.run(["docker", "compose", "version"]).returncode
    if not (plugin or any(map(shutil.which, ["docker-compose", "micromamba", "brew"]))):
        pytest.skip("Docker Compose is missing, and so is whatever could install it")
    compose = (
        ["docker", "compose"]
        if plugin
        else [program("docker-compose", brew="docker-compose", conda="docker-compose")]
    )
    arguments = [*compose, "--env-file", os.devnull, "config", "--format", "json"]
    environment = {name: os.environ.get(name, "") for name in ("PATH", "HOME")} | variables
    return subprocess.run(arguments, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = config(SECRETS)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    done = config({name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_nothing_is_open_to_other_machines(services):
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }


def test_the_image_gets_every_package():
    copied = {
        name
        for line in re.findall(r"^COPY (.+) \S+$", (ROOT / "Dockerfile").read_text(), re.M)
        for name in line.split()
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = {pattern.rstrip("*") for pattern in project["tool"]["setuptools"]["packages"]["find"]["include"]}
    assert copied >= {*packages, project["project"]["readme"]}
    assert all((ROOT / name).exists() for name in copied)


class Host:
    """Stands in for the engine: every service's name is loopback, and each port a free one."""

    def __init__(self, services, folder, stack):
        self.services, self._folder, self._stack = services, folder, stack
        given = services["postgres"]["environment"]
        assert given["POSTGRES_USER"] == "sensemill"
        self.postgres = Postgres("fsync=off", password=given["POSTGRES_PASSWORD"])
        stack.callback(self.postgres.remove)
        self.database = self.postgres.new_database(given["POSTGRES_DB"])
        self.ports = {"5432": self.postgres.port, "6379": free_port(), "8000": free_port()}

    def up(self, name):
        service = self.services[name]
        variables = {key: self._local(value) for key, value in service["environment"].items()}
        folders = [
            Path(sys.executable).parent,
            Path(program("initdb", apt="postgresql", brew="postgresql@17")).resolve().parent,
        ]
        path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
        environment = os.environ | variables | {"SENSEMILL_HOME": str(self._folder / name), "PATH": path}
        if arguments := [self._local(argument) for argument in service.get("command") or ()]:
            arguments = [SENSEMILL, *arguments] if "build" in service else [*arguments, "--bind", "127.0.0.1"]
            if "restart" not in service:
                subprocess.run(arguments, env=environment, check=True)
                return
            self._stack.callback(Process(arguments, env=environment).kill)
        _, *check = map(self._local, service["healthcheck"]["test"])
        until(lambda: subprocess.run(check, env=environment, capture_output=True).returncode == 0)

    def _local(self, text):
        text = re.sub(rf"\b({'|'.join(self.services)})(?=:\d)|^0\.0\.0\.0$", "127.0.0.1", text)
        return re.sub(r"\b(5432|6379|8000)\b", lambda port: str(self.ports[port[0]]), text)


def test_the_services_make_a_working_fleet(services, material, tmp_path):
    program("redis-server", apt="redis-server", brew="redis")
    with ExitStack() as stack:
        host = Host(services, tmp_path, stack)
        order = TopologicalSorter({name: service.get("depends_on", ()) for name, service in services.items()})
        for name in order.static_order():
            host.up(name)
        token = command("tokens", "create", "me", "--role=submit", database_url=host.database).stdout.strip()
        client, words = Client(f"127.0.0.1:{host.ports['8000']}", token), material.words(100, ["mi"])
        files = {"lexicon": material.home / "mi-words.txt", "vectors": material.home / "small.txt"}
        run = ended(client, client.submit(words, **files).id)
        assert not differences(stored(host.database, run.id), material.expected(words))
