"""Claims batches and does their jobs. A command, a server and a Celery worker all run this."""

import json
import logging
import time
from collections import OrderedDict
from contextlib import suppress
from typing import Any

from sqlalchemy import Row

from db import batches, jobs, outcomes, presence, runs
from db.batches import Batch, Scope
from db.database import DatabaseDown
from db.jobs import Job
from sensemill.answering import answerer
from sensemill.errors import Halted, Postponed, SensemillError, TransientError, error_line
from sensemill.kinds import Rows
from sensemill.resources.cleaning import REOPEN_SECONDS
from workers.backend import Backend, Unfit
from workers.queue.heartbeat import Abandoned, Heartbeat, patiently
from workers.queue.preparation import prepare_later
from workers.queue.tasks import Later, Outcome, Task, Work

_KEPT_TASKS = 16  # opened ones, for later batches and for runs with the same settings
_OF_THE_MACHINE = (OSError, ImportError)
log = logging.getLogger("sensemill.worker")


class Runner:
    """Does the batches of a `scope`, one at a time."""

    def __init__(self, backend: Backend, scope: Scope):
        self._backend = backend
        self._database = backend.database
        self._scope = scope
        self._opened: OrderedDict[str, Work] = OrderedDict()
        self._reopen_at = 0.0
        self._command = scope.run_id is not None
        self._batch: Batch | None = None
        self._shunned = _Shunned(backend.settings.beat_seconds)

    def step(self) -> bool:
        """Do one batch. False means that there was none to do."""
        seconds = self._backend.settings.lease_seconds
        with self._database.write() as connection:
            if self._scope.run_id is not None:
                presence.attend(connection, self._scope.run_id, seconds)
            batch = self._batch = batches.claim(connection, self._scope, seconds, self._shunned.now())
        if batch is None:
            return False
        heartbeat = Heartbeat(self._backend, batch, command=self._command)
        try:
            with heartbeat.beating():
                if batch.positions:
                    self._do(batch)
                else:
                    prepare_later(self._backend, batch)
        except Abandoned:
            log.info(
                "gave a batch back" if self._backend.stopping else "lost a batch's lease", extra=batch.about
            )
            self.give_back()
        except Exception as error:
            self._recover(batch, error)
        except BaseException:
            self.give_back()
            raise
        self._batch = None
        if heartbeat.notices:
            with self._database.write() as connection:
                runs.add_notices(connection, batch.run_id, list(map(_line, heartbeat.notices)))
        return True

    def give_back(self) -> None:
        """Release the batch in hand, to spare whoever goes on the wait for its lease to end."""
        if batch := self._batch:
            with suppress(TransientError), self._database.write(patient=False) as connection:
                batches.release(connection, batch, free=True)

    def _do(self, batch: Batch) -> None:
        with self._database.read() as connection:
            task = runs.task_of(connection, batch.run_id, batch.language)
            asked = jobs.fetch(connection, batch.run_id, batch.positions)
        if task is None:  # the run was deleted meanwhile
            return
        work = self._work_for(batch.language, task)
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

        def store() -> bool:
            with self._database.write() as connection:
                return outcomes.store(connection, batch, task.kind, results=results, errors=errors, later=later)

        # SQLite has no outages, only troubles that a person has to mend.
        pause = self._backend.settings.beat_seconds / 4
        stored = patiently("Waiting for the database", store, pause) if self._database.postgres else store()
        log.info("stored a batch" if stored else "lost a batch's lease", extra=batch.about)

    def _work_for(self, language: str, stored: Row[Any]) -> Work:
        key = json.dumps([stored.kind, language, stored.options, stored.verdicts, stored.resources])
        if time.monotonic() > self._reopen_at:
            self._opened.clear()
            self._reopen_at = time.monotonic() + REOPEN_SECONDS
        if key not in self._opened:
            self._opened[key] = open_work(Task.stored(self._backend, language, stored))
        self._opened.move_to_end(key)
        if len(self._opened) > _KEPT_TASKS:
            self._opened.popitem(last=False)
        return self._opened[key]

    def _recover(self, batch: Batch, error: Exception) -> None:
        """Deal with a failure that is no single job's."""
        message = _message(error)
        log.warning("a batch failed: %s", message, extra=batch.about, exc_info=_is_bug(error))
        if self._command and isinstance(error, DatabaseDown | OSError):
            # Its user is there to see the message, and the run can go on later.
            self.give_back()
            raise error
        # Another worker may have a sound disk and installation. A preparation or a command has only this one.
        others_may = bool(batch.positions) and not self._command
        unfit = isinstance(error, Unfit | DatabaseDown) or (others_may and isinstance(error, _OF_THE_MACHINE))
        passing = isinstance(error, TransientError | MemoryError | OSError) or (others_may and _is_bug(error))
        with self._database.write() as connection:
            if isinstance(error, Halted):
                runs.stop(
                    connection,
                    batch.run_id,
                    "failed",
                    f"{message}; `sensemill runs retry {batch.run_id}` goes on from here",
                )
            elif isinstance(error, Postponed):
                batches.release(connection, batch, wait=error.until - time.time(), reason=str(error), free=True)
            elif unfit:
                self._shunned.add(batch)
                batches.release(connection, batch, reason=f"{presence.own_name()}: {message}", free=True)
            elif passing and batch.attempts < outcomes.MAX_ATTEMPTS:
                if isinstance(error, MemoryError) and not self._command:
                    self._shunned.add(batch)
                wait = self._backend.settings.beat_seconds * 2 ** (batch.attempts - 2)
                batches.release(connection, batch, wait=wait, reason=message, free=False)
            else:
                outcomes.fail(connection, batch, message)


def open_work(task: Task) -> Work:
    inputs = task.inputs()
    if inputs.asks_babelnet:
        from workers.queue.paying import PayingWork

        return PayingWork(task)
    answer = answerer(task.kind, inputs, task.options)
    return lambda jobs, round: answer(task.items(jobs))


class _Shunned:
    """The runs and languages at which this process failed. It leaves them to others, longer each time."""

    def __init__(self, seconds: float):
        self._seconds = seconds
        self._pauses: dict[tuple[int, str], tuple[float, float]] = {}

    def add(self, batch: Batch) -> None:
        key = (batch.run_id, batch.language)
        now = time.monotonic()
        self._pauses = {key: pause for key, pause in self._pauses.items() if pause[0] > now - 3600}
        pause = min(2 * self._pauses[key][1], 8 * self._seconds) if key in self._pauses else self._seconds
        self._pauses[key] = (now + pause, pause)

    def now(self) -> list[tuple[int, str]]:
        return [key for key, (until, _) in self._pauses.items() if until > time.monotonic()]


def _isolated(work: Work, asked: list[Job], batch: Batch) -> list[Outcome]:
    """Each job's outcome or error. A batch that raises is halved until the job at fault is alone."""
    try:
        return list(work(asked, batch.round))
    except (Halted, Postponed, TransientError, *_OF_THE_MACHINE):
        raise
    except Exception as error:
        if len(asked) > 1:
            half = len(asked) // 2
            return _isolated(work, asked[:half], batch) + _isolated(work, asked[half:], batch)
        log.warning(
            "job %d failed: %s",
            asked[0].position,
            _message(error),
            extra=batch.about,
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
    return _line(f"{type(error).__name__}: {error}" if _is_bug(error) else error_line(error))


def _line(text: str) -> str:
    return text.partition("\n")[0][:1000].encode("utf-8", "replace").decode().replace("\0", "")
