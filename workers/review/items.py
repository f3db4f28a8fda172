"""A result that a person judges, with a class for each kind of verdict. A verdict outlives its result."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from db.browsing import review_of
from db.subjects import Subjects
from sensemill import limits
from sensemill.comparison.job import CHANGE, COMPARE
from sensemill.errors import InputError
from sensemill.language.tags import read_pos
from sensemill.records import Use, Word, examples_in, packed_examples
from sensemill.review.verdicts import (
    ACCEPTED,
    LIKELY_UNLISTED,
    NEW_SENSES,
    REJECTED,
    UNCLEAR,
    UNLISTED,
    Verdict,
    one_line,
)
from sensemill.runs import Run
from workers.review.sources import RunSources, ShownSense

GLOSS_CHARACTERS = 2000
_KEPT_EXAMPLES = 10  # they find the prototype again in a retrained model


class NewEntry(NamedTuple):
    """What a reviewer writes for an accepted sense. With no `descriptor`, the suggested one holds."""

    gloss: str = ""
    descriptor: str | None = None
    pos: str = ""
    headword: str = ""


@dataclass(frozen=True)
class Item:
    """A result row, all rows of its job, and what they rest on."""

    run: Run
    row: Any
    job_rows: Sequence[Any]
    sources: RunSources

    @property
    def subject(self) -> str:
        return Subjects(self.run)(self.row)

    @property
    def word(self) -> str:
        return self.row.lemma or self.row.word

    @property
    def proposed(self) -> str:
        return self.proposed_in(self.row)

    @property
    def makes_sense(self) -> bool:
        """Whether accepting it adds a sense to the lexicon."""
        return False

    @staticmethod
    def proposed_in(row: Any) -> str:
        """The machine's answer."""
        return row.sense or UNLISTED

    def senses(self) -> list[ShownSense]:
        """Those that the reviewer sees."""
        return self.sources.senses(self.row.word)

    def shares(self) -> dict[str, float]:
        """The machine's probability of each sense, if the reviewer may see it."""
        return {}

    def verdict(self, answer: str, reviewer: str, entry: NewEntry) -> Verdict:
        row = self.row
        if row.status != "ok":
            raise InputError(f"{row.word[:80]!r} has no result to judge: its status is {row.status}")
        answers = self._answers()
        if answer not in (*answers, UNCLEAR):
            raise InputError(f"the answer must be {', '.join(answers)} or {UNCLEAR}, not {answer[:80]!r}")
        verdict = Verdict(
            kind=Subjects(self.run).kind,
            language=row.language,
            word=self.word,
            answer=answer,
            reviewer=reviewer,
            gloss=answers.get(answer, ""),
            proposed=self.proposed,
            naming=next(part.naming for part in self.run.languages if part.language == row.language),
            lexicon=self.sources.task.resource("babelnet") or self.sources.task.resource("lexicon"),
            subject=self.subject,
            run=self.run.id,
        )
        if self.sources.lacks_lexicon:
            raise InputError("this run's lexicon has been deleted; add it again to judge the run")
        return self.sources.validity.stamped(self._completed(verdict, entry))

    def _answers(self) -> dict[str, str]:
        """Each clear answer, with its gloss."""
        return {sense.id: sense.gloss for sense in self.senses()} | {UNLISTED: ""}

    def _completed(self, verdict: Verdict, entry: NewEntry) -> Verdict:
        """The verdict with whatever describes its subject."""
        raise NotImplementedError


class UsualSenseItem(Item):
    """Which sense of a lemma is the usual one."""

    def senses(self) -> list[ShownSense]:
        return self.sources.senses(self.row.lemma, self.row.pos, of_lemma=True)

    def shares(self) -> dict[str, float]:
        return {answer.sense: answer.probability for answer in self.ranking()}

    def ranking(self) -> list[Any]:
        """The answers for every sense of the row's entry, best first."""
        row = self.row
        rows = [own for own in self.job_rows if own.position == row.position]
        if not self.run.options["all_senses"]:
            rows = list(self.sources.every_sense(Word(row.word, row.pos))) or rows
        return [own for own in rows if (own.lemma, own.pos, own.status) == (row.lemma, row.pos, "ok")]

    def _completed(self, verdict: Verdict, entry: NewEntry) -> Verdict:
        return verdict._replace(pos=self.row.pos)


class LinkItem(Item):
    """Which sense a prototype stands for."""

    def shares(self) -> dict[str, float]:
        return json.loads(self.row.probabilities)

    def examples(self, count: int) -> list[Use]:
        return self.sources.examples(self.row.word, self.row.prototype, count)

    def _completed(self, verdict: Verdict, entry: NewEntry) -> Verdict:
        return verdict._replace(
            model=self.sources.task.resource("model"),
            prototype=self.row.prototype,
            prior=self.row.prior,
            examples=packed_examples(self.examples(_KEPT_EXAMPLES)),
        )


