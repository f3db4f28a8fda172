"""One word as one run sees it."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from db import browsing
from db.verdicts import key_of
from sensemill.review.verdicts import UNLISTED
from sensemill.runs import Run
from sensemill.tables.records import Use, Word
from workers.review.desk import Desk
from workers.review.evidence import Evidence, Line, Sense

_LINES = 40
_MOST_JOBS = 500


class Share(NamedTuple):
    answer: str
    share: float
    reason: str = ""


class Distribution(NamedTuple):
    """`row` is the result that a verdict on it is about."""

    title: str
    basis: str
    shares: list[Share]
    row: Any = None


@dataclass
class Portrait:
    """`rows` are the run's own. `links` and `lines` may have been worked out from its resources just now."""

    run: Run
    whole: bool
    rows: Sequence[Any] = ()
    senses: dict[str, Sense] = field(default_factory=dict)
    distributions: list[Distribution] = field(default_factory=list)
    links: Sequence[Any] = ()
    lines: Sequence[Line] = ()


def jobs_of(desk: Desk, run: Run, language: str, word: str) -> list[int]:
    index = desk.indexes.of(run)
    return np.unique(index.jobs[index.matching(word) & index.in_language(language)][:_MOST_JOBS]).tolist()


def portrait(desk: Desk, run: Run, language: str, word: str, job: int | None = None) -> Portrait:
    """A known `job` finds the word while a large run is still being indexed."""
    jobs = jobs_of(desk, run, language, word) or ([] if job is None else [job])
    with desk.database.read() as connection:
        rows = browsing.rows(connection, run.kind, run.id, jobs)
    rows = [row for row in rows if row.language == language and key_of(row.word) == key_of(word)]
    found = Portrait(run, desk.indexes.of(run).whole, [row for row in rows if row.word == word] or rows)
    if not (answered := [row for row in found.rows if row.status == "ok"]):
        return found
    evidence, word = desk.evidence(run.id, language), answered[0].word
    found.senses = {sense.id: sense for sense in evidence.senses(word)}
    if run.kind == "link":
        found.links = [row for row in answered if row.position == answered[0].position]
    else:
        found.links = [link for link in evidence.links(word) if link.status == "ok"]
    # Prototypes of one sense stand together, so that no two lines of the diagram cross.
    places = list(dict.fromkeys(link.sense for link in found.links))
    found.links = sorted(found.links, key=lambda link: places.index(link.sense))
    if run.kind == "score":
        found.lines = _grouped([_line(row) for row in answered[:_LINES]])
        found.distributions = [_of_uses(answered)]
        return found
    found.lines = _grouped(evidence.concordance(word, _LINES))
    if run.kind == "mfs":
        found.distributions = _of_entries(found, answered, evidence)
    elif found.links:
        found.distributions = [_of_links(found.links)]
    return found


def ranking(run: Run, row: Any, job_rows: Sequence[Any], evidence: Evidence) -> list[Any]:
    """The answers for every sense of a usual-sense row's entry, best first."""
    rows = [own for own in job_rows if own.position == row.position]
    if evidence.lexicon and not run.options["all_senses"]:
        rows = list(evidence.every_sense(Word(row.word, row.pos)))
    return [own for own in rows if (own.lemma, own.pos, own.status) == (row.lemma, row.pos, "ok")]


def examples_in(packed: str) -> list[Use]:
    return [Use("", text, start=start, end=end) for text, start, end in json.loads(packed or "[]")]


def _of_entries(found: Portrait, rows: Sequence[Any], evidence: Evidence) -> list[Distribution]:
    distributions = []
    for top in {(row.lemma, row.pos): row for row in rows if row.rank == 1}.values():
        answers = ranking(found.run, top, rows, evidence)
        known = {sense.id: sense for sense in evidence.senses(top.lemma, top.pos, of_lemma=True)}
        for answer in answers:
            found.senses.setdefault(
                answer.sense, known.get(answer.sense, Sense(answer.sense, top.pos, answer.gloss))
            )
        shares = [Share(answer.sense, answer.probability or 0, answer.explanation) for answer in answers]
        distributions.append(Distribution(top.pos, top.basis, shares, top))
    return distributions


def _of_links(links: Sequence[Any]) -> Distribution:
    shares = []
    for sense in dict.fromkeys(link.sense for link in links):
        own = [link for link in links if link.sense == sense]
        reason = "; ".join(f"prototype {link.prototype}" for link in own)
        shares.append(Share(sense or UNLISTED, sum(link.prior for link in own), reason))
    return Distribution("", f"the prototypes of {sum(link.uses for link in links):,} uses", shares)


def _of_uses(rows: Sequence[Any]) -> Distribution:
    counts = Counter(_line(row).answer for row in rows)
    shares = [Share(answer, count / len(rows), f"{count:,} of the uses") for answer, count in counts.items()]
    return Distribution("", f"{'the first ' * (len(rows) == _MOST_JOBS)}{len(rows):,} scored uses", shares)


def _grouped(lines: Sequence[Line]) -> list[Line]:
    """The commonest sense first, and its clearest use first."""
    counts = Counter(line.answer for line in lines)
    return sorted(lines, key=lambda line: (-counts[line.answer], line.answer, -line.probability))


def _line(row: Any) -> Line:
    use = Use(row.word, row.text, start=row.found_start, end=row.found_end)
    return Line(use, UNLISTED, row.unlisted) if row.unlisted >= 0.5 else Line(use, row.sense, row.probability)
