"""Weighs a reading's signs. One small network serves every language, also those with no treebank."""

import json
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from sensemill.arrays import Array, Ragged

WEIGHTS = Path(__file__).with_name("weights.json")


class Network(NamedTuple):
    """A linear term beside one hidden layer."""

    direct: Array
    inner: Array
    bias: Array
    outer: Array

    @classmethod
    def fitted(cls) -> Self:
        return cls(
            **{name: np.array(values, np.float32) for name, values in json.loads(WEIGHTS.read_bytes()).items()}
        )

    def hidden(self, signs: Array) -> Array:
        return np.tanh(signs @ self.inner + self.bias)

    def shares(self, rows: Ragged, signs: Array) -> Array:
        """Each reading's share of its form's uses."""
        odds = np.exp((signs @ self.direct + self.hidden(signs) @ self.outer).astype(np.float64))
        return odds / np.bincount(rows.owners, odds)[rows.owners]
