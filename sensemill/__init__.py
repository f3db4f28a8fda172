"""Which sense of a word is the usual one, and which senses a dictionary lacks."""

from importlib import import_module
from typing import TYPE_CHECKING

from sensemill import jobs
from sensemill.errors import InputError, Postponed, ResourceError, SensemillError
from sensemill.frames import frame
from sensemill.jobs import *  # noqa: F403 (each job's function and row)
from sensemill.mill import Mill
from sensemill.records import Use, Word
from sensemill.version import __version__ as __version__

if TYPE_CHECKING:
    from sensemill.adagram.training import train
    from sensemill.client.runs import Client
    from sensemill.inputs.corpora import load_corpus
    from sensemill.inputs.encoders import load_encoder
    from sensemill.inputs.lexicons import load_lexicon
    from sensemill.inputs.models import load_model
    from sensemill.inputs.vectors import load_vectors
    from sensemill.ordering.writing import write_ordered
    from sensemill.resources.store import Store

__all__ = [
    "Client",
    "InputError",
    "Mill",
    "Postponed",
    "ResourceError",
    "SensemillError",
    "Store",
    "Use",
    "Word",
    "frame",
    "load_corpus",
    "load_encoder",
    "load_lexicon",
    "load_model",
    "load_vectors",
    "train",
    "write_ordered",
]
__all__ += jobs.__all__

# These load on first use, so that `sensemill --help` does not wait for NumPy.
_HOMES = {
    "Client": "client.runs",
    "Store": "resources.store",
    "load_corpus": "inputs.corpora",
    "load_encoder": "inputs.encoders",
    "load_lexicon": "inputs.lexicons",
    "load_model": "inputs.models",
    "load_vectors": "inputs.vectors",
    "train": "adagram.training",
    "write_ordered": "ordering.writing",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sensemill' has no attribute {name!r}")
    return getattr(import_module(f"sensemill.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
