"""BabelNet's replies and each key's budget, shared by every worker and run."""

import secrets
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, Table, delete, func, select, update
from sqlalchemy.dialects import postgresql, sqlite

from db.database import Database, is_postgres, now
from db.tables import babelnet_accounts as accounts
from db.tables import babelnet_replies as replies
from db.tables import jobs
from sensemill.errors import TransientError
from sensemill.lexicons.babelnet.budget import Account
from sensemill.lexicons.babelnet.client import TIMEOUT
from sensemill.records import Word

# Longer than a request may take. If its holder dies, another worker waits this long at most.
_CLAIM_SECONDS = 3 * TIMEOUT
_POLL_SECONDS = 0.05
_CHUNK = 5000


def known(connection: Connection, requests: Collection[str]) -> dict[str, Any]:
    listed = list(requests)
    found: dict[str, Any] = {}
    for start in range(0, len(listed), _CHUNK):
        wanted = replies.c.request.in_(listed[start : start + _CHUNK]), replies.c.claim.is_(None)
        found |= {row.request: row.reply for row in connection.execute(select(replies).where(*wanted))}
    return found


def account(connection: Connection, holder: str, *, locked: bool = False) -> Account:
    query = select(*(accounts.c[field.name] for field in fields(Account))).where(accounts.c.holder == holder)
    row = connection.execute(query.with_for_update() if locked else query).first()
    return Account(*row) if row else Account()


def sample(connection: Connection, run_id: int, language: str, size: int) -> tuple[int, list[Word]]:
    """How many different words of a language a run has, and about `size` of them from all over the alphabet."""
    theirs = (jobs.c.run_id == run_id, jobs.c.language == language)
    words = select(jobs.c.word, jobs.c.pos).where(*theirs).distinct().subquery()
    total = connection.scalar(select(func.count()).select_from(words)) or 0
    numbered = select(words, func.row_number().over(order_by=tuple(words.c)).label("place")).subquery()
    query = select(numbered.c.word, numbered.c.pos).where(numbered.c.place % max(1, total // size) == 0)
    return total, [Word(*row) for row in connection.execute(query)]


@contextmanager
def ledger(database: Database, holder: str) -> Iterator[Account]:
    """One key's account, locked. `holder` is a hash of the key."""
    with database.write() as connection:
        blank = {"holder": holder, **asdict(Account())}
        connection.execute(_insert(connection, accounts).values(blank).on_conflict_do_nothing())
        yield (current := account(connection, holder, locked=True))
        connection.execute(update(accounts).where(accounts.c.holder == holder).values(asdict(current)))


class SharedCache:
    """Whoever claims a request first pays for it, and the others wait for the reply."""

    def __init__(self, database: Database):
        self._database = database

    def known(self, requests: Collection[str]) -> dict[str, Any]:
        with self._database.read() as connection:
            return known(connection, requests)

    def obtain(self, request: str, pay: Callable[[], Any]) -> Any:
        claim = secrets.token_hex(8)
        while not self._claim(request, claim):
            if found := self.known([request]):
                return found[request]
            time.sleep(_POLL_SECONDS)
        try:
            reply = pay()
        except BaseException:
            with suppress(TransientError), self._database.write() as connection:
                connection.execute(
                    delete(replies).where(replies.c.request == request, replies.c.claim == claim)
                )
            raise
        with self._database.write() as connection:
            done = {"reply": reply, "claim": None, "expires": None}
            statement = _insert(connection, replies).values(request=request, **done)
            connection.execute(statement.on_conflict_do_update(index_elements=["request"], set_=done))
        return reply

    def _claim(self, request: str, claim: str) -> bool:
        with self._database.write() as connection:
            ours = {"claim": claim, "expires": now(connection) + _CLAIM_SECONDS}
            statement = (
                _insert(connection, replies)
                .values(request=request, **ours)
                .on_conflict_do_update(
                    index_elements=["request"], set_=ours, where=replies.c.expires < now(connection)
                )
            )
            return connection.execute(statement.returning(replies.c.claim)).first() is not None


def _insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)
