"""What a kind of job provides, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection

import sensemill
from db.jobs import Job
from sensemill.resources.resource import Resource
from workers.backend import Backend
from workers.choices import Choice

Rows = Sequence[tuple[Any, ...]]
"""One job's result, in the columns of its kind's table."""


@dataclass(frozen=True)
class Later:
    """A job to do again in the next round, after `until` (seconds since the epoch), and in order of `rank`.

    Jobs put off with equal values form batches of at most `size`.
    """

    rank: int = 0
    until: float = 0
    reason: str | None = None
    size: int = 1000


@dataclass(frozen=True)
class Task:
    """What the jobs of one run and language share. `resources` has ids, by kind."""

    backend: Backend
    language: str
    options: Any
    resources: Mapping[str, Sequence[str]]

    def resource(self, kind: str) -> str | None:
        return next(iter(self.resources.get(kind, ())), None)

    def arguments(self) -> dict[str, Any]:
        """The opened resources, as the keywords that a ranker, a linker, a scorer or a discoverer takes."""
        store = self.backend.store
        opened = {
            kind: [getattr(sensemill, f"load_{kind}")(id, store=store) for id in ids]
            for kind, ids in self.resources.items()
        }
        corpora = opened.pop("corpus", ())
        return {kind: only for kind, (only,) in opened.items()} | {
            "corpora": corpora,
            "options": self.options,
            "store": store,
        }


Work = Callable[[list[Job], int], Sequence[Rows | Later | str]]
"""Does a batch's jobs in the given round, which is 0 unless they were put off. A string is a job's error."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind of job.

    `options` is a dataclass that checks its values. `resolve` turns what the user chose into resources when
    a run is prepared. `start` opens them, and what it returns is kept for later batches and runs. `words`
    gives the jobs of a run that was submitted without any, and `notices` what to tell before it starts,
    within the transaction that stores its jobs.
    """

    options: Callable[..., Any]
    reads: Literal["words", "uses", "nothing"]
    takes: tuple[str, ...]
    resolve: Callable[[Choice, Any], Mapping[str, Sequence[Resource]]]
    start: Callable[[Task], Work]
    words: Callable[[Task], Iterable[str]] | None = None
    notices: Callable[[Task, Connection, int], Iterable[str]] = lambda task, connection, run_id: ()
    batch_size: int = 1000
