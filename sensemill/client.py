"""Talks to `sensemill serve`."""

import dataclasses
import json
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import httpx

from sensemill import progress
from sensemill.errors import InputError, NotFoundError, SensemillError, TransientError
from sensemill.resources.sources import file_digest, files_in
from sensemill.review.remote import RemoteDesk
from sensemill.runs import RESOURCE_KINDS, JobReport, Request, ResourceInfo, ResultPage, Run
from sensemill.tables.records import Use, Word

if TYPE_CHECKING:
    import pandas

    from sensemill.resources.resource import Resource

_ERRORS = {404: NotFoundError, 413: InputError, 422: InputError}


class Client:
    """The address and token default to SENSEMILL_SERVER and SENSEMILL_TOKEN.

    Every call is safe to repeat, and is repeated for up to `patience` seconds if the server goes away.
    """

    def __init__(self, url: str = "", token: str = "", *, patience: float = 60):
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
        self._patience, self._reached = patience, False
        self.desk = RemoteDesk(self._json, self._download)

    def submit(self, items: Iterable[str | Word | Use] | None = None, *, key: str = "", **request: Any) -> Run:
        """Start a run on words or uses. The keywords are those of `sensemill.runs.Request`.

        A resource is a name on the server, or a `Path`, which is uploaded. Submitting twice under one `key`
        gives the same run.
        """
        for kind in request.keys() & RESOURCE_KINDS:
            refs = [request[kind]] if isinstance(request[kind], str | Path) else request[kind]
            request[kind] = [self.upload(ref) if isinstance(ref, Path) else ref for ref in refs]
        body = dataclasses.asdict(Request(**request))
        if items is not None:
            listed = [items] if isinstance(items, str) else list(items)
            field = "uses" if listed and isinstance(listed[0], Use) else "words"
            body[field] = [item if isinstance(item, str) else item._asdict() for item in listed]
        return self._submitted("/runs", key, json=body)

    def submit_file(self, request: Request, data: bytes, name: str, *, key: str = "") -> Run:
        """Start a run on a word list or a table of uses, as it was saved."""
        form = dataclasses.asdict(request) | {"options": json.dumps(dict(request.options))}
        return self._submitted("/runs/file", key, data=form, files={"file": (name, data)})

    def run(self, run_id: int, wait: float = 0) -> Run:
        """A run's progress, as soon as it ends or after `wait` seconds."""
        return Run.from_json(self._json("GET", f"/runs/{run_id}", params={"wait": wait}))

    def runs(self, limit: int = 50) -> list[Run]:
        return [Run.from_json(run) for run in self._json("GET", "/runs", params={"limit": limit})]

    def wait(self, run_id: int, watch: Callable[[Run], object] = lambda run: None) -> Run:
        """Wait until the run ends, showing `watch` its progress about twice a second."""
        while (run := self.run(run_id, wait=0.5)).active:
            watch(run)
        return run

    def job(self, run_id: int, position: int) -> JobReport:
        return JobReport(**self._json("GET", f"/runs/{run_id}/jobs/{position}"))

    def failures(self, run_id: int, start: int = 0, limit: int = 100) -> list[JobReport]:
        jobs = self._json("GET", f"/runs/{run_id}/failures", params={"start": start, "limit": limit})
        return [JobReport(**job) for job in jobs]

    def results(self, run_id: int, start: int = 0, limit: int = 1000) -> ResultPage:
        return ResultPage(
            **self._json("GET", f"/runs/{run_id}/results", params={"start": start, "limit": limit})
        )

    def rows(self, run_id: int) -> Iterator[dict[str, Any]]:
        """Every row of a run in order, as they come."""
        start: int | None = 0
        while start is not None:
            page = self.results(run_id, start, 5000)
            yield from page.rows
            if page.next == start:
                self.run(run_id, wait=0.2)
            start = page.next

    def frame(self, run_id: int) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise SensemillError("a data frame needs pandas; install it with `pip install pandas`") from None
        return pandas.DataFrame(self.rows(run_id))

    def export(self, run_id: int, format: str = "tsv", **options: Any) -> Iterator[bytes]:
        """The bytes of a results file. The options are those of `GET /runs/{id}/export`."""
        return self._download(f"/runs/{run_id}/export", params={"format": format, **options})

    def cancel(self, run_id: int) -> Run:
        return Run.from_json(self._json("POST", f"/runs/{run_id}/cancel"))

    def retry(self, run_id: int, position: int | None = None) -> Run:
        job = "" if position is None else f"/jobs/{position}"
        return Run.from_json(self._json("POST", f"/runs/{run_id}{job}/retry"))

    def delete(self, run_id: int) -> None:
        self._send("DELETE", f"/runs/{run_id}")

    def resources(self) -> list[ResourceInfo]:
        return [ResourceInfo(**info) for info in self._json("GET", "/resources")]

    def add_resource(self, kind: str, refs: Sequence[str], *, name: str = "", lang: str = "") -> ResourceInfo:
        body = {"kind": kind, "sources": list(refs), "name": name, "lang": lang}
        return ResourceInfo(**self._json("POST", "/resources", json=body, timeout=None))

    def delete_resource(self, name: str) -> None:
        self._send("DELETE", f"/resources/{quote(name, safe='')}")

    def upload(self, source: Path) -> str:
        """Send a file or folder, except for what the server has already, and return its name there."""
        source = source.absolute()
        files = {}
        for path in files_in(source) if source.is_dir() else [source]:
            digest = files[path.relative_to(source.parent).as_posix()] = file_digest(path)
            try:
                self._send("HEAD", f"/uploads/{digest}")
            except NotFoundError:
                self._send("PUT", f"/uploads/{digest}", content=_Content(path))
        return self._json("POST", "/uploads", json={"files": files})["source"]

    def fetch_resource(self, id: str, folder: Path) -> None:
        """Fill a folder with a compiled resource. The store checks what arrives."""
        for name in self._json("GET", f"/resources/{id}")["files"]:
            with (folder / Path(name).name).open("wb") as file:
                file.writelines(self._download(f"/resources/{id}/files/{name}"))

    def put_resource(self, resource: "Resource", name: str) -> None:
        self._send(
            "PUT", f"/resources/{resource.id}", json={"source": self.upload(resource.folder), "name": name}
        )

    def _submitted(self, path: str, key: str, **body: Any) -> Run:
        headers = {"Idempotency-Key": key or secrets.token_hex(16)}
        return Run.from_json(self._json("POST", path, headers=headers, **body))

    def _json(self, method: str, path: str, **options: Any) -> Any:
        try:
            return self._send(method, path, **options).json()
        except ValueError:
            raise SensemillError(f"{self._address} does not answer like a sensemill server") from None

    def _download(self, path: str, **options: Any) -> Iterator[bytes]:
        try:
            with closing(self._send("GET", path, stream=True, **options)) as reply:
                yield from reply.iter_bytes()
        except httpx.TransportError as error:
            raise TransientError(f"the download from {self._address} was cut off ({error})") from None

    def _send(self, method: str, path: str, *, stream: bool = False, **options: Any) -> httpx.Response:
        # A mistyped address should not take a minute to fail.
        deadline, pause = time.monotonic() + (self._patience if self._reached else 1), 0.1
        while True:
            try:
                reply = self._http.send(self._http.build_request(method, path, **options), stream=stream)
                self._reached = True
                if reply.is_success:
                    return reply
                problem = _problem(reply)
                if reply.status_code not in (502, 503, 504):
                    raise _ERRORS.get(reply.status_code, SensemillError)(problem)
            except httpx.TransportError as error:
                problem = f"cannot reach {self._address} ({error or type(error).__name__})"
            if time.monotonic() > deadline:
                raise TransientError(problem)
            time.sleep(pause := min(2 * pause, 2))

    @property
    def _address(self) -> str:
        return str(self._http.base_url.copy_with(username=None, password=None, query=None))


class _Content:
    """A file's bytes, from the start each time that a request is sent."""

    def __init__(self, path: Path):
        self._path = path

    def __iter__(self) -> Iterator[bytes]:
        size = self._path.stat().st_size
        with self._path.open("rb") as file, progress.step(f"Uploading {self._path.name}", size) as advance:
            for chunk in iter(partial(file.read, 1 << 20), b""):
                advance(len(chunk))
                yield chunk


def _problem(reply: httpx.Response) -> str:
    reply.read()
    try:
        return str(reply.json()["detail"])
    except (ValueError, KeyError, TypeError):
        return f"the server answered {reply.status_code} {reply.reason_phrase}"
