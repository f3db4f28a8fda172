"""The `sensemill` command. Modules here import what is slow inside the commands that need it."""

import gc
import os
import sys
from typing import Annotated

import typer

from cli import evaluate, fleet, jobs, models, resources, runs, tokens, verdicts
from cli.terminal import Terminal, say
from sensemill import __version__, progress
from sensemill.errors import SensemillError, error_line

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for commands in (jobs.app, models.app, fleet.app):
    app.add_typer(commands)
for name, group in {
    "evaluate": evaluate.app,
    "runs": runs.app,
    "verdicts": verdicts.app,
    "resources": resources.app,
    "tokens": tokens.app,
}.items():
    app.add_typer(group, name=name, no_args_is_help=True)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sensemill {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Which sense of a word is the usual one, and which senses a dictionary lacks."""


def main() -> None:
    # Imports and result rows make many objects and few cycles; the default spends a fifth of the time on them.
    gc.set_threshold(100_000)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with progress.reporting(Terminal()):
            app(prog_name="sensemill")
    except SensemillError as error:
        say(f"sensemill: {error}")
        sys.exit(1)
    except BrokenPipeError:
        # Keeps Python from complaining again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        say(f"sensemill: {error_line(error)}")
        sys.exit(1)
