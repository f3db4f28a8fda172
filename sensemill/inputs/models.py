"""Opens a model by name, id or path."""

from pathlib import Path
from typing import Any

from sensemill.adagram import julia
from sensemill.adagram.model import Model
from sensemill.adagram.parameters import MODEL
from sensemill.errors import ResourceError
from sensemill.inputs.refs import AnyRef, plain_ref
from sensemill.language.codes import read_language
from sensemill.resources.resource import Builder
from sensemill.resources.store import Store
from sensemill.text.preparation import Preparation


def load_model(ref: AnyRef, *, language: str = "", store: Store | None = None) -> Model:
    """A stored model, or a file in AdaGram.jl's format.

    Such a file names no language and no preparation. Given a `language`, later sentences are lemmatised
    if its words are lemmas.
    """
    language = read_language(language)
    if isinstance(ref, Model):
        model = ref
    else:
        model = Model((store or Store()).resolve(MODEL, plain_ref(ref), _compile, {"language": language}))
    if language and model.language not in ("", language):
        raise ResourceError(f"{model.resource.meta['title']} is a model of {model.language}, not {language}")
    return model


def _compile(path: Path, builder: Builder, options: dict[str, Any]) -> None:
    parameters = julia.read(path)
    parameters.write(builder, Preparation.behind(parameters.words, options["language"]))
