"""Keeps the vectors of senses once they are encoded, in a file that all processes of a store share."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from sensemill.errors import ResourceError

_KEYS_AT_ONCE = 900  # the fewest variables that any SQLite allows in a query
_PATIENCE = 120  # seconds to wait for another process's write


class KeptVectors:
    """A vector is named by the hash of its description, so an edited lexicon costs only its changed senses."""

    def __init__(self, path: Path):
        self._path = path

    def get(self, keys: Sequence[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        with self._connected() as connection:
            for start in range(0, len(keys), _KEYS_AT_ONCE):
                part = keys[start : start + _KEYS_AT_ONCE]
                marks = ",".join("?" * len(part))
                found.update(connection.execute(f"SELECT key, vector FROM senses WHERE key IN ({marks})", part))
        return found

    def put(self, vectors: Mapping[int, bytes]) -> None:
        with self._connected() as connection:
            connection.executemany("INSERT OR IGNORE INTO senses VALUES (?, ?)", vectors.items())

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, _PATIENCE)) as connection, connection:
                connection.execute("CREATE TABLE IF NOT EXISTS senses (key INTEGER PRIMARY KEY, vector BLOB)")
                yield connection
        except sqlite3.OperationalError as error:  # a full disk, or no right to write
            raise OSError(f"cannot keep encoded senses in {self._path}: {error}") from None
        except sqlite3.DatabaseError:
            raise ResourceError(f"{self._path} is damaged; delete it, and it is made again") from None
