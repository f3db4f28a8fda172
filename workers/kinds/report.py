"""A run with one job, which compares a score run's stored scores with labels."""

import json
from dataclasses import dataclass

from db.jobs import Job
from sensemill.errors import InputError
from sensemill.evaluation.auc import auc_report
from workers.labelled import labelled_scores
from workers.service import Service
from workers.tasks import Kind, Rows, Task, Work


@dataclass(frozen=True, kw_only=True)
class Options:
    run: int

    def __post_init__(self) -> None:
        if type(self.run) is not int:
            raise InputError("run must be the id of a score run")


def start(task: Task) -> Work:
    def work(jobs: list[Job], round: int) -> list[Rows]:
        service = Service(task.backend, own=False)
        run = service.run(task.options.run)
        if (run.kind, run.state) != ("score", "done"):
            raise InputError(f"run {run.id} is not a finished score run")
        if not (judged := list(labelled_scores(service, run))):
            raise InputError(
                f"no use of run {run.id} has a label; give them a column `senses`, or import labels"
            )
        report = auc_report(judged)
        return [
            [(*row, json.dumps(curve), "ok") for row, curve in zip(report.rows, report.curves, strict=True)]
        ]

    return work


KIND = Kind(
    options=Options,
    reads="nothing",
    takes=(),
    resolve=lambda choice, options: {},
    start=start,
    words=lambda task: [f"run {task.options.run}"],
)
