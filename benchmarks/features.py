"""Every feature through the library, the command and HTTP, at three sizes.

    python -m benchmarks.features [FEATURE ...]

Each figure is one cold run: a new process, or a new server on SQLite with no broker. It runs from the input
file to the last row in hand. Resources are compiled beforehand, except where compiling is what is timed.
No job here has the encoder, whose cost `tagging` measures.
"""

import json
import random
import sys
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import sensemill
from benchmarks import inputs
from benchmarks.measuring import header, measured, measuring, row
from sensemill.files.streams import open_bytes
from sensemill.files.writing import FORMATS, Export
from sensemill.runs import InputFile, Request
from tests.servers import SENSEMILL, Server, environment

SIZES = (10, 10_000, 1_000_000)
LIBRARY = """
import json, pathlib, sys, sensemill
from sensemill.files.readers import read_uses, read_words
path, options = pathlib.Path(sys.argv[1]), json.loads(sys.argv[2])
"""


@dataclass
class Job:
    """A feature that is one run over a file."""

    kind: str
    call: str
    items: str
    resources: dict
    options: dict = field(default_factory=dict)
    sizes: tuple = SIZES


WORDS, USES = "(read_words(path), **options)", "(read_uses(path), **options)"
ITALIAN, SWEDISH = {"lexicon": "italian"}, {"lexicon": "saldo-file", "model": "sv", "encoder": "none"}
JOBS = {
    "mfs, English": Job("mfs", f"usual_senses{WORDS}", "wordnet", {}),
    "mfs, English, paper": Job("mfs", f"usual_senses{WORDS}", "wordnet", {}, {"method": "paper"}),
    "mfs, Italian": Job("mfs", f"usual_senses{WORDS}", "italian", ITALIAN, sizes=SIZES[:2]),
    "link, Swedish": Job("link", f"link{WORDS}", "sv", SWEDISH, sizes=SIZES[:2]),
    "score, English": Job("score", f"score{USES}", "uses", {"model": "en", "encoder": "none"}),
    "discover, Swedish": Job("discover", f"discover{WORDS}", "sv", SWEDISH, sizes=SIZES[:2]),
}


class Bench:
    def __init__(self, folder):
        self.folder, self._runs = folder, 0

    def settings(self, *, empty_store=False):
        """A new database each time, so that nothing stored can answer."""
        self._runs += 1
        settings = {"database_url": f"sqlite:///{self.folder}/{self._runs}.db"}
        settings |= {"home": self.folder / f"home-{self._runs}"} if empty_store else {}
        measured([SENSEMILL, "migrate"], env=environment(**settings))
        return settings

    def library(self, code, path="", options=None, **settings):
        command = [sys.executable, "-c", LIBRARY + code, path, json.dumps(options)]
        return measured(command, env=environment(**settings))[0]

    def command(self, *arguments, **settings):
        return measured([SENSEMILL, *arguments], env=environment(**settings))[0]

    def http(self, do, **settings):
        server = Server(**settings)
        try:
            with measuring(server.popen.pid) as taken:
                do(server.client)
        finally:
            server.kill()
        return taken

    def file(self, items, size):
        path = self.folder / f"{items}-{size}.tsv"
        if not path.exists():
            columns, rows = uses(size) if items == "uses" else (["word"], words(items, size))
            path.write_bytes(b"".join(FORMATS["tsv"].chunks(Export(dict.fromkeys(columns, str), [rows]))))
        return path

    def job(self, job, size):
        path, chosen = self.file(job.items, size), job.resources | job.options
        flags = [f"--{name}={value}" for name, value in chosen.items()]
        request = Request(
            kind=job.kind, options=job.options, **{kind: [ref] for kind, ref in job.resources.items()}
        )
        if size == SIZES[0]:  # the tables that a method derives once
            self.library(f"sensemill.{job.call}", path, chosen)
        return (
            self.library(f"sensemill.{job.call}", path, chosen),
            self.command(job.kind, path, *flags, "--out", self.folder / "out.tsv", **self.settings()),
            self.http(
                lambda client: fetch(client, client.start(request, InputFile(path.read_bytes(), "in"))),
                **self.settings(),
            ),
        )

    def compiling(self, kind, path):
        return (
            self.library(f"sensemill.load_{kind}(path)", path, **self.settings(empty_store=True)),
            self.command("resources", "add", kind, path, **self.settings(empty_store=True)),
            self.http(
                lambda client: client.add_resource(kind, [client.upload(path)]),
                **self.settings(empty_store=True),
            ),
        )

    def training(self, size):
        path = self.folder / "corpus.txt"
        with open_bytes(inputs.DATA / "corpora" / "de-novels.txt.xz") as file:
            path.write_bytes(b" ".join(file.read().split(b" ")[:size]))
        request = {"kind": "train", "lang": "de", "corpus": path, "options": {"name": "de"}}
        return (
            self.library(
                "sensemill.train(sensemill.load_corpus(path, language='de'))",
                path,
                **self.settings(empty_store=True),
            ),
            self.command("train", path, "--lang=de", "--name=de", **self.settings(empty_store=True)),
            self.http(
                lambda client: fetch(client, client.submit(**request)), **self.settings(empty_store=True)
            ),
        )

    def report(self, size):
        settings, scores = self.settings(), self.folder / "scores.jsonl"
        self.command(
            "score", self.file("uses", size), "--model=en", "--encoder=none", "--out", scores, **settings
        )
        code = (
            "from sensemill.evaluation.auc import auc_report\n"
            "rows = map(json.loads, path.open())\n"
            "auc_report((row['word'], '', row['senses'] == 'unlisted', row['unlisted']) for row in rows)"
        )
        return (
            self.library(code, scores),
            self.command("evaluate", "auc", 1, **settings),
            self.http(
                lambda client: fetch(client, client.submit(kind="report", options={"run": 1})), **settings
            ),
        )

    def export(self, size):
        settings, out = self.settings(), self.folder / "out.tsv"
        self.command("mfs", self.file("wordnet", size), "--out", out, **settings)
        return (
            None,
            self.command("runs", "export", 1, "--out", out, **settings),
            self.http(lambda client: sum(map(len, client.export(1))), **settings),
        )


