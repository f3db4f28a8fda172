"""The blocks of tokens that a training reads. Each depends only on its number, so any thread can take it."""

import re
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from sensemill.adagram.presets import Plan
from sensemill.arrays import Array
from sensemill.errors import InputError
from sensemill.text.corpus import Corpus

BLOCK_TOKENS = 16_000
# A word's priors follow its latest uses, so the default preset mixes the corpus in pieces this long.
PIECE_TOKENS = 500


class Block(NamedTuple):
    tokens: Array
    windows: Array


class Stream:
    """`ids` are the corpus's ids of the words to train, commonest first. Tokens number them from 0."""

    def __init__(self, corpus: Corpus, plan: Plan):
        self._corpus = corpus
        self._plan = plan
        self.ids = _vocabulary(corpus, plan)
        self.frequencies = corpus.frequencies[self.ids]
        self._numbers = np.full(len(corpus.words), -1, np.int32)
        self._numbers[self.ids] = np.arange(len(self.ids))
        self.survival = np.sqrt((plan.subsample or 1) * self.frequencies.sum() / self.frequencies).clip(max=1)
        self._piece = PIECE_TOKENS if plan.guided else BLOCK_TOKENS
        self._starts = np.arange(0, len(corpus), self._piece)
        if plan.guided:
            np.random.default_rng(plan.seed).shuffle(self._starts)
        self._per_epoch = -(-len(corpus) // BLOCK_TOKENS)

    def __len__(self) -> int:
        return self._per_epoch * self._plan.epochs

    def progress(self, blocks: int) -> float:
        """The share of the training that so many blocks make up."""
        epochs, rest = divmod(blocks, self._per_epoch)
        return (epochs + rest * BLOCK_TOKENS / len(self._corpus)) / self._plan.epochs

    def blocks_to(self, share: float) -> int:
        """The first block that begins at this share of the training or later."""
        return bisect_left(range(len(self)), share, key=self.progress)

    def block(self, number: int) -> Block:
        plan = self._plan
        random = np.random.default_rng([self._plan.seed, number])
        pieces = BLOCK_TOKENS // self._piece
        starts = self._starts[number % self._per_epoch * pieces :][:pieces]
        tokens = self._numbers[self._corpus.read(starts.tolist(), self._piece)]
        tokens = tokens[tokens >= 0]
        if plan.subsample:
            tokens = tokens[random.random(len(tokens)) < self.survival[tokens]]
        narrowest = 1 if plan.context_cut else plan.window
        return Block(tokens, random.integers(narrowest, plan.window + 1, len(tokens), np.int32))


def _vocabulary(corpus: Corpus, plan: Plan) -> Array:
    title = corpus.resource.meta["title"]
    frequencies = corpus.frequencies
    ids = np.flatnonzero(frequencies >= plan.min_freq)
    if not len(ids):
        raise InputError(
            f"no word reaches --min-freq {plan.min_freq}: the commonest of its {len(corpus):,} tokens occurs "
            f"{frequencies.max():,} times; use more text or a lower --min-freq",
            title,
        )
    frequent = len(ids)
    ids = ids[~np.isin(ids, corpus.find(plan.stopwords))]
    if plan.regex:
        ids = ids[np.array([bool(re.search(plan.regex, word)) for word in corpus.words.take(ids)], bool)]
    ids = ids[np.argsort(-frequencies[ids], kind="stable")][plan.remove_top_k :]
    if len(ids) < 2:
        raise InputError(
            f"training needs two different words, and of the {frequent:,} that reach --min-freq "
            f"{plan.min_freq}, {len(ids)} remain after --stopwords, --regex and --remove-top-k",
            title,
        )
    return ids
