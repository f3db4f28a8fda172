"""Trains a model on a corpus."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import asdict, replace
from typing import Any

from sensemill import progress
from sensemill.adagram import growth
from sensemill.adagram.checkpoints import Checkpoint
from sensemill.adagram.learner import Learner
from sensemill.adagram.model import Model
from sensemill.adagram.options import TrainOptions
from sensemill.adagram.parameters import MODEL, Parameters, real_prototypes
from sensemill.adagram.presets import Plan, plan_for
from sensemill.adagram.stream import BLOCK_TOKENS, Stream
from sensemill.errors import InputError
from sensemill.resources.resource import Builder
from sensemill.resources.store import Store
from sensemill.text.corpus import Corpus

CHECKPOINT_SECONDS = 60.0
_REPORT_SECONDS = 0.2
_BLOCKS_PER_THREAD = 16


def train(
    corpus: Corpus, options: TrainOptions | None = None, *, store: Store | None = None, **settings: Any
) -> Model:
    """Train and store a model. `settings` are fields of `TrainOptions`, such as `preset="paper"`.

    If it is interrupted, the same call resumes it. One thread and the same seed give the same model.
    """
    store = store or Store()
    plan = plan_for(replace(options or TrainOptions(), **settings), len(corpus))
    stream = Stream(corpus, plan)
    plan = replace(plan, threads=max(1, min(plan.threads, len(stream) // _BLOCKS_PER_THREAD)))
    checkpoint = Checkpoint(store.home, corpus.resource.id, plan)
    try:
        learner = Learner(stream.frequencies, stream.survival, plan)
    except MemoryError:
        raise InputError(
            f"{len(stream.ids):,} words with {plan.prototypes} prototypes of {plan.dim} dimensions "
            "do not fit in memory; raise --min-freq, or lower --dim or --prototypes"
        ) from None
    _Training(learner, stream, plan, checkpoint).run()

    def write(builder: Builder) -> None:
        real = real_prototypes(learner.counts, plan.alpha, plan.d)
        parameters = Parameters(
            corpus.words.take(stream.ids),
            stream.frequencies,
            learner.paths,
            learner.nodes[:, : plan.dim],
            learner.counts,
            real,
            learner.vectors[real, : plan.dim],
            plan.alpha,
            plan.d,
        )
        (parameters.whitened() if plan.guided else parameters).write(builder, corpus.preparation)
        title = f"AdaGram model of {corpus.resource.meta['title']}"
        builder.meta.update(title=title, corpus=corpus.resource.id, tokens=len(corpus), options=asdict(plan))

    model = Model(store.keep(MODEL, write))
    checkpoint.remove()
    return model


class _Training:
    """Threads take blocks in order and finish what they take, so a count of blocks says where it stands."""

    def __init__(self, learner: Learner, stream: Stream, plan: Plan, checkpoint: Checkpoint):
        self._learner = learner
        self._stream = stream
        self._plan = plan
        self._checkpoint = checkpoint
        self._state = [learner.vectors, learner.nodes, learner.counts]
        self._lock = threading.Lock()
        self._pause = threading.Event()
        self._taken = checkpoint.restore(self._state)
        self._reported = self._stage_end = self._taken

    def run(self) -> None:
        learner = self._learner
        stream = self._stream
        if self._taken:
            progress.notice(f"Resuming the training at {stream.progress(self._taken):.0%}")
        stages = [(0, learner.start)]
        if self._plan.guided:
            stages += [(stream.blocks_to(growth.SPLIT_AT), learner.split)]
            stages += [(stream.blocks_to(growth.MERGE_AT), learner.merge)]
        ends = [first for first, _ in stages[1:]] + [len(stream)]
        with progress.step("Training", (len(stream) - self._taken) * BLOCK_TOKENS) as advance:
            for (first, prepare), end in zip(stages, ends, strict=True):
                self._stage_end = end
                if self._taken == first:
                    prepare()
                self._finish_stage(advance)

    def _finish_stage(self, advance: progress.Advance) -> None:
        interval = CHECKPOINT_SECONDS
        while (taken := self._taken) < self._stage_end:
            try:
                self._work_for(interval, advance)
            except BaseException:
                if self._taken > taken:  # or a resumed training would prepare this stage twice
                    self._checkpoint.save(self._taken, self._state)
                raise
            if taken < self._taken < len(self._stream):
                began = time.monotonic()
                self._checkpoint.save(self._taken, self._state)
                interval = max(CHECKPOINT_SECONDS, 50 * (time.monotonic() - began))

    def _work_for(self, seconds: float, advance: progress.Advance) -> None:
        deadline = time.monotonic() + seconds
        self._pause.clear()
        with ThreadPoolExecutor(self._plan.threads) as pool:
            try:
                working = {pool.submit(self._work, thread) for thread in range(self._plan.threads)}
                while working:
                    finished, working = wait(working, _REPORT_SECONDS, FIRST_EXCEPTION)
                    for future in finished:
                        future.result()
                    reported = self._reported
                    self._reported = self._taken
                    advance((self._reported - reported) * BLOCK_TOKENS)
                    if time.monotonic() > deadline:
                        self._pause.set()
            finally:
                self._pause.set()

    def _work(self, thread: int) -> None:
        for number in self._numbers():
            begun, ended = map(self._stream.progress, (number, number + 1))
            self._learner.learn(self._stream.block(number), begun, ended, thread)

    def _numbers(self) -> Iterator[int]:
        while not self._pause.is_set():
            with self._lock:
                if (number := self._taken) == self._stage_end:
                    return
                self._taken += 1
            yield number