def fetch(client, run):
    run = client.wait(run.id)
    assert run.done == run.total, run
    sum(map(len, client.export(run.id)))


def words(source, size):
    """Distinct words in random order, repeated only if there are too few."""
    found = list(
        sensemill.load_model(source).words if source == "sv" else sensemill.load_lexicon(source).lemmas()
    )
    random.Random(0).shuffle(found)
    return [[word] for word in islice(cycle(found), size)]


def uses(size):
    """Real sentences, a hundred for each word, with labels at random."""
    corpus, generator = sensemill.load_corpus(sensemill.load_model("en").corpus_id), random.Random(0)
    common = [number for number in range(100, len(corpus.words)) if corpus.uses[number] >= 100]
    generator.shuffle(common)
    found = corpus.sentences(
        corpus.sample(corpus.find([corpus.words[n] for n in common[: size // 100 + 1]]), 100).values
    )
    labelled = ([use.word, use.text, generator.choice(["unlisted", "listed"])] for use in cycle(found))
    return ["word", "text", "senses"], list(islice(labelled, size))


def cases(bench):
    for name, job in JOBS.items():
        for size in job.sizes:
            yield name, f"{size:,}", lambda job=job, size=size: bench.job(job, size)
    yield "compile SALDO", "131,019", lambda: bench.compiling("lexicon", inputs.SALDO)
    yield "compile GloVe", "50,000", lambda: bench.compiling("vectors", inputs.GLOVE)
    yield "train, German", "1,000,000", lambda: bench.training(SIZES[2])
    for name, sizes in (("report", SIZES[:2]), ("export", SIZES)):
        for size in sizes:
            yield name, f"{size:,}", lambda name=name, size=size: getattr(bench, name)(size)


def main():
    store = sensemill.Store()
    store.name("italian", inputs.lexicon("it").resource)
    store.name("saldo-file", inputs.lexicon("sv").resource)
    for language in ("en", "sv"):
        inputs.model(language)
    header("feature", "items", "library", "command", "HTTP")
    with TemporaryDirectory() as folder:
        for name, size, measure in cases(Bench(Path(folder))):
            if not sys.argv[1:] or any(wanted in name for wanted in sys.argv[1:]):
                row(name, size, *(f"{m.seconds:.1f} s, {m.megabytes:,.0f} MB" if m else "" for m in measure()))


if __name__ == "__main__":
    main()
