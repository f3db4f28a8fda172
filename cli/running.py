"""Submits a command's run, here or to a server, and sees it through."""

import dataclasses
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from cli.results import ResultFile
from cli.terminal import say, watching
from sensemill.errors import InputError, SensemillError
from sensemill.jobs import JOBS
from sensemill.runs import ROLES, InputFile, Request, Run, Runs

if TYPE_CHECKING:
    from workers.service.service import Service

_TITLE_CHARACTERS = 200


def connect(server: str) -> Runs:
    if server:
        from sensemill.client.runs import Client

        return Client(server)
    return local_service()


def local_service() -> "Service":
    """The service that does its own runs in this process."""
    from workers.backend import Backend
    from workers.service.service import Service

    return Service(Backend.open(), own=True)


def request_of(kind: str, lang: str, options: dict[str, Any], **resources: Sequence[str] | None) -> Request:
    chosen: dict[str, Any] = {name: refs or () for name, refs in resources.items()}
    return Request(kind=kind, lang=lang, options=options, **chosen)


def read_input(path: Path | None) -> InputFile:
    from sensemill import limits
    from sensemill.files.tables import read_bytes

    if path and str(path) != "-":
        return InputFile(read_bytes(path), str(path))
    if not path and sys.stdin.isatty():
        raise InputError("name a file, or pipe the input in")
    return InputFile(sys.stdin.buffer.read(limits.TABLE_BYTES + 1), "standard input")


def do(request: Request, file: InputFile | None, results: ResultFile, *, server: str, detach: bool) -> None:
    """What every job's command does."""
    kind = JOBS[request.kind]
    sources = [file.name] if file else request.files
    results.check(sources, of_text=kind.reads == "text")
    if detach and results.out:
        raise InputError(
            "--detach leaves before there are results; write them later with `sensemill runs export`"
        )
    runs = connect(server)
    title = ", ".join(Path(source).name for source in sources)[:_TITLE_CHARACTERS]
    run = runs.start(dataclasses.replace(for_runs(runs, request), title=title), file)
    if detach:
        leave_running(run, server)
        return
    if kind.reads == "text" and results.is_piped:
        run = _stream(runs, run, results)
    else:
        run = finish(runs, run)
        results.write(runs, run)
    require_success(runs, run)


def for_runs(runs: Runs, request: Request) -> Request:
    """The request with its resources as `runs` knows them. For a server, this uploads local paths."""
    refs: dict[str, Any] = {
        role: [runs.reference(ref) for ref in getattr(request, role)] for role in (*ROLES, "files")
    }
    return dataclasses.replace(request, **refs)


def leave_running(run: Run, server: str) -> None:
    if not server:
        quiet = subprocess.DEVNULL
        # -P keeps a db.py or api/ in the user's folder from being taken for ours.
        command = [sys.executable, "-P", "-m", "cli", "runs", "retry", str(run.id)]
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    print(run.id)


def finish(runs: Runs, run: Run) -> Run:
    with _interruptible(runs, run), watching(run) as watch:
        watch(run := runs.wait(run.id, watch))
    run.require_unbroken()
    return run


def _stream(runs: Runs, run: Run, results: ResultFile) -> Run:
    """Write the rows as they come. A reader that has had enough ends the work too."""
    with _interruptible(runs, run), watching(run) as watch:
        try:
            for chunk in results.chunks(runs, run, follow=True):
                sys.stdout.buffer.write(chunk)
                sys.stdout.buffer.flush()
                watch(runs.run(run.id))
        except BrokenPipeError:
            runs.cancel(run.id)
            raise
    return runs.wait(run.id)


@contextmanager
def _interruptible(runs: Runs, run: Run) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if runs.remote:
            say(f"Run {run.id} goes on at the server; see `sensemill runs show {run.id}`.")
        else:
            runs.cancel(run.id)
            say(f"Run {run.id} is stopped; `sensemill runs retry {run.id}` goes on from here.")
        raise typer.Exit(130) from None


def require_success(runs: Runs, run: Run) -> None:
    for job in runs.failures(run.id, limit=1) if run.failed else ():
        if run.total == 1:
            raise SensemillError(job.error)
        raise SensemillError(
            f"{run.failed:,} of {run.total:,} jobs failed, first {job.word!r}: {job.error}; "
            f"`sensemill runs retry {run.id}` tries them again"
        )
