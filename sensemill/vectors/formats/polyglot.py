"""Polyglot's pickle of words and a matrix. It is read as plain data: nothing that it names is run."""

import pickle
import re
from typing import Any

import numpy as np

from sensemill.arrays import Array
from sensemill.errors import InputError
from sensemill.resources.resource import Builder
from sensemill.vectors.formats.source import VectorFile

# The binary protocols start with their number; the older ones open a tuple, then a list or tuple.
_START = re.compile(
    rb"\x80[\x02-\x05]|\((\(*lp?\d*\r?\n|\(*\]q|\(+[VS][^\n]*\np\d+\r?\n|\(+[XU].[^ ]*?q[\x00-\x09])", re.DOTALL
)


class _Call:
    """Stands in for NumPy's constructors, and keeps what they would have been given."""

    state: Any = None

    def __init__(self, *arguments: Any):
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _PlainData(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in (
            "_reconstruct",
            "_frombuffer",
            "ndarray",
            "dtype",
            "scalar",
        ):
            return _Call
        if (module, name) == ("_codecs", "encode"):  # how Python 3 writes bytes in the old protocols
            return lambda text, encoding: text.encode("latin-1")
        advice = "; save them with save_word2vec_format" if module.startswith("gensim") else ""
        raise pickle.UnpicklingError(f"it asks to run {module}.{name}"[:100] + advice)


def matches(source: VectorFile) -> bool:
    return bool(_START.match(source.head))


def read(source: VectorFile, builder: Builder) -> None:
    try:
        with source.open() as stream:
            vocabulary, array = _PlainData(stream, encoding="bytes").load()
        if len(vocabulary) == 2 and isinstance(vocabulary[0], list | tuple):
            vocabulary, _counts = vocabulary
        words = [_text(word) for word in vocabulary]
        matrix = _matrix(array)
        if matrix.ndim != 2 or len(matrix) != len(words):
            raise ValueError("its words and rows do not pair up")
    except InputError:
        raise
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError(f"this pickle is not Polyglot's words and matrix ({error})", source.path) from None
    source.write(builder, matrix.shape[1], [(words, matrix)])


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode("utf-8", "replace")


def _matrix(array: _Call) -> Array:
    if array.state:
        _, shape, kind, by_column, data = array.state
    else:
        data, kind, shape, order = array.arguments[:4]
        by_column = order == "F"
    code = _text(kind.state[1]) + _text(kind.arguments[0])
    if not re.fullmatch("[<>=]f[248]", code):
        raise ValueError("its matrix holds no floats")
    return np.frombuffer(data, code).reshape(shape, order="F" if by_column else "C")
