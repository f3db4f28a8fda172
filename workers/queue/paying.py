"""Runs on BabelNet, of any kind: what they cost, and in which order their jobs are paid for."""

import math
import time
from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from db import babelnet as shared
from db import jobs as stored_jobs
from db.jobs import Job
from sensemill.answering import answerer
from sensemill.errors import Halted, InputError, Postponed, SensemillError, TransientError
from sensemill.inputs.opened import Inputs
from sensemill.language.spelling import stop_words, words_in
from sensemill.lexicons.babelnet import BabelNet
from sensemill.lexicons.babelnet.cache import Unpaid
from sensemill.lexicons.babelnet.client import NO_KEY
from sensemill.progress import counted
from sensemill.records import Word
from workers.babelnet import holder_of
from workers.queue.tasks import Later, Outcome, Task

# Jobs that need requests go in small batches, so that workers share them and results appear early.
_BATCH = 20
_RANKS = 20  # steps of certainty, by which those batches are ordered
_SAMPLE = 2000  # words; enough for an estimate within a few per cent
_SAMPLED_SENTENCES = 20_000  # few new words come after these


def estimate(task: Task, connection: Connection, run_id: int) -> str:
    """The run's cost, judged from an even sample of its words."""
    settings = task.backend.settings
    babelnet = _babelnet(task.inputs())
    total, words = _sampled_words(task, connection, run_id)
    requests = babelnet.listing_requests(words)
    paid = shared.known(connection, requests)
    unpaid = {request: word for request, word in zip(requests, words, strict=True) if request not in paid}
    if not unpaid:
        return f"BabelNet ({task.language}): these words are in the cache, so few or no requests are needed"
    # In a fleet only the workers need the key.
    if not (settings.babelnet_key or settings.broker_url):
        raise InputError(NO_KEY)
    scale = total / len(words)
    costs = babelnet.likely_requests(list(unpaid.values()), hypernyms=task.kind.needs_hypernyms(task.options))
    likely = round(scale * float(np.sum(costs)))
    budget = babelnet.client.budget
    left = budget.left(shared.account(connection, holder_of(settings)))
    least = round(scale * len(unpaid))
    text = f"BabelNet ({task.language}): an estimated {likely:,} requests, at least {least:,}; "
    # A server with no key cannot tell which account the workers spend from.
    text += (
        f"{left:,} of today's {budget.daily:,} are left"
        if settings.babelnet_key
        else f"a day has {budget.daily:,}"
    )
    if days := math.ceil(max(0, likely - left) / max(1, budget.daily)):
        text += f", so expect {counted(days, 'more day')}"
        if task.kind.certainty:
            text += ", doubtful words first"
    return text


class PayingWork:
    """The first round answers from the cache alone, and queues the other jobs by doubt. Later rounds pay."""

    def __init__(self, task: Task):
        kind = task.kind
        inputs = task.inputs()
        self._task = task
        self._babelnet = _babelnet(inputs)
        self._paying = answerer(kind, inputs, task.options)
        self._from_cache = answerer(kind, task.inputs(paying=False), task.options)
        self._certainty = kind.certainty(inputs, task.options) if kind.certainty else None

    def __call__(self, jobs: list[Job], round: int) -> list[Outcome]:
        done = self._cached(self._listed(jobs))
        rest = [job for job in jobs if job not in done]
        until, reason = self._pay(rest, done, alone=len(jobs) == 1) if round else (0, None)
        rest = [job for job in rest if job not in done]
        for job, certainty in zip(rest, self._certainties(rest), strict=True):
            done[job] = Later(1 + int(_RANKS * certainty), until, reason, _BATCH)
        return [done[job] for job in jobs]

    def _listed(self, jobs: list[Job]) -> list[Job]:
        """The jobs whose first request is paid for, and so perhaps all of them."""
        if self._task.kind.reads == "text":  # a sentence's words are known only once it is read
            return jobs
        requests = self._babelnet.listing_requests([_words_of(self._task, job)[0] for job in jobs])
        paid = self._babelnet.client.cache.known(requests)
        return [job for job, request in zip(jobs, requests, strict=True) if request in paid]

    def _cached(self, jobs: list[Job]) -> dict[Job, Outcome]:
        """The answers that need no request."""
        try:
            return dict(zip(jobs, self._from_cache(self._task.items(jobs)), strict=True)) if jobs else {}
        except Unpaid:
            half = len(jobs) // 2
            return self._cached(jobs[:half]) | self._cached(jobs[half:]) if half else {}

    def _certainties(self, jobs: list[Job]) -> Sequence[float]:
        if self._certainty and jobs:
            return self._certainty([job.as_word() for job in jobs]).tolist()
        return [0] * len(jobs)

    def _pay(self, jobs: list[Job], done: dict[Job, Outcome], *, alone: bool) -> tuple[float, str | None]:
        """Finish one job before the next costs anything. Returns until when the rest must wait, and why."""
        for job in jobs:
            try:
                (done[job],) = self._paying(self._task.items([job]))
            except Halted:
                raise
            except Postponed as error:
                return error.until, str(error)
            except TransientError as error:
                # Only a job that is alone uses up its batch's attempts, so no other fails with it.
                if alone:
                    raise
                until = time.time() + self._task.backend.settings.beat_seconds
                done[job] = Later(0, until, str(error), size=1)
                return until, str(error)
            except SensemillError as error:
                done[job] = str(error)
        return 0, None


def _babelnet(inputs: Inputs) -> BabelNet:
    assert isinstance(inputs.lexicon, BabelNet)
    return inputs.lexicon


def _words_of(task: Task, job: Job) -> list[Word]:
    if task.kind.reads == "labels":
        return list(dict.fromkeys(Word(use.word, use.pos) for use, _ in job.as_labels()))
    return [job.as_word()]


def _forms_in(sentences: Sequence[Job]) -> list[Word]:
    """The different words of some sentences, less the commonest function words."""
    forms = {form for job in sentences for form in words_in(job.text or "")}
    return list(map(Word, sorted(forms - stop_words(sentences[0].language))))


def _sampled_words(task: Task, connection: Connection, run_id: int) -> tuple[int, list[Word]]:
    """How many different words the run has, and a sample of them."""
    if task.kind.reads == "text":
        words = _forms_in(stored_jobs.of_language(connection, run_id, task.language, _SAMPLED_SENTENCES))
    elif task.kind.reads == "labels":
        (job,) = stored_jobs.of_language(connection, run_id, task.language)
        words = _words_of(task, job)
    else:
        return shared.sample(connection, run_id, task.language, _SAMPLE)
    return len(words), words[:: max(1, len(words) // _SAMPLE)]
