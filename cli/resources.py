"""`sensemill resources`: lexicons, vectors, models, corpora and encoders."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from cli.options import Encoding, Lang, Lexicon, Server
from cli.running import connect, local_service
from cli.terminal import say, show_table
from sensemill.errors import InputError
from sensemill.mfs.job import MFS
from sensemill.runs import ResourceInfo, Runs

app = Typer(help="List, add, export, verify, delete and clean up resources.")


@app.command("list")
def list_resources(server: Server = "") -> None:
    """What is stored, then what the catalogue can download."""
    _show(connect(server).resources())


@app.command()
def add(
    kind: Annotated[str, Argument(metavar="lexicon|vectors|model|corpus|encoder")],
    sources: Annotated[list[str], Argument(metavar="SOURCE...", help="Paths or catalogue names.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="What to call it from now on.")] = "",
    lang: Lang = "",
    encoding: Encoding = "",
    server: Server = "",
) -> None:
    """Download and compile a resource now."""
    runs = connect(server)
    added = runs.add_resource(kind, list(map(runs.reference, sources)), name=name, lang=lang, encoding=encoding)
    for notice in added.notices:
        say(notice)
    _show([added])


@app.command()
def export(
    source: Annotated[str, Argument(metavar="MODEL|LEXICON")],
    out: Annotated[Path, Argument(metavar="FILE")],
    format: Annotated[
        str,
        Option(
            metavar="word2vec|julia|senses", help="Every prototype, AdaGram.jl's file, or one vector a sense."
        ),
    ] = "word2vec",
    lexicon: Lexicon = None,
    order: Annotated[
        int | None, Option(metavar="RUN", help="Write a lexicon with its senses in the order of this mfs run.")
    ] = None,
    server: Server = "",
) -> None:
    """Write a model for other programs, or a lexicon in a new order."""
    from sensemill.inputs.models import load_model

    if order is not None:
        _export_lexicon(source, out, connect(server), order)
        return
    opened = load_model(source)
    if format == "word2vec":
        opened.write_word2vec(out)
    elif format == "julia":
        opened.write_julia(out)
    elif format == "senses":
        from sensemill.linking.job import write_sense_vectors

        write_sense_vectors(out, opened, lexicon)
    else:
        raise InputError(f"the format must be word2vec, julia or senses, not {format!r}")


def _export_lexicon(ref: str, out: Path, runs: Runs, run_id: int) -> None:
    from sensemill import load_lexicon, write_ordered

    run = runs.run(run_id)
    if run.kind != MFS.name or run.state != "done":
        raise InputError(f"--order needs a finished mfs run, and run {run.id} is a {run.state} {run.kind} run")
    lexicon = load_lexicon(ref, language=run.languages[0].language if len(run.languages) == 1 else "")
    if (lexicon.language, lexicon.naming) not in [(part.language, part.naming) for part in run.languages]:
        raise InputError(f"run {run.id} did not rank the senses of {lexicon.meta['title']}")
    rows = map(json.loads, b"".join(runs.export(run.id, "jsonl", verdicts=True)).splitlines())
    write_ordered(lexicon, out, (row for row in rows if row["language"] == lexicon.language))


@app.command()
def verify() -> None:
    """Check every stored resource against its checksums."""
    from sensemill import Store

    store = Store()
    for id in store.ids():
        store.open(id).verify(thorough=True)
    say(f"All {len(store.ids())} stored resources are whole.")


@app.command()
def delete(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Names or ids.")], server: Server = ""
) -> None:
    """Remove stored resources. A trained model cannot be brought back."""
    runs = connect(server)
    needed_by = {key: info.needed_by for info in runs.resources() for key in [info.id, *info.names]}
    for name in names:
        dependents = "; ".join(needed_by.get(name, []))
        if dependents and sys.stdin.isatty():
            confirm(f"{name} is used by {dependents}. Delete it?", abort=True, err=True)
        runs.delete_resource(name)
        if dependents:
            say(
                f"{name} is deleted. Until it is added again, these lack their examples or senses: {dependents}"
            )


@app.command()
def clean() -> None:
    """Remove what nothing refers to any more, as commands, servers and workers do now and then."""
    from workers.queue.cleaning import clean

    say(f"Freed {clean(local_service().backend) / 1e6:,.0f} MB.")


def _show(resources: list[ResourceInfo]) -> None:
    def row(info: ResourceInfo) -> list[object]:
        megabytes = round(sum(info.files.values()) / 1e6) if info.id else None
        return [" ".join(info.names), info.kind, info.language, info.id, megabytes, info.title, info.licence]

    show_table(["name", "kind", "language", "id", "MB", "title", "licence"], map(row, resources))
