"""Access tokens. Only a hash is kept, and a token is too long to guess, so a fast hash is enough."""

import hashlib
import re
import secrets
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, insert, select, update

from db.database import lock_text
from db.tables import sessions, tokens
from sensemill.errors import InputError, NotFoundError

ROLES = ("read", "review", "submit", "worker", "admin")
_NAME = re.compile(r"\w[\w.@+ -]{0,99}")
_SECRET = re.compile(r"[A-Za-z0-9_+/=-]{32,200}")
_LIVE = tokens.c.revoked_at.is_(None)


def create(connection: Connection, name: str, roles: Sequence[str]) -> str:
    """A new token's secret, which cannot be had again."""
    if _named(connection, name):
        raise InputError(f"{name} has a token already; `sensemill tokens revoke` ends it")
    secret = f"sm_{secrets.token_urlsafe(32)}"
    _add(connection, name, roles, secret)
    return secret


def accept(connection: Connection, name: str, roles: Sequence[str], secret: str) -> None:
    """Make a given secret the name's token, in place of any other. One that was revoked stays so."""
    if not _SECRET.fullmatch(secret):
        raise InputError("a token needs 32 to 200 random letters and digits, as from `openssl rand -hex 24`")
    earlier = _named(connection, name)
    known = connection.execute(select(tokens).where(tokens.c.digest == _digest(secret))).first()
    if known is None:
        if earlier:
            revoke(connection, name)
        _add(connection, name, roles, secret)
    elif known.revoked_at:
        raise InputError("this token was revoked; choose a new one")
    elif (known.name, known.roles) != (name, _checked(roles)):
        raise InputError(f"this token is {known.name}'s already, with the roles {', '.join(known.roles)}")


def revoke(connection: Connection, name: str) -> None:
    """The row stays, so that revoking the last token does not open the server."""
    if not _named(connection, name):
        raise NotFoundError(f"{name} has no token; `sensemill tokens list` shows who has")
    connection.execute(update(tokens).where(tokens.c.name == name, _LIVE).values(revoked_at=datetime.now(UTC)))


def find(connection: Connection, secret: str) -> Row[Any] | None:
    return connection.execute(select(tokens).where(tokens.c.digest == _digest(secret), _LIVE)).first()


def start_session(connection: Connection, secret: str, seconds: float) -> str:
    """A secret that stands for a token in one browser, until it signs out or the token is revoked."""
    session = secrets.token_urlsafe(32)
    now = time.time()
    connection.execute(delete(sessions).where(sessions.c.expires < now))
    connection.execute(
        insert(sessions).values(digest=_digest(session), token=_digest(secret), expires=now + seconds)
    )
    return session


def of_session(connection: Connection, session: str) -> Row[Any] | None:
    query = select(tokens).join(sessions, sessions.c.token == tokens.c.digest)
    is_valid = (sessions.c.digest == _digest(session)) & (sessions.c.expires > time.time())
    return connection.execute(query.where(is_valid, _LIVE)).first()


def end_session(connection: Connection, session: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.digest == _digest(session)))


def any_made(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().select_from(tokens))))


def listed(connection: Connection) -> Sequence[Sequence[Any]]:
    query = select(*tokens.c["name", "roles", "created_at", "revoked_at"]).order_by(tokens.c.created_at)
    return connection.execute(query).all()


def _named(connection: Connection, name: str) -> Row[Any] | None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:100]!r} cannot be a name: use up to 100 letters, digits, spaces and . @ + -")
    lock_text(connection, f"token {name}")
    return connection.execute(select(tokens).where(tokens.c.name == name, _LIVE)).first()


def _add(connection: Connection, name: str, roles: Sequence[str], secret: str) -> None:
    row = {"digest": _digest(secret), "name": name, "roles": _checked(roles), "created_at": datetime.now(UTC)}
    connection.execute(insert(tokens).values(row))


def _checked(roles: Sequence[str]) -> list[str]:
    if not roles or set(roles) - set(ROLES):
        raise InputError(f"give --role once for each of the token's roles, out of {', '.join(ROLES)}")
    return [role for role in ROLES if role in roles]


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
