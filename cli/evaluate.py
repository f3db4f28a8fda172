"""`sensemill evaluate`: measure a method on labelled uses."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Typer

from cli import running
from cli.options import Blind, Corpus, Lang, Lexicon, Method, Model, Out, Server, Vectors
from cli.terminal import show_table
from sensemill.runs import Request

if TYPE_CHECKING:
    from sensemill.mfs.options import Answer
    from sensemill.tables.records import Word

app = Typer(help="Measure a method on labelled uses.")

Labels = Annotated[
    Path, Argument(metavar="LABELS", help="A table with word and senses: sense ids or `unlisted`.")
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
    write_rows({"language": str, **Figure.__annotations__}, rows, out)


def write_rows(columns: dict[str, type], rows: Sequence[Sequence[Any]], out: Path | None) -> None:
    from sensemill.tables.writing import FORMATS, Export, format_of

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
