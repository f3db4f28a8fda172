"""Every error is a status and `{"detail": "one line"}`."""

import logging
from collections.abc import Callable

from fastapi import FastAPI, Request
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sensemill.errors import LimitError, NotFoundError, SensemillError, TransientError

_STATUSES = {LimitError: 413, NotFoundError: 404, TransientError: 503}
log = logging.getLogger("sensemill.server")


def status_of(error: SensemillError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def install(app: FastAPI, for_people: Callable[[Request, str, int], Response | None]) -> None:
    """`for_people` may give a browser a page in its place."""

    def answer(request: Request, detail: str, status: int) -> Response:
        return for_people(request, detail.encode("utf-8", "replace").decode(), status) or reply(detail, status)

    @app.exception_handler(SensemillError)
    async def ours(request: Request, error: SensemillError) -> Response:
        return answer(request, str(error), status_of(error))

    @app.exception_handler(OSError)
    async def machine(request: Request, error: OSError) -> Response:
        log.error("%s", error, exc_info=error)
        return answer(request, f"the server cannot use its disk: {error.strerror}", 507)

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        # FastAPI calls whatever goes wrong while it reads a body a parsing error.
        if isinstance(error.__cause__, OSError):
            return await machine(request, error.__cause__)
        if isinstance(error.__cause__, RecursionError):
            return answer(request, "the JSON is nested too deeply", 422)
        if error.status_code >= 400 and (shown := for_people(request, error.detail, error.status_code)):
            return shown
        return await http_exception_handler(request, error)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> Response:
        return answer(request, "the request was cut off", 400)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return answer(request, f"{'.'.join(map(str, first['loc']))}: {first['msg']}", 422)


def reply(detail: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": detail.encode("utf-8", "replace").decode()}, status)
