"""`sensemill runs`: every run that a command or a server has stored."""

import dataclasses
import json
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import Detach, MaxUnlisted, Out, RunId, Server
from cli.results import ResultFile
from cli.running import connect, finish, leave_running, require_success
from cli.terminal import say, show_table

app = Typer(help="List, show, export, cancel, retry and delete runs.")


@app.command("list")
def list_runs(limit: Annotated[int, Option(min=1, max=1000)] = 50, server: Server = "") -> None:
    """The newest runs."""
    columns = ["id", "kind", "state", "total", "done", "failed", "created_at", "title"]
    show_table(columns, ([getattr(run, name) for name in columns] for run in connect(server).runs(limit)))


@app.command()
def show(
    run_id: RunId,
    as_json: Annotated[bool, Option("--json", help="Everything, for programs.")] = False,
    server: Server = "",
) -> None:
    """A run's progress, what it rests on, and its first errors."""
    runs = connect(server)
    run = runs.run(run_id)
    if as_json:
        print(json.dumps(dataclasses.asdict(run), indent=2))
        return
    names = (
        "id",
        "kind",
        "title",
        "state",
        "waiting",
        "activity",
        "error",
        "created_at",
        "finished_at",
        "version",
    )
    facts = [(name, value) for name in names if (value := getattr(run, name))]
    facts += [
        (part.language, f"{part.done:,} of {part.total:,} done, {part.failed:,} failed")
        for part in run.languages
    ]
    facts += [("options", json.dumps(run.options, ensure_ascii=False)[:2000])]
    facts += [("rests on", credit) for credit in run.credits] + [("notice", notice) for notice in run.notices]
    facts += [
        ("failed", f"job {job.position}, {job.word}: {job.error}") for job in runs.failures(run_id, limit=20)
    ]
    show_table(["fact", "text"], facts)


@app.command()
def export(
    run_id: RunId,
    out: Out = None,
    credits: Annotated[bool, Option("--credits", help="Name the resources and licences in the file.")] = False,
    verdicts: Annotated[bool, Option("--verdicts", help="Add the reviewers' verdicts to each row.")] = False,
    max_unlisted: MaxUnlisted = None,
    server: Server = "",
) -> None:
    """Write a run's results, as far as it has come."""
    results = ResultFile(out, max_unlisted, credits, verdicts)
    results.check(of_text=True)
    runs = connect(server)
    run = runs.run(run_id)
    if run.state != "done":
        say(f"Run {run.id} is {run.state}: {run.done + run.failed:,} of {run.total:,} jobs have results.")
    results.write(runs, run)


@app.command()
def cancel(run_id: RunId, server: Server = "") -> None:
    """Stop a run and keep its results so far."""
    say(f"Run {run_id} is {connect(server).cancel(run_id).state}.")


@app.command()
def retry(
    run_id: RunId,
    job: Annotated[int | None, Option(metavar="N", min=0, max=2**31 - 2, help="Only this failed job.")] = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    """Do a run's failed jobs again, and go on with one that was stopped."""
    runs = connect(server)
    run = runs.retry(run_id, job)
    if detach:
        leave_running(run, server)
        return
    require_success(runs, finish(runs, run))
    say(f"Run {run_id} is done; `sensemill runs export {run_id}` writes its results.")


@app.command()
def delete(run_ids: Annotated[list[int], Argument(metavar="RUN...")], server: Server = "") -> None:
    """Remove runs with their results. Verdicts stay."""
    runs = connect(server)
    for run_id in run_ids:
        runs.delete(run_id)
