"""What one process uses: its settings, the database and the resource store."""

from dataclasses import dataclass
from typing import Self

from db.database import Database
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store
from workers.settings import Settings


@dataclass(frozen=True)
class Backend:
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

    def publish(self, resource: Resource, name: str) -> None:
        """Make a resource that a job produced available to later runs."""
        self.store.name(name, resource)

    def wake(self, queue: str, batches: int) -> None:
        """Tell workers of new batches. A command has nobody to tell."""
