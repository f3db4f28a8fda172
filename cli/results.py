"""Where a command's results go: a file, a pipe or a table on the terminal."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cli.terminal import say, show_table
from sensemill.errors import InputError
from sensemill.files.streams import replacing
from sensemill.files.writing import CONLLU, format_of
from sensemill.jobs import JOBS
from sensemill.records import examples_in
from sensemill.runs import Run, Runs

_TERMINAL_JOBS = 200
_TERMINAL_EXAMPLES = 2


@dataclass(frozen=True)
class ResultFile:
    """A run's rows in the file `out`, or else on standard output."""

    out: Path | None
    max_unlisted: float | None = None
    credits: bool = False
    verdicts: bool = False
    conllu: bool = False

    @property
    def is_piped(self) -> bool:
        return not self.out and not sys.stdout.isatty()

    def check(self, sources: Sequence[str] = (), *, of_text: bool = False) -> None:
        """Refuse a bad --out before the work, not after."""
        if not self.out:
            return
        if not self.conllu:
            self._check_format(self.out, [CONLLU] if of_text else [])
        if not self.out.parent.is_dir():
            raise InputError("no such folder", self.out.parent)
        if any(self.out.resolve() == Path(source).resolve() for source in sources):
            raise InputError("this is the input; write the results to another file", self.out)

    def write(self, runs: Runs, run: Run) -> None:
        is_plain = self.max_unlisted is None and not (self.credits or self.verdicts or self.conllu)
        if is_plain and not self.out and sys.stdout.isatty():
            _show(runs, run)
            return
        chunks = self.chunks(runs, run)
        with destination(self.out) as file:
            file.writelines(chunks)

    def chunks(self, runs: Runs, run: Run, *, follow: bool = False) -> Iterator[bytes]:
        return runs.export(
            run.id,
            CONLLU if self.conllu else format_of(self.out, [CONLLU]) if self.out else "tsv",
            follow=follow,
            credits=self.credits,
            verdicts=self.verdicts,
            max_unlisted=1 if self.max_unlisted is None else self.max_unlisted,
        )

    def _check_format(self, out: Path, others: Sequence[str]) -> None:
        format_of(out, others)


@contextmanager
def destination(out: Path | None) -> Iterator[Any]:
    """A binary file that appears whole or not at all, or else standard output."""
    if out:
        with replacing(out) as scratch, scratch.open("wb") as file:
            yield file
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def _show(runs: Runs, run: Run) -> None:
    page = runs.results(run.id, limit=_TERMINAL_JOBS)
    if page.rows:
        wanted = JOBS[run.kind].terminal.split() or [name for name in page.rows[0] if name != "job"]
        if len(run.languages) > 1:
            wanted.insert(0, "language")
        columns = {}
        for names in (column.split("+") for column in wanted):
            if any(cells := [_cell(row, names) for row in page.rows]):
                columns[names[0]] = cells
        show_table(list(columns), zip(*columns.values(), strict=True))
    if page.next is not None:
        say(f"There is more: `sensemill runs export {run.id} --out FILE` writes all rows and columns.")


def _cell(row: dict[str, Any], names: list[str]) -> tuple[Any, ...]:
    """A value with its remarks. Those that say nothing new are left out."""
    if names == ["examples"]:
        return tuple(use.text for use in examples_in(row["examples"])[:_TERMINAL_EXAMPLES])
    values = (row.get(name) for name in names if (name, row.get(name)) != ("status", "ok"))
    return tuple(dict.fromkeys(value for value in values if value not in (None, "")))
