"""AdaGram.jl's model file: three lines of text, five binary blocks, then a record for each word."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from sensemill import limits
from sensemill.adagram.exports import keys_of
from sensemill.adagram.parameters import Parameters, real_prototypes
from sensemill.adagram.tree import paths_from
from sensemill.arrays import Array, spans
from sensemill.errors import InputError
from sensemill.files.streams import open_bytes

if TYPE_CHECKING:
    from sensemill.adagram.model import Model

_WHOLE = rb"([1-9]\d{0,9})"
_DECIMAL = rb"(\d+(?:\.\d+)?(?:e[-+]?\d{1,2})?)"
_HEADER = re.compile(rb"%b %b %b\n%b %b\n(\d{1,3})\n" % (_WHOLE, _WHOLE, _WHOLE, _DECIMAL, _DECIMAL))
_PIECE_BYTES = 1 << 24


def is_model(path: Path) -> bool:
    with open_bytes(path) as file:
        return bool(_HEADER.match(file.read(200)))


def read(path: Path) -> Parameters:
    with open_bytes(path) as file:
        header = _HEADER.fullmatch(b"".join(file.readline(100) for _ in range(3)))
        if not header:
            raise InputError("this is not a model that AdaGram.jl or sensemill wrote", path)
        try:
            return _parameters(file, header)
        except (EOFError, ValueError) as error:
            raise InputError(f"the model is cut off or damaged ({error})", path) from None


def _parameters(file: BinaryIO, header: re.Match[bytes]) -> Parameters:
    size, dim, slots, depth = map(int, header.group(1, 2, 3, 6))
    alpha, discount = map(float, header.group(4, 5))
    frequencies = _block(file, "<i8", size)
    bits = _block(file, "i1", size, depth)
    numbers = _block(file, "<i4", size, depth)
    counts = _block(file, "<f4", size, slots)
    nodes = _block(file, "<f4", size, dim)
    if ((bits >= 0) & ((bits > 1) | (numbers < 1) | (numbers > size))).any():
        raise ValueError("a path leaves the tree")
    if (counts < 0).any() or alpha + discount <= 0 or discount >= 1:
        raise ValueError("its priors are impossible")

    real = real_prototypes(counts, alpha, discount)
    words = []
    vectors = []
    for id in range(size):
        words.append(_line(file).decode("utf-8", "replace").strip())
        saved = {}
        for _ in range(int(_line(file))):
            slot = int(_line(file)) - 1
            saved[slot] = _block(file, "<f4", dim)
            if _line(file) or not 0 <= slot < slots:
                raise ValueError(f"at the word {words[-1]!r}")
        real[id] &= [slot in saved for slot in range(slots)]
        if not real[id].any():
            raise ValueError(f"the word {words[-1]!r} has no vector")
        vectors += [saved[slot] for slot in np.flatnonzero(real[id]).tolist()]
    if file.read(_PIECE_BYTES).strip():
        raise ValueError("it goes on after its last word")
    paths = paths_from(np.where(bits >= 0, 2 * (numbers - 1) + bits, -1))
    return Parameters(words, frequencies, paths, nodes, counts, real, np.stack(vectors), alpha, discount)


def _line(file: BinaryIO) -> bytes:
    line = file.readline(limits.TEXT_CHARACTERS)
    if not line.endswith(b"\n"):
        raise EOFError("it ends before its last word")
    return line[:-1]


def _block(file: BinaryIO, dtype: str, *shape: int) -> Array:
    """Read in pieces, so that a false header cannot claim the memory."""
    data = bytearray()
    size = math.prod(shape) * np.dtype(dtype).itemsize
    while len(data) < size:
        if not (piece := file.read(min(size - len(data), _PIECE_BYTES))):
            raise EOFError("it ends before its last word")
        data += piece
    block = np.frombuffer(data, dtype).reshape(shape)
    if not np.isfinite(block).all():
        raise ValueError("it holds NaN or infinity")
    return block


def write(model: "Model", file: BinaryIO) -> None:
    (size, slots) = model.rows.shape
    lengths = model.paths.lengths
    meta = model.resource.meta
    depth = int(lengths.max())
    bits = np.full(size * depth, -1, "i1")
    numbers = np.zeros(size * depth, "<i4")
    places = spans(np.arange(size) * depth, lengths)
    bits[places] = model.paths.values & 1
    numbers[places] = (model.paths.values >> 1) + 1
    file.write(f"{size} {model.dim} {slots}\n{float(meta['alpha'])} {float(meta['d'])}\n{depth}\n".encode())
    for block in [model.frequencies, bits, numbers, model.counts, model.nodes]:
        file.write(block.tobytes())
    for key, rows in zip(keys_of(model), model.rows.tolist(), strict=True):
        saved = [b"%d\n%b\n" % (k, model.vectors[row].tobytes()) for k, row in enumerate(rows, 1) if row >= 0]
        file.write(b"%b\n%d\n%b" % (key.encode(), len(saved), b"".join(saved)))
