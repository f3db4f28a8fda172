"""Which verdicts still hold for a lexicon that has changed since they were given."""

from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import Any

from sqlalchemy import Connection

from db import runs, verdicts
from sensemill.answering import listed_in
from sensemill.errors import NotFoundError
from sensemill.evidence.candidates import Inventory
from sensemill.inputs.opened import Inputs
from sensemill.lexicons.babelnet.cache import Unpaid
from sensemill.lexicons.lexicon import is_own
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Word
from sensemill.resources.sources import digest_of
from sensemill.review.verdicts import UNCLEAR, UNLISTED, Verdict
from sensemill.runs import Run
from workers.backend import Backend
from workers.queue.tasks import Task

_SAME_GLOSS = 0.5  # how alike a sense's words must stay; a correction changes few, and a renumbering all
_REMEMBERED = 50_000


class Validity:
    """That no sense fits holds until the word gains a sense. A chosen sense holds while it means the same."""

    def __init__(self, inputs: Inputs, options: Any = None):
        self._inputs = inputs
        self._options = options
        self._holds = lru_cache(_REMEMBERED)(self._still_holds)
        lexicon = [*inputs.chosen.get("babelnet", ()), *inputs.chosen.get("lexicon", ())][:1]
        listed = getattr(options, "listed", None)
        ids = [own if isinstance(own, str) else inputs.lexicon_id for own in lexicon]
        self.key = "+".join([*(ids or ["none"]), *([digest_of(listed)[:8]] if listed else [])])
        """What a verdict keeps as its `inventory`."""

    @cached_property
    def inventory(self) -> Inventory:
        source = self._inputs.lexicon
        finder = ReadingFinder(source.at_hand, self._inputs.store)
        return Inventory(source, finder, listed_in(self._options, self._inputs))

    def senses(self, word: str, pos: str = "") -> list[str]:
        """The ids of those that a verdict on the word can choose among."""
        with suppress(Unpaid):
            (candidates,) = self.inventory.candidates([Word(word, pos)])
            return candidates.lexicon.ids.take(candidates.senses)
        return []

    def stamped(self, verdict: Verdict) -> Verdict:
        """A new verdict, with what is needed to tell later whether it holds."""
        seen = self.senses(verdict.word, verdict.pos) if verdict.answer == UNLISTED else []
        return verdict._replace(seen=" ".join(seen), inventory=self.key)

    def outdated(self, connection: Connection, naming: str) -> list[int]:
        """The ids of the standing verdicts that do not hold here."""
        others = verdicts.from_elsewhere(connection, self._inputs.language, naming, self.key)
        return [verdict.id for verdict in others if verdict.id and not self._holds(verdict)]

    def _still_holds(self, verdict: Verdict) -> bool:
        if verdict.kind == "finding" or verdict.answer == UNCLEAR:
            return True
        if verdict.answer == UNLISTED:
            return all(f" {id} " in f" {verdict.seen} " for id in self.senses(verdict.word, verdict.pos))
        if not is_own(verdict.naming):
            return True
        lexicon = self._inputs.lexicon.at_hand
        synsets = lexicon.id_index.find([verdict.answer, *verdict.answer.split()])
        if not len(synsets := synsets[synsets >= 0]):
            return False
        old, new = (gloss.casefold().split() for gloss in (verdict.gloss, lexicon.shown_glosses(synsets)[0]))
        kept = sum(block.size for block in SequenceMatcher(None, old, new).get_matching_blocks())
        return kept > _SAME_GLOSS * min(len(old), len(new)) or not (old and new)


class Validities:
    """Those of runs, kept for their next pages."""

    def __init__(self, backend: Backend):
        self._backend = backend
        self.of = lru_cache(64)(self._of)

    def outdated(self, run: Run) -> list[int]:
        """For all of a run's languages. Where its lexicon has been deleted, every verdict is shown."""
        found = []
        for part in run.languages:
            if part.naming:
                validity = self.of(run.id, part.language)
                with suppress(NotFoundError), self._backend.database.read() as connection:
                    found += validity.outdated(connection, part.naming)
        return found

    def _of(self, run_id: int, language: str) -> Validity:
        with self._backend.database.read() as connection:
            stored = runs.task_of(connection, run_id, language)
        assert stored is not None
        task = Task.stored(self._backend, language, stored)
        return Validity(task.inputs(paying=False), task.options)
