"""What a person sees: progress and notices on standard error, and tables."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sensemill import progress
from sensemill.runs import Run

if TYPE_CHECKING:
    from rich.progress import Progress

# Users' text must not reach the terminal as escape sequences.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# These may wrap, so that ids and figures never have to.
_PROSE = {
    "gloss",
    "text",
    "neighbours",
    "explanation",
    "title",
    "licence",
    "basis",
    "error",
    "examples",
    "substitutes",
}
_bars: "Progress | None" = None


def say(message: str) -> None:
    print(_CONTROL.sub(" ", message), file=sys.stderr, flush=True)


class Terminal(progress.Reporter):
    """Shows steps as bars on a terminal, and as lines anywhere else."""

    @contextmanager
    def step(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        if not sys.stderr.isatty():
            say(f"{title}...")
            yield lambda amount: None
            return
        with _bar(title, total) as update:
            yield lambda amount: update(advance=amount)

    def notice(self, message: str) -> None:
        say(message)


@contextmanager
def watching(run: Run) -> Iterator[Callable[[Run], None]]:
    """Yield what shows a run's progress: a bar on a terminal, and anywhere its notices and reasons to wait."""
    told: set[str] = set()

    def tell(now: Run) -> None:
        for message in [*now.notices, *([f"Waiting: {now.waiting}"] if now.waiting else [])]:
            if message not in told:
                told.add(message)
                say(message)

    say(f"Run {run.id}: {run.kind}, {run.total:,} jobs" if run.total > 1 else f"Run {run.id}: {run.kind}")
    tell(run)
    if not sys.stderr.isatty():
        yield tell
        return
    with _bar(f"Run {run.id}", None) as update:

        def show(now: Run) -> None:
            tell(now)
            doing = _CONTROL.sub(" ", now.activity or f"{now.done + now.failed:,} of {now.total:,}")
            update(
                description=f"Run {now.id}: {doing}", completed=now.done + now.failed, total=now.total or None
            )

        yield show


def show_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A table on a terminal, where a tuple is a cell with remarks, and TSV in a pipe."""
    if not sys.stdout.isatty():
        from sensemill.files.writing import FORMATS, Export

        sys.stdout.buffer.writelines(FORMATS["tsv"].chunks(Export(dict.fromkeys(columns, str), [list(rows)])))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def text(value: object) -> Text:
        first, *remarks = (value or ("",)) if isinstance(value, tuple) else (value,)
        return Text.assemble(_cell(first), *((f" [{_cell(remark)}]", "dim") for remark in remarks))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(Text(_cell(column)), no_wrap=column not in _PROSE, overflow="fold")
    for row in rows:
        table.add_row(*map(text, row))
    Console().print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else _CONTROL.sub(" ", str(value))


@contextmanager
def _bar(title: str, total: float | None) -> Iterator[Callable[..., None]]:
    """One more bar in the single display that a terminal can hold."""
    global _bars
    from rich import progress as rich
    from rich.console import Console

    bars = _bars = _bars or rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bars.add_task(_CONTROL.sub(" ", title), total=total)
    bars.start()
    try:
        yield lambda **changes: bars.update(task, **changes)
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()
