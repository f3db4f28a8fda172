"""What the jobs of one run and language share, and what can become of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sqlalchemy import Row

from db.jobs import Job
from sensemill.inputs.opened import Inputs
from sensemill.jobs import kind_named
from sensemill.kinds import JobKind, Rows
from workers.backend import Backend

if TYPE_CHECKING:
    from sensemill.lexicons.babelnet import BabelNetClient


@dataclass(frozen=True)
class Later:
    """A job to do again in the next round, after `until` (seconds since the epoch), and in order of `rank`.

    Jobs put off with equal values form batches of at most `size`.
    """

    rank: int = 0
    until: float = 0
    reason: str | None = None
    size: int = 1000


Outcome = Rows | Later | str
"""A job's rows, when to try it again, or its error."""

Work = Callable[[list[Job], int], Sequence[Outcome]]
"""Does a batch's jobs in the given round, which is 0 unless they were put off."""


@dataclass(frozen=True)
class Task:
    """One language of a run. `resources` has ids, by role."""

    backend: Backend
    kind: JobKind
    language: str
    options: Any
    resources: Mapping[str, Sequence[str]]

    @classmethod
    def stored(cls, backend: Backend, language: str, row: Row[Any]) -> Self:
        """From what `db.runs.task_of` gives, with the verdicts that were in force when the run started."""
        kind = kind_named(row.kind)
        return cls(backend, kind, language, kind.options.of(row.options | row.verdicts), row.resources or {})

    def resource(self, role: str) -> str:
        """The id of the role's first resource, or nothing."""
        return next(iter(self.resources.get(role, ())), "")

    def inputs(self, *, paying: bool = True) -> Inputs:
        """The resources, opened anew. Unless `paying`, BabelNet gives only what is in its cache."""

        def client(home: Path) -> "BabelNetClient":
            from workers.babelnet import client_for

            return client_for(self.backend, paying=paying)

        return Inputs(self.language, dict(self.resources), self.backend.store, client)

    def items(self, jobs: Sequence[Job]) -> Sequence[Any]:
        """Stored jobs as their kind reads them."""
        match self.kind.reads:
            case "words":
                return [job.as_word() for job in jobs]
            case "uses":
                return [job.as_use() for job in jobs]
            case "text":
                return [job.as_sentence() for job in jobs]
            case "labels":
                return [job.as_labels() for job in jobs]
            case "scores":
                from workers.queue.labelled import labelled_scores

                return [labelled_scores(self.backend, self.options.run)]
            case "nothing":
                return [None]
