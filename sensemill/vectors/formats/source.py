"""A file of vectors to read, and how its words are stored."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np

from sensemill import limits
from sensemill.arrays import Array, Index, Strings
from sensemill.errors import InputError, LimitError
from sensemill.files.streams import open_bytes
from sensemill.language.codes import names_of
from sensemill.language.tags import is_tag
from sensemill.resources.archives import names_in, open_member
from sensemill.resources.resource import Builder

Blocks = Iterable[tuple[list[str], Array]]
"""Some words at a time, with a row for each."""

_TAGGED = re.compile(r"(.+)[_|/]([A-Z]+)")
_ABOUT = re.compile(r"(?i)(^|/)(\.|readme|licen[cs]e)[^/]*$|\.(json|md)$")


@dataclass
class VectorFile:
    """A file, an archive or a folder. `language` chooses from a file that holds several."""

    path: Path
    language: str = ""

    @cached_property
    def names(self) -> list[str] | None:
        return names_in(self.path)

    def open(self) -> AbstractContextManager[BinaryIO]:
        """The unpacked file, or the one file of vectors in an archive."""
        if self.names is None:
            return open_bytes(self.path)
        names = [name for name in self.names if not _ABOUT.search(name)]
        if len(names) != 1:
            held = (
                f"it holds {', '.join(names[:4])}{' and more' if names[4:] else ''}" if names else "it is empty"
            )
            raise InputError(f"{held}; pass one file of vectors, or a static model's folder", self.path)
        return open_member(self.path, names[0])

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(1 << 18)

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        """How the wanted keys start."""
        if not (self.language and names_languages(self.head)):
            return ("",)
        return tuple(f"/c/{code}/" for code in names_of(self.language))

    def write(self, builder: Builder, dimension: int, blocks: Blocks) -> None:
        """Store the words and their rows, holding only one block of rows in memory."""
        if dimension > limits.VECTOR_DIMENSION:
            raise LimitError(f"more than the limit of {limits.VECTOR_DIMENSION:,} dimensions", self.path)
        if names_languages(self.head):
            if not self.language:
                raise InputError("it holds several languages; unpack it and pass the file inside", self.path)
            blocks = self._one_language(blocks)
            builder.meta["language"] = self.language
        keys: list[str] = []
        with builder.stream("matrix", np.float32, (dimension,)) as file:
            for words, rows in blocks:
                finite = np.isfinite(rows).all(axis=1)
                if not finite.all():
                    raise InputError(f"the vector of {words[finite.argmin()][:40]!r} is not finite", self.path)
                file.write(rows.astype(np.float32, copy=False).tobytes())
                keys += (unicodedata.normalize("NFC", word) for word in words)
        if not keys:
            raise InputError(f"the file holds no vectors{self.language and ' for ' + self.language}", self.path)
        keys = _without_tags(keys)
        builder.put("keys", Strings.of(keys))
        builder.put("index", Index.of(keys))
        builder.meta.update(words=len(keys), dimension=dimension)

    def _one_language(self, blocks: Blocks) -> Iterator[tuple[list[str], Array]]:
        for words, rows in blocks:
            kept = [number for number, word in enumerate(words) if word.startswith(self.prefixes)]
            yield [words[number].split("/", 3)[3] for number in kept], rows[kept]


def _without_tags(keys: list[str]) -> list[str]:
    """Where most keys are like `замок_NOUN` or `duck|VERB`, each word's first, its commonest, loses the tag."""
    tags = [match[2] for key in keys[:1000] if (match := _TAGGED.fullmatch(key))]
    if 2 * sum(map(is_tag, tags)) <= len(keys[:1000]):
        return keys
    seen = set(keys)
    untagged = []
    for key in keys:
        match = _TAGGED.fullmatch(key)
        word = match[1].replace("::", "_") if match else key
        untagged.append(key if word in seen else word)
        seen.add(word)
    return untagged


def names_languages(head: bytes) -> bool:
    """Whether a file's keys are like multilingual Numberbatch's `/c/en/absolute_zero`."""
    return bool(re.match(rb"(\xef\xbb\xbf)?\s*(\d+ \d+\s+)?/c/[a-z]+/", head))
