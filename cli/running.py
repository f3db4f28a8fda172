"""Submits a command's run, here or to a server, and sees it through."""

import dataclasses
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import typer

from cli.terminal import say, show_table, watching
from sensemill.errors import InputError, SensemillError
from sensemill.files import replacing
from sensemill.runs import RESOURCE_KINDS, Request, Run, split_language

if TYPE_CHECKING:
    from sensemill.client import Client
    from workers.service import Service

Runs: TypeAlias = "Service | Client"
File = tuple[bytes, str]

_TERMINAL_JOBS = 200
# To fit a terminal, the columns after a + are remarks in the cell before it.
_TERMINAL_COLUMNS = {
    "mfs": "word pos sense+status probability unlisted gloss+basis+explanation",
    "link": "word prototype prior sense+status probability neighbours",
    "score": "word sense+status unlisted text",
    "discover": "word kind+status share uses neighbours+suggestion_words",
}


def connect(server: str) -> Runs:
    if server:
        from sensemill.client import Client

        return Client(server)
    from workers.backend import Backend
    from workers.service import Service

    return Service(Backend.open(), own=True)


def request_of(kind: str, lang: str, options: dict[str, Any], **resources: Sequence[str] | None) -> Request:
    chosen: dict[str, Any] = {name: refs or () for name, refs in resources.items()}
    return Request(kind=kind, lang=lang, options=options, **chosen)


def read_input(path: Path | None) -> File:
    from sensemill import limits
    from sensemill.tables.reading import read_bytes

    if path and str(path) != "-":
        return read_bytes(path), str(path)
    if not path and sys.stdin.isatty():
        raise InputError("name a file, or pipe the input in")
    return sys.stdin.buffer.read(limits.TABLE_BYTES + 1), "standard input"


def do(
    request: Request, file: File | None, *, out: Path | None, server: str, detach: bool, **export: Any
) -> None:
    """What every job command does."""
    check_out(out, file[1] if file else None)
    if detach and out:
        raise InputError(
            "--detach leaves before there are results; write them later with `sensemill runs export`"
        )
    runs = connect(server)
    run = submit(runs, request, file)
    if detach:
        leave_running(run, server)
        return
    run = finish(runs, run)
    deliver(runs, run, out, **export)
    require_success(runs, run)


def submit(runs: Runs, request: Request, file: File | None) -> Run:
    sent: dict[str, Any] = {kind: sendable(runs, getattr(request, kind)) for kind in RESOURCE_KINDS}
    request = dataclasses.replace(request, **sent, title=request.title or (Path(file[1]).name if file else ""))
    if file:
        return runs.submit_file(request, *file)
    return runs.submit(**dataclasses.asdict(request)) if hasattr(runs, "upload") else runs.submit(request)


def sendable(runs: Runs, refs: Iterable[str]) -> list[str]:
    """For a server, upload each local path and name the upload instead."""
    if not hasattr(runs, "upload"):
        return list(refs)
    from sensemill.resources import catalogue

    def sent(given: str) -> str:
        language, ref = split_language(given)
        if catalogue.find(ref) or not os.path.exists(path := Path(ref).expanduser()):  # noqa: PTH110 (never raises)
            return given
        return f"{language}=" * bool(language) + runs.upload(path)

    return [sent(ref) for ref in refs]


def leave_running(run: Run, server: str) -> None:
    if not server:
        quiet = subprocess.DEVNULL
        # -P keeps a db.py or api/ in the user's folder from being taken for ours.
        command = [sys.executable, "-P", "-m", "cli", "runs", "retry", str(run.id)]
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    print(run.id)


def finish(runs: Runs, run: Run) -> Run:
    try:
        with watching(run) as watch:
            watch(run := runs.wait(run.id, watch))
    except KeyboardInterrupt:
        if hasattr(runs, "upload"):
            say(f"Run {run.id} goes on at the server; see `sensemill runs show {run.id}`.")
        else:
            runs.cancel(run.id)
            say(f"Run {run.id} is stopped; `sensemill runs retry {run.id}` goes on from here.")
        raise typer.Exit(130) from None
    if run.state != "done":
        raise SensemillError(run.error or f"run {run.id} was cancelled")
    return run


def require_success(runs: Runs, run: Run) -> None:
    for job in runs.failures(run.id, limit=1) if run.failed else ():
        if run.total == 1:
            raise SensemillError(job.error)
        raise SensemillError(
            f"{run.failed:,} of {run.total:,} jobs failed, first {job.word!r}: {job.error}; "
            f"`sensemill runs retry {run.id}` tries them again"
        )


def check_out(out: Path | None, source: str | None = None) -> None:
    """Refuse a bad --out before the work, not after."""
    from sensemill.tables.writing import format_of

    if out:
        format_of(out)
        if not out.parent.is_dir():
            raise InputError("no such folder", out.parent)
        if source and out.resolve() == Path(source).resolve():
            raise InputError("this is the input; write the results to another file", out)


def deliver(runs: Runs, run: Run, out: Path | None, **options: Any) -> None:
    from sensemill.tables.writing import format_of

    if out or any(value is not False for value in options.values()) or not sys.stdout.isatty():
        with destination(out) as file:
            file.writelines(runs.export(run.id, format_of(out) if out else "tsv", **options))
        return
    page = runs.results(run.id, limit=_TERMINAL_JOBS)
    if page.rows:
        _show(run, page.rows)
    if page.next is not None:
        say(f"There is more: `sensemill runs export {run.id} --out FILE` writes all rows and columns.")


def _show(run: Run, rows: list[dict[str, Any]]) -> None:
    wanted = _TERMINAL_COLUMNS.get(run.kind, "").split() or [name for name in rows[0] if name != "job"]
    columns = {}
    for names in [spec.split("+") for spec in ["language"] * (len(run.languages) > 1) + wanted]:
        values = ((row[name] for name in names if (name, row[name]) != ("status", "ok")) for row in rows)
        if any(cells := [tuple(value for value in own if value not in (None, "")) for own in values]):
            columns[names[0]] = cells
    show_table(list(columns), zip(*columns.values(), strict=True))


@contextmanager
def destination(out: Path | None) -> Iterator[Any]:
    """A binary file that appears whole or not at all, or else standard output."""
    if out:
        with replacing(out) as scratch, scratch.open("wb") as file:
            yield file
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
