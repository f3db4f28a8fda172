"""Reads chosen files from a folder, a zip archive or a tar archive, without unpacking it to disk."""

import errno
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files import open_bytes
from sensemill.resources.sources import files_in

_DAMAGE = (
    EOFError,
    RuntimeError,
    UnicodeError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)


def is_archive(head: bytes) -> bool:
    """Whether a file that starts so, once decompressed, is a zip or tar archive."""
    return head.startswith(b"PK\x03\x04") or head[257:262] == b"ustar"


def names_in(path: Path) -> list[str] | None:
    """The files inside a folder or an archive; None if it is neither."""
    if path.is_dir():
        return [file.relative_to(path).as_posix() for file in files_in(path)]
    with open_bytes(path) as stream:
        if not is_archive(stream.read(512)):
            return None
    names: list[str] = []
    members(path, lambda name: bool(names.append(name)))  # type: ignore[func-returns-value]
    return [name for name in names if not name.endswith("/")]


@contextmanager
def open_member(path: Path, name: str) -> Iterator[BinaryIO]:
    """Stream one file of a folder or an archive, however large."""
    if path.is_dir():
        with open_bytes(path / name) as stream:
            yield stream
        return
    with damage_reported(path):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive, archive.open(name) as member:
                yield cast(BinaryIO, member)
        else:
            with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
                yield cast(BinaryIO, tar.extractfile(next(info for info in tar if info.name == name)))


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        # A false offset fails a seek, and bzip2 complains without a number. Any other is the disk's trouble.
        if isinstance(error, OSError) and error.errno not in (errno.EINVAL, None):
            raise
        raise InputError(f"the archive is cut off or damaged ({error})", path) from None


def members(path: Path, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """The content of each wanted file, by its path inside the folder or archive."""
    found: dict[str, bytes] = {}

    def fits(name: str, size: int) -> bool:
        if not wanted(name):
            return False
        if size + sum(map(len, found.values())) > limits.ARCHIVE_BYTES:
            raise LimitError(f"{name} is past the limit of {limits.ARCHIVE_BYTES >> 20:,} MiB", path)
        return True

    with damage_reported(path):
        if path.is_dir():
            for file in files_in(path):
                if fits(name := file.relative_to(path).as_posix(), file.stat().st_size):
                    found[name] = file.read_bytes()
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for info in archive.infolist():
                    if fits(info.filename, info.file_size):
                        found[info.filename] = archive.read(info)
        else:
            with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
                for member in tar:
                    if member.isfile() and fits(member.name, member.size) and (data := tar.extractfile(member)):
                        found[member.name] = data.read()
    return found
