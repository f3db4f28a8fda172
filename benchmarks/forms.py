"""How often the first row of `mfs` is a word form's usual reading. `benchmarks.accuracy` prints the table."""

import csv
from collections import Counter
from collections.abc import Iterator

from benchmarks import inputs
from sensemill import usual_senses
from sensemill.language.spelling import unified
from sensemill.language.tags import CLOSED_CLASSES, class_of


def is_right(row, label) -> bool:
    """A function word may also be marked by a lexicon's own closed class, and an auxiliary may be either."""
    marked = row.status == "function_word" or class_of(row.pos, row.language) in CLOSED_CLASSES
    if marked:
        return label["pos"] in ("function", "auxiliary")
    same_lemma = unified(row.lemma, row.language) == unified(label["lemma"], row.language)
    return row.status == "ok" and same_lemma and row.pos == {"auxiliary": "v"}.get(label["pos"], label["pos"])


def figures(language: str, labels: list[dict[str, str]]) -> tuple[float, float]:
    """The shares that are right and wrong, with each form weighted by the square root of its count."""
    lexicon, tally = inputs.lexicon(language), Counter()
    firsts = {}
    for row in usual_senses([label["word"] for label in labels], lang=language, lexicon=lexicon):
        firsts.setdefault(row.word, row)
    for label in labels:
        row = firsts[label["word"]]
        tally["right" if is_right(row, label) else row.status] += int(label["count"]) ** 0.5
    return tally["right"] / tally.total(), tally["ok"] / tally.total()


def lines() -> Iterator[str]:
    with (inputs.DATA / "gold" / "forms.tsv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    languages = list(dict.fromkeys(label["language"] for label in labels))
    columns = [figures(code, [label for label in labels if label["language"] == code]) for code in languages]
    yield f"| `forms` | {' | '.join(languages)} | mean |"
    yield f"|{'---|' * (len(languages) + 2)}"
    for name, shares in zip(("right", "wrong"), zip(*columns, strict=True), strict=True):
        cells = [f"{100 * share:.1f}" for share in [*shares, sum(shares) / len(shares)]]
        yield f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print(*lines(), sep="\n")
