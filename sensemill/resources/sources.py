"""The hash of a source: a file, or a folder of files."""

import hashlib
import json
from pathlib import Path

from sensemill.errors import InputError
from sensemill.files.streams import replacing


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or is one that a system or an editor leaves behind."""
    is_hidden = name.startswith((".", "~$", "__MACOSX")) and name != ".."
    return is_hidden or name.casefold() in ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r")


def files_in(folder: Path) -> list[Path]:
    """Every file below a folder, in a fixed order, leaving out clutter."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(is_clutter, path.relative_to(folder).parts))
    )


def source_digest(path: Path, memo: Path) -> str:
    """Hash a source. Hashes of large files are remembered in `memo` until the file changes."""
    if path.is_dir():
        return digest_of({f.relative_to(path).as_posix(): source_digest(f, memo) for f in files_in(path)})
    try:
        status = path.stat()
        if status.st_size < 8 << 20:
            return file_digest(path)
        note = memo / digest_of([str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns])
        if note.exists():
            return note.read_text()
        digest = file_digest(path)
    except OSError as error:
        raise InputError(str(error.strerror).lower(), path) from None
    memo.mkdir(parents=True, exist_ok=True)
    with replacing(note) as scratch:
        scratch.write_text(digest)
    return digest
