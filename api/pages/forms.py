"""What the forms that start a run have in common."""

import hashlib
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any, NamedTuple

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from api.submissions import content_of
from sensemill.errors import InputError
from sensemill.jobs import JOBS
from sensemill.kinds import JobKind
from sensemill.options import Shape, default_of, shape_of
from sensemill.resources.sources import digest_of
from sensemill.runs import RESOURCE_KINDS, InputFile, Request, ResourceInfo
from workers.service.service import Service

OFFERED = [kind for kind in JOBS.values() if kind.question]
"""The kinds of job that the form for a new run offers."""


class OptionField(NamedTuple):
    """An option as a form shows it, for the `kinds` of job that declare it alike. `key` names the input."""

    key: str
    name: str
    description: str
    shape: Shape
    default: Any
    kinds: list[str]

    def value_of(self, typed: Any) -> Any:
        try:
            return TypeAdapter(self.shape.type).validate_python(typed)
        except ValidationError as error:
            raise InputError(f"the option {self.name}: {error.errors()[0]['msg'].lower()}") from None


def _option_fields() -> list[OptionField]:
    """One for each option that has a single value."""
    found: dict[tuple[str, str], OptionField] = {}
    for kind in OFFERED:
        for declared in fields(kind.options):
            name = declared.name
            description = declared.metadata["description"]
            if (shape := shape_of(declared)).many or declared.metadata["flags"] == ():
                continue
            is_taken = any(name == other for other, _ in found)
            key = f"{kind.name}_{name}" if is_taken else name
            field = OptionField(key, name, description, shape, default_of(declared), [])
            found.setdefault((name, description), field).kinds.append(kind.name)
    return list(found.values())


OPTION_FIELDS = _option_fields()


class RunForm(BaseModel):
    """A run's resources, and further fields for its options. An empty field takes the default."""

    model_config = ConfigDict(extra="allow")

    lang: str = ""
    lexicon: str = ""
    vectors: str = ""
    model: str = ""
    corpus: str = ""
    encoder: str = ""
    against: str = ""
    encoding: str = ""
    key: str = Field("", max_length=100)  # new with each showing of the form
    title: str = Field("", max_length=500)

    def request(self, kind: JobKind, title: str = "") -> Request:
        if kind.roles[:1] == ("model",) and not self.model:
            raise InputError("choose a model; one can be trained or uploaded under Resources")
        refs: dict[str, Any] = {role: [ref] for role in kind.roles if (ref := getattr(self, role))}
        typed = self.model_extra or {}
        own = {name.removeprefix("lexicon_"): ref for name, ref in typed.items() if name.startswith("lexicon_")}
        if own:  # a mixed list has a field for each language
            refs["lexicon"] = [f"{language}={ref}" for language, ref in own.items() if ref]
        options = {
            field.name: field.value_of(typed[field.key])
            for field in OPTION_FIELDS
            if kind.name in field.kinds and typed.get(field.key)
        }
        return Request(
            kind=kind.name,
            lang=self.lang,
            options=options,
            title=self.title.strip() or title,
            encoding=self.encoding,
            **refs,
        )

    def key_for(self, request: Request, source: InputFile | None = None) -> str:
        """The same for a second click, and another if the form was changed in between."""
        content = hashlib.sha256(source.data if source else b"").hexdigest()
        return self.key and digest_of([self.key, asdict(request), content])


class ListForm(BaseModel):
    """A file, or else what was pasted."""

    text: str = ""
    file: UploadFile | None = None

    def source(self) -> InputFile | None:
        if self.file and self.file.filename:
            return content_of(self.file)
        return InputFile(self.text.encode(), "Pasted list") if self.text.strip() else None


def resources(service: Service) -> list[ResourceInfo]:
    """Listing them checks every file, so it is done again only when the store holds others."""
    store = service.backend.store
    return _listed(service, *store.ids(), *store.names().items())


@lru_cache(1)
def _listed(service: Service, *contents: object) -> list[ResourceInfo]:
    return service.resources()


def choices(service: Service, *chosen: str) -> dict[str, list[ResourceInfo]]:
    """The resources of each kind. A stored catalogue entry comes once, unless it is `chosen`."""
    listed = resources(service)
    catalogued = {info.title for info in listed if not info.id}
    shown = [info for info in listed if info.names or info.id in chosen or info.title not in catalogued]
    return {kind: [info for info in shown if info.kind == kind] for kind in RESOURCE_KINDS}
