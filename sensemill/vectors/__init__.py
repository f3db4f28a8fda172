"""Word vectors: one for each word, from a table of words or of subwords."""

from sensemill.vectors.loading import load_vectors
from sensemill.vectors.vectors import Vectors, unit

__all__ = ["Vectors", "load_vectors", "unit"]
