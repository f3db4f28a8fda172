"""The naming of each version of users' own dictionaries."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from db.database import lock_text
from db.tables import dictionaries


def naming(connection: Connection, lexicon: str) -> str | None:
    return connection.scalar(select(dictionaries.c.naming).where(dictionaries.c.lexicon == lexicon))


def of_language(connection: Connection, language: str) -> Sequence[Row[Any]]:
    """Others who ask wait until this transaction ends."""
    lock_text(connection, dictionaries.name)
    return connection.execute(select(dictionaries).where(dictionaries.c.language == language)).all()


def add(connection: Connection, lexicon: str, language: str, naming: str, sample: list[int]) -> None:
    connection.execute(
        insert(dictionaries).values(lexicon=lexicon, language=language, naming=naming, sample=sample)
    )
