"""Arrays laid out for vector instructions."""

import math

import numpy as np

from sensemill.arrays import Array

LANES = 16


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def aligned_zeros(*shape: int) -> Array:
    """Floats that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape)
    room = np.zeros(size + LANES, np.float32)
    skip = -room.ctypes.data // room.itemsize % LANES
    return room[skip : skip + size].reshape(shape)


def size_of(rows: Array) -> tuple[int, ...]:
    """A padded row's length, in the form that the compiled code is specialised on."""
    return (0,) * (rows.shape[-1] // LANES)
