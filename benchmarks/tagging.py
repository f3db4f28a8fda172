"""The whole `tag` command, beside only encoding the same sentences with the base model in PyTorch.

    python -m benchmarks.tagging

SENSEMILL_TORCH_PYTHON names a Python that has torch and transformers. They cannot share ours, since they need
another version of tokenizers.
"""

import json
import os
import sys
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import inputs
from benchmarks.measuring import header, measured, row
from sensemill import Store, load_encoder
from sensemill.resources import catalogue
from sensemill.resources.cleaning import KEPT_SENSES
from sensemill.resources.download import download
from sensemill.text.documents import sentences_in

SENTENCES = 2000
FIRST_SENTENCES = 100
SKIPPED = 200_000  # sentences; nothing was tuned to those that follow
PYTORCH_SHARE = 8  # it is so slow that it reads only every eighth batch


def pytorch_seconds(model: Path, sentences: Path) -> dict[str, float]:
    script = Path(__file__).with_name("plain_encoding.py")
    python = os.environ.get("SENSEMILL_TORCH_PYTHON") or sys.exit(__doc__)
    return json.loads(measured([python, "-P", script, model, sentences, PYTORCH_SHARE])[1])


@contextmanager
def set_aside(path: Path):
    aside = path.rename(path.with_name(f"{path.name}-aside"))
    try:
        yield
    finally:
        aside.replace(path)


def main() -> None:
    store = Store()
    (corpus,) = (path for path in inputs.corpus_files("en") if "wiki" in path.name)
    texts = [
        " ".join(own.text.split()) for own in islice(sentences_in(corpus, ""), SKIPPED, SKIPPED + SENTENCES)
    ]
    words = sum(len(text.split()) for text in texts)
    with TemporaryDirectory() as folder:
        (text := Path(folder) / "text.txt").write_text("\n\n".join(texts), "utf-8")
        (page := Path(folder) / "page.txt").write_text("\n\n".join(texts[:FIRST_SENTENCES]), "utf-8")
        (short := Path(folder) / "short.txt").write_text(texts[0], "utf-8")
        command = [sys.executable, "-m", "cli", "tag", "--out", Path(folder) / "rows.tsv"]
        measured([*command, text])
        again, one = (measured([*command, path])[0] for path in (text, short))
        with set_aside(store.home / KEPT_SENSES / load_encoder().resource.id):
            first = measured([*command, page])[0]
        theirs = pytorch_seconds(
            download(catalogue.find(catalogue.default("encoder", "en")[0]), store.home / "downloads"), text
        )
    header(
        f"{len(texts):,} sentences, {words:,} words", "seconds", "words/s", "memory", "times as long as `tag`"
    )
    figures = (f"{again.seconds:.1f}", f"{words / again.seconds:,.0f}", f"{again.megabytes:,.0f} MB")
    row("`tag`, once its senses are encoded", *figures, "")
    for title, seconds in theirs.items():
        row(
            f"PyTorch, {title}",
            f"{seconds:.1f}",
            f"{words / seconds:,.0f}",
            "",
            f"{seconds / again.seconds:.1f}",
        )
    print(f"\nOne sentence takes {one.seconds:.1f} s.")
    print(f"With no sense encoded, {FIRST_SENTENCES} take {first.seconds:.0f} s and {first.megabytes:,.0f} MB.")


if __name__ == "__main__":
    main()
