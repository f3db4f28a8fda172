"""The values of the options that a user leaves open."""

import os
from dataclasses import dataclass, fields

from sensemill.adagram.options import TrainOptions


@dataclass(frozen=True)
class Plan:
    """`TrainOptions` with nothing left open. The defaults here are AdaGram's own."""

    preset: str = "paper"
    threads: int = 1
    seed: int = 1
    dim: int = 100
    prototypes: int = 5
    alpha: float = 0.1
    d: float = 0.0
    window: int = 4
    context_cut: bool = False
    min_freq: int = 20
    remove_top_k: int = 0
    stopwords: tuple[str, ...] = ()
    regex: str = ""
    subsample: float = 0.0
    epochs: int = 1
    init_count: float = -1.0
    sense_threshold: float = 1e-3
    rate: float = 0.025  # at the start; it falls in a straight line

    @property
    def guided(self) -> bool:
        """Whether the corpus is shuffled, and prototypes are grown as growth.py says."""
        return self.preset == "default"


def plan_for(options: TrainOptions, tokens: int) -> Plan:
    """Fill in the options for a corpus of so many tokens."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    preset = _adapted(tokens) if options.preset == "default" else {}
    given = {f.name: value for f in fields(TrainOptions) if (value := getattr(options, f.name)) is not None}
    return Plan(**{"threads": cores, **preset, **given})


def _adapted(tokens: int) -> dict[str, float]:
    """A small corpus is read more often and keeps more of its words."""
    return {
        "prototypes": 8,
        "window": 8,
        "min_freq": 5 if tokens < 2e6 else 10 if tokens < 1e8 else 20,
        "subsample": max(1e-4, 2000 / tokens),
        "epochs": min(10, max(1, round(7e7 / tokens))),
        "rate": 0.04,
    }
