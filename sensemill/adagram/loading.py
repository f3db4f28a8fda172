"""Opens a model by name, id or path."""

from pathlib import Path
from typing import Any

from sensemill.adagram import exports, julia
from sensemill.adagram.model import Model
from sensemill.adagram.parameters import MODEL
from sensemill.errors import ResourceError
from sensemill.resources.resource import Builder, Resource
from sensemill.resources.store import Ref, Store
from sensemill.tags import read_language
from sensemill.text.preparation import Preparation
from sensemill.vectors.vectors import VECTORS


def load_model(ref: Ref, *, language: str = "", store: Store | None = None) -> Model:
    """A stored model, or a file in AdaGram.jl's format.

    Such a file names no language and no preparation. Given a `language`, later sentences are lemmatised
    if its words are lemmas.
    """
    language = read_language(language)
    model = Model((store or Store()).resolve(MODEL, ref, _compile, {"language": language}))
    if language and model.language not in ("", language):
        raise ResourceError(f"{model.resource.meta['title']} is a model of {model.language}, not {language}")
    return model


def _compile(path: Path, builder: Builder, options: dict[str, Any]) -> None:
    parameters = julia.read(path)
    parameters.write(builder, Preparation.behind(parameters.words, options["language"]))


def as_vectors(ref: Ref, language: str, store: Store) -> Resource:
    """A vectors resource made from a model."""
    model = load_model(ref, language=language, store=store)
    return store.build(VECTORS, model.resource.id, lambda builder: exports.write_vectors(model, builder))
