"""Reads files from a folder, a zip archive or a tar archive, without unpacking it to disk."""

import errno
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple, cast

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.streams import open_bytes
from sensemill.resources.sources import files_in

ZIP = b"PK\x03\x04"
_DAMAGE = (
    EOFError,
    RuntimeError,
    UnicodeError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)


class ArchiveMember(NamedTuple):
    """A file by its path inside. It can be opened until the next member is asked for."""

    name: str
    size: int
    open: Callable[[], AbstractContextManager[Any]]


def is_archive(head: bytes) -> bool:
    """Whether a file that starts so, once decompressed, is a zip or tar archive."""
    return head.startswith(ZIP) or (head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257])


def walk(path: Path) -> Iterator[ArchiveMember]:
    """The files of a folder or an archive. Read them under `damage_reported`."""
    if path.is_dir():
        for file in files_in(path):
            yield ArchiveMember(
                file.relative_to(path).as_posix(), file.stat().st_size, partial(file.open, "rb")
            )
        return
    with open_bytes(path) as stream:
        zipped = cast(io.BufferedReader, stream).peek().startswith(ZIP)
        yield from _zipped(path) if zipped else _tarred(stream, path)


def names_in(path: Path) -> list[str] | None:
    """The files inside a folder or an archive; None if it is neither."""
    if not path.is_dir():
        with open_bytes(path) as stream:
            if not is_archive(stream.read(512)):
                return None
    with damage_reported(path):
        return [member.name for member in walk(path)]


@contextmanager
def open_member(path: Path, name: str) -> Iterator[BinaryIO]:
    """Stream one file of a folder or an archive, however large."""
    if path.is_dir():
        with open_bytes(path / name) as stream:
            yield stream
        return
    with damage_reported(path):
        for member in walk(path):
            if member.name == name:
                with member.open() as content:
                    yield cast(BinaryIO, content)
                return


def members(path: Path, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """The content of each wanted file, by its path inside the folder or archive."""
    found: dict[str, bytes] = {}
    with damage_reported(path):
        for name, size, opened in walk(path):
            if wanted(name):
                if size + sum(map(len, found.values())) > limits.ARCHIVE_BYTES:
                    raise LimitError(f"{name} is past the limit of {limits.ARCHIVE_BYTES >> 20:,} MiB", path)
                with opened() as content:
                    found[name] = content.read()
    return found


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        # A false offset fails a seek, and bzip2 complains without a number. Any other is the disk's trouble.
        if isinstance(error, OSError) and error.errno not in (errno.EINVAL, None):
            raise
        raise InputError(f"the archive is cut off or damaged ({error})", path) from None


def _zipped(path: Path) -> Iterator[ArchiveMember]:
    def opened(info: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(info)
        except RuntimeError:
            raise InputError("the archive needs a password or another program; unpack it", path) from None

    with zipfile.ZipFile(path) as archive:
        files = [info for info in archive.infolist() if info.filename[-1:] not in ("", "/")]
        if sum(info.file_size for info in files) > limits.UNPACKED_BYTES:
            raise LimitError(f"holds more than the limit of {limits.UNPACKED_BYTES >> 20:,} MiB", path)
        for info in sorted(files, key=lambda info: info.filename.split("/")):
            yield ArchiveMember(info.filename, info.file_size, partial(opened, info))


def _tarred(stream: BinaryIO, path: Path) -> Iterator[ArchiveMember]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for info in archive:
            if info.isfile() and (content := archive.extractfile(info)):
                yield ArchiveMember(info.name, info.size, partial(nullcontext, content))
        # tarfile stops without a word at a missing or damaged header; a whole archive ends in zeros.
        assert archive.fileobj
        ended = archive.fileobj.tell() == archive.offset + tarfile.BLOCKSIZE
        while ended and (padding := archive.fileobj.read(1 << 20)):
            ended = not padding.strip(b"\0")
        if not ended:
            raise InputError("the archive is cut off or damaged", path)
