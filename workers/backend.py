"""What one process uses: its settings, the database and the resource store."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from db.database import Database
from sensemill.errors import TransientError
from sensemill.resources.store import Store
from workers.settings import Settings

# A command says what matters in its own words, and keeps no log.
logging.getLogger("sensemill").addHandler(logging.NullHandler())


class Unfit(TransientError):
    """This machine cannot do the work now, through no fault of the work's."""


@dataclass(frozen=True)
class Backend:
    """A command's. Servers and Celery workers override how they stop and whom they wake."""

    settings: Settings
    database: Database
    store: Store

    @classmethod
    def open(cls, settings: Settings | None = None, *, paths: bool = True) -> Self:
        """For a command or, with `paths=False`, a server. Either brings the schema up to date."""
        settings = settings or Settings.from_environment()
        database = Database(settings.database)
        database.migrate()
        return cls(settings, database, Store(settings.home, paths=paths))

    @property
    def stopping(self) -> bool:
        """Whether the process was told to end."""
        return False

    def wake(self, queue: str, batches: int) -> None:
        """Tell workers of new batches. A command has nobody to tell."""

    def remind(self, ready: Mapping[str, int]) -> None:
        """Tell this process's own workers of the batches that wait in each queue."""
