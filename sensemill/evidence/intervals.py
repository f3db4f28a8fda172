"""How sure a share is that was counted in a sample."""

import numpy as np
from numpy.typing import ArrayLike

from sensemill.arrays import Array

_Z = 1.96  # for 95%


def interval(shares: ArrayLike, seen: float) -> tuple[Array, Array]:
    """Wilson's interval for shares among so many uses."""
    shares = np.asarray(shares, float)
    pull = _Z**2 / seen
    middle = shares + pull / 2
    half = np.sqrt(pull * (shares * (1 - shares) + pull / 4))
    return ((middle - half) / (1 + pull)).clip(0, shares), ((middle + half) / (1 + pull)).clip(shares, 1)
