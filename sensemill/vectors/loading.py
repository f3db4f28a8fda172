"""Opens vectors by name, id or path, compiling them on first use."""

from pathlib import Path
from typing import Any

from sensemill.errors import ResourceError
from sensemill.resources import catalogue
from sensemill.resources.resource import Builder
from sensemill.resources.store import Ref, Store
from sensemill.tags import read_language
from sensemill.vectors.vectors import VECTORS, Vectors


def load_vectors(ref: Ref | None = None, *, language: str = "", store: Store | None = None) -> Vectors:
    """The vectors that `ref` names, or else the language's default."""
    from sensemill.adagram.loading import as_vectors  # not at the top: models are built on this package

    language = read_language(language)
    ref = ref or catalogue.default("vectors", language or "en")
    store = store or Store()
    vectors = Vectors(as_vectors(ref, language, store) or store.resolve(VECTORS, ref, _compile))
    if language and vectors.language not in ("", language):
        title = vectors.resource.meta["title"]
        raise ResourceError(f"{title} holds vectors for {vectors.language}, not {language}")
    return vectors


def _compile(path: Path, builder: Builder, options: dict[str, Any]) -> None:
    from sensemill.vectors import formats

    formats.read(formats.Source(path, options), builder)
