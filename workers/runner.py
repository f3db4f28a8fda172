"""Claims batches and does their jobs. A command, a server and a Celery worker all run this."""

import json
import logging
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import Any

from db import batches, jobs, outcomes, runs
from db.batches import Batch, Scope
from db.jobs import Job
from sensemill import progress
from sensemill.errors import InputError, Postponed, SensemillError, TransientError
from workers.backend import Backend
from workers.heartbeat import Heartbeat, LeaseLost
from workers.kinds import kind_named
from workers.submission import prepare_later
from workers.tasks import Later, Rows, Task, Work

log = logging.getLogger("sensemill.worker")


class Runner:
    def __init__(self, backend: Backend, scope: Scope):
        self._backend, self._database, self._scope = backend, backend.database, scope
        self._started: Callable[[str], Work] = lru_cache(16)(self._start)

    def step(self) -> bool:
        """Do one batch. False means that there is no use in trying another at once."""
        with self._database.write() as connection:
            batch = batches.claim(connection, self._scope, self._backend.settings.lease_seconds)
        if batch is None:
            return False
        heartbeat = Heartbeat(self._backend, batch)
        # A command shows the steps of its own run itself.
        watched = progress.reporting(heartbeat) if self._scope.run_id is None else nullcontext()
        try:
            with heartbeat.beating(), watched:
                self._do(batch) if batch.positions else prepare_later(self._backend, batch)
        except LeaseLost:
            pass
        except Exception as error:
            return self._recover(batch, error)
        except BaseException:
            # Interrupted: spare whoever goes on the wait for the lease to end.
            with suppress(TransientError), self._database.write() as connection:
                batches.release(connection, batch, free=True)
            raise
        return True

    def _do(self, batch: Batch) -> None:
        with self._database.read() as connection:
            task = runs.task_of(connection, batch.run_id, batch.language)
            asked = jobs.fetch(connection, batch.run_id, batch.positions)
        if task is None:  # the run was deleted meanwhile
            return
        work = self._started(json.dumps([task.kind, batch.language, task.options, task.resources]))
        results: dict[int, Rows] = {}
        errors: dict[int, str] = {}
        put_off: dict[Later, list[int]] = {}
        for job, outcome in zip(asked, _isolated(work, asked, batch), strict=True):
            if isinstance(outcome, Later):
                put_off.setdefault(outcome, []).append(job.position)
            elif isinstance(outcome, str):
                errors[job.position] = outcome
            else:
                results[job.position] = outcome
        later = [
            part
            for when, positions in put_off.items()
            for part in _parts(batch, positions, when, task.last_turn)
        ]
        with self._database.write() as connection:
            stored = outcomes.store(connection, batch, task.kind, results=results, errors=errors, later=later)
        log.info("stored a batch" if stored else "lost a batch's lease", extra=_about(batch))

    def _start(self, task: str) -> Work:
        name, language, options, resources = json.loads(task)
        kind = kind_named(name)
        return kind.start(Task(self._backend, language, kind.options(**options), resources))

    def _recover(self, batch: Batch, error: Exception) -> bool:
        """Deal with a failure that is no single job's."""
        log.warning("a batch failed: %s", _message(error), extra=_about(batch), exc_info=_is_bug(error))
        # A missing or damaged resource may be this machine's alone, but a preparation has only one machine.
        passing = isinstance(error, TransientError | OSError | MemoryError)
        retry = passing or (
            bool(batch.positions) and not isinstance(error, InputError) and not self._scope.run_id
        )
        with self._database.write() as connection:
            if isinstance(error, Postponed):
                batches.release(connection, batch, wait=error.until - time.time(), reason=str(error), free=True)
            elif retry and batch.attempts < outcomes.MAX_ATTEMPTS:
                wait = self._backend.settings.beat_seconds * 2 ** (batch.attempts - 2)
                batches.release(connection, batch, wait=wait, reason=_message(error), free=False)
                return False
            else:
                outcomes.fail(connection, batch, _message(error))
        return True


def _isolated(work: Work, asked: list[Job], batch: Batch) -> list[Rows | Later | str]:
    """Each job's outcome or error. A batch that raises is halved until the job at fault is alone."""
    try:
        return list(work(asked, batch.round))
    except (Postponed, TransientError, OSError):
        raise
    except Exception as error:
        if len(asked) > 1:
            half = len(asked) // 2
            return _isolated(work, asked[:half], batch) + _isolated(work, asked[half:], batch)
        log.warning(
            "job %d failed: %s",
            asked[0].position,
            _message(error),
            extra=_about(batch),
            exc_info=_is_bug(error),
        )
        return [_message(error)]


def _parts(batch: Batch, positions: list[int], when: Later, last_turn: int) -> list[dict[str, Any]]:
    changes = {
        "turn": last_turn + when.rank,
        "round": batch.round + 1,
        "not_before": when.until,
        "reason": when.reason,
    }
    return [batch.part(positions[i : i + when.size], **changes) for i in range(0, len(positions), when.size)]


def _is_bug(error: Exception) -> bool:
    return not isinstance(error, SensemillError | OSError)


def _message(error: Exception) -> str:
    text = f"{type(error).__name__}: {error}" if _is_bug(error) else str(error)
    return text.partition("\n")[0][:1000].encode("utf-8", "replace").decode().replace("\0", "")


def _about(batch: Batch) -> dict[str, object]:
    return {"run": batch.run_id, "batch": batch.id, "language": batch.language, "jobs": len(batch.positions)}
