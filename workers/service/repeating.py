"""Runs a run again, with today's verdicts and lexicon, and says what that changed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from db import browsing, jobs, runs
from sensemill.errors import InputError
from sensemill.jobs import kind_named
from sensemill.resources import catalogue
from sensemill.review.verdicts import LIKELY_UNLISTED
from sensemill.runs import NO_ENCODER, ROLES, Request, Run, split_language
from workers.service.intake import Intake
from workers.service.service import Service

_COPIED_JOBS = 5000


class Difference(NamedTuple):
    """A word's rows that only the earlier run has, and those that only the later one has."""

    before: list[Any]
    after: list[Any]


def repeat(service: Service, run: Run, lexicons: Mapping[str, str] = {}, *, key: str = "") -> Run:
    """A new run on the same jobs. `lexicons` replace those of some languages."""
    browsing.review_of(run.kind)
    if not run.total:
        raise InputError(f"run {run.id} has nothing to repeat")
    with service.backend.database.read() as connection:
        stored = runs.get(connection, run.id)
    options = {name: value for name, value in run.options.items() if name != "all_words"}
    request = Request(**stored.request | {"options": options, "files": ()})
    refs: dict[str, Any] = {role: _lasting(service, run, role, getattr(request, role)) for role in ROLES}
    refs["lexicon"] = [ref for ref in refs["lexicon"] if split_language(ref)[0] not in lexicons]
    refs["lexicon"] += [f"{language}={ref}" for language, ref in lexicons.items()]
    request = replace(request, lang=request.lang or run.languages[0].language, **refs)
    intake = Intake(_jobs(service, run), kind_named(run.kind).reads, stored.input_columns)
    return service.submit(request, intake, key=key, earlier=run.id)


def differences(service: Service, run: Run, earlier: Run, positions: range) -> list[Difference]:
    """Among some jobs that both have finished. A change in a probability alone is none."""
    with service.backend.database.read() as connection:
        sides = [browsing.rows(connection, run.kind, own.id, positions) for own in (earlier, run)]
    finished = {row.position for row in sides[0]} & {row.position for row in sides[1]}
    items: dict[Any, tuple[dict[Any, Any], dict[Any, Any]]] = defaultdict(lambda: ({}, {}))
    for side, rows in enumerate(sides):
        for row in rows:
            if row.position in finished and (getattr(row, "rank", 1) or 1) == 1:
                items[row.position, getattr(row, "found_start", None)][side][_answer(row)] = row
    return [
        Difference([old[own] for own in old if own not in new], [new[own] for own in new if own not in old])
        for old, new in items.values()
        if old.keys() != new.keys()
    ]


def _answer(row: Any) -> tuple[Any, ...]:
    cells = row._asdict()
    is_unlisted = "text" in cells and (row.unlisted or 0) >= LIKELY_UNLISTED
    sense = "" if is_unlisted or cells.get("kind") not in (None, "unattested sense") else row.sense
    prototype = None if "text" in cells else cells.get("prototype")
    return row.status, sense, prototype, *(cells.get(name) for name in ("pos", "kind", "trend"))


def _lasting(service: Service, run: Run, role: str, refs: Sequence[str]) -> list[str]:
    """A name stands for what it does today. A path or an upload may be gone, so its resource is taken."""
    names = [split_language(ref)[1] for ref in refs]
    if all(name == NO_ENCODER or service.backend.store.named(name) or catalogue.find(name) for name in names):
        return list(refs)
    return [f"{part.language}={id}" for part in run.languages for id in part.resources.get(role, ())]


def _jobs(service: Service, run: Run) -> Iterator[tuple[Any, ...]]:
    for start in range(0, run.total, _COPIED_JOBS):
        with service.backend.database.read() as connection:
            page = jobs.fetch(connection, run.id, range(start, min(run.total, start + _COPIED_JOBS)))
        yield from (job[1:4] if job.text is None else job[1:] for job in page)
