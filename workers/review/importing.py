"""Turns a file of labels into verdicts, saying first what that would add, replace and reject."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from db import verdicts
from db.subjects import subject_of
from sensemill.errors import InputError
from sensemill.files.tables import Line
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs
from sensemill.language.tags import read_pos
from sensemill.records import Label, Word
from sensemill.review.verdicts import UNCLEAR, UNLISTED, Imported, LabelChange, Verdict
from sensemill.runs import Request
from workers.backend import Backend
from workers.queue.namings import naming_for
from workers.queue.validity import Validity

_LISTED_CHANGES = 500
_AT_ONCE = 1000


class _Read(NamedTuple):
    """A label as a verdict, and why it cannot be one, if it cannot."""

    line: Line
    label: Label
    verdict: Verdict
    problem: str


class PlannedImport(NamedTuple):
    """The `verdicts` that are new or different, and all the `labels` that are not rejected."""

    outcome: Imported
    verdicts: list[Verdict]
    labels: list[Label]


def plan(
    backend: Backend, labels: Sequence[tuple[Line, Label]], request: Request, reviewer: str
) -> PlannedImport:
    """The labels' senses must be those of the request's lexicon."""
    named = Named.in_request(request, backend.store)
    by_place: dict[int, _Read] = {}
    for language, places in named.by_language([label.use.language for _, label in labels]).items():
        inputs = Inputs(language, named.choice(language).lexicon(), backend.store)
        found = _read(backend, inputs, [labels[place] for place in places], reviewer)
        by_place.update(zip(places, found, strict=True))
    read = _without_contradictions([by_place[place] for place in range(len(labels))])
    sound = {own.verdict.subject: own for own in read if not own.problem}
    stored = _standing(backend, list(sound), reviewer)
    changes = []
    for own in read:
        old = stored.get(own.verdict.subject)
        if own.problem:
            changes.append(LabelChange(own.line, "reject", own.label.use.word, own.problem))
        elif old and old.answer != own.verdict.answer and sound[old.subject] is own:
            reason = f"{own.verdict.answer} in place of {old.answer}"
            changes.append(LabelChange(own.line, "replace", own.label.use.word, reason))
    batch = secrets.token_hex(6)
    new = [own.verdict._replace(batch=batch) for own in sound.values() if _differs(own.verdict, stored)]
    rejected = sum(bool(own.problem) for own in read)
    replaced = len(changes) - rejected
    counts = (len(new) - replaced, replaced, rejected, len(read) - rejected - len(new))
    outcome = Imported(len(read), None, *counts, batch if new else "", changes[:_LISTED_CHANGES])
    return PlannedImport(outcome, new, [own.label for own in sound.values()])


def _read(
    backend: Backend, inputs: Inputs, labels: Sequence[tuple[Line, Label]], reviewer: str
) -> Iterator[_Read]:
    with backend.database.write() as connection:
        naming = naming_for(connection, inputs)
    validity = Validity(inputs)
    names = {name for _, label in labels for name in label.senses if name.casefold() != UNCLEAR}
    ids = inputs.sense_names.ids_of(names)
    if names and not ids:
        title = inputs.lexicon_resource.meta["title"]
        raise InputError(
            f"{title} has no sense {min(names)[:80]!r}, nor any other of these; choose their lexicon"
        )
    words = list(dict.fromkeys(Word(label.use.word, label.use.pos) for _, label in labels))
    candidates = dict(zip(words, validity.inventory.candidates(words), strict=True))
    for line, label in labels:
        word, text, pos, _, start, end = label.use
        own = candidates[Word(word, pos)]
        glosses = dict(zip(own.lexicon.ids.take(own.own), own.lexicon.shown_glosses(own.own), strict=True))
        senses = sorted({ids.get(name, name) for name in label.senses})
        answer = UNCLEAR if UNCLEAR in map(str.casefold, senses) else " ".join(senses) or UNLISTED
        verdict = Verdict(
            *("use", inputs.language, own.lemma, answer, reviewer),
            naming=naming,
            lexicon=inputs.lexicon_id,
            pos=read_pos(pos, inputs.language),
            text=text,
            start=start,
            end=end,
            gloss=glosses.get(senses[0], "") if senses else "",
            subject=subject_of("use", naming, "", inputs.language, own.lemma, text, start),
        )
        strays = [name for name in label.senses if ids.get(name) not in glosses and answer != UNCLEAR]
        problem = "" if text.strip() else "it has no text"
        if strays:
            problem = (
                f"{strays[0][:80]} is another word's sense"
                if strays[0] in ids
                else f"the lexicon has no sense {strays[0][:80]!r}"
            )
        yield _Read(line, label, validity.stamped(verdict), problem)


def _without_contradictions(read: Sequence[_Read]) -> list[_Read]:
    """Where two lines give one use different labels, neither is believed."""
    lines: dict[str, dict[str, Line]] = defaultdict(dict)
    for own in read:
        if not own.problem:
            lines[own.verdict.subject].setdefault(own.verdict.answer, own.line)
    checked = []
    for own in read:
        others = [line for answer, line in lines[own.verdict.subject].items() if answer != own.verdict.answer]
        is_contradicted = others and not own.problem
        checked.append(
            own._replace(problem=f"line {others[0]} gives this use another label") if is_contradicted else own
        )
    return checked


def _standing(backend: Backend, subjects: Sequence[str], reviewer: str) -> dict[str, Verdict]:
    with backend.database.read() as connection:
        return {
            verdict.subject: verdict
            for start in range(0, len(subjects), _AT_ONCE)
            for verdict in verdicts.standing(
                connection, reviewer=reviewer, subjects=subjects[start : start + _AT_ONCE]
            )
        }


def _differs(verdict: Verdict, stored: dict[str, Verdict]) -> bool:
    old = stored.get(verdict.subject)
    return not old or (old.answer, old.seen) != (verdict.answer, verdict.seen)
