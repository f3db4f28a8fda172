"""Reading users' files, compressed or not, and writing files whole or not at all."""

import io
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from sensemill import limits
from sensemill.errors import InputError, LimitError


class _Unpacked(io.RawIOBase):
    """Turns a decompressor's failures into one clear error, and stops at the size limit."""

    def __init__(self, stream: io.BufferedIOBase, path: Path, limit: int):
        self._stream = stream
        self._path = path
        self._limit = limit
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            count = self._stream.readinto(buffer)
        except Exception as error:  # each decompressor has error classes of its own
            raise InputError(f"the file is cut off or damaged ({error})", self._path) from None
        self._size += count
        if self._size > self._limit:
            raise LimitError(f"holds more than the limit of {self._limit >> 20:,} MiB", self._path)
        return count


@contextmanager
def open_bytes(path: Path, limit: int = limits.UNPACKED_BYTES) -> Iterator[BinaryIO]:
    """Stream a file's content, unpacking gzip, bzip2, xz and zstd. `peek` works on the result."""
    from xopen import xopen

    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(str(error.strerror).lower(), path) from None
    with file, xopen(file, "rb", threads=0) as stream:
        unpacked = _Unpacked(cast(io.BufferedIOBase, stream), path, limit)
        yield cast(BinaryIO, io.BufferedReader(unpacked, 1 << 20))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes `path`'s place only if the block finishes."""
    scratch = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
