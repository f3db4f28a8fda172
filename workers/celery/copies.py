"""A worker's store, which holds copies of the server's resources."""

from collections.abc import Callable
from pathlib import Path

from sensemill.client.runs import Client
from sensemill.errors import SensemillError, TransientError
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store
from workers.backend import Unfit


class Copies(Store):
    """Fetches from the `server` what it lacks, and sends it what a job makes and names.

    A worker cannot tell a lost resource from trouble of its own, so failing a run is left to the server.
    `patiently(title, call)` repeats a call through an outage.
    """

    def __init__(self, home: Path, server: Client | None, patiently: Callable[[str, Callable[[], None]], None]):
        super().__init__(home, paths=False, fetch=server.fetch_resource if server else None)
        self._server = server
        self._patiently = patiently

    def open(self, id: str) -> Resource:
        try:
            return super().open(id)
        except Unfit:
            raise
        except SensemillError as error:
            cause = error if self._server or id in self else "SENSEMILL_SERVER is not set"
            raise Unfit(f"cannot get resource {id}: {cause}") from None

    def name(self, name: str, resource: Resource) -> None:
        if not (server := self._server):
            super().name(name, resource)
            return
        try:
            self._patiently("Sending the model to the server", lambda: server.put_resource(resource, name))
        except TransientError as error:
            raise Unfit(str(error)) from None
        if name not in self.names():  # or this is the server's own folder
            self.note("copies", resource.id).touch()
