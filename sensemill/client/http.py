"""Requests to a server, repeated while it is away."""

import dataclasses
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_exponential

from sensemill.errors import InputError, NotFoundError, SensemillError, TransientError
from sensemill.runs import InputFile, Request

_ERRORS = {
    404: NotFoundError,
    413: InputError,
    422: InputError,
    502: TransientError,
    503: TransientError,
    504: TransientError,
}


class Connection:
    """Turns a server's error replies into our errors, and repeats a request for up to `patience` seconds."""

    def __init__(self, url: str, token: str, patience: float):
        url = url or os.environ.get("SENSEMILL_SERVER") or "http://127.0.0.1:8000"
        token = (token or os.environ.get("SENSEMILL_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token holds characters that no token has")
        try:
            self._http = httpx.Client(
                base_url=url if "://" in url else f"http://{url}",
                headers={"Authorization": f"Bearer {token}"} if token else {},
                timeout=httpx.Timeout(600, connect=10),
            )
        except httpx.InvalidURL:
            raise InputError("the server's address is not like http://HOST:PORT") from None
        self._patience = patience
        self._reached = False

    def json(self, method: str, path: str, **options: Any) -> Any:
        try:
            return self.send(method, path, **options).json()
        except ValueError:
            raise SensemillError(f"{self._address} does not answer like a sensemill server") from None

    def submit(self, path: str, key: str = "", **body: Any) -> Any:
        """Post under an idempotency key, so that a repeat stores nothing twice."""
        return self.json("POST", path, headers={"Idempotency-Key": key or secrets.token_hex(16)}, **body)

    def download(self, path: str, **options: Any) -> Iterator[bytes]:
        try:
            with closing(self.send("GET", path, stream=True, **options)) as reply:
                yield from reply.iter_bytes()
        except httpx.TransportError as error:
            raise TransientError(f"the download from {self._address} was cut off ({error})") from None

    def send(self, method: str, path: str, *, stream: bool = False, **options: Any) -> httpx.Response:
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            # A mistyped address should not take a minute to fail.
            stop=stop_after_delay(self._patience if self._reached else 1),
            wait=wait_exponential(multiplier=0.2, max=2),
            reraise=True,
        )
        return retrying(self._send_once, method, path, stream, options)

    def _send_once(self, method: str, path: str, stream: bool, options: dict[str, Any]) -> httpx.Response:
        try:
            reply = self._http.send(self._http.build_request(method, path, **options), stream=stream)
            self._reached = True
            if not reply.is_success:
                raise _ERRORS.get(reply.status_code, SensemillError)(_problem(reply))
        except httpx.TransportError as error:
            raise TransientError(f"cannot reach {self._address} ({error or type(error).__name__})") from None
        return reply

    @property
    def _address(self) -> str:
        return str(self._http.base_url.copy_with(username=None, password=None, query=None))


def as_form(request: Request, file: InputFile, **fields: str) -> dict[str, Any]:
    """The keywords of a request that sends a submission with its file."""
    form = dataclasses.asdict(request) | {"options": json.dumps(dict(request.options))} | fields
    return {"data": form, "files": {"file": (file.name, file.data)}}


def _problem(reply: httpx.Response) -> str:
    reply.read()
    try:
        return str(reply.json()["detail"])
    except (ValueError, KeyError, TypeError):
        return f"the server answered {reply.status_code} {reply.reason_phrase}"
