"""What users see of the store, and adding to it by name."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from sensemill.errors import InputError, ResourceError
from sensemill.inputs.refs import AnyRef, Opened
from sensemill.resources import catalogue
from sensemill.resources.cleaning import parts_of
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store
from sensemill.runs import RESOURCE_KINDS, ResourceInfo

_RUNS_NAMED = 10


def describe(resource: Resource, names: dict[str, str]) -> ResourceInfo:
    return ResourceInfo(
        id=resource.id,
        names=[name for name, id in names.items() if id == resource.id],
        kind=resource.kind.name,
        files={path.name: path.stat().st_size for path in resource.files if path.exists()},
        title=resource.meta.get("title") or resource.id,
        language=resource.meta.get("language") or "",
        licence=resource.meta.get("licence") or "",
    )


def listing(store: Store, runs: Mapping[str, Sequence[int]] = {}) -> list[ResourceInfo]:
    """What is stored, then the catalogue, whose entries have no id until they are used.

    `runs` are those that use each resource.
    """
    names = store.names()
    stored = []
    dependents = defaultdict(list)
    for id in store.ids():
        try:
            resource = store.opened(id)
            stored.append(info := describe(resource, names))
            if info.kind in RESOURCE_KINDS:
                for part in parts_of(resource):
                    dependents[part].append(f"the {info.kind} {' '.join(info.names) or info.title}")
        except ResourceError:
            stored.append(ResourceInfo(id=id, kind="damaged", title="damaged; delete it"))
    for id, numbers in runs.items():
        more = f" and {len(numbers) - _RUNS_NAMED:,} more" if numbers[_RUNS_NAMED:] else ""
        named = ", ".join(map(str, numbers[:_RUNS_NAMED]))
        dependents[id].append(f"{'runs' if numbers[1:] else 'run'} {named}{more}")
    stored = [replace(info, needed_by=dependents[info.id]) for info in stored]
    return sorted(stored, key=lambda info: (info.kind, info.language, info.title)) + [
        ResourceInfo(
            names=[name], kind=entry.kind, title=entry.title, language=entry.language, licence=entry.licence
        )
        for name, entry in catalogue.entries().items()
    ]


def add(
    store: Store, kind: str, refs: Sequence[AnyRef], *, name: str = "", language: str = "", encoding: str = ""
) -> ResourceInfo:
    """Download and compile a resource now, and name it if asked."""
    if kind not in RESOURCE_KINDS:
        raise InputError(f"the kind must be one of {', '.join(RESOURCE_KINDS)}, not {kind[:40]!r}")
    merges = kind in ("lexicon", "corpus")
    if len(refs) != 1 and not (refs and merges):
        raise InputError(f"give one source of {kind}")
    if name:
        store.check_name(name)
    if merges:
        resource = _loader(kind)(refs, language=language, encoding=encoding, store=store).resource
    else:
        resource = _loader(kind)(refs[0], language=language, store=store).resource
    store.note("added", resource.id).touch()  # so that cleaning spares it
    if name:
        store.name(name, resource)
    return describe(resource, store.names())


def _loader(kind: str) -> Callable[..., Opened]:
    from sensemill.inputs.corpora import load_corpus
    from sensemill.inputs.encoders import load_encoder
    from sensemill.inputs.lexicons import load_lexicon
    from sensemill.inputs.models import load_model
    from sensemill.inputs.vectors import load_vectors

    loaders: dict[str, Callable[..., Opened]] = {
        "lexicon": load_lexicon,
        "vectors": load_vectors,
        "model": load_model,
        "corpus": load_corpus,
        "encoder": load_encoder,
    }
    return loaders[kind]
