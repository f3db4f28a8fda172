"""The documents in a file: the file itself, or the members of a zip or tar archive."""

import io
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

from sensemill.errors import InputError, LimitError
from sensemill.files.streams import open_bytes
from sensemill.resources.archives import is_archive, walk
from sensemill.resources.sources import is_clutter

HEAD_BYTES = 1 << 20
_DEEPEST = 3
_PACKED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")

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
        if not is_archive(stream.peek()):
            yield name, stream
            return
    for member in walk(path):
        if not any(map(is_clutter, PurePosixPath(member.name).parts)):
            with member.open() as content:
                yield from _member(content, f"{name}: {member.name}", depth + 1)


def _member(content: IO[bytes], name: str, depth: int) -> Iterator[Document]:
    stream: io.BufferedReader = io.BufferedReader(_Forward(content), HEAD_BYTES)
    if not (stream.peek().startswith(_PACKED) or is_archive(stream.peek())):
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
