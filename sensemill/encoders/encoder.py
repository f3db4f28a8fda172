"""A stored encoder. Vectors of uses and senses lie in one space, where a dot product gives log-odds."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensemill import progress
from sensemill.arrays import Array, hashes_of
from sensemill.encoders.descriptions import Description
from sensemill.encoders.heads import Heads
from sensemill.encoders.kept import KeptVectors
from sensemill.encoders.pieces import Cutter, Passage, Span
from sensemill.encoders.transformer import Transformer
from sensemill.language.grammar import FUNCTION
from sensemill.language.tags import NAME, OPEN_CLASSES
from sensemill.records import Use
from sensemill.resources.cleaning import KEPT_SENSES
from sensemill.resources.resource import Resource, ResourceKind
from sensemill.resources.store import Store

ENCODER = ResourceKind("encoder", 1)
COMPILER = 1
"""Rises whenever the same folder would give other vectors, so that it is compiled again under a new id."""

WORD_CLASSES = (FUNCTION, *OPEN_CLASSES, NAME)
"""What the encoder tells apart. An auxiliary verb is a function word, and a copula is a verb."""

_PASSAGES_AT_ONCE = 512  # bounds the memory of their features, and what an interruption loses
_NOTICEABLE = 1000  # passages; these take a few seconds


class Marked(NamedTuple):
    """A word in a text, by its offsets."""

    text: str
    start: int
    end: int


class Encoded(NamedTuple):
    """For each word its direction, and its probability of each of `WORD_CLASSES`."""

    vectors: Array
    classes: Array

    def take(self, places: Array | slice) -> "Encoded":
        return Encoded(self.vectors[places], self.classes[places])


class Encoder:
    """Reads words in their sentences, and senses from their descriptions. See docs/encoder.md."""

    def __init__(self, resource: Resource, store: Store):
        self.resource = resource
        self._kept = KeptVectors(store.home / KEPT_SENSES / resource.id)
        self._meta = resource.meta
        self._heads = Heads(resource.array)
        self._dimension = self._heads.dimension

    def words(self, words: Sequence[Marked]) -> Encoded:
        """Each text is read once, however many of its words are asked for."""
        by_text: dict[str, dict[Span, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, (text, start, end) in enumerate(words):
            by_text[text][start, end].append(place)
        passages = []
        rows = np.empty(len(words), np.int64)
        row = 0
        for text, spans in by_text.items():
            places = list(spans.values())
            for passage, numbers in self._cutter.passages(text, list(spans)):
                passages.append(passage)
                for number in numbers:
                    rows[places[number]] = row
                    row += 1
        return self._read(passages).take(rows)

    def senses(self, descriptions: Sequence[Description]) -> Array:
        """A vector for each. Those that were never encoded in this store are encoded now, and kept."""
        keys = hashes_of(map("\t".join, descriptions)).view(np.int64).tolist()
        vectors = self._kept.get(sorted(set(keys)))
        missing = list(
            {key: own for key, own in zip(keys, descriptions, strict=True) if key not in vectors}.items()
        )
        with _step(f"Encoding {len(missing):,} senses for the first time", len(missing)) as advance:
            for start in range(0, len(missing), _PASSAGES_AT_ONCE):
                new_keys, new = zip(*missing[start : start + _PASSAGES_AT_ONCE], strict=True)
                encoded = dict(zip(new_keys, map(bytes, self._encoded_senses(new)), strict=True))
                self._kept.put(encoded)
                vectors |= encoded
                advance(len(new))
        joined = np.frombuffer(b"".join(vectors[key] for key in keys), np.float16)
        return joined.reshape(-1, self._dimension).astype(np.float32)

    def log_odds(self, uses: Array, senses: Array) -> Array:
        """By use and sense: how much likelier the use is under that sense than under an unlisted one."""
        return uses.astype(float) @ senses.T - self._meta["threshold"]

    def _read(self, passages: Sequence[Passage]) -> Encoded:
        vectors = [np.empty((0, self._dimension), np.float32)]
        classes = [np.empty((0, len(WORD_CLASSES)), np.float32)]
        with _step(f"Reading {len(passages):,} sentences", len(passages)) as advance:
            for start in range(0, len(passages), _PASSAGES_AT_ONCE):
                part = passages[start : start + _PASSAGES_AT_ONCE]
                features = self._uses.features(part)
                vectors.append(self._heads.of_uses(features))
                classes.append(self._heads.classes(features))
                advance(len(part))
        return Encoded(np.concatenate(vectors), np.concatenate(classes))

    def _encoded_senses(self, descriptions: Sequence[Description]) -> Array:
        features = self._senses.features([self._cutter.description(own) for own in descriptions])
        # In double precision, a vector is rounded to the same bytes whatever its batch was.
        parts = self._heads.of_senses(features.astype(float), gloss_keys([own.gloss for own in descriptions]))
        scaled = [scale * part for scale, part in zip(self._meta["scales"], parts, strict=True)]
        return np.hstack(scaled).astype(np.float16)

    @property
    def _cutter(self) -> Cutter:
        return _cutter_in(self.resource.folder)

    @cached_property
    def _uses(self) -> Transformer:
        return Transformer(self.resource, self._meta["taps"]["uses"])

    @cached_property
    def _senses(self) -> Transformer:
        return Transformer(self.resource, self._meta["taps"]["senses"])


def marked(use: Use) -> Marked:
    """A use that has its offsets."""
    assert use.start is not None and use.end is not None
    return Marked(use.text, use.start, use.end)


def gloss_keys(glosses: Sequence[str]) -> Array:
    """A gloss names a sense in every lexicon that has taken it over from WordNet."""
    return hashes_of(glosses).view(np.int64)


@lru_cache(2)
def _cutter_in(folder: Path) -> Cutter:
    """A tokenizer is slow to load and large, so a process's runs share it."""
    return Cutter((folder / "tokenizer").read_text("utf-8"))


def _step(title: str, total: int) -> AbstractContextManager[progress.Advance]:
    return progress.step(title, total) if total >= _NOTICEABLE else nullcontext(lambda amount: None)
