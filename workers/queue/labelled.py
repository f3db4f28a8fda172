"""Puts a score run's stored scores beside their labels."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from db import runs, status, verdicts
from db.results import Results
from db.subjects import Subjects
from sensemill.errors import InputError
from sensemill.evaluation.auc import Judged
from sensemill.files.headers import column_named
from sensemill.files.readers import senses_in
from sensemill.jobs import JOBS
from sensemill.language.spelling import key_of
from sensemill.review.verdicts import UNCLEAR, UNLISTED, found_unlisted
from sensemill.runs import Run
from workers.backend import Backend
from workers.queue.validity import Validities

_JOBS_AT_ONCE = 5000


def labelled_scores(backend: Backend, run_id: int) -> list[Judged]:
    """Each use with a clear label: a verdict, or else its own column `senses`. A column `group` is kept."""
    with backend.database.read() as connection:
        run = status.run(connection, run_id)
    review = JOBS[run.kind].review
    if run.state != "done" or not review or review.verdict != "use":
        raise InputError(f"run {run.id} is not a finished score run")
    if not (judged := list(_labelled(backend, run))):
        raise InputError(f"no use of run {run.id} has a label; give them a column `senses`, or import labels")
    return judged


def _labelled(backend: Backend, run: Run) -> Iterator[Judged]:
    database = backend.database
    outdated = Validities(backend).outdated(run)
    answers = defaultdict(list)
    with database.read() as connection:
        results = Results(runs.get(connection, run.id), identity=True)
        for subject, answer in verdicts.answers(connection, "use", outdated):
            answers[subject].append(answer)
    names = list(results.columns)
    given = names[: names.index("status")] if results.has_input else []
    label = column_named("senses", given)
    group = column_named("group", given)
    listed: dict[str, list[str]] = defaultdict(list)
    for word, senses in run.options["listed"].items():
        listed[key_of(word)] += senses
    subject_of = Subjects(run)
    for start in range(0, run.total, _JOBS_AT_ONCE):
        with database.read() as connection:
            page = results.of_jobs(connection, start, start + _JOBS_AT_ONCE)
        for cells in page:
            row = dict(zip(names, cells, strict=False))
            word = row["lemma"] or row["word"].strip()
            if judgements := answers.get(subject_of(cells)):
                unlisted = found_unlisted(judgements)
            else:
                unlisted = _is_unlisted(key_of(row["word"]), senses_in(row[label]), listed) if label else None
            if unlisted is not None:
                yield Judged(word, row[group].strip() if group else "", unlisted, row["unlisted"])


def _is_unlisted(word: str, label: list[str], listed: Mapping[str, Sequence[str]]) -> bool | None:
    if all(sense.casefold() == UNCLEAR for sense in label):
        return None
    senses = {sense for sense in label if sense.casefold() != UNLISTED}
    return senses.isdisjoint(listed.get(word, senses))
