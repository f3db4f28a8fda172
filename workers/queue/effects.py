"""Makes verdicts take effect. A run keeps those that stood when it started, so that it can be repeated."""

import json
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection

from db import runs, verdicts
from sensemill.discovery.job import Rejection
from sensemill.evidence.options import FALSE_SENSE, Correction
from sensemill.review.verdicts import REJECTED, UNLISTED, Verdict, by_subject, prevailing
from workers.queue.tasks import Task


def snapshot(connection: Connection, run_id: int, task: Task) -> list[str]:
    """Add one language's verdicts to the options that ask for them, and say how many apply."""
    inputs = task.inputs()
    naming = inputs.lexicon.naming if inputs.asks_babelnet or task.resource("lexicon") else ""
    model = task.resource("model")
    options: dict[str, list[Any]] = {}
    notices = []
    for declared in fields(task.options):
        # Both kinds of verdict are about a model's prototypes.
        if model and (kind := declared.metadata["verdicts"]):
            groups = by_subject(verdicts.standing(connection, kind=kind, language=task.language, naming=naming))
            settled = [verdict for group in groups.values() if (verdict := prevailing(group))]
            convert, title = _EFFECTS[kind]
            if applied := convert(settled, model):
                options[declared.name] = [*applied, *getattr(task.options, declared.name)]
                notices.append(f"{title} ({task.language}): {len(applied):,}")
    runs.record_verdicts(connection, run_id, task.language, naming, options)
    return notices


def _corrections(links: list[Verdict], model: str) -> list[Any]:
    # The later of two corrections holds, so those made on this very model come last.
    links.sort(key=lambda verdict: (verdict.model == model, verdict.id))
    return [_correction(link, model) for link in links]


def _rejections(findings: list[Verdict], model: str) -> list[Any]:
    return [_rejection(finding) for finding in findings if finding.answer == REJECTED]


_EFFECTS = {
    "link": (_corrections, "Reviewers' verdicts on links that apply"),
    "finding": (_rejections, "Rejected findings that stay away"),
}


def _correction(verdict: Verdict, model: str) -> Correction:
    assert verdict.prototype and verdict.prior is not None
    return Correction(
        word=verdict.word,
        sense=FALSE_SENSE if verdict.answer == UNLISTED else verdict.answer,
        model=verdict.model,
        prototype=verdict.prototype,
        prior=verdict.prior,
        examples=[] if verdict.model == model else json.loads(verdict.examples),
    )


def _rejection(verdict: Verdict) -> Rejection:
    return Rejection(
        word=verdict.word,
        kind=verdict.finding,  # type: ignore[typeddict-item]
        sense=verdict.sense,
        model=verdict.model,
        prototype=verdict.prototype,
        examples=json.loads(verdict.examples or "[]"),
    )
