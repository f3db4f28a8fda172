"""What all pages share: their templates, their headers, and errors shown as pages."""

from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException

from api import errors
from api.access import needs
from api.pages import wording
from sensemill.errors import SensemillError
from sensemill.jobs import JOBS
from sensemill.records import examples_in
from sensemill.resources.sources import digest_of, file_digest
from sensemill.review.verdicts import consensus

NAME_COOKIE = "sensemill_reviewer"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "private, no-cache",
}

_TEMPLATES = Environment(
    loader=PackageLoader("api.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    extensions=["jinja2.ext.do"],
)
_TEMPLATES.filters |= {name: getattr(wording, name) for name in wording.FILTERS}
_TEMPLATES.filters |= {"consensus": consensus, "examples": examples_in}
_TEMPLATES.globals |= {
    "url": wording.url,
    "zip": zip,
    "jobs": JOBS,
    # A new version's files must not come from the browser's cache.
    "assets": digest_of([file_digest(path) for path in sorted(Path(__file__).with_name("static").iterdir())])[
        :8
    ],
}


def page(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    caller = getattr(request.state, "caller", None)
    here = wording.url(request.scope["path"], **request.query_params) if request.method == "GET" else "/"
    common = {"visitor": caller, "reviewer": caller and reviewer_of(request), "here": here}
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(common | context), status, _HEADERS)


def reviewer_of(request: Request) -> str:
    """The token's name or, where no token is needed, the one that the person typed."""
    caller = request.state.caller
    typed = unquote(request.cookies.get(NAME_COOKIE, ""))
    return typed if typed and typed.isprintable() and not caller.signed_in else caller.name


def redirect(path: str, **query: Any) -> RedirectResponse:
    return RedirectResponse(wording.url(path, **query), 303)


class PageRoute(APIRoute):
    """Shows a browser an error as a page. The pages' script asks for JSON, and gets the API's reply."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_for_people(request: Request) -> Response:
            try:
                return await handle(request)
            except (SensemillError, HTTPException, RequestValidationError) as error:
                status, message = _explained(error)
                if status < 400 or "text/html" not in request.headers.get("accept", ""):
                    raise
                message = message.encode("utf-8", "replace").decode()
                return page(request, "error", status, message=message, missing=status == 404)

        return handle_for_people


def _explained(error: SensemillError | HTTPException | RequestValidationError) -> tuple[int, str]:
    if isinstance(error, SensemillError):
        return errors.status_of(error), str(error)
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    first = error.errors()[0]
    return 422, f"{first['loc'][-1]}: {first['msg']}"


page_router = partial(APIRouter, route_class=PageRoute, dependencies=[needs("read")])
