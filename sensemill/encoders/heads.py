"""From a transformer's features to vectors and word classes."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sensemill.arrays import Array, softmax
from sensemill.vectors.vectors import unit

_PARTS = ("distilled", "fitted")


class Heads:
    """A vector has two parts, which err differently.

    The first is the last layer's vector, which a use only estimates from earlier layers. The second is fitted
    to SemCor, and a sense that was seen there has an offset in it.
    """

    def __init__(self, array: Callable[[str], Array]):
        self._array = cache(array)
        self.dimension = sum(array(f"uses.{part}").shape[1] for part in _PARTS)

    def of_uses(self, features: Array) -> Array:
        return unit(np.hstack(self._parts("uses", features)))

    def of_senses(self, features: Array, gloss_keys: Array) -> list[Array]:
        """Each part by itself, to be scaled."""
        distilled, fitted = self._parts("senses", features)
        known = self._array("offsets.keys")
        rows = np.searchsorted(known, gloss_keys).clip(max=len(known) - 1)
        is_known = known[rows] == gloss_keys
        offsets = self._array("offsets.vectors")
        fitted[is_known, : offsets.shape[1]] += offsets[rows[is_known]]
        return [distilled, fitted]

    def classes(self, features: Array) -> Array:
        centred = features - self._array("uses.centre")
        return softmax(centred @ self._array("classes.head") + self._array("classes.bias"))

    def _parts(self, side: str, features: Array) -> list[Array]:
        centred = features - self._array(f"{side}.centre")
        return [
            unit(centred @ self._array(f"{side}.{part}") + self._array(f"{side}.{part}.bias"))
            for part in _PARTS
        ]
