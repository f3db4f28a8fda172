"""Cuts work into pieces that are bounded by their text as well as by their number."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BATCH_CHARACTERS = 4_000_000


def pieces(
    items: Iterable[Item], size_of: Callable[[Item], int], most: int, full: int = BATCH_CHARACTERS
) -> Iterator[list[Item]]:
    """Lists of up to `most` items, which end once their sizes make them `full`."""
    piece = []
    size = 0
    for item in items:
        piece.append(item)
        size += size_of(item)
        if len(piece) == most or size >= full:
            yield piece
            piece = []
            size = 0
    if piece:
        yield piece
