"""Usual-sense runs on BabelNet: what they cost, and in which order their words are paid for."""

import math
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection

from db import babelnet as shared
from db.jobs import Job
from sensemill.errors import InputError, Postponed, SensemillError, TransientError
from sensemill.lexicons import load_lexicon
from sensemill.lexicons.babelnet import BabelNet, BabelNetRanker, Budget, Client, Included
from sensemill.lexicons.babelnet.cache import Cache
from sensemill.lexicons.babelnet.client import NO_KEY, URL
from sensemill.lexicons.babelnet.source import check_local
from sensemill.resources import catalogue
from sensemill.resources.resource import Kind, Resource
from sensemill.resources.sources import digest_of
from sensemill.vectors import load_vectors
from workers.choices import Choice
from workers.tasks import Later, Rows, Task

# A resource with no arrays. It records in a run that BabelNet was asked, for what, and under which licence.
_BABELNET = Kind("babelnet", 1)
# Words that need requests go in small batches, so that workers share them and results appear early.
_BATCH = 20
_RANKS = 20
_SAMPLE = 2000


def resolve(choice: Choice) -> dict[str, list[Resource]]:
    """BabelNet, WordNet 3.0, and the other lexicons that were named as the local wordnet."""
    store, refs = choice.store, choice.all("lexicon")
    if choice.all("model") or choice.all("corpus"):
        raise InputError("a model or a corpus needs a lexicon that can be read whole, which BabelNet cannot")
    included = _included([str(ref) for ref in refs if catalogue.is_babelnet(ref)])
    entry = catalogue.entries()[catalogue.BABELNET]
    meta = {
        "title": entry.title,
        "licence": entry.licence,
        "language": choice.language,
        "included": asdict(included),
    }
    wordnet = load_lexicon("wordnet", store=store).resource
    chosen = {
        "babelnet": [store.build(_BABELNET, meta, lambda builder: builder.meta.update(meta))],
        "wordnet": [wordnet],
    }
    others: list[str | Path] = [ref for ref in refs if not catalogue.is_babelnet(ref)]
    if (
        others
        and (local := load_lexicon(others, language=choice.language, store=store)).resource.id != wordnet.id
    ):
        check_local(local)
        chosen["lexicon"] = [local.resource]
    return chosen


def _included(refs: Sequence[str]) -> Included:
    known = [field.name for field in fields(Included)]
    wanted = {extra for ref in refs for extra in ref.lower().split("+")[1:]}
    if not wanted.issubset(known):
        raise InputError(f"after babelnet may come only {', '.join('+' + name for name in known)}")
    return Included(**dict.fromkeys(wanted, True))


def estimate(task: Task, connection: Connection, run_id: int) -> Iterator[str]:
    """The run's cost, judged from an even sample of its words."""
    settings = task.backend.settings
    babelnet = _open(task, shared.SharedCache(task.backend.database))
    total, words = shared.sample(connection, run_id, task.language, _SAMPLE)
    requests = babelnet.listing_requests(words)
    paid = shared.known(connection, requests)
    unpaid = list(
        {request: word for request, word in zip(requests, words, strict=True) if request not in paid}.values()
    )
    if not unpaid:
        yield f"BabelNet ({task.language}): these words are in the cache, so few or no requests are needed"
        return
    # In a fleet only the workers need the key.
    if not (settings.babelnet_key or settings.broker_url):
        raise InputError(NO_KEY)
    scale, budget = total / len(words), babelnet.client.budget
    likely = round(
        scale * float(np.sum(babelnet.likely_requests(unpaid, hypernyms=task.options.method == "paper")))
    )
    left = budget.left(shared.account(connection, _holder(task)))
    days = math.ceil(max(0, likely - left) / max(1, budget.daily))
    least = round(scale * len(unpaid))
    yield (
        f"BabelNet ({task.language}): an estimated {likely:,} requests, at least {least:,}; "
        # A server with no key cannot tell which account the workers spend from.
        + (
            f"{left:,} of today's {budget.daily:,} are left"
            if settings.babelnet_key
            else f"a day has {budget.daily:,}"
        )
        + (f", so expect {days:,} more day{'s' * (days > 1)}, doubtful words first" if days else "")
    )


