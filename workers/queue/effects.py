"""Makes verdicts take effect. A run keeps those that stood when it started, so that it can be repeated."""

import json
from collections import defaultdict
from dataclasses import fields
from functools import cache
from typing import Any

from sqlalchemy import Connection

from db import runs, verdicts
from sensemill.discovery.job import KINDS, Rejection
from sensemill.evidence.options import FALSE_SENSE, Correction, JudgedUse
from sensemill.language.spelling import key_of
from sensemill.review.verdicts import REJECTED, UNLISTED, Verdict, by_subject, prevailing
from workers.queue.namings import naming_for
from workers.queue.older_verdicts import file_by_lemma
from workers.queue.tasks import Task
from workers.queue.validity import Validity

_USES_OF_A_SENSE = 50  # the newest; more teach little, and every run keeps a copy


def snapshot(connection: Connection, run_id: int, task: Task) -> list[str]:
    """Add one language's verdicts to the options that ask for them, and say how many apply."""
    file_by_lemma(connection, task.backend.store)
    naming = naming_for(connection, task.inputs())
    options, notices = in_force(connection, task, naming)
    runs.record_verdicts(connection, run_id, task.language, naming, options)
    return notices


def in_force(connection: Connection, task: Task, naming: str) -> tuple[dict[str, list[Any]], list[str]]:
    """The options that today's verdicts change, and a notice for each."""
    options: dict[str, list[Any]] = {}
    notices = []
    validity = cache(lambda: Validity(task.inputs(paying=False), task.options))
    for declared in fields(task.options):
        if not (kind := declared.metadata["verdicts"]):
            continue
        role, convert, title = _EFFECTS[kind]
        if not role or task.resource(role):
            given = verdicts.standing(connection, kind=kind, language=task.language, naming=naming)
            outdated = set(validity().outdated(connection, naming) if given else ())
            groups = by_subject(verdict for verdict in given if verdict.id not in outdated)
            if count := sum(verdict.id in outdated for verdict in given):
                notices.append(
                    f"Verdicts left out, since their words' senses have changed ({task.language}): {count:,}"
                )
            settled = [verdict for group in groups.values() if (verdict := prevailing(group))]
            if applied := convert(settled, task):
                options[declared.name] = [*applied, *getattr(task.options, declared.name)]
                notices.append(f"{title} ({task.language}): {len(applied):,}")
    return options, notices


def _corrections(links: list[Verdict], task: Task) -> list[Any]:
    model = task.resource("model")
    # The later of two corrections holds, so those made on this very model come last.
    links.sort(key=lambda verdict: (verdict.model == model, verdict.id))
    return [_correction(link, model) for link in links]


def _rejections(findings: list[Verdict], task: Task) -> list[Any]:
    return [
        _rejection(finding) for finding in findings if finding.answer == REJECTED and finding.finding in KINDS
    ]


def _judged_uses(uses: list[Verdict], task: Task) -> list[Any]:
    groups = defaultdict(list)
    for verdict in sorted(uses, key=lambda verdict: verdict.id or 0):
        groups[key_of(verdict.word), verdict.answer].append(verdict)
    return [
        JudgedUse(
            word=verdict.word,
            sense=FALSE_SENSE if verdict.answer == UNLISTED else verdict.answer,
            text=verdict.text,
            start=verdict.start,
            end=verdict.end,
        )
        for group in groups.values()
        for verdict in group[-_USES_OF_A_SENSE:]
    ]


# For each kind of verdict: the role of any resource that it needs, its conversion, and its notice.
_EFFECTS = {
    "link": ("model", _corrections, "Reviewers' verdicts on links that apply"),
    "finding": ("", _rejections, "Rejected findings that stay away"),
    "use": ("encoder", _judged_uses, "Judged uses that teach the encoder"),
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
