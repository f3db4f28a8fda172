"""`sensemill verdicts`: what reviewers have judged."""

import dataclasses
import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from cli import running
from cli.options import Corpus, Lang, Lexicon, Method, Model, Out, Server
from cli.terminal import say, show_table
from sensemill.runs import RESOURCE_KINDS, Request
from sensemill.tags import read_language

if TYPE_CHECKING:
    from sensemill.review.remote import RemoteDesk
    from workers.review.desk import Desk

app = Typer(help="Export, compare and import verdicts, and draw samples to judge.")

Only = Annotated[str, Option("--lang", metavar="L", help="Only this language.")]


@app.command()
def export(
    kind: Annotated[Literal["usual", "link", "use", "finding"] | None, Option(help="Only this kind.")] = None,
    lang: Only = "",
    out: Out = None,
    server: Server = "",
) -> None:
    """Write the verdicts that stand."""
    from sensemill.tables.writing import format_of

    running.check_out(out)
    desk, format = _desk(running.connect(server)), format_of(out) if out else "tsv"
    with running.destination(out) as file:
        file.writelines(desk.export(format, kind=kind or "", language=read_language(lang)))


@app.command()
def senses(
    format: Annotated[
        Literal["wn-lmf", "saldo"], Option(help="A wordnet extension, or SALDO rows.")
    ] = "wn-lmf",
    lang: Only = "",
    naming: Annotated[str, Option(metavar="N", help="Only those judged in wordnet, oewn, saldo or so.")] = "",
    extends: Annotated[str, Option(metavar="ID:VERSION", help="The wordnet that wn is to extend.")] = "",
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here.")] = None,
    server: Server = "",
) -> None:
    """Write the new senses that reviewers accepted."""
    desk = _desk(running.connect(server))
    content = desk.new_senses(format, language=read_language(lang), naming=naming, extends=extends)
    with running.destination(out) as file:
        file.write(content)


@app.command()
def agreement(server: Server = "") -> None:
    """How far each two reviewers agree."""
    from sensemill.review.verdicts import Agreement

    show_table(Agreement._fields, _desk(running.connect(server)).agreement())


@app.command()
def conflicts(limit: Annotated[int, Option(min=1, max=1000)] = 100, server: Server = "") -> None:
    """The newest subjects that reviewers answered differently."""
    columns = ["kind", "language", "word", "pos", "prototype", "reviewer", "answer", "text"]
    found = _desk(running.connect(server)).conflicts(0, limit)
    show_table(columns, ([getattr(verdict, name) for name in columns] for verdict in found))


@app.command("import")
def import_labels(
    labels: Annotated[Path, Argument(metavar="LABELS", help="A table with word, text and senses.")],
    reviewer: Annotated[str, Option(metavar="NAME", help="Whose labels they are.  [default: yours]")] = "",
    lang: Lang = "",
    lexicon: Lexicon = None,
    model: Model = None,
    server: Server = "",
) -> None:
    """Store labelled uses as verdicts. With --model, also score them for a report."""
    runs = running.connect(server)
    request = _sent(runs, running.request_of("score", lang, {}, lexicon=lexicon, model=model))
    name = reviewer or ("" if server else getpass.getuser())
    imported = _desk(runs).import_labels(request, *running.read_input(labels), reviewer=name)
    say(f"Labels stored: {imported.labels:,}.")
    if imported.run:
        print(running.finish(runs, runs.run(imported.run)).id)


@app.command()
def sample(
    words: Annotated[list[str], Argument(metavar="WORD...")],
    model: Model = None,
    size: Annotated[int, Option(metavar="N", min=1, help="Uses of each word.")] = 50,
    seed: Annotated[int, Option(metavar="N", min=0, help="Another seed gives another sample.")] = 1,
    lang: Lang = "",
    lexicon: Lexicon = None,
    corpus: Corpus = None,
    method: Method = "best",
    server: Server = "",
) -> None:
    """Score a random sample of each word's uses, to be judged in the review pages. Prints the run's id."""
    runs = running.connect(server)
    request = running.request_of("score", lang, {"method": method}, lexicon=lexicon, model=model, corpus=corpus)
    print(running.finish(runs, _desk(runs).sample(_sent(runs, request), words, size, seed)).id)


def _desk(runs: running.Runs) -> "Desk | RemoteDesk":
    if hasattr(runs, "desk"):
        return runs.desk
    from workers.review.desk import Desk

    return Desk(runs)


def _sent(runs: running.Runs, request: Request) -> Request:
    sent: dict[str, Any] = {kind: running.sendable(runs, getattr(request, kind)) for kind in RESOURCE_KINDS}
    return dataclasses.replace(request, **sent)
