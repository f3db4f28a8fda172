"""`sensemill resources`: lexicons, vectors, models and corpora."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import Lang, Lexicon, Server
from cli.running import connect
from cli.terminal import say, show_table
from sensemill.errors import InputError
from sensemill.runs import ResourceInfo

app = Typer(help="List, add, export, verify and delete resources.")


@app.command("list")
def list_resources(server: Server = "") -> None:
    """What is stored, then what the catalogue can download."""
    _show(connect(server).resources())


@app.command()
def add(
    kind: Annotated[str, Argument(metavar="lexicon|vectors|model|corpus")],
    sources: Annotated[list[str], Argument(metavar="SOURCE...", help="Paths or catalogue names.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="What to call it from now on.")] = "",
    lang: Lang = "",
    server: Server = "",
) -> None:
    """Download and compile a resource now."""
    runs = connect(server)
    _show([runs.add_resource(kind, list(map(runs.reference, sources)), name=name, lang=lang)])


@app.command()
def export(
    model: Annotated[str, Argument(metavar="MODEL")],
    out: Annotated[Path, Argument(metavar="FILE")],
    format: Annotated[
        str,
        Option(
            metavar="word2vec|julia|senses", help="Every prototype, AdaGram.jl's file, or one vector a sense."
        ),
    ] = "word2vec",
    lexicon: Lexicon = None,
) -> None:
    """Write a model for other programs."""
    from sensemill.inputs.models import load_model

    opened = load_model(model)
    if format == "word2vec":
        opened.write_word2vec(out)
    elif format == "julia":
        opened.write_julia(out)
    elif format == "senses":
        from sensemill.linking.job import write_sense_vectors

        write_sense_vectors(out, opened, lexicon)
    else:
        raise InputError(f"the format must be word2vec, julia or senses, not {format!r}")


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
    for name in names:
        runs.delete_resource(name)


def _show(resources: list[ResourceInfo]) -> None:
    def row(info: ResourceInfo) -> list[object]:
        megabytes = round(sum(info.files.values()) / 1e6) if info.id else None
        return [" ".join(info.names), info.kind, info.language, info.id, megabytes, info.title, info.licence]

    show_table(["name", "kind", "language", "id", "MB", "title", "licence"], map(row, resources))
