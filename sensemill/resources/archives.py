"""Reads chosen files from a folder, a zip archive or a tar archive, without unpacking it to disk."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files import open_bytes
from sensemill.resources.sources import files_in


def is_archive(head: bytes) -> bool:
    """Whether a file that starts so, once decompressed, is a zip or tar archive."""
    return head.startswith(b"PK\x03\x04") or head[257:262] == b"ustar"


def members(path: Path, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """The content of each wanted file, by its path inside the folder or archive."""
    found: dict[str, bytes] = {}

    def fits(name: str, size: int) -> bool:
        if not wanted(name):
            return False
        if size + sum(map(len, found.values())) > limits.ARCHIVE_BYTES:
            raise LimitError(f"{name} is past the limit of {limits.ARCHIVE_BYTES >> 20:,} MiB", path)
        return True

    try:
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
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise InputError(f"the archive is cut off or damaged ({error})", path) from None
    return found