class UseItem(Item):
    """Which sense a use has. It is judged without the machine's shares."""

    @staticmethod
    def proposed_in(row: Any) -> str:
        return UNLISTED if (row.unlisted or 0) >= LIKELY_UNLISTED else row.sense or UNLISTED

    def senses(self) -> list[ShownSense]:
        return self.sources.senses(self.row.word, self.row.pos)

    def _completed(self, verdict: Verdict, entry: NewEntry) -> Verdict:
        row = self.row
        return verdict._replace(
            pos=read_pos(row.pos, row.language), text=row.text, start=row.found_start, end=row.found_end
        )


class FindingItem(Item):
    """Whether a finding is real."""

    @property
    def makes_sense(self) -> bool:
        return self.row.kind in NEW_SENSES

    @staticmethod
    def proposed_in(row: Any) -> str:
        return ""

    @property
    def word(self) -> str:
        return self.row.headword if self.row.kind == "missing multiword" else super().word

    def nearest(self) -> list[list[str]]:
        """The id, words and gloss of some senses of other words."""
        return json.loads(self.row.nearest or "[]")

    def suggested(self) -> ShownSense | None:
        return self.sources.sense(self.row.suggestion)

    def likely_pos(self) -> str:
        """For a new sense: the suggested descriptor's if the word can have that, else the word's first."""
        if self.row.kind == "name" and "pm" in self.sources.inputs.lexicon.at_hand.tags:
            return "pm"
        if self.row.pos and self.row.kind != "missing multiword":
            return self.row.pos
        above = self.sources.senses(self.row.suggestion_words.partition(", ")[0], of_lemma=True)
        possible = [sense.pos for sense in self.senses() if sense.pos] or ["n", "v", "a"]
        return next((s.pos for s in above if s.id == self.row.suggestion and s.pos in possible), possible[0])

    def _answers(self) -> dict[str, str]:
        return {ACCEPTED: "", REJECTED: ""}

    def _completed(self, verdict: Verdict, entry: NewEntry) -> Verdict:
        row = self.row
        verdict = verdict._replace(
            model=self.sources.task.resource("model"),
            prototype=row.prototype,
            finding=row.kind,
            sense=row.sense,
            examples=row.examples,
        )
        if verdict.answer != ACCEPTED or not self.makes_sense:
            return verdict
        descriptor = row.suggestion if entry.descriptor is None else entry.descriptor
        descriptor = self._descriptor(descriptor, verdict.naming)
        gloss = one_line(entry.gloss, "a gloss", GLOSS_CHARACTERS)
        if not gloss and verdict.naming != "saldo":  # it defines by descriptors
            raise InputError("a new sense needs a gloss")
        headword = one_line(entry.headword, "a headword", limits.WORD_CHARACTERS)
        return verdict._replace(
            gloss=gloss,
            headword="" if headword == self.word else headword,
            descriptor=descriptor,
            pos=read_pos(one_line(entry.pos, "a part of speech", 20)) or self.likely_pos(),
        )

    def _descriptor(self, given: str, naming: str) -> str:
        """A sense's id, from itself or from a word that has only that sense."""
        given = one_line(given, "a descriptor", 200)
        if not given and naming == "saldo":
            raise InputError("a SALDO sense needs a primary descriptor")
        if not given or self.sources.sense(given) or self.sources.inputs.lexicon.has_senses([given])[0]:
            return given
        senses = self.sources.senses(given, of_lemma=True)
        if len(senses) == 1:
            return senses[0].id
        if not senses:
            raise InputError(f"the lexicon has no sense or word {given!r}")
        listed = "; ".join(f"{sense.id} ({sense.gloss[:60]})" for sense in senses[:12])
        raise InputError(f"{given!r} has several senses, so give one's id: {listed}")


class ChangeItem(Item):
    """Whether a sense's or a group's share really differs between two corpora."""

    @staticmethod
    def proposed_in(row: Any) -> str:
        return ""

    def _answers(self) -> dict[str, str]:
        return {ACCEPTED: "", REJECTED: ""}

    def _completed(self, verdict: Verdict, entry: NewEntry) -> Verdict:
        row = self.row
        examples = packed_examples([*examples_in(row.examples), *examples_in(row.against_examples)])
        return verdict._replace(finding=CHANGE, pos=row.pos, sense=row.sense, examples=examples)


_ITEMS: dict[str, type[Item]] = {
    "usual": UsualSenseItem,
    "link": LinkItem,
    "use": UseItem,
    "finding": FindingItem,
}


def item_type(run: Run) -> type[Item]:
    return ChangeItem if run.kind == COMPARE.name else _ITEMS[review_of(run.kind).verdict]


def item_of(run: Run, row: Any, job_rows: Sequence[Any], sources: RunSources) -> Item:
    return item_type(run)(run, row, job_rows, sources)
