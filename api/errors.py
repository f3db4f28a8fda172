"""Every error is a status and `{"detail": "one line"}`."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from sensemill.errors import LimitError, NotFoundError, SensemillError, TransientError

_STATUSES = {LimitError: 413, NotFoundError: 404, TransientError: 503}


def status_of(error: SensemillError) -> int:
    return _STATUSES.get(type(error), 422)


def install(app: FastAPI) -> None:
    @app.exception_handler(SensemillError)
    async def ours(request: Request, error: SensemillError) -> JSONResponse:
        return reply(str(error), status_of(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return reply(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", 422)


def reply(detail: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": detail.encode("utf-8", "replace").decode()}, status)
