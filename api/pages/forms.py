"""What the forms that start a run have in common."""

from functools import lru_cache
from typing import Any

from fastapi import UploadFile
from pydantic import BaseModel, Field

from api.submissions import content_of
from sensemill.errors import InputError
from sensemill.runs import RESOURCE_KINDS, Request, ResourceInfo
from workers.kinds import kind_named
from workers.service import Service


class RunForm(BaseModel):
    """An empty field leaves the choice to the defaults."""

    lang: str = ""
    lexicon: str = ""
    vectors: str = ""
    model: str = ""
    corpus: str = ""
    method: str = "best"
    title: str = Field("", max_length=500)

    def request(self, kind: str, title: str = "", **options: Any) -> Request:
        taken: dict[str, Any] = {name: [ref] for name in kind_named(kind).takes if (ref := getattr(self, name))}
        if kind != "mfs" and not self.model:
            raise InputError("choose a model; one can be trained or uploaded under Resources")
        options["method"] = self.method
        return Request(kind=kind, lang=self.lang, options=options, title=self.title.strip() or title, **taken)


class ListForm(BaseModel):
    """A file, or else what was pasted."""

    text: str = ""
    file: UploadFile | None = None

    def source(self) -> tuple[bytes, str] | None:
        if self.file and self.file.filename:
            return content_of(self.file), self.file.filename
        return (self.text.encode(), "Pasted list") if self.text.strip() else None


def resources(service: Service) -> list[ResourceInfo]:
    """Listing them checks every file, so it is done again only when the store holds others."""
    store = service.backend.store
    return _listed(service, *store.ids(), *store.names().items())


@lru_cache(1)
def _listed(service: Service, *contents: object) -> list[ResourceInfo]:
    return service.resources()


def choices(service: Service) -> dict[str, list[ResourceInfo]]:
    """The resources of each kind. A catalogue entry that is stored already comes once, under its name."""
    listed = resources(service)
    catalogued = {info.title for info in listed if not info.id}
    shown = [info for info in listed if info.names or info.title not in catalogued]
    return {kind: [info for info in shown if info.kind == kind] for kind in RESOURCE_KINDS}
