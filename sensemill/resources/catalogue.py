"""Resources that can be downloaded by name. The entries are in catalogue.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from sensemill.errors import ResourceError


@dataclass(frozen=True)
class Entry:
    """A source is at `url`, or is a file of a Python `package` whose code is never run."""

    name: str
    kind: str
    title: str
    licence: str
    language: str = ""
    url: str = ""
    package: str = ""
    sha256: str = ""
    options: dict[str, Any] = field(default_factory=dict)


@cache
def _document() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("catalogue.toml").read_text("utf-8"))


def entries() -> dict[str, Entry]:
    return {name: Entry(name, **entry) for name, entry in _document()["entries"].items()}


def find(name: str) -> Entry | None:
    return entries().get(name)


def default(kind: str, language: str) -> str:
    """The name of the resource that a language gets when the user names none."""
    try:
        return _document()["defaults"][language][kind]
    except KeyError:
        raise ResourceError(
            f"the language {language!r} has no default {kind}; pass one with --{kind}"
        ) from None
