"""Regenerates the table of senses in context in docs/accuracy.md.

python -m benchmarks.context
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import inputs
from benchmarks.accuracy import SEMEVAL, lexicon_of, replace_section
from sensemill import score, tag, usual_senses
from sensemill.evaluation.bootstrap import over_words, ratio
from sensemill.evaluation.usual import words_of
from sensemill.files.readers import read_labels

BINS = 10


def accuracy(labels, senses):
    """The percentage of uses whose label is the given sense, with its interval."""
    _, words = np.unique([label.use.word for label in labels], return_inverse=True)
    hits = [sense in label.senses for label, sense in zip(labels, senses, strict=True)]
    return 100 * np.array(over_words(np.column_stack([np.bincount(words, hits), np.bincount(words)]), ratio))


def calibration_error(labels, rows):
    """Over the uses that have a row with a sense."""
    pairs = [
        (row.probability, row.sense in label.senses)
        for label, row in zip(labels, rows, strict=True)
        if row and row.sense
    ]
    probabilities, hits = np.array(pairs).T
    bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, hits - probabilities)).sum() / len(pairs)


def usual(labels, **keywords):
    firsts = {}
    for row in usual_senses(words_of(labels), **keywords):
        firsts.setdefault((row.word, row.pos), row.sense)
    return [firsts.get((label.use.word, label.use.pos)) for label in labels]


def tagged(labels, texts, **keywords):
    """For each use, the row of `tag` that has exactly its offsets."""
    rows = {(texts[int(row.document) - 1], row.start, row.end): row for row in tag(texts, **keywords)}
    return [rows.get((label.use.text, label.use.start, label.use.end)) for label in labels]


def cell(figure):
    return "{:.1f} ({:.1f}–{:.1f})".format(*figure)


def figures(name, *, raw):
    """Three accuracies and, if the `raw` sentences are to be tagged too, the cells for that."""
    labels = read_labels(inputs.DATA / "gold" / f"{name}.tsv")
    keywords = {"lang": name[:2], "lexicon": lexicon_of(name[:2])}
    texts = list(dict.fromkeys(label.use.text for label in labels))
    with TemporaryDirectory() as folder:
        (corpus := Path(folder) / f"{name}.txt").write_text("\n".join(texts), "utf-8")
        own_text = usual(labels, corpus=corpus, **keywords)
    scored = [row.sense for row in score([label.use for label in labels], **keywords)]
    accuracies = [accuracy(labels, senses) for senses in (usual(labels, **keywords), own_text, scored)]
    if not raw:
        return accuracies, ["", ""]
    rows = tagged(labels, texts, **keywords)
    of_tag = accuracy(labels, [row and row.sense for row in rows])
    return accuracies, [cell(of_tag), f"{calibration_error(labels, rows):.3f}"]


def lines():
    yield "| set | `mfs` | `mfs` on its own text | `score` | `tag` on raw text | calibration error of `tag` |"
    yield "|---|---|---|---|---|---|"
    means = []
    for name in ["en-raganato-all", "sv-swewic", *SEMEVAL]:
        accuracies, of_tag = figures(name, raw=name not in SEMEVAL)
        yield f"| `{name}` | {' | '.join([*map(cell, accuracies), *of_tag])} |"
        means.append([figure[0] for figure in accuracies])
    yield f"| mean of these four | {' | '.join(f'{mean:.1f}' for mean in np.mean(means[-4:], axis=0))} | | |"


if __name__ == "__main__":
    replace_section("context", lines())
