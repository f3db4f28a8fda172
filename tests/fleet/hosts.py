"""A fleet on three hosts. test_hosts.py runs this in namespaces of its own, cut off from every network."""

import subprocess
import sys
from pathlib import Path

from sensemill import Client
from tests.fleet.material import Material, differences, ended, stored
from tests.servers import SENSEMILL, Fleet, Postgres, Process, Redis, Server, Worker, command, until

HUB = "192.0.2.1"


def run(line):
    subprocess.run(line.split(), check=True)


class Host:
    """A machine with its own name, network and disk, and a cable to the hub."""

    def __init__(self, name, number, folder):
        holder = Process(["unshare", "--net", "--mount", "--uts", "sleep", "3600"])
        pid = holder.popen.pid
        until(lambda: Path(f"/proc/{pid}/comm").read_text() == "sleep\n")
        self.name, self.folder, self.enter = name, folder, f"nsenter --target {pid} --net --mount --uts"
        run(f"ip link add {name} type veth peer name eth0 netns {pid}")
        run(f"ip addr add {HUB} peer 192.0.2.{number} dev {name}")
        self.plug("up")
        run(f"{self.enter} ip addr add 192.0.2.{number} peer {HUB} dev eth0")
        run(f"{self.enter} ip link set eth0 up")
        run(f"{self.enter} hostname {name}")
        run(f"{self.enter} mount -t tmpfs -o size=50m disk {folder}")  # which hides the server's home

    def plug(self, state):
        run(f"ip link set {self.name} {state}")

    def resize_disk(self, size):
        run(f"{self.enter} mount -o remount,size={size} {self.folder}")

    def worker(self, *languages, **settings):
        launcher = [*self.enter.split(), SENSEMILL]
        return Worker(*languages, launcher=launcher, home=self.folder / "worker", **settings)


class Hub(Fleet):
    """The server, PostgreSQL and Redis, all open to the hosts and all asking for a secret."""

    def __init__(self, material):
        self.material, self.workers = material, []
        self.postgres = Postgres("fsync=off", "listen_addresses=*", password="secret")
        self.redis = Redis("--bind", "0.0.0.0", "--requirepass", "secret")
        self.settings = {
            "database_url": self.postgres.new_database(),
            "broker_url": self.redis.url.replace("//", "//:secret@"),
            "lease_seconds": 1.5,
        }
        self.server = Server("--host", "0.0.0.0", home=material.home, **self.settings)
        assert self.server.http.get("/runs").status_code == 401
        self.client = Client(self.server.url, self._token("submit"))
        remote = self.settings | {"server": self.server.url, "token": self._token("worker")}
        self.for_workers = {name: str(value).replace("127.0.0.1", HUB) for name, value in remote.items()}

    def submit(self, words):
        return self.client.submit(words, **self.material.request).id

    def check(self, run_id, words):
        assert ended(self.client, run_id).done == len(words)
        assert not differences(stored(self.settings["database_url"], run_id), self.material.expected(words))

    def waits(self, run_id, reason):
        until(lambda: reason in (self.client.run(run_id).waiting or ""))

    def _token(self, role):
        return command("tokens", "create", role, "--role", role, **self.settings).stdout.strip()


def main(folder):
    run("ip link set lo up")
    (folder / "server").mkdir()
    material = Material(folder / "server")
    hub, north, south = Hub(material), Host("north", 2, folder), Host("south", 3, folder)
    try:
        south.resize_disk("16k")
        first = north.worker("mi", "yo", **hub.for_workers)
        second = south.worker("yo", "zu", **hub.for_workers)

        # What only the host with the full disk serves has to wait, and the run says why.
        words = material.words(6000)
        mixed = hub.submit(words)
        until(
            lambda: [part.done == part.total for part in hub.client.run(mixed).languages] == [True, True, False]
        )
        hub.waits(mixed, "No space left")
        south.resize_disk("50m")
        hub.check(mixed, words)
        assert {line["language"] for line in first.logged("stored a batch")} == {"mi", "yo"}
        assert "mi" not in {line["language"] for line in second.logged("stored a batch")}

        # North is cut off inside a transaction. South ends its session and does its share.
        words = material.words(6000, ["yo"])
        with hub.holding("usual_senses") as held:
            shared = hub.submit(words)
            until(lambda: held() == 2)
            north.plug("down")
        hub.check(shared, words)
        northern = material.words(100, ["mi"])
        alone = hub.submit(northern)
        hub.waits(alone, "no live worker serves mi")

        north.plug("up")
        hub.check(alone, northern)
        hub.check(shared, words)
    finally:
        hub.postgres.remove()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
