"""Which workers are alive, and what they serve."""

import os
import socket
from importlib import import_module
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from db.database import now
from db.tables import workers
from sensemill import __version__


class Worker(NamedTuple):
    """A live process that does jobs, with as many at once as it has `slots`."""

    name: str
    version: str
    languages: list[str]
    slots: int

    def serves(self, language: str, version: str = __version__) -> bool:
        return self.version == version and (not self.languages or language in self.languages)


def own_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def announce(connection: Connection, worker: Worker, seconds: float) -> None:
    changes = worker._asdict() | {"expires": now(connection) + seconds}
    upsert = import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(workers).values(changes)
    connection.execute(upsert.on_conflict_do_update(index_elements=["name"], set_=changes))


def attend(connection: Connection, run_id: int, seconds: float) -> None:
    """A command says that it is working its run. It has no slots, as it serves no other."""
    announce(connection, Worker(_command(run_id), __version__, [], 0), seconds)


def is_attended(connection: Connection, run_id: int) -> bool:
    query = select(workers.c.name).where(
        workers.c.name == _command(run_id), workers.c.expires > now(connection)
    )
    return connection.scalar(query) is not None


def leave(connection: Connection, name: str) -> None:
    connection.execute(delete(workers).where(workers.c.name == name))


def forget_the_gone(connection: Connection) -> None:
    gone = select(workers.c.name).where(workers.c.expires < now(connection)).with_for_update(skip_locked=True)
    connection.execute(delete(workers).where(workers.c.name.in_(gone)))


def alive(connection: Connection) -> list[Worker]:
    query = select(*workers.c[Worker._fields]).where(workers.c.slots > 0, workers.c.expires > now(connection))
    return [Worker(*row) for row in connection.execute(query.order_by(workers.c.name))]


def _command(run_id: int) -> str:
    return f"command of run {run_id}"
