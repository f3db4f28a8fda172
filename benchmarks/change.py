"""Regenerates the figures of `compare` in docs/accuracy.md.

python -m benchmarks.change
"""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import spearmanr

from benchmarks import inputs
from benchmarks.accuracy import replace_section
from sensemill import compare


def rows_of(name):
    with (inputs.DATA / "gold" / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def main() -> None:
    labelled = {row["word"]: float(row["change"]) for row in rows_of("no-change")}
    uses = rows_of("no-change-uses")
    with TemporaryDirectory() as folder:
        paths = {period: Path(folder) / f"{period}.txt" for period in sorted({use["period"] for use in uses})}
        for period, path in paths.items():
            path.write_text("\n".join(use["text"] for use in uses if use["period"] == period), "utf-8")
        earlier, later = paths.values()
        rows = compare(labelled, lang=uses[0]["language"], corpus=later, against=earlier, no_lexicon=True)
    found = {row.word: row.change for row in rows}
    pairs = np.array([(found[word] or 0, change) for word, change in labelled.items()])
    draws = np.random.default_rng(0).integers(len(pairs), size=(1000, len(pairs)))
    low, high = np.percentile([spearmanr(pairs[own]).statistic for own in draws], [2.5, 97.5])
    answered = sum(change is not None for change in found.values())
    figure = f"{spearmanr(pairs).statistic:.2f} ({low:.2f}–{high:.2f})"
    table = ["| set | words | answered | Spearman's correlation |", "|---|---|---|---|"]
    replace_section("change", [*table, f"| `no-change` | {len(pairs)} | {answered} | {figure} |"])


if __name__ == "__main__":
    main()
