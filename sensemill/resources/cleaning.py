"""Removes from a store what nothing refers to, and what can be made again and has gone out of use."""

import json
import shutil
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sensemill.errors import NotFoundError, ResourceError
from sensemill.resources.derived import TABLES, code_version
from sensemill.resources.resource import Resource
from sensemill.resources.store import Store

HOUR = 3600
DAY = 24 * HOUR
REOPEN_SECONDS = HOUR / 6
"""A long-lived process opens its resources again this often, so that they count as in use."""

KEPT_SENSES = "senses"
"""The folder that has a file of encoded senses for each encoder."""

ORIGINS = "origins"
"""The folder that says of each lexicon which file it was compiled from."""

_KEPT_MERGES = 2  # of the same files, so that an edit can be compared with the one before


@dataclass(frozen=True)
class Needed:
    """The resources that runs and verdicts refer to. A merged lexicon is made again for a `finished` run."""

    resources: Collection[str] = ()
    finished: Collection[str] = ()
    uploads: Collection[str] = ()


def parts_of(resource: Resource) -> list[str]:
    """The ids of the resources that this one was made of."""
    meta = resource.meta
    return [
        *meta.get("sources", ()),
        *meta.get("parts", ()),
        *filter(None, [meta.get("corpus"), meta.get("base")]),
    ]


def clean(store: Store, needed: Needed) -> int:
    """Return the number of bytes freed. What a user added or trained is never removed."""
    freed = 0
    for id in _unneeded_resources(store, needed):
        with suppress(NotFoundError, ResourceError, FileNotFoundError):  # another process was first
            size = _size(store.opened(id).folder)
            store.delete(id)
            freed += size
    for path in _leftovers(store, needed):
        with suppress(FileNotFoundError):
            freed += _remove(path)
    return freed + _remove_partial_builds(store)


def _unneeded_resources(store: Store, needed: Needed) -> list[str]:
    kept = {*needed.resources, *store.names().values()}
    resources = []
    for id in store.ids():
        with suppress(NotFoundError, ResourceError):  # a damaged one may be worth repairing
            resources.append(store.opened(id))
    resources.sort(key=lambda resource: _idle(resource.folder))
    newer_merges: dict[str, int] = defaultdict(int)
    gone = []
    for resource in resources:
        idle = _idle(resource.folder)
        is_spare = (store.home / "copies" / resource.id).exists() and idle > 7 * DAY
        if (parts := resource.meta.get("parts")) and all(part in store for part in parts):
            is_superseded = newer_merges[resource.meta["title"]] >= _KEPT_MERGES
            newer_merges[resource.meta["title"]] += 1
            is_spare |= idle > (HOUR if is_superseded else 30 * DAY)
        if is_spare and resource.id not in kept and not (store.home / "added" / resource.id).exists():
            gone.append(resource.id)
    here = {resource.id for resource in resources}.difference(gone)
    return gone + [r.id for r in resources if r.kind.name == TABLES.name and _is_spare_table(r, here)]


def _is_spare_table(table: Resource, here: Collection[str]) -> bool:
    if not all(source in here for source in table.meta.get("sources", ())):
        return True
    return _idle(table.folder) > (30 * DAY if table.meta.get("code") == code_version() else DAY)


def _leftovers(store: Store, needed: Needed) -> Iterator[Path]:
    home = store.home
    ages = {
        # What a killed process left.
        "resources/.????????": DAY,
        "uploads/.*": DAY,
        "uploads/files/.*": DAY,
        "checkpoints/.*": DAY,
        "checkpoints/[!.]*": 30 * DAY,
        "downloads/*.partial": 30 * DAY,
        "digests/*": 90 * DAY,
    }
    for pattern, age in ages.items():
        yield from (path for path in home.glob(pattern) if _idle(path) > age)
    for source in home.glob("uploads/" + "[0-9a-f]" * 64):
        if _idle(source) > 7 * DAY and f"upload:{source.name}" not in needed.uploads:
            yield source
    # A source holds links to its files, so it does not need these.
    yield from (path for path in home.glob("uploads/files/*") if _idle(path) > 7 * DAY)
    yield from (
        note
        for subject in ("copies", "added", ORIGINS)
        for note in home.glob(f"{subject}/*")
        if note.name not in store
    )
    yield from (kept for kept in home.glob(f"{KEPT_SENSES}/*") if kept.name.partition("-")[0] not in store)
    for note in home.glob("merges/*"):
        if note.name not in store and note.name not in needed.finished:
            yield note


def merged_parts(store: Store, id: str) -> list[str]:
    """The lexicons to merge again, if `id` is that of a merged one that was removed."""
    note = store.home / "merges" / id
    return json.loads(note.read_text()) if id not in store and id.isalnum() and note.exists() else []


def _remove_partial_builds(store: Store) -> int:
    """A build that goes on holds its lock."""
    from filelock import FileLock, Timeout

    freed = 0
    for folder in filter(Path.is_dir, store.home.glob("resources/.partial/*")):
        with suppress(Timeout, FileNotFoundError), FileLock(folder.with_suffix(".lock"), timeout=0):
            freed += _remove(folder)
    return freed


def _idle(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return 0


def _size(path: Path) -> int:
    """A file with several links frees nothing yet."""
    statuses = [file.stat() for file in [path, *path.rglob("*")] if file.is_file()]
    return sum(status.st_size for status in statuses if status.st_nlink == 1)


def _remove(path: Path) -> int:
    size = _size(path)
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
    return size
