"""Cuts work into pieces that are bounded by their text as well as by their number."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BATCH_CHARACTERS = 4_000_000


def pieces(items: Iterable[Item], characters: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Lists of up to `most` items, which end once they hold `BATCH_CHARACTERS`."""
    piece = []
    size = 0
    for item in items:
        piece.append(item)
        size += characters(item)
        if len(piece) == most or size >= BATCH_CHARACTERS:
            yield piece
            piece = []
            size = 0
    if piece:
        yield piece
