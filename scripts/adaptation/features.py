"""The features of the tasks' words and senses, from the very int8 layers that users run."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.adaptation.tasks import Tasks
from sensemill.arrays import Array
from sensemill.encoders.adaptation import Adaptation
from sensemill.encoders.compiling import write_encoder
from sensemill.encoders.encoder import ENCODER
from sensemill.encoders.pieces import Cutter, Passage
from sensemill.encoders.transformer import Transformer
from sensemill.resources.store import Store

_PASSAGES_AT_ONCE = 4000


class Features(NamedTuple):
    """By word or sense, tap, then the word's mean or the passage's, and dimension."""

    uses: Array
    senses: Array


def features_of(tasks: Tasks, model: Path, updates: Adaptation, taps: Sequence[int], work: Path) -> Features:
    """They are kept in the folder `work`, and taken from there the next time."""
    paths = [work / f"{side}.npy" for side in Features._fields]
    if not all(path.exists() for path in paths):
        resource = Store(work).build(ENCODER, "updates", partial(write_encoder, model, updates))
        transformer = Transformer(resource, taps)
        cutter = Cutter((model / "tokenizer.json").read_text("utf-8"))
        passages = []
        order = []
        for text, own in tasks.by_text.items():
            first = len(order)
            for passage, numbers in cutter.passages(text, [task[:2] for task in own]):
                passages.append(passage)
                order += [first + number for number in numbers]
        np.save(paths[0], _read(transformer, passages, len(taps))[np.argsort(order)])
        np.save(paths[1], _read(transformer, list(map(cutter.description, tasks.descriptions)), len(taps)))
    return Features(*(np.load(path, mmap_mode="r") for path in paths))


def _read(transformer: Transformer, passages: Sequence[Passage], taps: int) -> Array:
    parts = []
    for start in range(0, len(passages), _PASSAGES_AT_ONCE):
        print(f"{start:,} of {len(passages):,} passages", flush=True)
        parts.append(transformer.features(passages[start : start + _PASSAGES_AT_ONCE]).astype(np.float16))
    features = np.concatenate(parts)
    return features.reshape(len(features), taps, 2, -1)
