"""Lexicon file formats. Each is a module with `matches(source)` and `read(source)`, named in `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from sensemill.errors import InputError
from sensemill.files import open_bytes
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import Lexicon

# Tried in this order.
FORMATS = {
    "wordnet_db": "a WordNet database",
}


@dataclass
class Source:
    """A file or folder to read. `language` is what the user asked for, and `english()` opens WordNet 3.0."""

    path: Path
    language: str
    options: dict[str, Any]
    english: Callable[[], Lexicon]

    @cached_property
    def head(self) -> bytes:
        """The start of the unpacked file; empty for a folder."""
        if self.path.is_dir():
            return b""
        with open_bytes(self.path) as stream:
            return stream.read(1 << 16)


def read(source: Source) -> Draft:
    for name in FORMATS:
        module = import_module(f"{__name__}.{name}")
        if module.matches(source):
            return module.read(source)
    raise InputError(
        f"this is not a lexicon that sensemill reads ({', '.join(FORMATS.values())})", source.path
    )
