"""Cleans a process's store of what the database no longer refers to."""

import logging
import time

from db import runs, verdicts
from sensemill.resources import cleaning
from sensemill.runs import ROLES, split_language
from workers.backend import Backend

log = logging.getLogger("sensemill.sweeper")


def clean(backend: Backend) -> int:
    """Return the number of bytes freed."""
    with backend.database.read() as connection:
        requests = runs.unprepared_requests(connection)
        refs = {
            split_language(ref)[1] for request in requests for role in ROLES for ref in request.get(role, ())
        }
        needed = cleaning.Needed(
            resources={*runs.by_resource(connection, unfinished=True), *verdicts.resources(connection), *refs},
            finished=runs.by_resource(connection),
            uploads=refs,
        )
    return cleaning.clean(backend.store, needed)


def clean_if_due(backend: Backend) -> None:
    """At most once an hour, among all the processes that share the store."""
    stamp = backend.store.home / "cleaned"
    try:
        if stamp.exists() and time.time() - stamp.stat().st_mtime < cleaning.HOUR:
            return
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()
        if freed := clean(backend):
            log.info("freed %d bytes", freed)
    except OSError as error:  # no answer depends on it
        log.warning("cannot clean up: %s", error)
