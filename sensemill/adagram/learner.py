"""A model's weights while it trains, and each thread's hold on them."""

import threading

import numpy as np

from sensemill.adagram import growth
from sensemill.adagram.kernel import Beliefs, Setting, Weights, train_block
from sensemill.adagram.layout import aligned_zeros, padded, size_of
from sensemill.adagram.likelihood import Visits
from sensemill.adagram.presets import Plan
from sensemill.adagram.stream import Block
from sensemill.adagram.tree import huffman_paths
from sensemill.arrays import Array

LOWEST_RATE = 1e-4  # of the first
# At AdaGram's rate a word's counts reflect its last few dozen uses. Guided, they span this share of an epoch.
COUNT_MEMORY = 1 / 20
NO_BIRTHS = 1e-3  # an alpha at which no empty slot is tried
# Nearly every token writes to the top of the tree, and cores that share those rows wait for each other.
# So each thread has a copy of them, and now and then adds its changes to the shared rows. The sum of all
# threads' changes would overshoot and their mean would lag; any gain below 2 times the mean is stable.
PRIVATE_NODES = 256
MERGE_TOKENS = 4000
MERGE_GAIN = 1.6


class Learner:
    """A model's weights while it is trained, and the steps that change them."""

    def __init__(self, frequencies: Array, survival: Array, plan: Plan):
        words = len(frequencies)
        width = padded(plan.dim)
        self._plan = plan
        self._survival = survival
        self._lock = threading.Lock()
        self._private = min(PRIVATE_NODES, words) if plan.threads > 1 else 0
        seen = frequencies * survival
        count_rates = (
            (1 / (COUNT_MEMORY * seen)).clip(max=Plan.rate) if plan.guided else np.full(words, plan.rate)
        )
        self.paths = huffman_paths(seen)
        self.setting = Setting(
            frequencies.astype(np.float32),
            (count_rates / plan.rate).astype(np.float32),
            self.paths.starts,
            self.paths.values,
            float(plan.alpha),
            float(plan.d),
            float(plan.sense_threshold),
            words - self._private,
        )
        self.weights = Weights(
            aligned_zeros(words, plan.prototypes, width),
            aligned_zeros(words + plan.threads * self._private, width),
            aligned_zeros(words, plan.prototypes),
        )
        self.vectors = self.weights.vectors
        self.nodes = self.weights.nodes[:words]
        self.counts = self.weights.counts
        self._rooms = [
            (Visits.room(self.paths, 2 * plan.window, plan.prototypes), Beliefs.room(plan.prototypes))
            for _ in range(plan.threads)
        ]

    def start(self) -> None:
        plan = self._plan
        random = np.random.default_rng(self._plan.seed)
        for array in (self.vectors, self.nodes):
            random.random(out=array, dtype=np.float32)
            array -= 0.5
            array /= plan.dim
            array[..., plan.dim :] = 0
        self.counts[:] = 0
        self.counts[:, 0] = plan.init_count if plan.init_count > 0 else self.setting.frequencies

    def split(self) -> None:
        plan = self._plan
        random = np.random.default_rng([self._plan.seed, 0, 1])
        growth.split(self.vectors[..., : plan.dim], self.counts, plan.alpha, self._survival, random)

    def merge(self) -> None:
        growth.merge(self.vectors, self.counts)

    def learn(self, block: Block, begun: float, ended: float, thread: int) -> None:
        """Train on a block that takes the training from one share of its length to another."""
        rates = self._plan.rate * (1 - np.linspace(begun, ended, len(block.tokens))).clip(LOWEST_RATE)
        first = self.setting.first_private
        shift = (thread + 1) * self._private
        shared = self.nodes[first:]
        own = self.weights.nodes[first + shift :][: self._private]
        setting = self.setting
        if self._plan.guided and not growth.SPLIT_AT <= begun < growth.MERGE_AT:
            setting = setting._replace(alpha=NO_BIRTHS, discount=0.0)
        rest = (self.weights, setting, shift, *self._rooms[thread], size_of(self.nodes))
        for start in range(0, len(block.tokens), MERGE_TOKENS):
            with self._lock:
                before = own[:] = shared.copy()
            train_block(*block, rates, start, min(start + MERGE_TOKENS, len(block.tokens)), *rest)
            with self._lock:
                shared += (own - before) * (MERGE_GAIN / self._plan.threads)
