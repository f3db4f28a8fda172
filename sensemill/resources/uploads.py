"""Sources that clients send to a server. A file is kept under its hash, so it is sent only once."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from sensemill import limits
from sensemill.errors import InputError, LimitError, NotFoundError
from sensemill.resources.sources import digest_of
from sensemill.resources.store import Store, mark_used

REF = r"upload:([0-9a-f]{64})\Z"
_PART = re.compile(r"[^./\\:\x00-\x1f\ud800-\udfff][^/\\:\x00-\x1f\ud800-\udfff]*")


def file_of(store: Store, digest: str) -> Path:
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise InputError(f"{digest[:80]!r} is not a SHA-256 in hexadecimal")
    return store.home / "uploads" / "files" / digest


def has_file(store: Store, digest: str) -> bool:
    mark_used(file_of(store, digest))
    return file_of(store, digest).exists()


class Receiver:
    """Takes a file piece by piece."""

    def __init__(self, write: Callable[[bytes], object]):
        self._write = write
        self._hash = hashlib.sha256()
        self._size = 0

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._size > limits.UPLOAD_BYTES:
            raise LimitError(f"an upload may have at most {limits.UPLOAD_BYTES >> 30} GiB")
        self._hash.update(chunk)
        self._write(chunk)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()


@contextmanager
def receiving(store: Store, digest: str | None = None) -> Iterator[Receiver]:
    """Keep the file that the block adds, unless it was cut off or is not the one that `digest` promised."""
    folder = file_of(store, digest or "0" * 64).parent
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=folder, prefix=".") as file:
        yield (receiver := Receiver(file.write))
        if digest not in (None, receiver.digest):
            raise InputError("the upload does not have the hash that it was sent under")
        file.flush()
        with suppress(FileExistsError):
            os.link(file.name, file_of(store, receiver.digest))


def assemble(store: Store, files: Mapping[str, str]) -> str:
    """Make one source of received files, given by relative path and hash, and return its reference.

    The paths are one file's name, or all start with one folder's.
    """
    paths = {name: name.split("/") for name in files}
    for name, parts in paths.items():
        if len(parts) > 20 or not all(_PART.fullmatch(part) and len(part.encode()) < 200 for part in parts):
            raise InputError(f"{name[:200]!r} cannot be the name of an uploaded file")
    if len({parts[0] for parts in paths.values()}) != 1:
        raise InputError("an upload is one file or one folder")
    target = store.home / "uploads" / digest_of(dict(files))
    target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists():
        with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
            for name, digest in files.items():
                path = Path(scratch, "source", name)
                try:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    os.link(file_of(store, digest), path)
                except FileNotFoundError:
                    raise NotFoundError(f"{name} has not been uploaded") from None
                except (FileExistsError, NotADirectoryError):
                    raise InputError(f"{name} is both a file and a folder") from None
            with suppress(OSError):  # another request was first
                Path(scratch, "source").rename(target)
    mark_used(target)
    return f"upload:{target.name}"


def of_file(store: Store, name: str, chunks: Iterable[bytes]) -> str:
    """Keep one file as a source, and return its reference."""
    with receiving(store) as receiver:
        for chunk in chunks:
            receiver.add(chunk)
    return assemble(store, {name: receiver.digest})


def path_of(store: Store, ref: str) -> Path:
    match = re.match(REF, ref)
    for source in (store.home / "uploads" / match[1]).glob("*") if match else ():
        mark_used(source.parent)
        return source
    raise NotFoundError(f"there is no upload {ref[:80]!r}")
