"""Stored resources: listing, uploading and training them."""

from functools import partial
from typing import Annotated

import numpy as np
from fastapi import Form, Request, Response, UploadFile

from api.access import needs
from api.context import Runs
from api.gate import body_up_to
from api.pages.forms import choices, resources
from api.pages.rendering import page, page_router, redirect
from sensemill import limits, runs
from sensemill.arrays import Strings
from sensemill.errors import InputError
from sensemill.lexicons import Lexicon
from sensemill.resources import uploads
from sensemill.resources.resource import Resource
from sensemill.training.job import TRAIN
from workers.service.service import Service

router = page_router(prefix="/desk/resources")

Text = Annotated[str, Form()]
_SHOWN = 12


@router.get("")
def overview(request: Request, service: Runs) -> Response:
    stored = [info for info in resources(service) if info.id and info.kind in (*runs.RESOURCE_KINDS, "damaged")]
    return page(request, "resources", stored=stored, choices=choices(service))


@router.post("", dependencies=[needs("submit"), body_up_to(limits.UPLOAD_BYTES)])
def upload(
    request: Request,
    service: Runs,
    kind: Text,
    files: list[UploadFile],
    name: Text = "",
    lang: Text = "",
    encoding: Text = "",
) -> Response:
    store = service.backend.store
    sources = []
    for file in files:
        if not file.filename:
            raise InputError("choose a file")
        sources.append(uploads.of_file(store, file.filename, iter(partial(file.file.read, 1 << 20), b"")))
    added = service.add_resource(kind, sources, name=name.strip(), lang=lang, encoding=encoding)
    if added.notices:
        return _resource_page(request, service, added.id, added.notices)
    return redirect(f"/desk/resources/{added.id}")


@router.post("/train", dependencies=[needs("submit")])
def train(service: Runs, corpus: Text, name: Text) -> Response:
    request = runs.Request(kind=TRAIN.name, corpus=[corpus], options={"name": name.strip()}, title=name.strip())
    return redirect(f"/desk/runs/{service.start(request).id}")


@router.get("/{id}")
def resource(request: Request, service: Runs, id: str) -> Response:
    return _resource_page(request, service, id, [])


def _resource_page(request: Request, service: Service, id: str, notices: list[str]) -> Response:
    counts, rows = _contents(service.stored(id))
    info = service.describe(id)
    return page(
        request, "resource", info=info, counts=counts, rows=rows, notices=notices, choices=choices(service)
    )


@router.post("/{id}/delete", dependencies=[needs("admin")])
def delete(service: Runs, id: str) -> Response:
    service.delete_resource(id)
    return redirect("/desk/resources")


def _contents(resource: Resource) -> tuple[dict[str, int], list[tuple[str, ...]]]:
    """What a resource holds, and a few rows from all over it, to show that it was read as meant."""
    if resource.kind.name == "lexicon":
        lexicon = Lexicon(resource, resource.meta)
        entries = np.unique(np.linspace(0, len(lexicon.entry_terms) - 1, _SHOWN).astype(int))
        synsets = lexicon.senses.values[lexicon.senses.starts[entries]]
        rows = zip(
            lexicon.terms.take(lexicon.entry_terms[entries]),
            [lexicon.tags[tag] for tag in lexicon.entry_tags[entries]],
            lexicon.ids.take(synsets),
            lexicon.shown_glosses(synsets),
            strict=True,
        )
        return {"Entries": len(lexicon.entry_terms), "Senses": len(lexicon.senses.values)}, list(rows)
    if "words.starts" not in resource:
        return {}, []
    words = resource.load("words", Strings)
    counts = {"Different words": len(words)}
    if resource.kind.name == "corpus":
        counts["Running words"] = len(resource.array("tokens"))
    if resource.kind.name == "model":
        counts["Prototypes"] = len(resource.array("vectors"))
    return counts, [(word,) for word in words.take(np.unique(np.geomspace(1, len(words), 40).astype(int) - 1))]