class Work:
    """The first round answers from the cache alone, and queues the other words by doubt. Later ones pay."""

    def __init__(self, task: Task):
        store, cache = task.backend.store, shared.SharedCache(task.backend.database)
        ranker = partial(
            BabelNetRanker, vectors=load_vectors(task.resource("vectors"), store=store), store=store
        )
        self._babelnet, self._cache = _open(task, cache), cache
        self._paying = ranker(self._babelnet, options=task.options)
        self._thrifty = ranker(_open(task, _Unpaying(cache)), options=task.options)
        self._pause = task.backend.settings.beat_seconds

    def __call__(self, jobs: list[Job], round: int) -> list[Rows | Later | str]:
        requests = self._babelnet.listing_requests([job.as_word() for job in jobs])
        paid = self._cache.known(requests)
        done = self._cached([job for job, request in zip(jobs, requests, strict=True) if request in paid])
        rest = [job for job in jobs if job not in done]
        until, reason = self._pay(rest, done, alone=len(jobs) == 1) if round else (0, None)
        rest = [job for job in rest if job not in done]
        certainties = self._paying.certainties([job.as_word() for job in rest]).tolist() if rest else []
        for job, certainty in zip(rest, certainties, strict=True):
            done[job] = Later(1 + int(_RANKS * certainty), until, reason, _BATCH)
        return [done[job] for job in jobs]

    def _cached(self, jobs: list[Job]) -> dict[Job, Rows | Later | str]:
        """The answers that need no request."""
        try:
            return dict(zip(jobs, self._thrifty.answer([job.as_word() for job in jobs]), strict=True))
        except _Unpaid:
            half = len(jobs) // 2
            return self._cached(jobs[:half]) | self._cached(jobs[half:]) if half else {}

    def _pay(
        self, jobs: list[Job], done: dict[Job, Rows | Later | str], *, alone: bool
    ) -> tuple[float, str | None]:
        """Finish one word before the next costs anything. Returns until when the rest must wait, and why."""
        for job in jobs:
            try:
                (done[job],) = self._paying.answer([job.as_word()])
            except Postponed as error:
                return error.until, str(error)
            except TransientError as error:
                # Only a word that is alone uses up its batch's attempts, so no other fails with it.
                if alone:
                    raise
                done[job] = Later(0, time.time() + self._pause, str(error), size=1)
                return time.time() + self._pause, str(error)
            except SensemillError as error:
                done[job] = str(error)
        return 0, None


class _Unpaid(Exception):
    pass


class _Unpaying:
    """A cache that never pays."""

    def __init__(self, cache: Cache):
        self._cache = cache

    def known(self, requests: Collection[str]) -> dict[str, Any]:
        return self._cache.known(requests)

    def obtain(self, request: str, pay: Callable[[], Any]) -> Any:
        raise _Unpaid


def _open(task: Task, cache: Cache) -> BabelNet:
    settings, store = task.backend.settings, task.backend.store
    ledger = partial(shared.ledger, task.backend.database, _holder(task))
    budget = Budget(settings.babelnet_requests, settings.babelnet_reset_seconds, ledger)
    client = Client(settings.babelnet_key, settings.babelnet_url or URL, cache=cache, budget=budget)
    local = task.resource("lexicon")
    return BabelNet(
        client,
        task.language,
        included=Included(**store.open(task.resources["babelnet"][0]).meta["included"]),
        wordnet=load_lexicon(task.resource("wordnet"), store=store),
        local=load_lexicon(local, store=store) if local else None,
    )


def _holder(task: Task) -> str:
    return digest_of(["babelnet", task.backend.settings.babelnet_key])[:16]
