"""What all pages share: their templates, their headers, and errors shown as pages."""

import re
import secrets
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.routing import APIRoute
from jinja2 import Environment, PackageLoader, StrictUndefined

from api.access import needs
from api.pages import wording
from sensemill import limits
from sensemill.files.writing import usable_formats
from sensemill.jobs import JOBS
from sensemill.records import examples_in
from sensemill.resources.sources import digest_of, file_digest
from sensemill.review.verdicts import consensus, prevailing

NAME_COOKIE = "sensemill_reviewer"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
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
_TEMPLATES.filters |= {"consensus": consensus, "prevailing": prevailing, "examples": examples_in}
_TEMPLATES.globals |= {
    "url": wording.url,
    "zip": zip,
    "jobs": JOBS,
    "languages": wording.LANGUAGES,
    "formats": [pair for pair in wording.FORMAT_NAMES.items() if pair[0] in usable_formats()],
    "new_key": partial(secrets.token_hex, 8),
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


def error_for_people(request: Request, message: str, status: int) -> Response | None:
    """A page for a browser, and plainer words for the pages' script. Programs get the API's own reply."""
    if "text/html" in request.headers.get("accept", ""):
        if message == "Not Found":
            message = "there is no page at this address"
        return page(
            request,
            "error",
            status,
            message=re.sub(r"^(query|body|path)\.", "", message),
            missing=status == 404,
        )
    if request.url.path.startswith("/desk/"):
        return JSONResponse({"detail": wording.for_people(message)}, status)
    return None


class PageRoute(APIRoute):
    """Lets a pasted text be as large as a file."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_large(request: Request) -> Response:
            if request.method == "POST":
                await request.form(max_part_size=limits.TABLE_BYTES)  # the request keeps what it has read
            return await handle(request)

        return handle_large


page_router = partial(APIRouter, route_class=PageRoute, dependencies=[needs("read")])
