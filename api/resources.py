"""Uploads from clients, and compiled resources to and from workers."""

import os
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from pydantic import BaseModel

from api.access import needs
from api.context import Runs
from api.gate import body_up_to
from sensemill import limits, progress
from sensemill.errors import InputError, NotFoundError
from sensemill.resources import uploads
from sensemill.runs import ResourceInfo

_FILE_LIST_BYTES = 32 << 20

router = APIRouter(tags=["resources"])
_SEND = needs("submit", "worker")
_SEE = needs("read", "worker")


class Upload(BaseModel):
    """The SHA-256 of each file by its path: one file's name, or paths that start with one folder's."""

    files: dict[str, str]


class NewResource(BaseModel):
    kind: str
    sources: list[str]
    name: str = ""
    lang: str = ""
    encoding: str = ""


class CompiledResource(BaseModel):
    source: str
    name: str


@router.head("/uploads/{sha256}", status_code=204, dependencies=[_SEND])
def has_file(service: Runs, sha256: str) -> None:
    """Whether a file need not be sent."""
    if not uploads.has_file(service.backend.store, sha256):
        raise NotFoundError("no such file has been uploaded")


@router.put("/uploads/{sha256}", status_code=204, dependencies=[_SEND, body_up_to(limits.UPLOAD_BYTES)])
async def put_file(service: Runs, sha256: str, request: Request) -> None:
    """Send a file as the request's body."""
    with uploads.receiving(service.backend.store, sha256) as receiver:
        async for chunk in request.stream():
            await run_in_threadpool(receiver.add, chunk)


@router.post("/uploads", dependencies=[_SEND, body_up_to(_FILE_LIST_BYTES)])
def assemble(service: Runs, body: Upload) -> dict[str, str]:
    """Make a source of files that were sent. It can stand wherever a resource's name can."""
    return {"source": uploads.assemble(service.backend.store, body.files)}


@router.get("/resources", dependencies=[_SEE])
def list_resources(service: Runs) -> list[ResourceInfo]:
    """What is stored, then the catalogue."""
    return service.resources()


@router.post("/resources", dependencies=[needs("submit")])
def add_resource(service: Runs, body: NewResource) -> ResourceInfo:
    """Compile uploads or catalogue entries now, and name the result."""
    return service.add_resource(body.kind, body.sources, name=body.name, lang=body.lang, encoding=body.encoding)


@router.get("/resources/{name}", dependencies=[_SEE])
def describe(service: Runs, name: str) -> ResourceInfo:
    return service.describe(name)


@router.get("/resources/{name}/files", dependencies=[needs("worker")])
def list_files(service: Runs, name: str) -> list[str]:
    """The arrays of a compiled resource, and its manifest."""
    return [path.name for path in service.stored(name).files]


@router.get("/resources/{name}/files/{file}", response_class=FileResponse, dependencies=[needs("worker")])
def get_file(service: Runs, name: str, file: str) -> FileResponse:
    """One array of a compiled resource, for a worker that lacks it."""
    for path in service.stored(name).files:
        if path.name == file:
            return FileResponse(path, media_type="application/octet-stream")
    raise NotFoundError("the resource has no such file")


@router.put("/resources/{name}", dependencies=[needs("worker")])
def put_compiled(service: Runs, name: str, body: CompiledResource) -> dict[str, list[str]]:
    """Take a resource that a worker made and uploaded, under its id."""
    store = service.backend.store
    source = uploads.path_of(store, body.source)
    if not source.is_dir():
        raise InputError("a compiled resource is a folder")

    def fill(id: str, folder: Path) -> None:
        for path in filter(Path.is_file, source.iterdir()):
            os.link(path, folder / path.name)

    with progress.collecting() as notices:
        store.name(body.name, store.receive(name, fill))
    return {"notices": notices}


@router.delete("/resources/{name}", status_code=204, dependencies=[needs("admin")])
def delete_resource(service: Runs, name: str) -> None:
    service.delete_resource(name)
