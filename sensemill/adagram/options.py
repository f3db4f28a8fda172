"""What a user may set in a training, and the rows that describe a model."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

from sensemill.errors import InputError

PRESETS = ("default", "paper")

_WHOLE_NUMBERS = {
    "threads": (1, 1024),
    "seed": (0, 2**32 - 1),
    "dim": (1, 2048),
    "prototypes": (1, 64),
    "window": (1, 100),
    "min_freq": (1, 10**12),
    "remove_top_k": (0, 10**9),
    "epochs": (1, 10_000),
}
_NUMBERS = {
    "alpha": (lambda value: 0 < value <= 1000, "above 0 and at most 1000"),
    "d": (lambda value: 0 <= value < 1, "at least 0 and below 1"),
    "subsample": (lambda value: value >= 0, "at least 0"),
    "init_count": (lambda value: abs(value) <= 1e12, "at most 1e12"),
    "sense_threshold": (lambda value: 0 <= value < 1, "at least 0 and below 1"),
}


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """AdaGram's flags. None takes the preset's value, which `default` adapts to the corpus."""

    preset: str = "default"
    threads: int | None = None  # None: every core
    seed: int = 1
    dim: int | None = None
    prototypes: int | None = None  # the most that one word can get
    alpha: float | None = None  # higher splits more words
    d: float | None = None  # the Pitman-Yor discount
    window: int | None = None  # words on each side
    context_cut: bool | None = None  # narrow each window at random
    min_freq: int | None = None
    remove_top_k: int | None = None  # leave out this many of the commonest words
    stopwords: tuple[str, ...] = ()
    regex: str = ""  # keep only the words that it matches somewhere
    subsample: float | None = None  # 0: keep every token
    epochs: int | None = None
    init_count: float | None = None  # the first prototype's count at the start; 0 or less: the word's own
    sense_threshold: float | None = None  # a prototype less probable than this in a context learns nothing

    def __post_init__(self) -> None:
        object.__setattr__(self, "stopwords", tuple(self.stopwords))  # JSON gives a list
        if self.subsample == math.inf:  # AdaGram.jl's way to say "off"
            object.__setattr__(self, "subsample", 0.0)
        if self.preset not in PRESETS:
            raise InputError(f"the preset must be {' or '.join(PRESETS)}, not {self.preset!r}")
        for name, (low, high) in _WHOLE_NUMBERS.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and low <= value <= high):
                raise _refused(name, f"a whole number from {low:,} to {high:,}", value)
        for name, (allowed, wanted) in _NUMBERS.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | float) and allowed(value)):
                raise _refused(name, wanted, value)
        try:
            re.compile(self.regex)
        except re.error as error:
            raise InputError(f"--regex is not a regular expression ({error})") from None


def _refused(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"--{name.replace('_', '-')} must be {wanted}, not {value!r}")


class PrototypeRow(NamedTuple):
    """One prototype of a word, numbered from 1. A word that the model lacks gets one row with its status."""

    language: str
    word: str
    status: str
    prototype: int | None
    prior: float | None
    uses: int | None
    neighbours: str
