"""A worker's store, which holds copies of the server's resources."""

from collections.abc import Callable
from pathlib import Path

from sensemill.errors import SensemillError
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store
from workers.backend import Unfit


class Cache(Store):
    """A worker cannot tell a lost resource from trouble of its own, so failing a run is left to the server."""

    def __init__(self, home: Path, fetch: Callable[[str, Path], None] | None):
        super().__init__(home, paths=False, fetch=fetch)

    def open(self, id: str) -> Resource:
        try:
            return super().open(id)
        except Unfit:
            raise
        except SensemillError as error:
            cause = error if self._fetch or id in self else "SENSEMILL_SERVER is not set"
            raise Unfit(f"cannot get resource {id}: {cause}") from None
