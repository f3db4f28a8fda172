"""Real servers and processes on free loopback ports, for tests and benchmarks."""

import csv
import io
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psycopg2
import redis
from filelock import FileLock

from sensemill import Client

ROOT = Path(__file__).parent.parent
SENSEMILL = Path(sys.executable).with_name("sensemill")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.03)
    return value


def program(name, *, apt=None, brew, conda=None):
    """A program's path, installed first if this machine lacks it."""
    local = ROOT / ".cache" / name

    def find():
        folders = [local / "bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
        folders += Path("/opt/homebrew/opt").glob("postgresql*/bin")
        return shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))

    # The suite runs in two processes, and a package manager allows only one.
    with FileLock(ROOT / ".cache" / "install.lock"):
        if not find():
            for command in install_commands(local, apt, brew, conda):
                subprocess.run(command, check=True)
    return find()


def install_commands(local, apt, brew, conda):
    if apt and shutil.which("apt-get"):
        sudo = ["sudo"] if os.geteuid() else []
        apt_get = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qy"]
        return [[*apt_get, "update"], [*apt_get, "install", "--no-install-recommends", apt]]
    if shutil.which("brew"):
        return [["brew", "install", brew]]
    return [["micromamba", "create", "-y", "-p", local, "-c", "conda-forge", conda or apt]]


class Process:
    """A process in a group of its own, so that a signal can reach its children too."""

    def __init__(self, command, **options):
        self._command, self._options = list(map(str, command)), options
        self._log = tempfile.TemporaryFile("ab+")  # noqa: SIM115 (lives as long as the object)
        self.start()

    def start(self):
        streams = {"stdin": subprocess.DEVNULL, "stdout": self._log, "stderr": self._log}
        self.popen = subprocess.Popen(self._command, start_new_session=True, **streams, **self._options)
        until(lambda: self.popen.poll() is not None or self.ready())
        assert self.popen.poll() is None, self.log

    def ready(self):
        return True

    @property
    def log(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode(errors="replace")

    def logged(self, words=""):
        """The lines of a JSON log whose message holds these words."""
        lines = (json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{"))
        return [line for line in lines if words in line["message"]]

    def terminate(self):
        """SIGTERM to the parent alone, as from Docker. Returns its exit status."""
        self.popen.terminate()
        return self.popen.wait(120)

    @contextmanager
    def frozen(self):
        self.signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal(signal.SIGCONT)

    def signal(self, number):
        if self.popen.returncode is None:  # or its number may be another process's by now
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.popen.wait()


class Postgres(Process):
    def __init__(self, *settings, password=""):
        """Only with a password does it take connections from other addresses than loopback."""
        self._login = f"sensemill:{password}" if password else "sensemill"
        initdb = Path(program("initdb", apt="postgresql", brew="postgresql@17")).resolve()
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="sensemill-postgres-")), free_port()
        owner = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses to run as root
        if owner:
            shutil.chown(self.folder, **owner)
        setup = [initdb, "-D", self.folder, "-U", "sensemill", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL, cwd=self.folder, **owner)
        if password:
            single = [initdb.with_name("postgres"), "--single", "-F", "-D", self.folder, "postgres"]
            query = f"ALTER ROLE sensemill PASSWORD '{password}'\n".encode()
            subprocess.run(single, input=query, check=True, capture_output=True, cwd=self.folder, **owner)
            (self.folder / "pg_hba.conf").write_text("host all all all scram-sha-256\n")
        flags = [
            f"--{setting}" for setting in ("listen_addresses=127.0.0.1", "unix_socket_directories=", *settings)
        ]
        command = [initdb.with_name("postgres"), "-D", self.folder, "-p", self.port, *flags]
        super().__init__(command, cwd=self.folder, **owner)

    def url(self, database="postgres"):
        return f"postgresql://{self._login}@127.0.0.1:{self.port}/{database}"

    def ready(self):
        with suppress(psycopg2.OperationalError), closing(psycopg2.connect(self.url())):
            return True

    def new_database(self, name=None):
        name = name or f"test_{secrets.token_hex(4)}"
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def kill(self):
        """Stop at once, as in a crash. Its children are in groups of their own, so it has to tell them."""
        self.popen.send_signal(signal.SIGQUIT)
        self.popen.wait()

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)


class Redis(Process):
    def __init__(self, *flags):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        server = program("redis-server", apt="redis-server", brew="redis", conda="redis-server")
        super().__init__([server, "--bind", "127.0.0.1", "--port", self.port, "--save", "", *flags])

    def flush(self):
        with redis.Redis.from_url(self.url) as connection:
            connection.flushall()

    def ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def environment(**settings):
    return os.environ | {f"SENSEMILL_{name.upper()}": str(value) for name, value in settings.items()}


def command(*arguments, input=None, cwd=None, check=True, **settings):
    """Run `sensemill` to its end. Other keywords are settings: home=... sets SENSEMILL_HOME."""
    done = subprocess.run(
        [SENSEMILL, *map(str, arguments)],
        input=input or "",
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=environment(**settings),
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def rows_of(tsv):
    return list(csv.DictReader(io.StringIO(tsv), delimiter="\t"))


class Server(Process):
    def __init__(self, *flags, cwd=None, **settings):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.client, self.http = Client(self.url), httpx.Client(base_url=self.url, timeout=120)
        super().__init__([SENSEMILL, "serve", "--port", port, *flags], env=environment(**settings), cwd=cwd)

    def ready(self):
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success


class Worker(Process):
    def __init__(self, *languages, concurrency=1, cwd=None, launcher=(SENSEMILL,), **settings):
        flags = [f"--lang={language}" for language in languages]
        command = [*launcher, "worker", "--concurrency", concurrency, *flags]
        super().__init__(command, env=environment(**settings), cwd=cwd)

    def ready(self):
        return len(self.logged("started")) > self._starts

    def start(self):
        self._starts = len(self.logged("started"))
        super().start()


class Fleet:
    """A server on a new database, and workers that share no disk with it. Use it in a `with` block."""

    def __init__(self, postgres, folder, **settings):
        self.postgres, self.redis, self._folder, self.workers = postgres, Redis(), Path(folder), []
        self.settings = {"database_url": postgres.new_database(), "broker_url": self.redis.url} | settings
        self.server = Server(**self.settings)
        self.client = self.server.client

    def add_worker(self, *languages, **options):
        own = {"home": self._folder / f"worker-{len(self.workers)}", "server": self.server.url}
        self.workers.append(Worker(*languages, **self.settings | own | options))
        return self.workers[-1]

    def sql(self, query, *parameters):
        with closing(psycopg2.connect(self.settings["database_url"])) as connection, connection:
            cursor = connection.cursor()
            cursor.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def holding(self, table):
        """Workers stop where they next touch this table. Yields a function that counts those who did."""
        with closing(psycopg2.connect(self.settings["database_url"])) as connection:
            connection.cursor().execute(f"LOCK TABLE {table}")
            waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
            yield lambda: self.sql(waiting, table)[0][0]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in [*self.workers, self.server, self.redis]:
            process.kill()
