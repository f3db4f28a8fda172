"""Puts a score run's stored scores beside their labels."""

from collections.abc import Iterator, Mapping, Sequence

from db.verdicts import key_of
from sensemill.evaluation.auc import Judged
from sensemill.review.verdicts import UNCLEAR, UNLISTED
from sensemill.runs import Run
from sensemill.tables.reading import column_named
from workers.review.labels import judged_uses
from workers.service import Service


def labelled_scores(service: Service, run: Run) -> Iterator[Judged]:
    """Each use with a clear label: a verdict, or else its own column `senses`. A column `group` is kept."""
    verdicts, label, group = judged_uses(service.backend.database, run), None, None
    listed: dict[str, list[str]] = {}
    for word, senses in run.options["listed"].items():
        listed.setdefault(key_of(word), []).extend(senses)
    for number, row in enumerate(service.rows(run.id)):
        if not number:
            given = list(row)[: list(row).index("status")]
            label, group = column_named("senses", given), column_named("group", given)
        word = row["word"].strip()
        own = _is_unlisted(key_of(word), row[label].split(), listed) if label else None
        if (unlisted := verdicts.get(row["job"], own)) is not None:
            yield Judged(word, row[group].strip() if group else "", unlisted, row["unlisted"])


def _is_unlisted(word: str, label: list[str], listed: Mapping[str, Sequence[str]]) -> bool | None:
    if all(sense.casefold() == UNCLEAR for sense in label):
        return None
    senses = {sense for sense in label if sense.casefold() != UNLISTED}
    return senses.isdisjoint(listed.get(word, senses))
