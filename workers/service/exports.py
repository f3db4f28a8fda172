"""What an export of a run's results can add or leave out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from db import jobs, verdicts
from db.database import Database
from db.results import StoredRows
from db.subjects import Subjects
from sensemill.errors import InputError
from sensemill.files.writing import Export
from sensemill.review.verdicts import ACCEPTED, Verdict, by_subject, consensus, prevailing
from sensemill.runs import Run
from sensemill.tagging.job import TaggedWord


def with_verdicts(database: Database, run: Run, export: Export, outdated: Sequence[int]) -> Export:
    """Put the verdicts in place of the identity that ends each row."""
    if run.state == "preparing":
        raise InputError(f"run {run.id} has no results yet")
    subject = Subjects(run)
    names = ["verdict", "reviewers", "judged_at"]
    if subject.kind == "finding":
        names += ["new_gloss", "new_descriptor", "new_headword"]
    while any(name in export.columns for name in names):  # a table of uses may be an earlier export
        names = [f"new_{name}" for name in names]

    def cells(given: Sequence[Verdict]) -> list[str]:
        reviewers = "; ".join(f"{verdict.reviewer}: {verdict.answer}" for verdict in given)
        chosen = prevailing(given)
        # Every reviewer's wording is kept, though only one holds.
        others = [own for own in given if chosen and own.answer == ACCEPTED and own.gloss != chosen.gloss]
        reviewers += "".join(f"; {own.reviewer} wrote: {own.gloss}" for own in others if own.gloss)
        entry = [chosen.gloss, chosen.descriptor, chosen.headword] if chosen else ["", "", ""]
        return [consensus(v.answer for v in given), reviewers, given[-1].created_at, *entry][: len(names)]

    def pages() -> Iterator[list[list[Any]]]:
        with database.read() as connection:
            joined = verdicts.subjects(connection, subject.kind)
        known = {joined[start : start + 16] for start in range(0, len(joined), 16)}
        left_out = set(outdated)
        blank = [""] * len(names)
        for page in export.pages:
            subjects = list(map(subject, page))
            with database.read() as connection:
                found = verdicts.standing(connection, subjects=list(known.intersection(subjects)))
            holding = (verdict for verdict in found if verdict.id not in left_out)
            added = {own: cells(given) for own, given in by_subject(holding).items()}
            pairs = zip(page, subjects, strict=True)
            yield [[*row[: -subject.width], *added.get(own, blank)] for row, own in pairs]

    return Export(export.columns | dict.fromkeys(names, str), pages(), export.credits)


def as_conllu(database: Database, run_id: int, pages: Iterable[tuple[range, StoredRows]]) -> Iterator[bytes]:
    """The sentences of each page of a tag run's jobs. Each row ends with its job's position."""
    from sensemill.tagging.conllu import conllu_of

    for positions, rows in pages:
        words = defaultdict(list)
        for *row, position in rows:
            words[position].append(TaggedWord(*row))
        with database.read() as connection:
            asked = jobs.fetch(connection, run_id, positions) if positions else []
        yield "".join(conllu_of(job.as_sentence(), words[job.position]) for job in asked).encode()


def without_unlisted(export: Export, most: float) -> Export:
    """A use without a score stays: nothing speaks against it."""
    if export.columns.get("unlisted") is not float:
        raise InputError("these results have no `unlisted` score to filter on")
    column = list(export.columns).index("unlisted")
    pages = ([row for row in page if (row[column] or 0) <= most] for page in export.pages)
    return Export(export.columns, pages, export.credits)
