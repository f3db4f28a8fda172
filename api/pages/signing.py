"""Signing in and out, and the name that verdicts carry."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Form, Request, Response

from api import access
from api.access import Anyone
from api.pages.rendering import NAME_COOKIE, page, page_router, redirect
from workers.review.desk import checked_name

router = page_router(dependencies=[])

Text = Annotated[str, Form()]
_YEAR = 365 * 86400


@router.get(access.SIGN_IN)
def sign_in_form(request: Request, caller: Anyone, next: str = "/") -> Response:
    if caller.can("read") and not caller.signed_in:
        return redirect(access.own_path(next))
    return page(request, "sign_in", next=next, refused=False)


@router.post(access.SIGN_IN)
def sign_in(request: Request, caller: Anyone, token: Text = "", next: Text = "/") -> Response:
    response = redirect(access.own_path(next))
    if access.sign_in(request, response, token):
        return response
    return page(request, "sign_in", 401, next=next, refused=True)


@router.post("/sign-out")
def sign_out(request: Request, caller: Anyone) -> Response:
    access.sign_out(request, response := redirect(access.SIGN_IN))
    return response


@router.post("/desk/name")
def set_name(caller: access.Reviewer, name: Text = "", next: Text = "/") -> Response:
    response = redirect(access.own_path(next))
    printable = "".join(filter(str.isprintable, name))
    response.set_cookie(
        NAME_COOKIE, quote(checked_name(printable), safe=""), _YEAR, httponly=True, samesite="lax"
    )
    return response
