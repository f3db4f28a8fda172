"""Adaptive Skip-gram: several vectors for each word, trained on a corpus."""

from importlib import import_module
from typing import TYPE_CHECKING

from sensemill.adagram.options import PrototypeRow, TrainOptions

if TYPE_CHECKING:
    from sensemill.adagram.loading import load_model
    from sensemill.adagram.model import Model
    from sensemill.adagram.training import train

__all__ = ["Model", "PrototypeRow", "TrainOptions", "load_model", "train"]

# These load on first use, so that the options can be read without NumPy and a model without Numba.
_HOMES = {"Model": "model", "load_model": "loading", "train": "training"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
