"""Connections to SQLite or PostgreSQL, and the schema's version."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Double,
    NullPool,
    create_engine,
    event,
    exc,
    func,
    inspect,
    literal_column,
    make_url,
    select,
    text,
)

from sensemill.errors import InputError, SensemillError, TransientError

REVISION = "0006"
"""The newest migration. Comparing with it spares every command the import of Alembic."""

_POSTGRES_OPTIONS = {
    "application_name": "sensemill",
    "connect_timeout": 10,
    # Without these, a connection across a broken network hangs for hours.
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
}
_MIGRATION_LOCK = -1  # runs lock their own ids, which are positive
_END_STALLED = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name = 'sensemill'
        AND xact_start IS NOT NULL AND wait_event_type = 'Client'
        AND state_change < clock_timestamp() - make_interval(secs => :seconds)
""")


class DatabaseDown(TransientError):
    """The database cannot be reached, or could not finish a transaction."""


class Database:
    """`pooled=False` keeps no connection open, as a process that forks needs."""

    def __init__(self, url: str, *, pooled: bool = True):
        address = _parsed(url)
        self.postgres = address.get_backend_name() == "postgresql"
        self.engine = create_engine(
            address,
            connect_args=_POSTGRES_OPTIONS if self.postgres else {"timeout": 600, "isolation_level": None},
            hide_parameters=True,
            pool_pre_ping=self.postgres,
            **({"max_overflow": 45} if pooled else {"poolclass": NullPool}),
        )
        self._reader = (
            self.engine.execution_options(isolation_level="AUTOCOMMIT") if self.postgres else self.engine
        )
        if not self.postgres:
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._reachable(), self._reader.connect() as connection:
            yield connection

    @contextmanager
    def write(self, *, patient: bool = True) -> Iterator[Connection]:
        """One transaction. Unless `patient`, it gives up soon on a lock that a frozen process may hold."""
        with self._reachable(), self.engine.begin() as connection:
            if not self.postgres:
                # Taking the write lock later could fail at once instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif not patient:
                connection.exec_driver_sql("SET LOCAL lock_timeout = '1s'")
            yield connection

    def revision(self) -> str | None:
        with self.read() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def check(self) -> None:
        """Refuse a schema that this version does not know."""
        if (found := self.revision()) != REVISION:
            cure = "upgrade sensemill" if found and found > REVISION else "run `sensemill migrate`"
            raise SensemillError(f"the database has schema {found} and this sensemill needs {REVISION}; {cure}")

    def migrate(self) -> None:
        """Bring the schema up to date. Several processes may try at once."""
        if (self.revision() or "") >= REVISION:
            self.check()
            return
        from alembic import command
        from alembic.config import Config

        import migrations

        with self.write() as connection:
            lock(connection, _MIGRATION_LOCK)
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
            command.upgrade(config, "head")

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        driver = self.engine.dialect.loaded_dbapi
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, driver.Error) as error:
            cause = getattr(error, "orig", error)
            # SQLite reports a damaged file, and psycopg2 some lost connections, with the base class.
            lost = (driver.OperationalError, driver.InterfaceError, driver.InternalError, exc.TimeoutError)
            if not isinstance(cause, lost) and type(cause) is not driver.DatabaseError:
                raise
            url = self.engine.url
            place = f"{url.host or 'localhost'}/{url.database}" if self.postgres else url.database
            problem = str(cause).strip().partition("\n")[0]
            raise DatabaseDown(f"cannot use the database {place}: {problem}") from None


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def now(connection: Connection) -> ColumnElement[float]:
    """Seconds since the epoch on the database's clock, the only one that all machines share."""
    if is_postgres(connection):
        return literal_column("extract(epoch from statement_timestamp())::float8", Double)
    return literal_column("((julianday('now') - 2440587.5) * 86400)", Double)


def lock(connection: Connection, key: int, *, shared: bool = False) -> None:
    """Hold a lock until the transaction ends. On SQLite, a writer is alone already."""
    if is_postgres(connection):
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(take(key)))


def lock_text(connection: Connection, key: str) -> None:
    lock(connection, _MIGRATION_LOCK - 1 - zlib.crc32(key.encode()))


def has_our_schema() -> ColumnElement[bool]:
    return literal_column("(SELECT version_num FROM alembic_version)") == REVISION


def end_stalled_sessions(connection: Connection, seconds: float) -> int:
    """Free the locks of our processes that froze or were cut off inside a transaction.

    PostgreSQL's own timeouts do not end a COPY that waits for its client.
    """
    return len(connection.execute(_END_STALLED, {"seconds": seconds}).all()) if is_postgres(connection) else 0


def _parsed(url: str) -> URL:
    try:
        address = make_url(url)
        if "@" in (address.host or ""):  # the rest of a password, which messages would show as the host
            raise ValueError
    except (exc.ArgumentError, ValueError):
        # The library's message would repeat the address, and so the password.
        raise InputError("SENSEMILL_DATABASE_URL is not like postgresql://USER:PASSWORD@HOST/NAME") from None
    if address.get_backend_name() in ("postgres", "postgresql"):
        return address.set(drivername="postgresql+psycopg2")
    if address.get_backend_name() != "sqlite" or not address.database:
        raise InputError("SENSEMILL_DATABASE_URL must name a PostgreSQL database or an SQLite file")
    Path(address.database).parent.mkdir(parents=True, exist_ok=True)
    return address


def _configure_sqlite(connection: Any, _: object) -> None:
    if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
        from filelock import FileLock

        # SQLite does not wait for another process that is changing the mode too.
        with FileLock(connection.execute("PRAGMA database_list").fetchone()[2] + ".lock"):
            connection.execute("PRAGMA journal_mode = WAL")
    connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
