"""Compiles a generated Wiktionary edition of 2 GB.

    python -m benchmarks.wiktionary

Each line is a real German entry, with the word and glosses of another from the German gloss list, and forms
of its own. As in the real edition, most entries are inflected forms.
"""

import gzip
import json
import os
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import inputs
from benchmarks.measuring import measured

SIZE = 2_000_000_000
FORMS = ("e", "en", "er", "es", "em")  # each has an entry too


def entries():
    with gzip.open(inputs.DATA / "lexicons" / "wiktextract" / "de-de-bench.jsonl.gz") as file:
        models = cycle([json.loads(line) for line in file])
    with gzip.open(inputs.DATA / "lexicons" / "de-wiktionary-glosses.txt.gz", "rt") as file:
        listed = [line.rstrip("\n").split("\t")[:2] for line in file]
    for suffix in ("", "chen", "lein"):
        for (word, glosses), model in zip(listed, models, strict=False):
            lemma = word + suffix
            senses = [model["senses"][0] | {"glosses": [gloss]} for gloss in glosses.split(" | ")]
            forms = [{"form": lemma + ending, "tags": ["plural"]} for ending in FORMS]
            yield model | {"word": lemma, "senses": senses, "forms": forms, "translations": []}
            for form in forms:
                sense = {"glosses": [f"Plural von {lemma}"], "form_of": [{"word": lemma}]}
                yield {"word": form["form"], "pos": model["pos"], "lang_code": "de", "senses": [sense]}


def main() -> None:
    with TemporaryDirectory() as folder:
        lines = 0
        with (path := Path(folder) / "edition.jsonl").open("wb") as file:
            for entry in entries():
                lines += bool(file.write(json.dumps(entry, ensure_ascii=False).encode() + b"\n"))
                if file.tell() >= SIZE:
                    break
        command = [sys.executable, "-m", "cli", "resources", "add", "lexicon", path, "--lang", "de"]
        taken, _ = measured(command, env=os.environ | {"SENSEMILL_HOME": folder})
        size = f"{path.stat().st_size / 1e9:.1f} GB in {lines:,} entries"
        print(f"{size}: {taken.seconds:.0f} s, {taken.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
