"""One word as one run sees it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from db import browsing, verdicts
from db.subjects import Subjects
from sensemill.jobs import JOBS
from sensemill.language.spelling import key_of
from sensemill.mfs.job import Answer
from sensemill.records import Use, examples_in
from sensemill.review.verdicts import UNLISTED
from sensemill.runs import Run
from workers.review.desk import Desk
from workers.review.items import UseItem, UsualSenseItem
from workers.review.sources import Line, RunSources, ShownSense

_LINES = 40
_MOST_JOBS = 500
_SEARCHED_JOBS = 20_000


class Share(NamedTuple):
    answer: str
    share: float
    reason: str = ""
    examples: Sequence[Use] = ()
    listed: int | None = None  # its place in its entry


class Distribution(NamedTuple):
    """`row` is the result that a verdict on it is about."""

    title: str
    basis: str
    shares: list[Share]
    row: Any = None


@dataclass
class Portrait:
    """`rows` are the run's own. `links` and `lines` may have been worked out from its resources just now."""

    run: Run | None
    whole: bool = True
    rows: Sequence[Any] = ()
    senses: dict[str, ShownSense] = field(default_factory=dict)
    distributions: list[Distribution] = field(default_factory=list)
    links: Sequence[Any] = ()
    lines: Sequence[Line] = ()
    hidden: set[str] = field(default_factory=set)
    missing: Sequence[str] = ()  # the roles of resources that have been deleted

    @property
    def verdict_kind(self) -> str:
        return browsing.review_of(self.run.kind).verdict if self.run else "usual"


def runs_with(desk: Desk, outlines: Sequence[Any], word: str) -> list[Any]:
    """Those of `db.status.outlines` that have the word. A large run is searched once it has been opened."""
    small = [own for own in outlines if own.total <= _SEARCHED_JOBS and JOBS[own.kind].review]
    with desk.database.read() as connection:
        found = [
            browsing.runs_with(connection, kind, [own.id for own in small if own.kind == kind], word)
            for kind in {own.kind for own in small}
        ]
    ids = set().union(*found)
    for own in outlines:
        if own.total > _SEARCHED_JOBS and (index := desk.indexes.kept(own.id)) and index.matching(word).any():
            ids.add(own.id)
    return [own for own in outlines if own.id in ids]


def jobs_of(desk: Desk, run: Run, language: str, word: str) -> list[int]:
    index = desk.indexes.of(run)
    jobs = np.unique(index.jobs[index.matching(word) & index.in_language(language)][:_MOST_JOBS]).tolist()
    if jobs or run.total > _SEARCHED_JOBS:
        return jobs
    with desk.database.read() as connection:  # as the lemma of some other form
        return browsing.jobs_with(connection, run.kind, run.id, word)[:_MOST_JOBS]


def looked_up(sources: RunSources, rows: Sequence[Answer]) -> Portrait:
    """From a look-up with all senses, which no run holds."""
    found = Portrait(None, rows=rows)
    entries = defaultdict(list)
    for row in rows:
        if row.status == "ok":
            entries[row.lemma, row.pos].append(row)
    found.distributions = [_of_entry(found, answers[0], answers, sources) for answers in entries.values()]
    for lemma, _ in list(entries)[:1]:
        found.lines = _grouped(sources.placed(sources.concordance(lemma, _LINES)))
        found.senses = {sense.id: sense for sense in sources.senses(lemma)} | found.senses
    return found


def portrait(
    desk: Desk, run: Run, language: str, word: str, job: int | None = None, reviewer: str = ""
) -> Portrait:
    """A known `job` finds the word while a large run is still being indexed.

    Of a sample, a `reviewer` sees only the uses that they have judged.
    """
    jobs = jobs_of(desk, run, language, word) or ([] if job is None else [job])
    with desk.database.read() as connection:
        rows = browsing.rows(connection, run.kind, run.id, jobs)
    rows = [
        row
        for row in rows
        if row.language == language and key_of(word) in (key_of(row.word), key_of(row.lemma))
    ]
    if reviewer and run.options.get("sample"):
        subject = Subjects(run)
        with desk.database.read() as connection:
            given = verdicts.standing(connection, reviewer=reviewer, subjects=list(map(subject, rows)))
        rows = [row for row in rows if subject(row) in {verdict.subject for verdict in given}]
    found = Portrait(run, desk.indexes.of(run).whole, [row for row in rows if row.word == word] or rows)
    if not (answered := [row for row in found.rows if row.status == "ok"]):
        return found
    sources = desk.sources(run.id, language)
    word = answered[0].word
    found.senses = {sense.id: sense for sense in sources.senses(word)}
    found.hidden = sources.hidden(word)
    found.missing = sources.missing
    for row in answered:  # the lexicon may be gone
        if row.sense and row.sense not in found.senses:
            found.senses[row.sense] = ShownSense(row.sense, gloss=row.gloss)
    about = found.verdict_kind
    if about == "link":
        found.links = [row for row in answered if row.position == answered[0].position]
    else:
        found.links = [link for link in sources.links(word) if link.status == "ok"]
    # Prototypes of one sense stand together, so that no two lines of the diagram cross.
    places = list(dict.fromkeys(link.sense for link in found.links))
    found.links = sorted(found.links, key=lambda link: places.index(link.sense))
    if about == "use":
        found.lines = _grouped(sources.placed([_line(row) for row in answered[:_LINES]]))
        found.distributions = [_of_uses(answered)]
        return found
    found.lines = _grouped(sources.placed(sources.concordance(word, _LINES)))
    if about == "usual":
        tops = {(row.lemma, row.pos): row for row in answered if row.rank == 1}.values()
        found.distributions = [
            _of_entry(found, top, UsualSenseItem(run, top, answered, sources).ranking(), sources)
            for top in tops
        ]
    elif found.links:
        found.distributions = [_of_links(found.links, found.senses)]
    return found


def _of_entry(found: Portrait, top: Any, answers: Sequence[Any], sources: RunSources) -> Distribution:
    for sense in sources.senses(top.lemma, top.pos, of_lemma=True):
        found.senses.setdefault(sense.id, sense)
    for answer in answers:
        found.senses.setdefault(answer.sense, ShownSense(answer.sense, top.pos, answer.gloss))
    shares = [
        Share(own.sense, own.probability or 0, own.explanation, examples_in(own.examples), own.listed)
        for own in answers
    ]
    return Distribution(top.pos, top.basis, shares, top)


def _of_links(links: Sequence[Any], senses: Iterable[str]) -> Distribution:
    shares = []
    for sense in dict.fromkeys([*(link.sense for link in links), *senses]):
        own = [link for link in links if link.sense == sense]
        reason = "; ".join(f"prototype {link.prototype}" for link in own) or "nothing links to it"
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
