"""The AUC report of a score run as its verdicts stand."""

import math
import threading
from collections.abc import Sequence
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from db import verdicts
from db.database import Database
from sensemill.evaluation.auc import AucReport, Judged, auc_report
from workers.review.index import RunIndex
from workers.review.labels import judged_items

_PATIENCE = 0.03  # seconds
_KEPT = 32


class LiveReport(NamedTuple):
    """`state` changes with the verdicts and results. `report` is None until a use has a clear verdict."""

    state: str
    judged: int
    left_out: int
    report: AucReport | None


class Reports:
    """Resampling thousands of uses takes longer than a page may, so it is done in the background."""

    def __init__(self, database: Database):
        self._database = database
        self._pool = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._kept: dict[int, LiveReport] = {}
        self._coming: dict[int, Future[LiveReport]] = {}

    def of(self, run_id: int, index: RunIndex, outdated: Sequence[int], *, wait: bool = False) -> LiveReport:
        """The report or, while a newer one is being made and unless told to `wait`, the one before."""
        with self._database.read() as connection:
            state = "-".join(map(str, (*verdicts.stamp(connection), len(index))))
        with self._lock:
            if (kept := self._kept.get(run_id)) and kept.state == state:
                return kept
            if not (coming := self._coming.get(run_id)) or coming.done():
                coming = self._coming[run_id] = self._pool.submit(self._make, run_id, index, outdated, state)
        if wait and coming.result().state != state:
            return self.of(run_id, index, outdated, wait=True)
        return kept if kept and not futures.wait([coming], _PATIENCE).done else coming.result()

    def _make(self, run_id: int, index: RunIndex, outdated: Sequence[int], state: str) -> LiveReport:
        labels = judged_items(self._database, index, outdated)
        groups = index.language_names if len(index.language_names) > 1 else [""]
        records = [
            Judged(index.word(item), groups[index.languages[item]], label, None if math.isnan(score) else score)
            for (item, label), score in zip(labels.items(), index.weights[list(labels)].tolist(), strict=True)
            if label is not None
        ]
        made = LiveReport(
            state, len(labels), len(labels) - len(records), auc_report(records) if records else None
        )
        with self._lock:
            self._kept = dict([*self._kept.items(), (run_id, made)][-_KEPT:])
            del self._coming[run_id]
        return made
