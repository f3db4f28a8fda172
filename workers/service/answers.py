"""Answers a word or a short text at once, with no run."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from db import verdicts
from sensemill import limits
from sensemill.answering import answerer
from sensemill.errors import InputError, LimitError
from sensemill.files.readers import check_text, checked_word
from sensemill.inputs.choice import Named
from sensemill.jobs import kind_named
from sensemill.mfs.job import MFS, Answer
from sensemill.resources.cleaning import REOPEN_SECONDS
from sensemill.resources.store import NotReady
from sensemill.runs import ROLES, Request
from sensemill.tagging.job import TAG, TaggedWord
from sensemill.text.documents import sentences_of
from workers.backend import Backend
from workers.queue import effects, preparation
from workers.queue.namings import naming_for
from workers.queue.tasks import Task

_KEPT = 8  # sets of resources and options


class _Setup(NamedTuple):
    """A request in a form that can be a key. A name that the user gave is replaced by its resource's id."""

    kind: str
    lang: str
    refs: tuple[tuple[str, tuple[str, ...]], ...]
    options: tuple[tuple[str, Any], ...]


@dataclass(frozen=True, eq=False)
class KeptOpen:
    task: Task
    answer: Callable[[Sequence[Any]], Sequence[Any]]


class Answers:
    """Gives the rows that a run would, verdicts included. A first request waits for its resources."""

    def __init__(self, backend: Backend):
        self._backend = backend
        self._opened = lru_cache(_KEPT)(self._open)

    def look_up(self, request: Request, word: str, pos: str = "") -> list[Answer]:
        return list(self.opened(replace(request, kind=MFS.name)).answer([checked_word(word, pos)])[0])

    def tag(self, request: Request, text: str, *, may_fetch: bool = True) -> list[TaggedWord]:
        if len(text) > limits.SHORT_TEXT_CHARACTERS:
            raise LimitError(
                f"the text has more than {limits.SHORT_TEXT_CHARACTERS:,} characters; start a run for it"
            )
        check_text(text)
        if not (sentences := list(sentences_of(text, "1"))):
            return []
        opened = self.opened(replace(request, kind=TAG.name), may_fetch=may_fetch)
        return [row for rows in opened.answer(sentences) for row in rows]

    def opened(self, request: Request, *, may_fetch: bool = True) -> KeptOpen:
        """Unless it `may_fetch`, it uses only what is stored here, and never BabelNet."""
        store = self._backend.store
        refs = tuple((role, tuple(store.named(ref) or ref for ref in getattr(request, role))) for role in ROLES)
        stamp = None
        if request.kind == TAG.name or request.corpus or request.model:  # verdicts on uses and links count
            with self._backend.database.read() as connection:
                stamp = verdicts.stamp(connection)
        setup = _Setup(request.kind, request.lang, refs, tuple(request.options.items()))
        try:
            return self._opened(setup, may_fetch, stamp, time.monotonic() // REOPEN_SECONDS)
        except NotReady:
            raise InputError(
                "this needs a download or a request to BabelNet, which your token may not start"
            ) from None

    def _open(self, setup: _Setup, may_fetch: bool, stamp: object, age: float) -> KeptOpen:
        backend = self._backend
        kind = kind_named(setup.kind)
        roles: dict[str, Any] = dict(setup.refs)
        request = Request(kind=setup.kind, lang=setup.lang, **roles)
        store = backend.store if may_fetch else backend.store.impatient
        language = Named.in_request(request, store).language
        options = kind.options.of(dict(setup.options))
        (task,) = preparation.prepare(backend, request, options, [language], store).tasks
        if "babelnet" in task.resources and not may_fetch:
            raise NotReady
        with backend.database.write() as connection:
            naming = naming_for(connection, task.inputs())
            task = replace(task, options=replace(options, **effects.in_force(connection, task, naming)[0]))
        answer = answerer(kind, task.inputs(), task.options)
        lock = threading.Lock()

        def in_turn(items: Sequence[Any]) -> Sequence[Any]:
            with lock:
                return answer(items)

        return KeptOpen(task, in_turn)
