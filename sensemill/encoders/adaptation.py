"""Our own weights, which teach one pretrained model to tell senses apart. scripts/adaptation fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from sensemill.arrays import Array
from sensemill.encoders.layers import quantized

FILE = "adaptation.safetensors"
SHIPPED = Path(__file__).with_name(FILE)

_SCALES = ".scales"


@dataclass(frozen=True)
class Adaptation:
    """A low-rank update of some of the model's matrices, and heads over its features. See docs/encoder.md.

    `meta` has the checksum of the `base` model's weights, the `taps` of uses and of senses, the `scales` and
    the `threshold` that turn cosines into log-odds, and the `credit` of the training data.
    """

    arrays: Mapping[str, Array]
    meta: Mapping[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        from safetensors import safe_open

        with safe_open(path, "numpy") as file:
            stored = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (no dictionary)
            meta = json.loads(file.metadata()["meta"])
        arrays = {
            name: array * stored[name + _SCALES][:, None] if array.dtype == np.int8 else array
            for name, array in stored.items()
            if not name.endswith(_SCALES)
        }
        return cls(arrays, meta)

    def write(self, path: Path) -> None:
        """Matrices take a byte for each number."""
        from safetensors.numpy import save_file

        stored = dict(self.arrays)
        for name, array in self.arrays.items():
            if array.ndim == 2:
                stored[name], stored[name + _SCALES] = quantized(np.ascontiguousarray(array))
        save_file(stored, path, {"meta": json.dumps(self.meta)})

    def updated(self, name: str, matrix: Array) -> Array:
        """The model's matrix of this name with its update, if it has one."""
        if f"{name}.up" not in self.arrays:
            return matrix
        # Double precision, so that every machine rounds the sum to the same bytes.
        return matrix + self.arrays[f"{name}.up"].T.astype(float) @ self.arrays[f"{name}.down"]
