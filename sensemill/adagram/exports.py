"""A model as plain vectors: its prototypes as word2vec text, or one stored vector for each word."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from sensemill.arrays import Index, Strings
from sensemill.errors import InputError
from sensemill.files.streams import replacing
from sensemill.resources.resource import Builder
from sensemill.resources.store import Store
from sensemill.vectors.vectors import VECTORS, Vectors

if TYPE_CHECKING:
    from sensemill.adagram.model import Model


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that appears only when whole, compressed if its name ends in .gz, .bz2, .xz or .zst."""
    from xopen import xopen

    try:
        with replacing(path) as scratch, xopen(scratch, "wb", threads=0) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be written ({str(error.strerror).lower()})", path) from None


def keys_of(model: "Model") -> list[str]:
    """The words as other programs need them, with underscores for spaces."""
    return [word.replace(" ", "_") for word in model.words]


def write_word2vec(model: "Model", file: BinaryIO) -> None:
    keys = keys_of(model)
    line = "%s#%d" + " %.6g" * model.dim + "\n"
    file.write(f"{len(model.vectors)} {model.dim}\n".encode())
    for owner, slot, vector in zip(model.owners.tolist(), model.slots.tolist(), model.vectors, strict=True):
        file.write((line % (keys[owner], slot + 1, *vector.tolist())).encode())


def as_vectors(model: "Model", store: Store) -> Vectors:
    """A vector for each word. Skip-gram vectors all lean one way, so their mean is taken off."""

    def write(builder: Builder) -> None:
        keys = keys_of(model)
        builder.meta.update(title=model.resource.meta["title"], language=model.language)
        builder.put("matrix", model.word_vectors - model.word_vectors.mean(axis=0))
        builder.put("keys", Strings.of(keys))
        builder.put("index", Index.of(keys))

    return Vectors(store.build(VECTORS, model.resource.id, write))
