"""Everything that can be done with verdicts. `sensemill.Client.desk` offers the same over HTTP."""

import dataclasses
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from db import browsing, runs, verdicts
from sensemill.errors import InputError, NotFoundError
from sensemill.files.readers import label_table, labels_by_line
from sensemill.files.writing import FORMATS
from sensemill.resources.cleaning import REOPEN_SECONDS
from sensemill.review.verdicts import Agreement, Imported, Verdict, one_line
from sensemill.runs import Request, Run
from sensemill.scoring.job import SCORE
from workers.review import exports, importing, labels
from workers.review.index import Indexes
from workers.review.items import Item, NewEntry, item_of
from workers.review.reports import Reports
from workers.review.sources import RunSources, missing_roles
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
            lambda run_id, language, *age: RunSources.of_run(service.backend, run_id, language)
        )
        service.file_older_verdicts()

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
        headword: str = "",
        repeats: bool = False,
    ) -> Verdict:
        """Give a verdict on a job's row, counted from 0. The four after `reviewer` describe a new sense.

        With `repeats`, the same answer again is a verdict of its own, which an undo takes back.
        """
        item = self.item(self.service.run(run_id), job, row)
        verdict = item.verdict(answer, checked_name(reviewer), NewEntry(gloss, descriptor, pos, headword))
        with self.database.write() as connection:
            verdicts.add(connection, [verdict], repeats=repeats)
            return verdicts.newest(connection, 1, reviewer=verdict.reviewer, subjects=[verdict.subject])[0]

    def undo(self, verdict_id: int, *, reviewer: str) -> Verdict:
        with self.database.write() as connection:
            return verdicts.undo(connection, verdict_id, checked_name(reviewer))

    def adopt(self, verdict_id: int, *, reviewer: str) -> None:
        """Give another reviewer's verdict as one's own, as for a better wording of a new sense."""
        with self.database.write() as connection:
            if not (found := verdicts.standing(connection, id=verdict_id or -1)):
                raise NotFoundError(f"verdict {verdict_id} no longer stands")
            verdicts.add(connection, [found[0]._replace(reviewer=checked_name(reviewer), batch="")])

    def agreement(self) -> list[Agreement]:
        with self.database.read() as connection:
            return verdicts.agreement(connection)

    def conflicts(self, start: int = 0, limit: int = 100) -> list[Verdict]:
        """The verdicts on up to `limit` subjects on which no answer has the most votes."""
        with self.database.read() as connection:
            return verdicts.conflicts(connection, start, limit)[1]

    def sources(self, run_id: int, language: str) -> RunSources:
        with self.database.read() as connection:
            parts = [part for part in runs.languages_of(connection, run_id) if part.language == language]
        missing = [role for part in parts for role in self.missing(part)]
        return self._sources(run_id, language, time.monotonic() // REOPEN_SECONDS, *missing)

    def missing(self, part: Any) -> list[str]:
        """The roles of the deleted resources in one language of a run."""
        return missing_roles(part.resources or {}, self.store)

    def sample(self, request: Request, words: Sequence[str], size: int, seed: int, *, key: str = "") -> Run:
        """Start a score run on a random sample of each word's uses."""
        request = dataclasses.replace(request, kind=SCORE.name, options={**request.options, "sample": True})
        uses = labels.draw(request, self.store, words, size, seed)
        title = request.title or f"Sample of {', '.join(words)[:200]} (seed {seed})"
        return self.service.submit(dataclasses.replace(request, title=title), intake.of_uses(uses), key=key)

    def import_labels(
        self,
        request: Request,
        data: bytes,
        name: str,
        *,
        reviewer: str,
        key: str = "",
        preview: bool = False,
        confirmed: bool = False,
        score: bool = False,
    ) -> Imported:
        """Store labelled uses as one reviewer's verdicts or, with `preview`, only say what that would do.

        Unless `confirmed`, an import that would replace or reject anything is refused. With `score` or a
        model, it also starts a run that scores the uses.
        """
        read = labels_by_line(label_table(data, name, request.encoding))
        outcome, given, sound = importing.plan(self.service.backend, read, request, checked_name(reviewer))
        if preview:
            return outcome._replace(batch="")
        if outcome.changes and not confirmed:
            first = outcome.changes[0]
            problem = (
                f"{first.reason}. The file has {outcome.summary}; nothing is stored until you confirm that"
            )
            raise InputError(problem, name or "the file", first.line)
        if sound and (score or request.model):
            request = dataclasses.replace(request, kind=SCORE.name, title=request.title or name)
            run = self.service.submit(request, intake.of_uses(label.use for label in sound), key=key)
            outcome = outcome._replace(run=run.id)
        with self.database.write() as connection:
            verdicts.add(connection, given)
        return outcome

    def undo_import(self, batch: str, *, reviewer: str) -> int:
        """Remove an import's verdicts, so that those which it replaced stand again. Says how many."""
        with self.database.write() as connection:
            return verdicts.undo_import(connection, batch, checked_name(reviewer))

    def export(self, format: str = "tsv", *, kind: str = "", language: str = "") -> Iterator[bytes]:
        """A file of the verdicts that stand."""
        return FORMATS[format].chunks(exports.all_verdicts(self.database, kind, language))

    def new_senses(
        self, format: str = "wn-lmf", *, language: str = "", naming: str = "", extends: str = ""
    ) -> bytes:
        """The accepted new senses, as `wn-lmf`, `saldo` or a `table`."""
        return exports.new_senses(self.service.backend, format, language, naming, extends)


def checked_name(reviewer: str) -> str:
    if name := one_line(reviewer, "a reviewer's name", NAME_CHARACTERS):
        return name
    raise InputError("a verdict needs a reviewer's name")
