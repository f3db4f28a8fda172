"""The long-running processes, and looking after them."""

import os
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from cli.terminal import say, show_table
from sensemill import progress
from sensemill.errors import InputError

if TYPE_CHECKING:
    from workers.settings import Settings

app = Typer()


@app.command()
def serve(
    host: Annotated[
        str, Option(metavar="H", help="The address to listen on. Any but loopback needs tokens.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="P", min=0, max=65535)] = 8000,
) -> None:
    """Serve the API and the review pages. With no broker set, it also does the jobs."""
    import logging
    import socket

    import uvicorn

    from api.app import create_app
    from api.origins import is_loopback
    from db import tokens

    settings = _logged_settings()
    log = logging.getLogger("sensemill.server")
    server = create_app(settings, loopback=is_loopback(host))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, a reply in two pieces waits 40 ms for the client.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    log.info("listening on http://%s:%d", f"[{host}]" if ":" in host else host, listener.getsockname()[1])
    with server.state.service.backend.database.read() as connection:
        if not (is_loopback(host) or tokens.any_made(connection)):
            log.warning("nobody can get in yet; run `sensemill tokens create NAME --role admin`")
    config = uvicorn.Config(server, log_config=None, access_log=False, timeout_graceful_shutdown=3)
    with progress.reporting(progress.Reporter()):
        uvicorn.Server(config).run([listener])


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
    from sensemill.language.codes import read_language
    from workers.celery.worker import run_worker

    languages = [read_language(code) for code in lang or ()]
    with progress.reporting(progress.Reporter()):
        raise Exit(run_worker(_logged_settings(), languages, concurrency or os.cpu_count() or 1))


@app.command()
def migrate() -> None:
    """Create the database's tables, or bring them up to date."""
    from db.database import REVISION
    from workers.backend import Backend

    Backend.open()
    say(f"The database has schema {REVISION}.")


@app.command()
def doctor() -> None:
    """Check what this machine's settings name: its home, the database, Redis, the server and the workers."""
    from workers.service import checks
    from workers.settings import Settings

    found = list(checks.everything(Settings.from_environment()))
    show_table(["part", "status", "text"], [(part, "ok" if ok else "FAILED", text) for part, ok, text in found])
    raise Exit(0 if all(check.ok for check in found) else 1)


def _logged_settings() -> "Settings":
    from workers import logs
    from workers.settings import Settings

    settings = Settings.from_environment()
    logs.start(settings.secrets)
    return settings
