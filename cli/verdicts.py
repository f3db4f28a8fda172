"""`sensemill verdicts`: what reviewers have judged."""

import getpass
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer, confirm

from cli import running
from cli.options import Corpus, Encoding, Lang, Lexicon, Method, Model, Out, Server
from cli.results import ResultFile, destination
from cli.terminal import say, show_table
from sensemill.errors import InputError
from sensemill.language.codes import read_language
from sensemill.scoring.job import SCORE

if TYPE_CHECKING:
    from sensemill.client.desk import RemoteDesk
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
    from sensemill.files.writing import format_of

    ResultFile(out).check()
    desk = _desk(server)
    format = format_of(out) if out else "tsv"
    with destination(out) as file:
        file.writelines(desk.export(format, kind=kind or "", language=read_language(lang)))


@app.command()
def senses(
    format: Annotated[
        Literal["wn-lmf", "saldo", "table"],
        Option(help="A wordnet extension, SALDO rows or a dictionary's rows."),
    ] = "wn-lmf",
    lang: Only = "",
    naming: Annotated[str, Option(metavar="N", help="Only those judged in wordnet, oewn, saldo or so.")] = "",
    extends: Annotated[str, Option(metavar="ID:VERSION", help="The wordnet that wn is to extend.")] = "",
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here.")] = None,
    server: Server = "",
) -> None:
    """Write the new senses that reviewers accepted."""
    desk = _desk(server)
    content = desk.new_senses(format, language=read_language(lang), naming=naming, extends=extends)
    with destination(out) as file:
        file.write(content)


@app.command()
def agreement(server: Server = "") -> None:
    """How far each two reviewers agree."""
    from sensemill.review.verdicts import Agreement

    show_table(Agreement._fields, _desk(server).agreement())


@app.command()
def conflicts(limit: Annotated[int, Option(min=1, max=1000)] = 100, server: Server = "") -> None:
    """The newest subjects on which no answer has the most votes."""
    columns = ["kind", "language", "word", "pos", "prototype", "reviewer", "answer", "text"]
    found = _desk(server).conflicts(0, limit)
    show_table(columns, ([getattr(verdict, name) for name in columns] for verdict in found))


@app.command("import")
def import_labels(
    labels: Annotated[Path, Argument(metavar="LABELS", help="A table with word, text and senses.")],
    reviewer: Annotated[str, Option(metavar="NAME", help="Whose labels they are.  [default: yours]")] = "",
    lang: Lang = "",
    lexicon: Lexicon = None,
    model: Model = None,
    score: Annotated[bool, Option("--score", help="Also score the uses, for a report.")] = False,
    yes: Annotated[bool, Option("--yes", help="Go on though verdicts are replaced or lines rejected.")] = False,
    encoding: Encoding = "",
    server: Server = "",
) -> None:
    """Store labelled uses as verdicts. It first says what it would add, replace and reject."""
    runs = running.connect(server)
    request = running.for_runs(runs, running.request_of(SCORE.name, lang, {}, lexicon=lexicon, model=model))
    request = replace(request, encoding=encoding)
    desk = _desk(server)
    file = running.read_input(labels)
    name = _name(reviewer, server)
    planned = desk.import_labels(request, *file, reviewer=name, preview=True)
    say(f"Labels: {planned.summary}.")
    for line, action, word, reason in planned.changes:
        say(f"{file.name}, line {line}: {action} {word}: {reason}")
    if planned.changes and not yes and not (sys.stdin.isatty() and confirm("Import?", err=True)):
        raise InputError("nothing is stored; mend the file, or pass --yes")
    imported = desk.import_labels(request, *file, reviewer=name, confirmed=True, score=score)
    if imported.batch:
        say(f"Stored. `sensemill verdicts undo-import {imported.batch}` takes it back.")
    if imported.run:
        print(running.finish(runs, runs.run(imported.run)).id)


@app.command("undo-import")
def undo_import(
    batch: Annotated[str, Argument(metavar="IMPORT", help="As the import printed it.")],
    reviewer: Annotated[str, Option(metavar="NAME", help="Whose labels they are.  [default: yours]")] = "",
    server: Server = "",
) -> None:
    """Take an import back. The verdicts that it replaced stand again."""
    say(f"Verdicts removed: {_desk(server).undo_import(batch, reviewer=_name(reviewer, server)):,}.")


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
    request = running.request_of(
        SCORE.name, lang, {"method": method}, lexicon=lexicon, model=model, corpus=corpus
    )
    print(running.finish(runs, _desk(server).sample(running.for_runs(runs, request), words, size, seed)).id)


def _name(reviewer: str, server: str) -> str:
    """A server knows the token's."""
    return reviewer or ("" if server else getpass.getuser())


def _desk(server: str) -> "Desk | RemoteDesk":
    if server:
        from sensemill.client.runs import Client

        return Client(server).desk
    from workers.review.desk import Desk

    return Desk(running.local_service())
