"""What a user may set in a training, and the rows that describe a model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from sensemill.errors import InputError
from sensemill.options import Options, option


def _read_words(path: Path) -> list[str]:
    from sensemill.files.readers import read_words

    return [word.word for word in read_words(path)]


@dataclass(frozen=True, kw_only=True)
class TrainOptions(Options):
    """AdaGram's flags. None takes the preset's value, which `default` adapts to the corpus."""

    preset: Literal["default", "paper"] = option("default", "Adapt to the corpus, or AdaGram's own.")
    threads: int | None = option(None, "[default: every core]", flags=("--threads", "--workers"), ge=1, le=1024)
    seed: int = option(1, "With one thread, a seed gives the same model twice.", ge=0, lt=2**32)
    dim: int | None = option(None, "Dimensions.", ge=1, le=2048)
    prototypes: int | None = option(None, "The most prototypes of one word.", ge=1, le=64)
    alpha: float | None = option(None, "Higher splits more words.", gt=0, le=1000)
    d: float | None = option(None, "The Pitman-Yor discount.", ge=0, lt=1)
    window: int | None = option(None, "Context words on each side.", ge=1, le=100)
    context_cut: bool | None = option(None, "Narrow each window at random.")
    min_freq: int | None = option(None, "Leave out rarer words.", ge=1, le=10**12)
    remove_top_k: int | None = option(None, "Leave out this many of the commonest words.", ge=0, le=10**9)
    stopwords: Sequence[str] = option((), "Words to leave out.", read=_read_words)
    regex: str = option("", "Keep only words that it matches somewhere.")
    subsample: float | None = option(None, "Thin out words above this frequency; 0 keeps all.", ge=0)
    epochs: int | None = option(None, "Passes over the corpus.", ge=1, le=10_000)
    init_count: float | None = option(
        None, "The first prototype's count at the start; 0 or less is the word's own.", ge=-1e12, le=1e12
    )
    sense_threshold: float | None = option(
        None,
        "A prototype less probable in a context learns nothing.",
        flags=("--sense-threshold", "--sense-treshold"),  # the second is AdaGram.jl's spelling
        ge=0,
        lt=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "stopwords", tuple(self.stopwords))  # JSON gives a list
        if self.subsample == math.inf:  # AdaGram.jl's way to say "off"
            object.__setattr__(self, "subsample", 0.0)
        try:
            re.compile(self.regex)
        except re.error as error:
            raise InputError(f"--regex is not a regular expression ({error})") from None


class PrototypeRow(NamedTuple):
    """One prototype of a word, numbered from 1. A word that the model lacks gets one row with its status."""

    language: str
    word: str
    status: str
    prototype: int | None
    prior: float | None
    uses: int | None
    neighbours: str
