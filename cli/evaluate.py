"""`sensemill evaluate`: measure a method on labelled uses."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.jobs import command_for
from cli.options import Detach, Server
from cli.results import ResultFile, destination
from cli.running import connect, do, require_success
from cli.terminal import show_table
from sensemill.errors import InputError
from sensemill.evaluation.job import ACCURACY, HIDDEN, REPORT
from sensemill.files.writing import FORMATS, Export, format_of
from sensemill.jobs import JOBS
from sensemill.runs import Request, Run, Runs
from sensemill.scoring.job import SCORE

app = Typer(help="Measure a method on labelled uses.")

Report = Annotated[
    Path | None, Option(metavar="FILE", help="Write .html, .json, or a table as for --out elsewhere.")
]
_DOCUMENTS = (".html", ".json")


class _Figures(ResultFile):
    """A table of a whole measurement, or nothing if any of it failed."""

    def write(self, runs: Runs, run: Run) -> None:
        require_success(runs, run)
        columns = {
            name: type_ for name, type_ in JOBS[run.kind].columns.items() if name not in ("status", "roc")
        }
        table = [[row[name] for name in columns] for row in runs.rows(run.id)]
        if not self.out:
            show_table(list(columns), table)
            return
        with destination(self.out) as file:
            file.writelines(FORMATS[format_of(self.out)].chunks(Export(columns, [table])))


class _AucDocument(_Figures):
    """Can also be a page or a JSON document, with the ROC curves."""

    @property
    def _suffix(self) -> str:
        return self.out.suffix.lower() if self.out else ""

    def _check_format(self, out: Path, others: Sequence[str]) -> None:
        if self._suffix not in _DOCUMENTS:
            format_of(out, others)

    def write(self, runs: Runs, run: Run) -> None:
        if self._suffix not in _DOCUMENTS:
            super().write(runs, run)
            return
        from sensemill.evaluation.auc import AucReport, AucRow

        require_success(runs, run)
        if len(run.languages) > 1:
            raise InputError(f"a page is of one language; `sensemill runs export {run.id}` writes all of them")
        rows = list(runs.rows(run.id))
        lines = [AucRow(*(row[name] for name in AucRow._fields)) for row in rows]
        report = AucReport(lines, [json.loads(row["roc"]) for row in rows])
        measured = runs.run(run.options["run"]) if run.kind == REPORT.name else run
        title = f"{JOBS[run.kind].title} in {measured.title or f'run {measured.id}'}"
        text = (
            report.to_html(title, measured.credits) if self._suffix == ".html" else json.dumps(report.to_json())
        )
        with destination(self.out) as file:
            file.write(text.encode())


app.command(ACCURACY.command.split()[1])(command_for(ACCURACY, _Figures))
app.command(HIDDEN.command.split()[1])(command_for(HIDDEN, _AucDocument, Report))


@app.command(REPORT.command.split()[1], help=REPORT.summary)
def auc(
    run_id: Annotated[int | None, Argument(metavar="RUN", help="A score run.  [default: the newest]")] = None,
    out: Report = None,
    server: Server = "",
    detach: Detach = False,
) -> None:
    runs = connect(server)
    scored = (
        runs.run(run_id) if run_id else next((run for run in runs.runs(1000) if run.kind == SCORE.name), None)
    )
    if scored is None:
        raise InputError("there is no score run yet")
    request = Request(kind=REPORT.name, lang=scored.languages[0].language, options={"run": scored.id})
    do(request, None, _AucDocument(out), server=server, detach=detach)
