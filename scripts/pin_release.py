"""python -m scripts.pin_release

Has this checkout write a small home, with every kind of run, resource and verdict, on SQLite and on
PostgreSQL. The archive goes to tests/releases, where later versions must open it.
"""

import json
import random
import shutil
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sensemill import __version__, load_lexicon
from tests import world
from tests.babelnet_server import KEY, BabelNetServer, Content
from tests.servers import Postgres, Server, command, program, rows_of

RELEASES = Path(__file__).parent.parent / "tests" / "releases"
RESOURCES = ["--lexicon", "dictionary", "--vectors", "vectors"]
MODELLED = [*RESOURCES, "--model", "world"]


def write_inputs(folder):
    (folder / "dictionary.tsv").write_text(world.dictionary())
    (folder / "more.tsv").write_text("sense\tword\tpos\tgloss\nrock.move\trock\tv\tmove to and fro\n")
    (folder / "corpus.txt").write_text(world.corpus())
    (folder / "words.txt").write_text("bank\nrock\nRivers\nxyzzy\n")
    generator = random.Random(0)
    lines = []
    for place, words in enumerate(world.TOPICS.values()):
        for word in words.split():
            numbers = [(axis == place) + generator.gauss(0, 0.2) for axis in range(6)]
            lines.append(" ".join([word, *(f"{number:.3f}" for number in numbers)]))
    (folder / "vectors.txt").write_text("\n".join([*lines, "rock 0 0 1 1 0 0", "bank 1 1 0 0 0 0"]))
    labels = [("bank", "money", "bank.money"), ("bank", "river", "unlisted")]
    labels += [("rock", topic, f"rock.{topic}") for topic in ("music", "stone")]
    rows = [f"{word}\t{text}\t{sense}" for word, topic, sense in labels for text in world.uses(word, topic, 4)]
    (folder / "uses.tsv").write_text("\n".join(["word\ttext\tsenses", *rows]))


def fill(folder, babelnet, **settings):
    """Make the runs and verdicts, and return what the commands then say of them."""
    run = partial(command, cwd=folder, **settings)
    run("resources", "add", "lexicon", "dictionary.tsv", "--name", "dictionary")
    run("resources", "add", "lexicon", "dictionary.tsv", "more.tsv", "--name", "merged")
    run("resources", "add", "vectors", "vectors.txt", "--name", "vectors")
    run("train", "corpus.txt", "--name", "world", *world.TRAINING)
    run("mfs", "words.txt", *RESOURCES, "--all-senses")
    run("link", "words.txt", *MODELLED, "--method", "paper")
    run("score", "uses.tsv", *MODELLED)
    run("discover", *MODELLED)
    run("evaluate", "auc", "4")
    run("mfs", "words.txt", *MODELLED, "--method", "paper")
    run("mfs", "--lexicon", "babelnet", input="otter\n", babelnet_url=babelnet.url, babelnet_key=KEY)
    run(
        "mfs",
        "--lexicon",
        "babelnet",
        input="heron\n",
        babelnet_url=babelnet.url,
        babelnet_key="no",
        check=False,
    )
    server = Server(**settings)
    try:
        desk, findings = server.client.desk, list(server.client.rows(5))
        desk.judge(2, 1, "rock.stone", reviewer="first")
        desk.judge(2, 1, "rock.music", reviewer="first")
        desk.judge(2, 1, "rock.stone", reviewer="second")
        desk.judge(3, 1, "unlisted", reviewer="first")
        desk.judge(4, 0, "bank.money", reviewer="first")
        missing = next(row for row in findings if row["kind"] == "missing sense")
        desk.judge(5, missing["job"], "accepted", reviewer="first", gloss="the side of a river")
    finally:
        server.kill()
    run("verdicts", "import", "uses.tsv", "--lexicon", "dictionary", "--reviewer", "second")
    run("link", "words.txt", *MODELLED, "--method", "paper")
    # A run that no worker has touched.
    server = Server(**settings, broker_url="redis://127.0.0.1:1/0")
    try:
        waiting = server.client.submit(["rock"], lexicon="dictionary", vectors="vectors")
        server.client.cancel(waiting.id)
    finally:
        server.kill()
    token = run("tokens", "create", "keeper", "--role", "admin").stdout.strip()
    runs = [
        json.loads(run("runs", "show", row["id"], "--json").stdout)
        for row in rows_of(run("runs", "list").stdout)
    ]
    for each in runs:
        judged = ["--verdicts"] if each["kind"] in ("mfs", "link", "score", "discover") else []
        each["rows"] = rows_of(run("runs", "export", each["id"], *judged).stdout)
    return {"runs": runs, "verdicts": rows_of(run("verdicts", "export").stdout), "token": token}


def main():
    postgres = Postgres()
    with TemporaryDirectory() as scratch, BabelNetServer(Content({"en": load_lexicon()})) as babelnet:
        folder = Path(scratch)
        home = folder / "home"
        write_inputs(folder)
        try:
            url = postgres.new_database()
            said = {"sqlite": fill(folder, babelnet, home=home)}
            said["postgresql"] = fill(folder, babelnet, home=home, database_url=url)
            dump = [program("pg_dump", brew="postgresql"), "--inserts", "--no-owner", "--no-privileges", url]
            sql = subprocess.run(dump, capture_output=True, check=True, text=True).stdout
        finally:
            postgres.remove()
        statements = [line for line in sql.splitlines() if not line.startswith(("\\", "--"))]
        (folder / "postgresql.sql").write_text("\n".join(statements))
        (folder / "expected.json").write_text(json.dumps(said))
        with closing(sqlite3.connect(home / "sensemill.db")) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        _leave_out_downloaded(home)
        with tarfile.open(RELEASES / f"{__version__}.tar.xz", "w:xz") as archive:
            for name in ("home", "postgresql.sql", "expected.json", "words.txt", "uses.tsv"):
                archive.add(folder / name, name, filter=_anonymous)


def _leave_out_downloaded(home):
    """WordNet and the vectors of the BabelNet runs are large, and not ours to ship."""
    for name in ("downloads", "digests", "resources/.partial"):
        shutil.rmtree(home / name, ignore_errors=True)
    for manifest in home.glob("resources/*/manifest.json"):
        if any(name in json.loads(manifest.read_text())["meta"]["title"] for name in ("WordNet", "WordLlama")):
            shutil.rmtree(manifest.parent)


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    main()
