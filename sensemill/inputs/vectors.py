"""Opens vectors by name, id or path, compiling them on first use."""

from pathlib import Path
from typing import Any

from sensemill.errors import ResourceError
from sensemill.files.streams import open_bytes
from sensemill.inputs.refs import AnyRef, plain_ref
from sensemill.language.codes import read_language
from sensemill.resources import catalogue
from sensemill.resources.resource import Builder, Resource
from sensemill.resources.store import Ref, Store
from sensemill.vectors import formats
from sensemill.vectors.formats.source import VectorFile, names_languages
from sensemill.vectors.vectors import COMPILER, VECTORS, Vectors


def load_vectors(ref: AnyRef | None = None, *, language: str = "", store: Store | None = None) -> Vectors:
    """The vectors that `ref` names, or else the language's default."""
    language = read_language(language)
    ref = plain_ref(ref or catalogue.default("vectors", language or "en")[0])
    store = store or Store()
    if _is_model(ref, store):
        from sensemill.adagram.exports import as_vectors
        from sensemill.inputs.models import load_model

        vectors = as_vectors(load_model(ref, language=language, store=store), store)
    else:
        vectors = Vectors(store.resolve(VECTORS, ref, _compile, _options(ref, language, store)))
    if language and vectors.language not in ("", language):
        title = vectors.resource.meta["title"]
        raise ResourceError(f"{title} holds vectors for {vectors.language}, not {language}")
    return vectors


def _is_model(ref: Ref, store: Store) -> bool:
    if resource := store.stored(ref):
        return resource.kind.name == "model"
    assert isinstance(ref, str | Path)
    if isinstance(ref, str) and catalogue.find(ref):
        return False
    from sensemill.adagram import julia

    path = store.path_of(ref, VECTORS.name)
    return path.is_file() and julia.is_model(path)


def _options(ref: Ref, language: str, store: Store) -> dict[str, Any]:
    """Only a file that holds several languages is compiled once for each."""
    if isinstance(ref, Resource) or store.stored(ref):
        several = False
    elif isinstance(ref, str) and (entry := catalogue.find(ref)):
        several = bool(entry.url) and not entry.language
    elif several := (path := store.path_of(ref, VECTORS.name)).is_file():
        with open_bytes(path) as stream:
            several = names_languages(stream.read(100))
    options: dict[str, Any] = {"language": language or "en"} if several else {}
    # The catalogue's files are large, and every compiler reads them alike.
    return options if isinstance(ref, str) and catalogue.find(ref) else options | {"compiler": COMPILER}


def _compile(path: Path, builder: Builder, options: dict[str, Any]) -> None:
    formats.read(VectorFile(path, options.get("language", "")), builder)
