"""Which sense of a word is the usual one, and which senses a dictionary lacks."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from sensemill.adagram import load_model, train
    from sensemill.client import Client
    from sensemill.discovery.api import discover
    from sensemill.errors import InputError, ResourceError, SensemillError
    from sensemill.lexicons import load_lexicon
    from sensemill.linking.api import link, score
    from sensemill.mfs.api import usual_senses
    from sensemill.mfs.options import Answer
    from sensemill.resources.store import Store
    from sensemill.text import load_corpus
    from sensemill.vectors import load_vectors

__all__ = [
    "Answer",
    "Client",
    "InputError",
    "ResourceError",
    "SensemillError",
    "Store",
    "discover",
    "link",
    "load_corpus",
    "load_lexicon",
    "load_model",
    "load_vectors",
    "score",
    "train",
    "usual_senses",
]

# Names load on first use, so that `sensemill --help` does not wait for NumPy.
_HOMES = {
    "Client": "client",
    "load_corpus": "text",
    "load_lexicon": "lexicons",
    "load_vectors": "vectors",
    "load_model": "adagram",
    "train": "adagram",
    "Answer": "mfs.options",
    "InputError": "errors",
    "ResourceError": "errors",
    "SensemillError": "errors",
    "Store": "resources.store",
    "usual_senses": "mfs.api",
    "discover": "discovery.api",
    "link": "linking.api",
    "score": "linking.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sensemill' has no attribute {name!r}")
    return getattr(import_module(f"sensemill.{_HOMES[name]}"), name)
