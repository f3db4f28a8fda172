"""What every request passes. FastAPI parses a body before it runs dependencies, which is too late to refuse."""

from dataclasses import dataclass
from typing import Any

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api import access, errors
from api.origins import is_foreign
from sensemill import limits
from sensemill.errors import SensemillError

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}


@dataclass(frozen=True)
class _BodyLimit:
    size: int

    async def __call__(self) -> None:
        pass


def body_up_to(size: int) -> Any:
    """A dependency for a route whose body may be larger than `limits.REQUEST_BYTES`."""
    return Depends(_BodyLimit(size))


class Gate:
    def __init__(self, app: ASGIApp):
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif is_foreign(request := Request(scope)):
            await errors.reply("requests from other web sites are refused", 403)(scope, receive, send_guarded)
        else:
            await self._app(scope, _Body(request, receive).receive, send_guarded)


class _Body:
    """Lets a route read its body only if the caller may use the route, and only up to the route's limit."""

    def __init__(self, request: Request, receive: Receive):
        self._request = request
        self._receive = receive
        self._limit: int | None = None
        self._size = 0

    async def receive(self) -> Message:
        if self._limit is None:
            self._limit = await self._allowed()
            self._check(int(self._request.headers.get("content-length", 0)), self._limit)
        message = await self._receive()
        self._size += len(message.get("body", b""))
        self._check(self._size, self._limit)
        return message

    async def _allowed(self) -> int:
        if not hasattr(self._request.scope.get("route"), "dependant"):  # static files
            return limits.REQUEST_BYTES
        try:
            await access.authorise(self._request)
        except SensemillError as error:  # FastAPI would call any other kind a parsing error
            raise HTTPException(errors.status_of(error), str(error)) from None
        raised = access.marks(self._request, _BodyLimit)
        # The base amount leaves room for a form's other fields.
        return limits.REQUEST_BYTES + sum(limit.size for limit in raised)

    @staticmethod
    def _check(size: int, limit: int) -> None:
        if size > limit:
            raise HTTPException(413, f"the request is larger than the limit of {limit >> 20:,} MiB")
