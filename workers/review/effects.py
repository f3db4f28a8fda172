"""Makes verdicts take effect. A run keeps those that stood when it started, so that it can be repeated."""

import json
from typing import Any

from sqlalchemy import Connection

from db import runs, verdicts
from sensemill.lexicons import Lexicon, load_lexicon
from sensemill.linking.options import FALSE_SENSE, Correction, Rejection
from sensemill.review.verdicts import REJECTED, UNLISTED, Verdict, by_subject, naming_of, prevailing
from workers.tasks import Task


def naming_in(lexicon: Lexicon) -> str:
    return naming_of(lexicon.ids[lexicon.senses.values[0]])


def snapshot(connection: Connection, run_id: int, task: Task) -> list[str]:
    """Record the verdicts for one language of a run as options of its method, and say what they are."""
    naming, model = "babelnet" * bool(task.resource("babelnet")), task.resource("model")
    if not naming and (lexicon := task.resource("lexicon")):
        naming = naming_in(load_lexicon(lexicon, store=task.backend.store))

    def settled(kind: str) -> list[Verdict]:
        groups = by_subject(verdicts.standing(connection, kind=kind, language=task.language, naming=naming))
        return [verdict for group in groups.values() if (verdict := prevailing(group))]

    options: dict[str, list[Any]] = {}
    notices = []
    if model and hasattr(task.options, "corrections") and (links := settled("link")):
        # The later of two corrections holds, so those made on this very model come last.
        links.sort(key=lambda verdict: (verdict.model == model, verdict.id))
        options["corrections"] = [*(_correction(link, model) for link in links), *task.options.corrections]
        notices.append(f"Reviewers' verdicts on links that apply ({task.language}): {len(links):,}")
    if hasattr(task.options, "rejected") and (gone := [v for v in settled("finding") if v.answer == REJECTED]):
        options["rejected"] = [*map(_rejection, gone), *task.options.rejected]
        notices.append(f"Rejected findings that stay away ({task.language}): {len(gone):,}")
    runs.record_verdicts(connection, run_id, task.language, naming, options)
    return notices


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
        kind=verdict.finding,
        sense=verdict.sense,
        model=verdict.model,
        prototype=verdict.prototype,
        examples=json.loads(verdict.examples or "[]"),
    )
