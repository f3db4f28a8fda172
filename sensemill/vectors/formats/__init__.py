"""Vector file formats. Each is a module with `matches(source)` and `read(source, builder)`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from sensemill.errors import InputError
from sensemill.files import open_bytes
from sensemill.resources.arrays import Array, Index, Strings
from sensemill.resources.resource import Builder

# Tried in this order.
FORMATS = {
    "static_model": "a static model with a tokenizer",
    "word2vec_binary": "binary word2vec",
    "text": "word2vec, fastText or GloVe text",
}


@dataclass
class Source:
    """A file or folder to read."""

    path: Path
    options: dict[str, Any]

    @cached_property
    def head(self) -> bytes:
        """The start of the unpacked file; empty for a folder."""
        if self.path.is_dir():
            return b""
        with open_bytes(self.path) as stream:
            return stream.read(1 << 18)


def read(source: Source, builder: Builder) -> None:
    for name in FORMATS:
        module = import_module(f"{__name__}.{name}")
        if module.matches(source):
            module.read(source, builder)
            return
    raise InputError(
        f"these are not vectors that sensemill reads ({', '.join(FORMATS.values())})", source.path
    )


def write_words(
    source: Source, builder: Builder, dimension: int, blocks: Iterable[tuple[list[str], Array]]
) -> None:
    """Store blocks of words and their rows, holding only one block of rows in memory."""
    keys: list[str] = []
    with builder.stream("matrix", np.float32, (dimension,)) as file:
        for words, rows in blocks:
            finite = np.isfinite(rows).all(axis=1)
            if not finite.all():
                raise InputError(f"the vector of {words[finite.argmin()][:40]!r} is not finite", source.path)
            file.write(rows.astype(np.float32, copy=False).tobytes())
            keys += words
    if not keys:
        raise InputError("the file holds no vectors", source.path)
    builder.put("keys", Strings.of(keys))
    builder.put("index", Index.of(keys))
    builder.meta.update(words=len(keys), dimension=dimension)
