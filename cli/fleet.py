"""The long-running processes."""

import logging
import os
from typing import Annotated

from typer import Exit, Option, Typer

app = Typer()


@app.command()
def serve(
    host: Annotated[str, Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535)] = 8000,
) -> None:
    """Serve the API and the review pages. With no broker set, it also does the jobs."""
    import uvicorn

    from api.app import create_app
    from api.origins import is_loopback
    from workers.settings import Settings

    logging.basicConfig(level=logging.INFO)
    uvicorn.run(
        create_app(Settings.from_environment(), loopback=is_loopback(host)),
        host=host,
        port=port,
        access_log=False,
    )


@app.command()
def worker(
    lang: Annotated[
        list[str] | None, Option(metavar="L", help="Serve only these languages; repeatable.")
    ] = None,
    concurrency: Annotated[
        int | None, Option(metavar="N", min=1, help="Processes.  [default: every core]")
    ] = None,
) -> None:
    """Do jobs from the fleet's database, woken through Redis."""
    # One process a core needs no more, and a BLAS with threads can deadlock when forked.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    from sensemill.tags import read_language
    from workers.fleet import run_worker
    from workers.settings import Settings

    logging.basicConfig(level=logging.INFO)
    languages = [read_language(code) for code in lang or ()]
    raise Exit(run_worker(Settings.from_environment(), languages, concurrency or os.cpu_count() or 1))


@app.command()
def migrate() -> None:
    """Create the database's tables, or bring them up to date."""
    from workers.backend import Backend

    Backend.open()
