"""Everything that can be done with verdicts. `sensemill.Client.desk` offers the same over HTTP."""

import dataclasses
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache

from db import browsing, verdicts
from sensemill.errors import InputError, NotFoundError
from sensemill.files.readers import label_table, labels_in
from sensemill.files.writing import FORMATS
from sensemill.resources.cleaning import REOPEN_SECONDS
from sensemill.review.verdicts import Agreement, Imported, Verdict, one_line
from sensemill.runs import Request, Run
from sensemill.scoring.job import SCORE
from workers.review import exports, labels
from workers.review.index import Indexes
from workers.review.items import Item, NewEntry, item_of
from workers.review.reports import Reports
from workers.review.sources import RunSources
from workers.service import intake
from workers.service.service import Service

NAME_CHARACTERS = 100


class Desk:
    """Gives, undoes, imports and exports verdicts."""

    def __init__(self, service: Service):
        self.service = service
        self.database = service.backend.database
        self.store = service.backend.store
        self.indexes = Indexes(self.database)
        self.reports = Reports(self.database)
        self._sources = lru_cache(16)(
            lambda run_id, language, age: RunSources(service.backend, run_id, language)
        )

    def item(self, run: Run, job: int, row: int) -> Item:
        with self.database.read() as connection:
            rows = browsing.rows(connection, run.kind, run.id, [job])
        if not 0 <= row < len(rows):
            raise NotFoundError(f"job {job} of run {run.id} has no row {row}")
        return item_of(run, rows[row], rows, self.sources(run.id, rows[row].language))

    def judge(
        self,
        run_id: int,
        job: int,
        answer: str,
        *,
        row: int = 0,
        reviewer: str,
        gloss: str = "",
        descriptor: str | None = None,
        pos: str = "",
    ) -> Verdict:
        """Give a verdict on a job's row, counted from 0. The last three describe an accepted new sense."""
        item = self.item(self.service.run(run_id), job, row)
        verdict = item.verdict(answer, checked_name(reviewer), NewEntry(gloss, descriptor, pos))
        with self.database.write() as connection:
            verdicts.add(connection, [verdict])
            return verdicts.newest(connection, 1, reviewer=verdict.reviewer, subjects=[verdict.subject])[0]

    def undo(self, verdict_id: int, *, reviewer: str) -> Verdict:
        with self.database.write() as connection:
            return verdicts.undo(connection, verdict_id, checked_name(reviewer))

    def agreement(self) -> list[Agreement]:
        with self.database.read() as connection:
            return verdicts.agreement(connection)

    def conflicts(self, start: int = 0, limit: int = 100) -> list[Verdict]:
        """The verdicts on up to `limit` subjects that reviewers answered differently."""
        with self.database.read() as connection:
            return verdicts.conflicts(connection, start, limit)[1]

    def sources(self, run_id: int, language: str) -> RunSources:
        return self._sources(run_id, language, time.monotonic() // REOPEN_SECONDS)

    def sample(self, request: Request, words: Sequence[str], size: int, seed: int, *, key: str = "") -> Run:
        """Start a score run on a random sample of each word's uses."""
        request = dataclasses.replace(request, kind=SCORE.name)
        uses = labels.draw(request, self.store, words, size, seed)
        title = request.title or f"Sample of {', '.join(words)[:200]} (seed {seed})"
        return self.service.submit(dataclasses.replace(request, title=title), intake.of_uses(uses), key=key)

    def import_labels(
        self, request: Request, data: bytes, name: str, *, reviewer: str, key: str = ""
    ) -> Imported:
        """Store labelled uses as one reviewer's verdicts. With a model, also start a run that scores them."""
        read = labels_in(label_table(data, name, request.encoding))
        given = labels.as_verdicts(read, request, self.store, checked_name(reviewer))
        run = None
        if request.model:
            request = dataclasses.replace(request, kind=SCORE.name, title=request.title or name)
            run = self.service.submit(request, intake.of_uses(label.use for label in read), key=key)
        with self.database.write() as connection:
            verdicts.add(connection, given)
        return Imported(len(given), run.id if run else None)

    def export(self, format: str = "tsv", *, kind: str = "", language: str = "") -> Iterator[bytes]:
        """A file of the verdicts that stand."""
        return FORMATS[format].chunks(exports.all_verdicts(self.database, kind, language))

    def new_senses(
        self, format: str = "wn-lmf", *, language: str = "", naming: str = "", extends: str = ""
    ) -> bytes:
        """The accepted new senses, as `wn-lmf` or `saldo`."""
        return exports.new_senses(self.service.backend, format, language, naming, extends)


def checked_name(reviewer: str) -> str:
    if name := one_line(reviewer, "a reviewer's name", NAME_CHARACTERS):
        return name
    raise InputError("a verdict needs a reviewer's name")
