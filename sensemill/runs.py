"""What is asked of a run and what is known of it, the same on a laptop and over HTTP."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, Self

from sensemill.errors import SensemillError

RESOURCE_KINDS = ("lexicon", "vectors", "model", "corpus", "encoder")
ROLES = (*RESOURCE_KINDS, "against")
"""What a user can name for a run. `against` is a second corpus."""

NO_ENCODER = "none"
"""Stands in place of an encoder's name, to do without one."""

RunState = Literal["preparing", "running", "done", "cancelled", "failed"]
ACTIVE = ("preparing", "running")
JobState = Literal["queued", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True, kw_only=True)
class Request:
    """A submission without its words. A resource written `de=NAME` serves that language alone.

    `files` are the texts of a job that reads text: paths for a command, and uploads for a server.
    `encoding` is that of its list, texts, dictionary and corpus, where they are not UTF-8.
    """

    kind: str = "mfs"
    lang: str = ""
    lexicon: Sequence[str] = ()
    vectors: Sequence[str] = ()
    model: Sequence[str] = ()
    corpus: Sequence[str] = ()
    encoder: Sequence[str] = ()
    against: Sequence[str] = ()
    files: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    title: str = ""
    encoding: str = ""


class InputFile(NamedTuple):
    """A word list or a table as it was saved, and what to call it in messages."""

    data: bytes
    name: str


@dataclass(frozen=True, kw_only=True)
class LanguageProgress:
    """One language's share of a run. `resources` has the ids that it uses, by kind.

    `naming` is the family of its lexicon's sense ids, such as wordnet or saldo.
    """

    language: str
    total: int
    done: int
    failed: int
    resources: dict[str, list[str]]
    naming: str


@dataclass(frozen=True, kw_only=True)
class Run:
    """`waiting` says why nothing moves, and `activity` what a long job is doing. Times are ISO 8601."""

    id: int
    kind: str
    title: str
    state: RunState
    total: int
    done: int
    failed: int
    languages: list[LanguageProgress]
    options: dict[str, Any]
    version: str
    notices: list[str]
    credits: list[str]
    created_at: str
    finished_at: str | None = None
    error: str | None = None
    waiting: str | None = None
    activity: str | None = None
    earlier: int | None = None  # the run that this one repeats

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    def require_unbroken(self) -> None:
        """Raise if the run ended before all its jobs were tried."""
        if self.state in ("cancelled", "failed"):
            raise SensemillError(self.error or f"run {self.id} was cancelled")

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        run = cls(**document)
        return replace(run, languages=[LanguageProgress(**part) for part in document["languages"]])


@dataclass(frozen=True, kw_only=True)
class JobReport:
    """One job of a run, numbered from 0 in input order, with its rows or its error."""

    position: int
    language: str
    word: str
    pos: str
    state: JobState
    error: str | None = None
    rows: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ResultPage:
    """Rows in input order. Ask again from `next`, which is None once the run has no more to give."""

    rows: list[dict[str, Any]]
    next: int | None


@dataclass(frozen=True, kw_only=True)
class ResourceInfo:
    """A stored resource with the size of each of its files, or a catalogue entry, which has no id.

    `needed_by` names what would suffer if it were deleted, and `notices` say what happened as it was added.
    """

    kind: str
    title: str
    id: str = ""
    names: list[str] = field(default_factory=list)
    language: str = ""
    licence: str = ""
    files: dict[str, int] = field(default_factory=dict)
    needed_by: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Runs(Protocol):
    """What a command needs, whether it does the work itself or a server does."""

    remote: bool
    """Whether a run goes on when the caller has gone."""

    def reference(self, ref: str) -> str:
        """The name for a request of a resource that a user gave, which may be a path on this machine."""

    def start(self, request: Request, file: InputFile | None = None, *, key: str = "") -> Run:
        """Start a run. Starting twice under one `key` gives the same run."""

    def run(self, run_id: int) -> Run: ...

    def runs(self, limit: int = 50, before: int = 0) -> list[Run]:
        """The newest runs, or those whose id is below `before`."""

    def wait(self, run_id: int, watch: Callable[[Run], object] = ...) -> Run:
        """See the run through to its end, showing `watch` its progress."""

    def job(self, run_id: int, position: int) -> JobReport: ...

    def failures(self, run_id: int, start: int = 0, limit: int = 100) -> list[JobReport]: ...

    def results(self, run_id: int, start: int = 0, limit: int = 1000) -> ResultPage:
        """The rows of up to `limit` jobs, stopping at the first that is still to come."""

    def rows(self, run_id: int) -> Iterator[dict[str, Any]]:
        """Every row of a run in order, as they come."""

    def export(
        self,
        run_id: int,
        format: str = "tsv",
        *,
        follow: bool = False,
        credits: bool = False,
        verdicts: bool = False,
        max_unlisted: float = 1,
    ) -> Iterator[bytes]:
        """A file of the results stored so far or, with `follow`, of all as they come."""

    def cancel(self, run_id: int) -> Run: ...

    def retry(self, run_id: int, position: int | None = None) -> Run:
        """Do the failed jobs again, or one of them, and go on with a run that was stopped."""

    def delete(self, run_id: int) -> None: ...

    def resources(self) -> list[ResourceInfo]: ...

    def add_resource(
        self, kind: str, refs: Sequence[str], *, name: str = "", lang: str = "", encoding: str = ""
    ) -> ResourceInfo: ...

    def delete_resource(self, name: str) -> None: ...


def split_language(ref: str) -> tuple[str, str]:
    """`de=NAME` as its two parts. The language is empty for a resource that serves all."""
    match = re.fullmatch(r"([A-Za-z]{2,3})=(.+)", ref)
    return (match[1], match[2]) if match else ("", ref)
