"""Ends the migration of version 0.1's verdicts, which were filed as typed. This part needs the store."""

from functools import cache
from typing import Any

from sqlalchemy import Connection, select, update

from db import verdicts
from db.database import lock_text
from db.subjects import subject_of
from db.tables import RESULTS, run_languages
from sensemill.inputs.opened import Inputs
from sensemill.language.codes import names_of
from sensemill.language.spelling import key_of
from sensemill.records import Word
from sensemill.resources.cleaning import merged_parts
from sensemill.resources.store import Store
from sensemill.review.verdicts import Verdict
from workers.queue.validity import Validity

_TABLES = {"link": "link", "use": "score", "finding": "discover"}


def file_by_lemma(connection: Connection, store: Store) -> None:
    """Where a verdict's lexicon is gone, it keeps its word."""
    if not verdicts.of_version_0_1(connection):
        return
    lock_text(connection, "verdicts")

    @cache
    def validity(language: str, id: str) -> Validity | None:
        is_here = merged_parts(store, id) or (id in store and store.opened(id).kind.name == "lexicon")
        return Validity(Inputs(language, {"lexicon": [id]}, store)) if is_here else None

    moved = []
    renamed = set()
    for old in verdicts.of_version_0_1(connection):
        new = old._replace(inventory=old.lexicon or "none")
        if own := validity(old.language, old.lexicon):
            lemma = own.inventory.lemmas([Word(old.word, old.pos if old.kind == "use" else "")])[0].word
            is_form = old.kind != "usual" and key_of(lemma) != key_of(old.word)
            new = own.stamped(new._replace(word=lemma) if is_form else new)
        new = new._replace(subject=_subject(old, new.word))
        verdicts.amend(connection, new)
        if new.subject != old.subject:
            moved.append(new.subject)
        if new.word != old.word:
            renamed.add((old.kind, old.language, old.naming, old.word, new.word))
    verdicts.let_newest_stand(connection, moved)
    for rename in renamed:
        _give_lemma(connection, *rename)


def _subject(verdict: Verdict, word: str) -> str:
    """The old subject tells which of the possible identities the verdict has."""
    first = (verdict.kind, verdict.naming, verdict.model)
    for rest in _identities(verdict):
        if any(
            subject_of(*first, code, verdict.word, *rest) == verdict.subject
            for code in names_of(verdict.language)
        ):
            return subject_of(*first, verdict.language, word, *rest)
    return verdict.subject


def _identities(verdict: Verdict) -> list[tuple[Any, ...]]:
    if verdict.kind == "finding":
        return [(verdict.finding, about) for about in (verdict.sense, verdict.prototype, "")]
    return [(verdict.pos,), (verdict.prototype,), (verdict.text, verdict.start), (verdict.text, None)]


def _give_lemma(connection: Connection, kind: str, language: str, naming: str, word: str, lemma: str) -> None:
    """So that the rows which were judged still meet their verdicts."""
    table = RESULTS[_TABLES[kind]]
    runs = select(run_languages.c.run_id).where(
        run_languages.c.language == language, run_languages.c.naming == naming
    )
    spellings = {word, word.lower(), word.title(), word.upper()}
    rows = (
        table.c.run_id.in_(runs),
        table.c.language == language,
        table.c.word.in_(spellings),
        table.c.lemma == "",
    )
    connection.execute(update(table).where(*rows).values(lemma=lemma))
