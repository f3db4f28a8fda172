"""The jobs of a run: what was asked, never changed afterwards."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from db import bulk
from db.tables import jobs
from sensemill.records import Label, Sentence, Use, Word


class Job(NamedTuple):
    """One word, use or sentence of a run, or a set of labels as its `text`. A document's name is a `word`."""

    position: int
    language: str
    word: str
    pos: str
    text: str | None = None
    start: int | None = None
    end: int | None = None
    cells: str | None = None

    def as_word(self) -> Word:
        return Word(self.word, self.pos, self.language)

    def as_use(self) -> Use:
        return Use(self.word, self.text or "", self.pos, self.language, self.start, self.end)

    def as_sentence(self) -> Sentence:
        number, conllu = json.loads(self.cells or "")
        return Sentence(self.text or "", self.word, number, self.start or 0, conllu, self.language)

    def as_labels(self) -> list[Label]:
        return [Label(Use(*use), tuple(senses)) for use, senses in json.loads(self.text or "[]")]


def add(connection: Connection, run_id: int, rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row has the first four fields of a job or, if it has a text, all of them."""
    columns = ["run_id", *Job._fields][: len(rows[0]) + 1]
    bulk.load(connection, jobs, columns, ((run_id, *row) for row in rows))


def fetch(connection: Connection, run_id: int, positions: Sequence[int]) -> list[Job]:
    """The jobs at the given rising positions."""
    first = positions[0]
    last = positions[-1]
    whole = last - first + 1 == len(positions)
    wanted = jobs.c.position.between(first, last) if whole else jobs.c.position.in_(positions)
    query = select(*jobs.c[Job._fields]).where(jobs.c.run_id == run_id, wanted).order_by(jobs.c.position)
    return list(map(Job._make, connection.execute(query).all()))


def of_language(connection: Connection, run_id: int, language: str, limit: int | None = None) -> list[Job]:
    query = (
        select(*jobs.c[Job._fields]).where(jobs.c.run_id == run_id, jobs.c.language == language).limit(limit)
    )
    return list(map(Job._make, connection.execute(query)))
