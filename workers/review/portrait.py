"""One word as one run sees it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from db import browsing
from sensemill.language.spelling import key_of
from sensemill.records import Use
from sensemill.review.verdicts import UNLISTED
from sensemill.runs import Run
from workers.review.desk import Desk
from workers.review.items import UseItem, UsualSenseItem
from workers.review.sources import Line, RunSources, ShownSense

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
    senses: dict[str, ShownSense] = field(default_factory=dict)
    distributions: list[Distribution] = field(default_factory=list)
    links: Sequence[Any] = ()
    lines: Sequence[Line] = ()

    @property
    def verdict_kind(self) -> str:
        return browsing.review_of(self.run.kind).verdict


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
    sources = desk.sources(run.id, language)
    word = answered[0].word
    found.senses = {sense.id: sense for sense in sources.senses(word)}
    about = found.verdict_kind
    if about == "link":
        found.links = [row for row in answered if row.position == answered[0].position]
    else:
        found.links = [link for link in sources.links(word) if link.status == "ok"]
    # Prototypes of one sense stand together, so that no two lines of the diagram cross.
    places = list(dict.fromkeys(link.sense for link in found.links))
    found.links = sorted(found.links, key=lambda link: places.index(link.sense))
    if about == "use":
        found.lines = _grouped([_line(row) for row in answered[:_LINES]])
        found.distributions = [_of_uses(answered)]
        return found
    found.lines = _grouped(sources.concordance(word, _LINES))
    if about == "usual":
        found.distributions = _of_entries(found, answered, sources)
    elif found.links:
        found.distributions = [_of_links(found.links)]
    return found


def _of_entries(found: Portrait, rows: Sequence[Any], sources: RunSources) -> list[Distribution]:
    distributions = []
    for top in {(row.lemma, row.pos): row for row in rows if row.rank == 1}.values():
        answers = UsualSenseItem(found.run, top, rows, sources).ranking()
        known = {sense.id: sense for sense in sources.senses(top.lemma, top.pos, of_lemma=True)}
        for answer in answers:
            found.senses.setdefault(
                answer.sense, known.get(answer.sense, ShownSense(answer.sense, top.pos, answer.gloss))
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
    basis = f"{len(rows):,} scored uses"
    return Distribution("", f"the first {basis}" if len(rows) == _MOST_JOBS else basis, shares)


def _grouped(lines: Sequence[Line]) -> list[Line]:
    """The commonest sense first, and its clearest use first."""
    counts = Counter(line.answer for line in lines)
    return sorted(lines, key=lambda line: (-counts[line.answer], line.answer, -line.probability))


def _line(row: Any) -> Line:
    use = Use(row.word, row.text, start=row.found_start, end=row.found_end)
    answer = UseItem.proposed_in(row)
    return Line(use, answer, row.unlisted if answer == UNLISTED else row.probability)
