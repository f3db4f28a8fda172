"""What `sensemill doctor` and the readiness check look at. No check changes what it looks at."""

import shutil
from collections.abc import Callable, Iterator
from functools import wraps
from tempfile import TemporaryFile
from typing import NamedTuple, ParamSpec

from db import presence, status
from db.database import REVISION, Database
from sensemill import __version__
from sensemill.errors import SensemillError
from sensemill.resources.store import Store
from workers.settings import Settings

Arguments = ParamSpec("Arguments")


class Check(NamedTuple):
    """What was seen of one part of the installation."""

    part: str
    ok: bool
    text: str


def _check(look: Callable[Arguments, str]) -> Callable[Arguments, Check]:
    """A check is named after its part, and says what it saw or raises what is wrong."""

    @wraps(look)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Check:
        try:
            return Check(look.__name__, True, look(*arguments, **options))
        except (SensemillError, OSError) as error:
            return Check(look.__name__, False, str(error))

    return checked


def everything(settings: Settings) -> Iterator[Check]:
    yield home(settings)
    yield resources(settings)
    if settings.database_url or (settings.home / "sensemill.db").exists():
        opened = Database(settings.database)
        yield (found := database(opened))
        if found.ok:
            if settings.broker_url:
                yield workers(opened)
            yield runs(opened)
    if settings.broker_url:
        yield broker(settings)
    if settings.server:
        yield server(settings)


@_check
def home(settings: Settings) -> str:
    settings.home.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=settings.home, buffering=0) as probe:
        probe.write(bytes(4096))
    return f"{settings.home}, {shutil.disk_usage(settings.home).free / 1e9:,.1f} GB free"


@_check
def resources(settings: Settings) -> str:
    store = Store(settings.home)
    return f"{len([store.open(id) for id in store.ids()])} stored"


@_check
def database(opened: Database) -> str:
    opened.check()
    return f"{'PostgreSQL' if opened.postgres else 'SQLite'}, schema {REVISION}"


@_check
def workers(opened: Database) -> str:
    with opened.read() as connection:
        alive = presence.alive(connection)
    if not any(worker.version == __version__ for worker in alive):
        raise SensemillError(f"no worker of version {__version__} is alive; start `sensemill worker`")
    return "; ".join(
        f"{worker.name} {worker.version}, {worker.slots} for {' '.join(worker.languages) or 'all languages'}"
        for worker in alive
    )


@_check
def runs(opened: Database) -> str:
    """A run may wait for good reasons, so this only tells them."""
    with opened.read() as connection:
        active = status.active(connection, limit=100)
    waiting = [f"run {run.id} waits: {run.waiting}" for run in active if run.waiting]
    return "; ".join([f"{len(active)} active", *waiting])


@_check
def broker(settings: Settings) -> str:
    from workers.celery.broker import celery_app, check

    check(celery_app(settings))
    return "Redis answers"


@_check
def server(settings: Settings) -> str:
    from sensemill.client.runs import Client

    stored = [info for info in Client(settings.server, settings.token).resources() if info.id]
    return f"it lets this machine in, and has {len(stored)} resources"
