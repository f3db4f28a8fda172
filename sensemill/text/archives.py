"""The documents in a file: the file itself, or the members of a zip or tar archive."""

import io
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files import open_bytes

HEAD_BYTES = 1 << 20
_DEEPEST = 3
_ZIP = b"PK\x03\x04"
_PACKED = (_ZIP, b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")

Document = tuple[str, io.BufferedReader]
"""A name for messages, and the content. It can be read until the next document is asked for."""


class _Forward(io.RawIOBase):
    """A member as a stream that does not claim to seek, which a streamed tar's cannot."""

    def __init__(self, content: IO[bytes]):
        self._content = cast(io.BufferedIOBase, content)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._content.readinto(buffer)


def documents(path: Path, name: str, depth: int = 0) -> Iterator[Document]:
    with open_bytes(path) as unpacked:
        stream = cast(io.BufferedReader, unpacked)
        head = stream.peek()
        if not (head.startswith(_ZIP) or _is_tar(head)):
            yield name, stream
            return
        for member, content in _zipped(path, name) if head.startswith(_ZIP) else _tarred(stream, name):
            if not any(map(_is_hidden, PurePosixPath(member).parts)):
                yield from _member(content, f"{name}: {member}", depth + 1)


def _is_hidden(name: str) -> bool:
    return name != ".." and name.startswith((".", "__MACOSX"))


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def _member(content: IO[bytes], name: str, depth: int) -> Iterator[Document]:
    stream: io.BufferedReader = io.BufferedReader(_Forward(content), HEAD_BYTES)
    if not (stream.peek().startswith(_PACKED) or _is_tar(stream.peek())):
        yield name, stream
        return
    if depth > _DEEPEST:
        raise LimitError(f"archives may lie at most {_DEEPEST} deep in one another", name)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "member"
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        try:
            yield from documents(path, name, depth)
        except InputError as error:
            raise type(error)(str(error).replace(str(path), name)) from None


def _zipped(path: Path, name: str) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        members = sorted((m for m in archive.infolist() if not m.is_dir()), key=lambda m: m.filename.split("/"))
        if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
            raise LimitError(f"holds more than the limit of {limits.UNPACKED_BYTES >> 20:,} MiB", name)
        for member in members:
            try:
                content = archive.open(member)
            except RuntimeError:
                raise InputError("the archive needs a password or another program; unpack it", name) from None
            with content:
                yield member.filename, content


def _tarred(stream: io.BufferedReader, name: str) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
        # tarfile stops without a word at a missing or damaged header; a whole archive ends in zeros.
        assert archive.fileobj
        ended = archive.fileobj.tell() == archive.offset + tarfile.BLOCKSIZE
        while ended and (padding := archive.fileobj.read(HEAD_BYTES)):
            ended = not padding.strip(b"\0")
        if not ended:
            raise InputError("the archive is cut off or damaged", name)
