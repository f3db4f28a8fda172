"""Word vectors: one for each word, from a table of words or of subwords."""

from sensemill.vectors.vectors import Vectors, unit

__all__ = ["Vectors", "unit"]
