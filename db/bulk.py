"""Loads many rows at once: COPY on PostgreSQL, one prepared statement on SQLite."""

import csv
import io
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Table

from db.database import is_postgres

# Without an adapter, sqlite3 searches for one at every None, which doubles the time that such a row takes.
sqlite3.register_adapter(type(None), {None: None}.get)


def load(connection: Connection, table: Table, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    quote = connection.dialect.identifier_preparer.quote
    target = f"{table.name} ({', '.join(map(quote, columns))})"
    cursor: Any = connection.connection.cursor()
    if is_postgres(connection):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        text.seek(0)
        # The csv module writes None and "" alike, so the column decides which is meant.
        required = ", ".join(quote(name) for name in columns if not table.c[name].nullable)
        cursor.copy_expert(f"COPY {target} FROM STDIN (FORMAT csv, FORCE_NOT_NULL ({required}))", text, 1 << 20)
    else:
        cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})", rows)


def load_filled(
    connection: Connection, table: Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """As `load`, but a column that is empty in every row is left to its default. Most of a result's are."""
    if rows:
        cells = dict(zip(columns, zip(*rows, strict=True), strict=True))
        filled = {
            name: own for name, own in cells.items() if own[0] not in ("", None) or own.count(own[0]) < len(own)
        }
        load(connection, table, list(filled), zip(*filled.values(), strict=True))
