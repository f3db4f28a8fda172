"""Reads a run's results, a page at a time."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, literal, select

from db import browsing
from db.tables import RESULT_KEY, RESULTS, jobs
from sensemill.jobs import JOBS
from sensemill.records import ID_COLUMNS

StoredRows = Sequence[Sequence[Any]]


class Results:
    """The results of one run. A run over uses gives each input row back, with the results beside it.

    With `jobs`, each row ends with its job's position. With `identity`, it ends with that of `db.browsing`,
    which `columns` leaves out.
    """

    def __init__(self, run: Row[Any], *, jobs: bool = False, identity: bool = False):
        self.run_id = run.id
        self._kind = run.kind
        self._table = RESULTS[run.kind]
        self._input = run.input_columns
        self.has_input = bool(self._input)
        self.ranked_by = JOBS[run.kind].ranked_by
        repeated = ("language", "word", "pos") if self._input else ()
        unasked = () if run.options.get("ids") else ID_COLUMNS
        self._own: list[Any] = [
            column for column in self._table.c if column.name not in (*RESULT_KEY, *repeated, *unasked)
        ]
        if jobs:
            self._own.append(self._table.c.position.label("job"))
        self.columns: dict[str, type] = {}
        for name in self._input:
            while name in self.columns or any(name == column.name for column in self._own):
                name = f"input_{name}"
            self.columns[name] = str
        self.columns |= {column.name: column.type.python_type for column in self._own}
        self._needs_jobs = bool(self._input) or (identity and browsing.has_text(run.kind))
        if identity:
            self._own += browsing.identity(run.kind)

    def of_jobs(self, connection: Connection, start: int, stop: int) -> StoredRows:
        """The rows of the jobs from `start` up to `stop`, in input order."""
        return self._rows(connection, lambda position: position.between(start, stop - 1))

    def at(self, connection: Connection, places: Sequence[tuple[int, int]]) -> StoredRows:
        """The rows of some items in that order, each given by its job and row. An entry has all its senses."""
        positions = sorted({job for job, _ in places})
        own = self._table.c
        ranks = own.rank if "rank" in own else literal(1)
        where = select(own.position, own.ordinal, ranks).where(
            own.run_id == self.run_id, own.position.in_(positions)
        )
        keys = connection.execute(where.order_by(own.position, own.ordinal)).all()
        items: dict[tuple[int, int], list[Any]] = {}
        rows = self._rows(connection, lambda position: position.in_(positions))
        for (job, ordinal, rank), row in zip(keys, rows, strict=True):
            if (rank or 1) == 1:
                item = items[job, ordinal] = []
            item.append(row)
        return [row for place in places for row in items.get(place, ())]

    def _rows(self, connection: Connection, is_wanted: Callable[[Any], ColumnElement[bool]]) -> StoredRows:
        position = self._table.c.position
        query = self._query().where(is_wanted(position)).order_by(position, self._table.c.ordinal)
        if self._needs_jobs:
            query = query.join(jobs, jobs.c.position == position)
            query = query.where(jobs.c.run_id == self.run_id, is_wanted(jobs.c.position))
        if not self._input:
            return connection.execute(query).all()
        place = self._input.index("text")
        rows = []
        for *own, text, packed in connection.execute(query.add_columns(jobs.c.text, jobs.c.cells)):
            cells = json.loads(packed)
            cells[place] = text or ""
            rows.append(cells + own)
        return rows

    def best(self, connection: Connection, start: int, count: int) -> StoredRows:
        """Ranked results, from place `start` in the whole run's ranking."""
        order = (browsing.rank(self._kind).desc().nulls_last(), *self._table.c["position", "ordinal"])
        return connection.execute(self._query().order_by(*order).offset(start).limit(count)).all()

    def records(self, rows: StoredRows) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def _query(self) -> Select[Any]:
        return select(*self._own).select_from(self._table).where(self._table.c.run_id == self.run_id)
