"""One compiled resource: a folder of immutable arrays and a manifest."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from sensemill.arrays import Array, Index, Ragged, Strings
from sensemill.errors import ResourceError
from sensemill.language.codes import USUAL_CODES
from sensemill.resources.sources import file_digest

MANIFEST = "manifest.json"
Compound = TypeVar("Compound", Ragged, Strings, Index)


@dataclass(frozen=True)
class ResourceKind:
    """A kind of resource. `format` rises whenever its arrays change in layout or meaning."""

    name: str
    format: int


class Builder:
    """Writes the arrays of a new resource. What goes into `meta` must be JSON."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.meta: dict[str, Any] = {}
        self._layouts: dict[str, dict[str, Any]] = {}

    def put(self, name: str, value: Array | Ragged | Strings | Index) -> None:
        if isinstance(value, np.ndarray):
            with self.stream(name, value.dtype, value.shape[1:]) as file:
                value.tofile(file)
        else:
            for part in fields(value):
                self.put(f"{name}.{part.name}", getattr(value, part.name))

    @contextmanager
    def stream(self, name: str, dtype: DTypeLike, row_shape: tuple[int, ...] = ()) -> Iterator[BinaryIO]:
        """Write an array's bytes piece by piece, so that it never has to fit in memory."""
        path = self.folder / name
        item = np.dtype(dtype)
        with path.open("wb") as file:
            yield file
        rows = path.stat().st_size // max(1, item.itemsize * int(np.prod(row_shape)))
        self._layouts[name] = {"dtype": item.str, "shape": [rows, *row_shape], "sha256": file_digest(path)}

    def manifest(self, kind: ResourceKind) -> dict[str, Any]:
        return {"kind": kind.name, "format": kind.format, "meta": self.meta, "arrays": self._layouts}


class Resource:
    """A stored resource. `meta` holds at least `title`, and `language` and `licence` where known."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.id = folder.name
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            self.kind = ResourceKind(manifest["kind"], manifest["format"])
            self.meta: dict[str, Any] = manifest["meta"]
            if self.meta.get("language") in USUAL_CODES:  # as version 0.1 stored it
                self.meta["language"] = USUAL_CODES[self.meta["language"]]
            self._layouts: dict[str, dict[str, Any]] = manifest["arrays"]
            self._sizes = {name: _size_of(layout) for name, layout in self._layouts.items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise self._damaged(MANIFEST) from None

    def __contains__(self, name: str) -> bool:
        return any(stored == name or stored.startswith(f"{name}.") for stored in self._layouts)

    @property
    def files(self) -> list[Path]:
        return [self.folder / name for name in [*self._layouts, MANIFEST]]

    @property
    def credit(self) -> str:
        licence = self.meta.get("licence") or "no licence stated"
        return f"{self.kind.name} {self.id}: {self.meta['title']} ({licence})"

    def array(self, name: str) -> Array:
        layout = self._layouts[name]
        if 0 in layout["shape"]:
            return np.empty(layout["shape"], layout["dtype"])
        # A plain view: slicing a memmap object costs several times as much.
        return np.asarray(np.memmap(self.folder / name, layout["dtype"], "r", shape=tuple(layout["shape"])))

    def load(self, name: str, compound: type[Compound]) -> Compound:
        return compound(*(self.array(f"{name}.{part.name}") for part in fields(compound)))

    def verify(self, *, thorough: bool = False) -> None:
        """Check each array's size, and the checksum of any that changed since the last check."""
        manifest = self.folder / MANIFEST
        checked = manifest.stat().st_mtime_ns
        rechecked = False
        for name, layout in self._layouts.items():
            path = self.folder / name
            if path.parent != self.folder or not path.is_file() or path.stat().st_size != self._sizes[name]:
                raise self._damaged(name)
            if thorough or path.stat().st_mtime_ns > checked:
                if file_digest(path) != layout.get("sha256"):
                    raise self._damaged(name)
                rechecked = True
        if rechecked:
            with suppress(OSError):  # a read-only store is merely checked again next time
                manifest.touch()

    def _damaged(self, part: str) -> ResourceError:
        return ResourceError(
            f"resource {self.id} is damaged ({part}); "
            f"run `sensemill resources delete {self.id}`, and it is made again from its source"
        )


def _size_of(layout: dict[str, Any]) -> int:
    item = np.dtype(layout["dtype"])
    if item.hasobject:  # mapping these would take a file's bytes for pointers
        raise ValueError
    return item.itemsize * math.prod(map(int, layout["shape"]))
