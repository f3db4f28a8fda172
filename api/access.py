"""Who is calling, and what they may do.

A route states its role by taking `Reader`, `Reviewer`, `Submitter`, `Admin` or `Anyone` as a parameter, or
with `dependencies=[needs(...)]` on itself or its router. One that states none is for admins alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from api.origins import is_local
from db import tokens
from db.database import Database

SIGN_IN = "/sign-in"
ANYONE = "anyone"
_COOKIE = "sensemill_session"
_COOKIE_SECONDS = 30 * 86400
_IMPLIED = {"review": ["read"], "submit": ["read"], "admin": list(tokens.ROLES)}
_bearer = HTTPBearer(auto_error=False, description="A token from `sensemill tokens create`")

Mark = TypeVar("Mark")


@dataclass(frozen=True)
class Caller:
    """`name` is the token's. Without a token it is "local" where none is needed, and else empty."""

    name: str
    roles: frozenset[str]
    signed_in: bool = False

    def can(self, role: str) -> bool:
        return role in self.roles

    @classmethod
    def of(cls, name: str, roles: Iterable[str]) -> "Caller":
        implied = (each for role in roles for each in [role, *_IMPLIED.get(role, ())])
        return cls(name, frozenset(implied), signed_in=True)


_LOCAL = Caller("local", frozenset(tokens.ROLES))
_STRANGER = Caller("", frozenset())


@dataclass(frozen=True)
class _Needs:
    """Any one of these roles."""

    roles: tuple[str, ...]

    async def __call__(self, request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
        return await caller_of(request)


def needs(*roles: str) -> Any:
    return Depends(_Needs(roles))


Reader = Annotated[Caller, needs("read")]
Reviewer = Annotated[Caller, needs("review")]
Submitter = Annotated[Caller, needs("submit")]
Admin = Annotated[Caller, needs("admin")]
Anyone = Annotated[Caller, needs(ANYONE)]


async def public() -> None:
    """A dependency for routes that answer everyone alike, even while the database is down."""


async def authorise(request: Request) -> None:
    """Refuse a caller who lacks the route's roles. This runs for every route, before its body is read."""
    stated = marks(request, _Needs)
    if not stated and public in _dependencies(request):
        return
    caller = await caller_of(request)
    for need in stated or [_Needs(("admin",))]:
        if ANYONE not in need.roles and caller.roles.isdisjoint(need.roles):
            if caller.signed_in:
                raise HTTPException(403, f"this needs a token with the role {' or '.join(need.roles)}")
            raise _sign_in_first(request)


async def caller_of(request: Request) -> Caller:
    if not hasattr(request.state, "caller"):
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        token = secret.strip() if scheme.lower() == "bearer" else ""
        request.state.caller = await run_in_threadpool(_identified, request, token)
    return request.state.caller


def sign_in(request: Request, response: Response, token: str) -> bool:
    """Start a session, if the token is good. This asks the database, so it blocks."""
    with _database(request).write() as connection:
        if not tokens.find(connection, token.strip()):
            return False
        tokens.end_session(connection, request.cookies.get(_COOKIE, ""))
        session = tokens.start_session(connection, token.strip(), _COOKIE_SECONDS)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(_COOKIE, session, _COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
    return True


def sign_out(request: Request, response: Response) -> None:
    with _database(request).write() as connection:
        tokens.end_session(connection, request.cookies.get(_COOKIE, ""))
    response.delete_cookie(_COOKIE)


def own_path(target: str) -> str:
    """Where to go after signing in: never another site."""
    safe = target.startswith("/") and not target.startswith("//") and "\\" not in target
    return target if safe and target.isprintable() else "/"


def marks(request: Request, kind: type[Mark]) -> list[Mark]:
    """The dependencies of one class that the request's route has."""
    return [call for call in _dependencies(request) if isinstance(call, kind)]


def _dependencies(request: Request) -> Iterator[object]:
    pending = list(request.scope["route"].dependant.dependencies)
    while pending:
        dependant = pending.pop()
        pending += dependant.dependencies
        yield dependant.call


def _database(request: Request) -> Database:
    return request.app.state.service.backend.database


def _identified(request: Request, secret: str) -> Caller:
    """By a token's secret, or else by the browser's session."""
    session = request.cookies.get(_COOKIE, "")
    with _database(request).read() as connection:
        token = (
            tokens.find(connection, secret) if secret else session and tokens.of_session(connection, session)
        )
        if token:
            return Caller.of(token.name, token.roles)
        if request.app.state.loopback and is_local(request) and not tokens.any_made(connection):
            return _LOCAL
    return _STRANGER


def _sign_in_first(request: Request) -> HTTPException:
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        here = request.scope["path"]
        if query := request.scope["query_string"]:
            here += f"?{query.decode('latin-1')}"
        return HTTPException(303, "sign in first", {"Location": f"{SIGN_IN}?next={quote(here, safe='')}"})
    return HTTPException(
        401,
        "this server needs a valid token; set SENSEMILL_TOKEN to one from `sensemill tokens create`",
        {"WWW-Authenticate": "Bearer"},
    )
