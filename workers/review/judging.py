"""Turns a person's answer about one result into a verdict that no longer depends on that result."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sensemill.errors import InputError
from sensemill.review.verdicts import ACCEPTED, NEW_SENSES, REJECTED, UNCLEAR, UNLISTED, Verdict, one_line
from sensemill.runs import Run
from sensemill.tags import read_pos
from workers.review.evidence import Evidence, Sense
from workers.review.subjects import Subjects

GLOSS_CHARACTERS = 2000
_KEPT_EXAMPLES = 10  # they find the prototype again in a retrained model


@dataclass(frozen=True)
class Item:
    """A result row, all rows of its job, and what they rest on."""

    run: Run
    row: Any
    job_rows: Sequence[Any]
    evidence: Evidence

    @property
    def subject(self) -> str:
        return Subjects(self.run)(self.row)

    @property
    def word(self) -> str:
        return self.row.lemma if self.run.kind == "mfs" else self.row.word

    @property
    def proposed(self) -> str:
        """The machine's answer."""
        if self.run.kind == "discover":
            return ""
        unlisted = self.run.kind == "score" and (self.row.unlisted or 0) >= 0.5
        return UNLISTED if unlisted else self.row.sense or UNLISTED

    @property
    def makes_sense(self) -> bool:
        return self.run.kind == "discover" and self.row.kind in NEW_SENSES

    def senses(self) -> list[Sense]:
        row = self.row
        if self.run.kind != "mfs":
            return self.evidence.senses(row.word, row.pos if self.run.kind == "score" else "")
        ranked = [Sense(own.sense, own.pos, own.gloss) for own in self.job_rows if own.pos == row.pos]
        return self.evidence.senses(row.lemma, row.pos, of_lemma=True) or ranked

    def likely_pos(self) -> str:
        """For a new sense: the suggested descriptor's if the word can have that, else the word's first."""
        lexicon = self.evidence.lexicon
        if self.row.kind == "name" and lexicon and "pm" in lexicon.tags:
            return "pm"
        above = self.evidence.senses(self.row.suggestion_words.partition(", ")[0], of_lemma=True)
        possible = [sense.pos for sense in self.senses() if sense.pos] or ["n", "v", "a"]
        return next((s.pos for s in above if s.id == self.row.suggestion and s.pos in possible), possible[0])


def verdict_on(item: Item, answer: str, reviewer: str, gloss: str, descriptor: str | None, pos: str) -> Verdict:
    run, row, task = item.run, item.row, item.evidence.task
    if row.status != "ok":
        raise InputError(f"{row.word[:80]!r} has no result to judge: its status is {row.status}")
    glosses = {} if run.kind == "discover" else {sense.id: sense.gloss for sense in item.senses()}
    answers = [ACCEPTED, REJECTED] if run.kind == "discover" else [*glosses, UNLISTED]
    if answer not in (*answers, UNCLEAR):
        raise InputError(f"the answer must be {', '.join(answers)} or {UNCLEAR}, not {answer[:80]!r}")
    verdict = Verdict(
        kind=Subjects(run).kind,
        language=row.language,
        word=item.word,
        answer=answer,
        reviewer=reviewer,
        gloss=glosses.get(answer, ""),
        proposed=item.proposed,
        naming=next(part.naming for part in run.languages if part.language == row.language),
        lexicon=task.resource("lexicon") or "",
        subject=item.subject,
        run=run.id,
    )
    if run.kind == "mfs":
        return verdict._replace(pos=row.pos)
    if run.kind == "score":
        return verdict._replace(pos=row.pos, text=row.text, start=row.found_start, end=row.found_end)
    verdict = verdict._replace(model=task.resource("model") or "", prototype=row.prototype)
    if run.kind == "link":
        uses = item.evidence.examples(row.word, row.prototype, _KEPT_EXAMPLES)
        examples = json.dumps([[use.text, use.start, use.end] for use in uses], ensure_ascii=False)
        return verdict._replace(prior=row.prior, examples=examples)
    verdict = verdict._replace(finding=row.kind, sense=row.sense, examples=row.examples)
    if answer != ACCEPTED or not item.makes_sense:
        return verdict
    return verdict._replace(
        gloss=one_line(gloss, "a gloss", GLOSS_CHARACTERS),
        descriptor=_descriptor(item, row.suggestion if descriptor is None else descriptor, verdict.naming),
        pos=read_pos(one_line(pos, "a part of speech", 20)) or item.likely_pos(),
    )


def _descriptor(item: Item, given: str, naming: str) -> str:
    """A sense's id, from itself or from a word that has only that sense."""
    given = one_line(given, "a descriptor", 200)
    if not given and naming == "saldo":
        raise InputError("a SALDO sense needs a primary descriptor")
    if not given or item.evidence.sense(given):
        return given
    senses = item.evidence.senses(given, of_lemma=True)
    if len(senses) == 1:
        return senses[0].id
    if not senses:
        raise InputError(f"the lexicon has no sense or word {given!r}")
    listed = "; ".join(f"{sense.id} ({sense.gloss[:60]})" for sense in senses[:12])
    raise InputError(f"{given!r} has several senses, so give one's id: {listed}")
