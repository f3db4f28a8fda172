"""`sensemill evaluate`: measure a method on labelled uses."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from cli import running
from cli.options import Blind, Corpus, Lang, Lexicon, Method, Model, Out, Server, Vectors
from cli.terminal import show_table
from sensemill.errors import InputError
from sensemill.runs import Request
from sensemill.tables.writing import FORMATS, Export, columns_of, format_of

if TYPE_CHECKING:
    from sensemill.evaluation.auc import AucReport
    from sensemill.mfs.options import Answer
    from sensemill.tables.records import Word

app = Typer(help="Measure a method on labelled uses.")

Labels = Annotated[
    Path, Argument(metavar="LABELS", help="A table with word and senses: sense ids or `unlisted`.")
]
Report = Annotated[
    Path | None, Option(metavar="FILE", help="Write .html, .json, or a table as for --out elsewhere.")
]


@app.command()
def mfs(
    labels: Labels,
    lang: Lang = "",
    lexicon: Lexicon = None,
    vectors: Vectors = None,
    model: Model = None,
    corpus: Corpus = None,
    method: Method = "best",
    blind: Blind = False,
    out: Out = None,
    server: Server = "",
) -> None:
    """Accuracy, JSD and calibration of the usual sense, beside chance and the first sense."""
    from sensemill.evaluation.usual import Figure, report, words_of
    from sensemill.tables.inputs import read_labels

    running.check_out(out, str(labels))
    uses = read_labels(labels)
    runs, words = running.connect(server), words_of(uses)
    options = {"method": method, "blind": blind, "all_senses": True}
    request = running.request_of(
        "mfs", lang, options, lexicon=lexicon, vectors=vectors, model=model, corpus=corpus
    )
    answers = _answers(runs, request, words, labels)
    # The paper's method leaves some listed words unanswered, which must not count against the baselines.
    plain = dataclasses.replace(request, options=options | {"method": "best"})
    listed = answers if method == "best" else _answers(runs, plain, words, labels)
    languages = {word.language: rows[0].language for word, rows in answers.items()}
    rows = [
        (language, *figure)
        for language in dict.fromkeys(languages.values())
        for figure in report(
            [label for label in uses if languages[label.use.language] == language],
            answers,
            method + ", blind" * blind,
            listed=listed,
        )
    ]
    _write_rows({"language": str} | columns_of(Figure), rows, out)


@app.command()
def auc(
    run_id: Annotated[int | None, Argument(metavar="RUN", help="A score run.  [default: the newest]")] = None,
    out: Report = None,
    server: Server = "",
) -> None:
    """How well a run's scores find the uses labelled unlisted, in its column `senses` or by verdicts."""
    from sensemill.evaluation.auc import AucReport, AucRow

    _check_report(out)
    runs = running.connect(server)
    scored = runs.run(run_id) if run_id else next((run for run in runs.runs(1000) if run.kind == "score"), None)
    if scored is None:
        raise InputError("there is no score run yet")
    request = Request(kind="report", lang=scored.languages[0].language, options={"run": scored.id})
    run = running.finish(runs, running.submit(runs, request, None))
    running.require_success(runs, run)
    stored = list(runs.rows(run.id))
    rows = [AucRow(*(row[name] for name in AucRow._fields)) for row in stored]
    report = AucReport(rows, [json.loads(row["roc"]) for row in stored])
    _write_report(report, out, f"Unlisted senses in {scored.title or f'run {scored.id}'}", scored.credits)


@app.command()
def hidden(
    labels: Labels,
    model: Annotated[str, Option("--model", metavar="M", help="A model's name or file.")],
    lang: Lang = "",
    lexicon: Lexicon = None,
    vectors: Annotated[str | None, Option("--vectors", metavar="V", help="Word vectors to mix in.")] = None,
    corpus: Corpus = None,
    method: Method = "best",
    out: Report = None,
) -> None:
    """Hide each labelled sense of a word in turn, and measure how well `score` finds its uses."""
    from sensemill.adagram import load_model
    from sensemill.evaluation.auc import auc_report
    from sensemill.evaluation.unlisted import hidden_senses
    from sensemill.linking.api import scorer_for
    from sensemill.tables.inputs import read_labels

    _check_report(out)
    uses, trained = read_labels(labels), load_model(model, language=lang)
    scorer = scorer_for(trained, lexicon=lexicon, vectors=vectors, corpus=corpus, method=method)
    if not (judged := hidden_senses(uses, scorer)):
        raise InputError("no word has uses labelled with two senses of this lexicon", labels)
    credits = [scorer.lexicon.resource.credit, trained.resource.credit]
    _write_report(auc_report(judged), out, f"Hidden senses in {labels.name}", credits)


def _check_report(out: Path | None) -> None:
    running.check_out(out.with_suffix(".tsv") if out and out.suffix.lower() in (".html", ".json") else out)


def _write_report(report: "AucReport", out: Path | None, title: str, credits: Sequence[str]) -> None:
    suffix = out.suffix.lower() if out else ""
    if suffix in (".html", ".json"):
        text = report.to_html(title, credits) if suffix == ".html" else json.dumps(report.to_json())
        with running.destination(out) as file:
            file.write(text.encode())
    else:
        _write_rows(columns_of(type(report.total)), report.rows, out)


def _write_rows(columns: dict[str, type], rows: Sequence[Sequence[Any]], out: Path | None) -> None:
    if not out:
        show_table(list(columns), rows)
        return
    with running.destination(out) as file:
        file.writelines(FORMATS[format_of(out)].chunks(Export(columns, [rows])))


def _answers(
    runs: running.Runs, request: Request, words: "list[Word]", labels: Path
) -> "dict[Word, list[Answer]]":
    from sensemill.mfs.options import Answer

    lines = "\n".join(json.dumps(word._asdict()) for word in words)
    run = running.finish(runs, running.submit(runs, request, (lines.encode(), labels.name)))
    running.require_success(runs, run)
    answers: dict[Word, list[Answer]] = {}
    for row in runs.rows(run.id):
        answers.setdefault(words[row.pop("job")], []).append(Answer(**row))
    return answers
