"""Lexicon file formats. Each is a module with `matches(source)` and `read(source)`, named in `FORMATS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from sensemill.errors import InputError
from sensemill.files.decoding import encoding_of
from sensemill.files.lines import TextFile
from sensemill.files.streams import open_bytes
from sensemill.files.tables import read_bytes
from sensemill.garbage import uncollected
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import Lexicon
from sensemill.resources.archives import names_in

# Tried in this order.
FORMATS = {
    "wordnet_db": "a WordNet database",
    "saldo": "SALDO",
    "wn_lmf": "WN-LMF",
    "omw_tab": "an OMW tab file",
    "wiktextract": "wiktextract's JSON Lines",
    "dictionary": "a table with the columns sense and word",
}


@dataclass
class LexiconFile:
    """A file or folder to read. `language` is what the user asked for, and `english()` opens WordNet 3.0."""

    path: Path
    language: str
    options: dict[str, Any]
    english: Callable[[], Lexicon]

    @property
    def encoding(self) -> str:
        """The one that the user stated, if any."""
        return self.options.get("encoding", "")

    @cached_property
    def names(self) -> list[str] | None:
        """The files inside a folder or an archive; None for any other file, and for a spreadsheet."""
        names = names_in(self.path)
        return None if {"[Content_Types].xml", "mimetype"}.intersection(names or ()) else names

    @cached_property
    def head(self) -> bytes:
        """The start of the unpacked file; empty for a folder or an archive."""
        if self.names is not None:
            return b""
        with open_bytes(self.path) as stream:
            return stream.read(1 << 16)

    @cached_property
    def start(self) -> str:
        """The head as text, good enough to tell formats apart."""
        return self.head.decode(encoding_of(self.head, self.encoding), "replace").replace("\r", "\n")

    def tab_rows(self) -> Iterator[tuple[int, list[str]]]:
        """The line number and cells of each row of a tab format, which has comments and no quoting."""
        data = read_bytes(self.path)
        lines = TextFile(data, encoding_of(data, self.encoding), str(self.path)).lines()
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("#"):
                yield number, [cell.strip() for cell in line.split("\t")]


def name_of(source: LexiconFile) -> str:
    for name in FORMATS:
        if import_module(f"{__name__}.{name}").matches(source):
            return name
    raise InputError(f"this is not a lexicon that sensemill reads ({', '.join(FORMATS.values())})", source.path)


@uncollected()
def read(source: LexiconFile) -> Draft:
    return import_module(f"{__name__}.{name_of(source)}").read(source)
