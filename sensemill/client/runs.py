"""Runs and resources on a server."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from sensemill import progress
from sensemill.client.desk import RemoteDesk
from sensemill.client.http import Connection, as_form
from sensemill.errors import NotFoundError, TransientError
from sensemill.frames import frame
from sensemill.jobs import JOBS
from sensemill.records import Use, Word
from sensemill.resources import catalogue
from sensemill.resources.sources import file_digest, files_in
from sensemill.runs import ROLES, InputFile, JobReport, Request, ResourceInfo, ResultPage, Run, split_language

if TYPE_CHECKING:
    import pandas

    from sensemill.resources.resource import Resource


class Client:
    """The `Runs` of a server. The address and token default to SENSEMILL_SERVER and SENSEMILL_TOKEN.

    Every call is safe to repeat, and is repeated for up to `patience` seconds if the server goes away.
    """

    remote = True

    def __init__(self, url: str = "", token: str = "", *, patience: float = 60):
        self._server = Connection(url, token, patience)
        self.desk = RemoteDesk(self._server)

    def submit(self, items: Iterable[str | Word | Use] | None = None, *, key: str = "", **request: Any) -> Run:
        """Start a run on words, uses or texts. The keywords are those of `sensemill.runs.Request`.

        A resource is a name on the server, or a `Path`, which is uploaded. Submitting twice under one `key`
        gives the same run.
        """
        for kind in request.keys() & {*ROLES, "files"}:
            refs = [request[kind]] if isinstance(request[kind], str | Path) else request[kind]
            request[kind] = [self.upload(ref) if isinstance(ref, Path) else ref for ref in refs]
        body = dataclasses.asdict(Request(**request))
        if items is not None:
            listed = [items] if isinstance(items, str) else list(items)
            field = "uses" if listed and isinstance(listed[0], Use) else "words"
            if body["kind"] in JOBS and JOBS[body["kind"]].reads == "text":
                field = "texts"
            body[field] = [item if isinstance(item, str) else item._asdict() for item in listed]
        return Run.from_json(self._server.submit("/runs", key, json=body))

    def start(self, request: Request, file: InputFile | None = None, *, key: str = "") -> Run:
        """Start a run on a word list or a table as it was saved, or on nothing."""
        if file is None:
            return self.submit(key=key, **dataclasses.asdict(request))
        return Run.from_json(self._server.submit("/runs/file", key, **as_form(request, file)))

    def reference(self, ref: str) -> str:
        """Upload a path on this machine, and name the upload instead."""
        language, name = split_language(ref)
        path = os.path.expanduser(name)  # noqa: PTH111 (never raises)
        if catalogue.find(name) or not os.path.exists(path):  # noqa: PTH110 (never raises)
            return ref
        upload = self.upload(Path(path))
        return f"{language}={upload}" if language else upload

    def run(self, run_id: int, wait: float = 0) -> Run:
        """A run's progress, as soon as it ends or after `wait` seconds."""
        return Run.from_json(self._server.json("GET", f"/runs/{run_id}", params={"wait": wait}))

    def runs(self, limit: int = 50, before: int = 0) -> list[Run]:
        found = self._server.json("GET", "/runs", params={"limit": limit, "before": before})
        return [Run.from_json(run) for run in found]

    def wait(self, run_id: int, watch: Callable[[Run], object] = lambda run: None) -> Run:
        """Wait until the run ends, showing `watch` its progress about twice a second."""
        while (run := self.run(run_id, wait=0.5)).active:
            watch(run)
        return run

    def job(self, run_id: int, position: int) -> JobReport:
        return JobReport(**self._server.json("GET", f"/runs/{run_id}/jobs/{position}"))

    def failures(self, run_id: int, start: int = 0, limit: int = 100) -> list[JobReport]:
        jobs = self._server.json("GET", f"/runs/{run_id}/failures", params={"start": start, "limit": limit})
        return [JobReport(**job) for job in jobs]

    def results(self, run_id: int, start: int = 0, limit: int = 1000) -> ResultPage:
        return ResultPage(
            **self._server.json("GET", f"/runs/{run_id}/results", params={"start": start, "limit": limit})
        )

    def rows(self, run_id: int) -> Iterator[dict[str, Any]]:
        """Every row of a run in order, as they come. Raises if the run is stopped meanwhile."""
        was_active = self.run(run_id).active
        start: int | None = 0
        while start is not None:
            page = self.results(run_id, start, 5000)
            yield from page.rows
            if page.next == start:
                self.run(run_id, wait=0.2)
            start = page.next
        if was_active:
            self.run(run_id).require_unbroken()

    def frame(self, run_id: int) -> "pandas.DataFrame":
        return frame(self.rows(run_id))

    def export(
        self,
        run_id: int,
        format: str = "tsv",
        *,
        follow: bool = False,
        credits: bool = False,
        verdicts: bool = False,
        max_unlisted: float = 1,
    ) -> Iterator[bytes]:
        """The bytes of a file of the results stored so far or, with `follow`, of all as they come."""
        options = {"follow": follow, "credits": credits, "verdicts": verdicts, "max_unlisted": max_unlisted}
        try:
            yield from self._server.download(f"/runs/{run_id}/export", params={"format": format, **options})
        except TransientError:
            if follow:  # cutting a download off is the server's only way to say that the run was stopped
                self.run(run_id).require_unbroken()
            raise

    def cancel(self, run_id: int) -> Run:
        return Run.from_json(self._server.json("POST", f"/runs/{run_id}/cancel"))

    def retry(self, run_id: int, position: int | None = None) -> Run:
        job = "" if position is None else f"/jobs/{position}"
        return Run.from_json(self._server.json("POST", f"/runs/{run_id}{job}/retry"))

    def delete(self, run_id: int) -> None:
        self._server.send("DELETE", f"/runs/{run_id}")

    def resources(self) -> list[ResourceInfo]:
        return [ResourceInfo(**info) for info in self._server.json("GET", "/resources")]

    def add_resource(
        self, kind: str, refs: Sequence[str], *, name: str = "", lang: str = "", encoding: str = ""
    ) -> ResourceInfo:
        body = {"kind": kind, "sources": list(refs), "name": name, "lang": lang, "encoding": encoding}
        return ResourceInfo(**self._server.json("POST", "/resources", json=body, timeout=None))

    def delete_resource(self, name: str) -> None:
        self._server.send("DELETE", f"/resources/{quote(name, safe='')}")

    def upload(self, source: Path) -> str:
        """Send a file or folder, except for what the server has already, and return its name there."""
        source = source.absolute()
        files = {}
        for path in files_in(source) if source.is_dir() else [source]:
            digest = files[path.relative_to(source.parent).as_posix()] = file_digest(path)
            try:
                self._server.send("HEAD", f"/uploads/{digest}")
            except NotFoundError:
                self._server.send("PUT", f"/uploads/{digest}", content=_Content(path))
        return self._server.json("POST", "/uploads", json={"files": files})["source"]

    def fetch_resource(self, id: str, folder: Path) -> None:
        """Fill a folder with a compiled resource. The store checks what arrives."""
        for name in self._server.json("GET", f"/resources/{id}/files"):
            with (folder / Path(name).name).open("wb") as file:
                file.writelines(self._server.download(f"/resources/{id}/files/{name}"))

    def put_resource(self, resource: "Resource", name: str) -> None:
        body = {"source": self.upload(resource.folder), "name": name}
        for notice in self._server.json("PUT", f"/resources/{resource.id}", json=body)["notices"]:
            progress.notice(notice)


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
