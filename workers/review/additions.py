"""The senses that reviewers accepted, by the lexicon that they are to join."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from db import verdicts
from sensemill.errors import InputError, NotFoundError
from sensemill.inputs.lexicons import load_lexicon
from sensemill.lexicons import Lexicon
from sensemill.review import growing
from sensemill.review.verdicts import ACCEPTED, Verdict, accepted_senses, by_subject
from workers.backend import Backend
from workers.review.exports import last_judged_in


class NewSense(NamedTuple):
    """The wording that holds, and other reviewers' different ones."""

    verdict: Verdict
    others: list[Verdict]


class Additions(NamedTuple):
    """`lexicon` is the id of the one that they were last judged in."""

    language: str
    naming: str
    lexicon: str
    senses: list[NewSense]


def additions(backend: Backend, language: str = "", naming: str = "") -> list[Additions]:
    with backend.database.read() as connection:
        given = verdicts.new_senses(connection, language=language, naming=naming)
    subjects = by_subject(given)
    groups = defaultdict(list)
    for verdict in given:
        groups[verdict.language, verdict.naming].append(verdict)
    return [
        Additions(
            *key, last_judged_in(senses, backend.store), [_worded(own, subjects[own.subject]) for own in senses]
        )
        for key, group in sorted(groups.items())
        if (senses := accepted_senses(group))
    ]


def join(backend: Backend, language: str, naming: str) -> Lexicon:
    """Store the lexicon with the accepted senses. Its names then stand for the new one."""
    store = backend.store
    if not (found := additions(backend, language, naming)) or not (language and naming):
        raise NotFoundError("no new sense has been accepted yet")
    if naming == "babelnet":
        raise InputError("BabelNet cannot be changed; download the new senses instead")
    old = load_lexicon(found[0].lexicon, language=language, store=store)
    new = growing.grown(old, [sense.verdict for sense in found[0].senses], store)
    store.note("added", new.resource.id).touch()  # so that cleaning spares it
    base = old.meta.get("base", old.resource.id)
    for name, id in store.names().items():
        if id in store and base in (id, store.opened(id).meta.get("base")):
            store.name(name, new.resource)
    return new


def _worded(sense: Verdict, given: Sequence[Verdict]) -> NewSense:
    return NewSense(sense, [own for own in given if own.answer == ACCEPTED and own.entry != sense.entry])
