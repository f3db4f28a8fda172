"""Which workers are alive, and what they serve."""

import os
import socket
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, or_, select

from db.database import now
from db.tables import workers
from sensemill import __version__


class Worker(NamedTuple):
    name: str
    version: str
    languages: list[str]
    slots: int

    def serves(self, language: str, version: str = __version__) -> bool:
        return self.version == version and (not self.languages or language in self.languages)


def own_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def announce(connection: Connection, name: str, languages: Sequence[str], slots: int, seconds: float) -> None:
    leave(connection, name)
    row = Worker(name, __version__, list(languages), slots)._asdict()
    connection.execute(insert(workers).values(**row, expires=now(connection) + seconds))


def leave(connection: Connection, name: str) -> None:
    long_gone = workers.c.expires < now(connection) - 3600
    connection.execute(delete(workers).where(or_(workers.c.name == name, long_gone)))


def alive(connection: Connection) -> list[Worker]:
    query = (
        select(*workers.c[Worker._fields]).where(workers.c.expires > now(connection)).order_by(workers.c.name)
    )
    return [Worker(*row) for row in connection.execute(query)]
