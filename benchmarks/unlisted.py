"""Regenerates the table of unlisted-sense AUCs in docs/accuracy.md.

    python -m benchmarks.unlisted

It uses the models named en, sv and ru, and trains any that the store lacks with the defaults.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks import inputs
from sensemill.evaluation.auc import AucRow, Judged, auc_report
from sensemill.evaluation.unlisted import against_labels, hidden_senses
from sensemill.files.readers import read_labels
from sensemill.scoring.job import ScoreOptions
from tests.modelled import default_inputs, scorer_for

PAGE = Path(__file__).parent.parent / "docs" / "accuracy.md"
BEGIN, END = "<!-- unlisted:begin -->", "<!-- unlisted:end -->"
GOLD = inputs.DATA / "gold"
HIDDEN, UNLISTED = ("hidden-sense", hidden_senses), ("unlisted", against_labels)
SETS = {
    "en": ("en-coarsewsd", None, [HIDDEN, UNLISTED]),
    "sv": ("sv-swewic", inputs.SALDO, [HIDDEN]),
    "ru": ("ru-axolotl", GOLD / "ru-axolotl-lexicon.tsv", [UNLISTED]),
}
HEADER = [
    "| set, metric | scored | chance | `paper` | `best`, no corpus | `best` | above 0.5: unlisted, listed |",
    "|---|---|---|---|---|---|---|",
]


def cell(row: AucRow) -> str:
    return f"{row.auc:.3f} ({row.low:.2f}–{row.high:.2f})"


def flagged(records: list[Judged]) -> str:
    """How many of the unlisted and of the listed uses one threshold takes."""
    scores = ([use.score or 0 for use in records if use.unlisted == side] for side in (True, False))
    return ", ".join(f"{sum(score > 0.5 for score in own) / len(own):.0%}" for own in scores)


def lines_of(language: str) -> Iterator[str]:
    name, path, protocols = SETS[language]
    opened = default_inputs(inputs.model(language), path)
    lexicon, model, vectors = opened.lexicon, opened.model, opened.vectors
    labels = read_labels(GOLD / f"{name}.tsv")
    scorers = [
        scorer_for(lexicon, model, ScoreOptions(method="paper")),
        scorer_for(lexicon, model, vectors=vectors),
        scorer_for(lexicon, model, vectors=vectors, corpora=opened.corpora),
    ]
    for metric, protocol in protocols:
        records = [protocol(labels, scorer) for scorer in scorers]
        reports = list(map(auc_report, records))
        scored = f"{1 - reports[-1].pooled.unscored / reports[-1].pooled.n:.0%}"
        means, pooled = (" | ".join(cell(getattr(r, level)) for r in reports) for level in ("total", "pooled"))
        yield f"| `{name}`, {metric} AUC | {scored} | 0.5 | {means} | |"
        yield f"| the same, pooled | {scored} | 0.5 | {pooled} | {flagged(records[-1])} |"


def main() -> None:
    table = "\n".join([BEGIN, *HEADER, *(line for language in SETS for line in lines_of(language)), END])
    print(table)
    page, found = re.subn(f"{BEGIN}.*{END}", lambda _: table, PAGE.read_text(), flags=re.DOTALL)
    if not found:
        raise SystemExit(f"{PAGE} lacks the markers {BEGIN} and {END}")
    PAGE.write_text(page)


if __name__ == "__main__":
    main()
