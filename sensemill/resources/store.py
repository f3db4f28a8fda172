"""The folder of compiled resources, each named by the hash of its source and options."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sensemill import progress
from sensemill.errors import InputError, NotFoundError, ResourceError
from sensemill.files.streams import replacing
from sensemill.resources import catalogue
from sensemill.resources.download import download, path_of
from sensemill.resources.resource import MANIFEST, Builder, Resource, ResourceKind
from sensemill.resources.sources import digest_of, source_digest

Ref = str | Path | Resource
"""A catalogue name, a name that the user gave, a resource's id, or a path."""

Compile = Callable[[Path, Builder, dict[str, Any]], None]
"""Reads a source into a builder, given its options."""

_ID = re.compile(r"[0-9a-f]{24}")
_DOWNLOADED = "downloaded"
_NAME = re.compile(r"\w[\w.+-]{0,99}")


class NotReady(Exception):
    """An impatient store was asked for a resource that it does not have yet."""


def default_home() -> Path:
    if home := os.environ.get("SENSEMILL_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("sensemill", appauthor=False)


class Store:
    """Compiles each resource once. Any number of processes may share a store.

    With `paths=False` a string is never taken for a path, as a server needs. `fetch(id, folder)` fills a
    folder with a resource that is missing or damaged here, as a worker needs. With `patient=False`, whatever
    would have to be downloaded or compiled raises `NotReady` instead.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        paths: bool = True,
        patient: bool = True,
        fetch: Callable[[str, Path], None] | None = None,
    ):
        self.home = Path(home) if home else default_home()
        self._paths = paths
        self._patient = patient
        self._fetch = fetch
        self._folder = self.home / "resources"
        self._names = self.home / "names"

    def __contains__(self, id: str) -> bool:
        return bool(_ID.fullmatch(id)) and (self._folder / id).is_dir()

    @property
    def impatient(self) -> "Store":
        """The same store, for a look at what it has already."""
        return Store(self.home, paths=self._paths, patient=False)

    def ids(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("*") if path.name in self)

    def open(self, id: str) -> Resource:
        if self._fetch and _ID.fullmatch(id) and not self._is_whole(id):
            self.receive(id, self._fetch)
            self.note("copies", id).touch()
        return self._used(id)

    def note(self, subject: str, name: str) -> Path:
        """The path of a small file that says something about a resource."""
        (self.home / subject).mkdir(parents=True, exist_ok=True)
        return self.home / subject / name

    def stored(self, ref: Ref) -> Resource | None:
        """The resource, of any kind, if `ref` is one, its id or a name that the user gave it."""
        if isinstance(ref, Resource):
            return ref
        if isinstance(ref, str) and (id := self.named(ref)):
            return self.open(id)
        return None

    def resolve(
        self, kind: ResourceKind, ref: Ref, compile: Compile, options: Mapping[str, Any] = {}
    ) -> Resource:
        """What `ref` names, downloaded and compiled if this is its first use."""
        if resource := self.stored(ref):
            return _checked(resource, kind)
        assert not isinstance(ref, Resource)
        entry = catalogue.find(ref) if isinstance(ref, str) else None
        if entry is None:
            path = self.path_of(ref, kind.name)
            return self._compiled(kind, self.digest(path), lambda: path, compile, options, {"title": path.name})
        if entry.kind != kind.name:
            raise ResourceError(f"{entry.name} is a {entry.kind} resource, not {kind.name}")

        def source() -> Path:
            self._may_be_slow()
            return download(entry, self.home / "downloads")

        meta = {"title": entry.title, "licence": entry.licence, "language": entry.language}
        if entry.sha256:
            return self._compiled(kind, entry.sha256, source, compile, options, meta)
        # The note outlives the download, so that a compiled resource never needs its source again.
        path = path_of(entry, self.home / "downloads")
        note = self.home / _DOWNLOADED / path.name
        if (
            not path.exists()
            and note.exists()
            and (id := _id_of(kind, [note.read_text(), dict(options)])) in self
        ):
            return self._used(id)
        digest = self.digest(path if path.exists() else source())
        with suppress(OSError), replacing(self.note(_DOWNLOADED, path.name)) as scratch:  # it may be read-only
            scratch.write_text(digest)
        return self._compiled(kind, digest, source, compile, options, meta)

    def path_of(self, ref: str | Path, what: str) -> Path:
        """`ref` as the path of a source that exists."""
        path = Path(os.path.expanduser(ref))  # noqa: PTH111 (never raises)
        if (self._paths or isinstance(ref, Path)) and os.path.exists(path):  # noqa: PTH110 (never raises)
            return path
        raise ResourceError(
            f"cannot find the {what} {str(ref)[:200]!r}: it is no {'file and no ' if self._paths else ''}name "
            "that `sensemill resources list` shows"
        )

    def digest(self, source: Path) -> str:
        return source_digest(source, self.home / "digests")

    def build(self, kind: ResourceKind, recipe: object, write: Callable[[Builder], None]) -> Resource:
        """The resource that `recipe` (any JSON) fully determines, written first if it is missing."""
        id = _id_of(kind, recipe)
        if not (self._is_whole(id) if self._fetch else id in self):
            self._may_be_slow()
            with self._creating(id) as folder:
                if folder:
                    write(builder := Builder(folder))
                    (folder / MANIFEST).write_text(json.dumps(builder.manifest(kind)))
        return self._used(id)

    def keep(self, kind: ResourceKind, write: Callable[[Builder], None]) -> Resource:
        """Store what no recipe determines, such as a model trained on threads, under its content's hash."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self._folder, prefix=".") as scratch:
            write(builder := Builder(Path(scratch)))
            manifest = builder.manifest(kind)
            (builder.folder / MANIFEST).write_text(json.dumps(manifest))
            id = _id_of(kind, manifest)
            with self._creating(id) as folder:
                for file in builder.folder.iterdir() if folder else ():
                    file.rename(folder / file.name)  # type: ignore[operator]
        return self.open(id)

    def receive(self, id: str, fill: Callable[[str, Path], None]) -> Resource:
        """Store a resource that was compiled elsewhere, if it arrives whole."""
        if not _ID.fullmatch(id):
            raise InputError(f"{id[:40]!r} is not a resource's id")
        with self._creating(id) as folder:
            if folder:
                fill(id, folder)
                Resource(folder).verify(thorough=True)
        return self.opened(id)

    def names(self) -> dict[str, str]:
        """The id behind each name that the user gave."""
        return {path.name: path.read_text() for path in sorted(self._names.glob("[!.]*"))}

    def check_name(self, name: str) -> None:
        if not _is_name(name) or _ID.fullmatch(name):
            raise InputError(f"{name[:100]!r} cannot be a name: use up to 100 letters, digits and . _ + -")
        if catalogue.find(name):
            raise InputError(f"{name!r} is a name in the catalogue; choose another")

    def name(self, name: str, resource: Resource) -> None:
        """Let `name` stand for the resource. One that had the name before stays, under its id."""
        self.check_name(name)
        if (earlier := self.named(name)) and earlier != resource.id and earlier in self:
            progress.notice(f"The name {name} stood for another resource, which stays under its id {earlier}")
        self._names.mkdir(parents=True, exist_ok=True)
        with replacing(self._names / name) as scratch:
            scratch.write_text(resource.id)

    def id_of(self, name: str) -> str:
        """The id of a stored resource, even a damaged one."""
        if (id := self.named(name) or name) not in self:
            raise NotFoundError(f"there is no stored resource {name[:100]!r}")
        return id

    def delete(self, name: str) -> None:
        """Remove a resource with its names."""
        id = self.id_of(name)
        for other, target in self.names().items():
            if target == id:
                (self._names / other).unlink(missing_ok=True)
        self._discard(id)

    def _used(self, id: str) -> Resource:
        resource = self.opened(id)
        mark_used(resource.folder)
        return resource

    def opened(self, id: str) -> Resource:
        """A resource that is here. Unlike `open`, this does not count as a use of it."""
        if id not in self:
            raise NotFoundError(f"there is no resource {id!r}; `sensemill resources list` shows them all")
        resource = Resource(self._folder / id)
        resource.verify()
        return resource

    def _is_whole(self, id: str) -> bool:
        try:
            self.opened(id)
        except (NotFoundError, ResourceError):
            return False
        return True

    def _discard(self, id: str) -> None:
        with TemporaryDirectory(dir=self._folder, prefix=".") as scratch:
            (self._folder / id).rename(Path(scratch) / id)

    def _may_be_slow(self) -> None:
        if not self._patient:
            raise NotReady

    def named(self, name: str) -> str | None:
        """The id that this is, or that the user gave this name."""
        if _ID.fullmatch(name):
            return name
        if _is_name(name) and (self._names / name).is_file():
            return (self._names / name).read_text()
        return None

    def _compiled(
        self,
        kind: ResourceKind,
        digest: str,
        source: Callable[[], Path],
        compile: Compile,
        options: Mapping[str, Any],
        meta: dict[str, str],
    ) -> Resource:
        def write(builder: Builder) -> None:
            path = source()
            builder.meta.update(meta)
            with progress.step(f"Compiling {meta['title']}"):
                compile(path, builder, dict(options))

        return self.build(kind, [digest, dict(options)], write)

    @contextmanager
    def _creating(self, id: str) -> Iterator[Path | None]:
        """Yield a folder that becomes the resource if the block finishes, or None if another process won.

        A damaged copy stays until then: it may be the only one, and worth repairing.
        """
        from filelock import FileLock

        scratch = self._folder / ".partial" / id
        scratch.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(scratch.with_suffix(".lock")):
            if self._is_whole(id):
                yield None
                return
            shutil.rmtree(scratch, ignore_errors=True)  # what a killed process left
            scratch.mkdir()
            try:
                yield scratch
                if id in self:
                    self._discard(id)
                scratch.rename(self._folder / id)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)


def mark_used(path: Path) -> None:
    """Cleaning goes by when a file or folder was last changed. A store may be read-only."""
    with suppress(OSError):
        os.utime(path)


def _is_name(name: str) -> bool:
    """A name is also that of a file, which may not be much longer."""
    return bool(_NAME.fullmatch(name)) and len(name.encode()) <= 240


def _id_of(kind: ResourceKind, recipe: object) -> str:
    return digest_of([kind.name, kind.format, recipe])[:24]


def _checked(resource: Resource, kind: ResourceKind) -> Resource:
    """The resource, if it is of this kind and in the format that this version reads."""
    title = resource.meta.get("title", resource.id)
    if resource.kind.name != kind.name:
        raise ResourceError(f"{title} is a {resource.kind.name} resource, not {kind.name}")
    if resource.kind != kind:
        raise ResourceError(
            f"{title} has format {resource.kind.format} and this sensemill reads format {kind.format}; upgrade"
        )
    return resource
