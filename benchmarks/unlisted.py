"""Regenerates the table of unlisted-sense AUCs in docs/accuracy.md.

    python -m benchmarks.unlisted

It uses the models named en, sv and ru, and trains any that the store lacks with the defaults.
"""

from collections.abc import Iterator

from benchmarks import inputs
from benchmarks.accuracy import replace_section
from sensemill.evaluation.auc import AucRow, Judged, auc_report
from sensemill.evaluation.unlisted import against_labels, hidden_senses
from sensemill.files.readers import read_labels
from sensemill.scoring.job import ScoreOptions
from sensemill.scoring.scorer import Scorer
from tests.modelled import default_inputs

GOLD = inputs.DATA / "gold"
HIDDEN, UNLISTED = ("hidden-sense", hidden_senses), ("unlisted", against_labels)
SETS = {
    "en": ("en-coarsewsd", None, [HIDDEN, UNLISTED]),
    "sv": ("sv-swewic", inputs.SALDO, [HIDDEN]),
    "ru": ("ru-axolotl", GOLD / "ru-axolotl-lexicon.tsv", [UNLISTED]),
}
HEADER = [
    "| set, metric | `paper` | `best`, only a model | `best`, no model | `best` with a model "
    "| above 0.5 with no model: unlisted, listed |",
    "|---|---|---|---|---|---|",
]


def cell(row: AucRow) -> str:
    return f"{row.auc:.3f} ({row.low:.2f}–{row.high:.2f})"


def flagged(records: list[Judged]) -> str:
    """How many of the unlisted and of the listed uses one threshold takes."""
    scores = ([use.score or 0 for use in records if use.unlisted == side] for side in (True, False))
    return ", ".join(f"{sum(score > 0.5 for score in own) / len(own):.0%}" for own in scores)


def lines_of(language: str) -> Iterator[str]:
    name, path, protocols = SETS[language]
    labels = read_labels(GOLD / f"{name}.tsv")
    model = inputs.model(language)
    scorers = [
        Scorer.of(default_inputs(model, path, encoder=[]), ScoreOptions(method="paper")),
        Scorer.of(default_inputs(model, path, encoder=[]), ScoreOptions()),
        Scorer.of(default_inputs(None, path, language=language), ScoreOptions()),
        Scorer.of(default_inputs(model, path), ScoreOptions()),
    ]
    for metric, protocol in protocols:
        records = [protocol(labels, scorer) for scorer in scorers]
        reports = list(map(auc_report, records))
        means, pooled = (" | ".join(cell(getattr(r, level)) for r in reports) for level in ("total", "pooled"))
        yield f"| `{name}`, {metric} AUC | {means} | |"
        yield f"| the same, pooled | {pooled} | {flagged(records[2])} |"


def main() -> None:
    replace_section("unlisted", [*HEADER, *(line for language in SETS for line in lines_of(language))])


if __name__ == "__main__":
    main()
