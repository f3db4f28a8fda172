"""Downloads a catalogue entry's source once, whole and verified."""

import os
from pathlib import Path

import httpx
from filelock import FileLock

from sensemill import progress
from sensemill.errors import ResourceError
from sensemill.resources.catalogue import Entry
from sensemill.resources.sources import digest_of, file_digest


def download(entry: Entry, folder: Path) -> Path:
    """The entry's source file, fetched into `folder` unless it is there already."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / (entry.sha256 or digest_of(entry.url or entry.package))
    partial = path.with_suffix(".partial")
    with FileLock(path.with_suffix(".lock")):
        if path.exists() and entry.sha256 in ("", file_digest(path)):
            return path
        try:
            _fetch(entry.url or _package_url(entry), partial, f"Downloading {entry.title}")
            if entry.sha256 not in ("", file_digest(partial)):
                raise ResourceError(f"the download of {entry.title} has the wrong checksum; try again")
            partial.replace(path)
        except httpx.HTTPError as error:
            refused = isinstance(error, httpx.HTTPStatusError)
            cause = f"HTTP {error.response.status_code}" if refused else error  # type: ignore[attr-defined]
            raise _unreachable(entry, cause) from None
        finally:
            partial.unlink(missing_ok=True)
    return path


def _unreachable(entry: Entry, cause: object) -> ResourceError:
    source = entry.url or f"the file of the Python package {entry.package}"
    return ResourceError(
        f"cannot download {entry.title} ({cause}); get {source} on another machine "
        f"and pass it with --{entry.kind} FILE"
    )


def _package_url(entry: Entry) -> str:
    """Any one file of the package holds the same data, so take the one that the checksum pins."""
    from unearth import PackageFinder

    mirror = os.environ.get("PIP_INDEX_URL")
    finder = PackageFinder(index_urls=[mirror] if mirror else [], ignore_compatibility=True)
    for match in finder.find_matches(entry.package, hashes={"sha256": [entry.sha256]}):
        return match.link.url_without_fragment
    raise _unreachable(entry, "the package index does not list it")


def _fetch(url: str, target: Path, title: str) -> None:
    with httpx.stream("GET", url, follow_redirects=True, timeout=httpx.Timeout(180, connect=15)) as reply:
        reply.raise_for_status()
        size = int(reply.headers.get("content-length", 0)) or None
        with target.open("wb") as file, progress.step(title, size) as advance:
            for chunk in reply.iter_bytes(1 << 18):
                advance(file.write(chunk))
