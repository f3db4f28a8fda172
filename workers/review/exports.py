"""Files of verdicts: beside a run's results, on their own, and as new senses for a lexicon."""

from collections.abc import Iterator, Sequence
from typing import Any

from db import verdicts
from db.database import Database
from sensemill.errors import InputError, NotFoundError
from sensemill.lexicons import load_lexicon
from sensemill.review.verdicts import ACCEPTED, NEW_SENSES, Verdict, by_subject, consensus, prevailing
from sensemill.runs import Run
from sensemill.tables.writing import Export, columns_of
from workers.backend import Backend
from workers.review.subjects import Subjects

_AT_ONCE = 5000


def with_verdicts(database: Database, run: Run, export: Export) -> Export:
    """Put the verdicts in place of the identity that ends each row."""
    if run.state == "preparing":
        raise InputError(f"run {run.id} has no results yet")
    subject = Subjects(run)
    names = ["verdict", "reviewers", "judged_at", *["new_gloss", "new_descriptor"] * (run.kind == "discover")]
    while any(name in export.columns for name in names):  # a table of uses may be an earlier export
        names = [f"new_{name}" for name in names]

    def cells(given: Sequence[Verdict]) -> list[str]:
        reviewers = "; ".join(f"{verdict.reviewer}: {verdict.answer}" for verdict in given)
        chosen = prevailing(given)
        entry = [chosen.gloss, chosen.descriptor] if chosen else ["", ""]
        return [consensus(v.answer for v in given), reviewers, given[-1].created_at, *entry][: len(names)]

    def pages() -> Iterator[list[list[Any]]]:
        with database.read() as connection:
            joined = verdicts.subjects(connection, subject.kind)
        known, blank = {joined[start : start + 16] for start in range(0, len(joined), 16)}, [""] * len(names)
        for page in export.pages:
            subjects = list(map(subject, page))
            with database.read() as connection:
                found = verdicts.standing(connection, subjects=list(known.intersection(subjects)))
            added = {own: cells(given) for own, given in by_subject(found).items()}
            pairs = zip(page, subjects, strict=True)
            yield [[*row[: -subject.width], *added.get(own, blank)] for row, own in pairs]

    return Export(export.columns | dict.fromkeys(names, str), pages(), export.credits)


def all_verdicts(database: Database, kind: str, language: str) -> Export:
    def pages() -> Iterator[list[Verdict]]:
        after = 0
        while True:
            with database.read() as connection:
                page = verdicts.standing(connection, kind=kind, language=language, after=after, limit=_AT_ONCE)
            if not page:
                return
            yield page
            after = page[-1].id or 0

    return Export(columns_of(Verdict), pages())


def new_senses(backend: Backend, format: str, language: str, naming: str, extends: str) -> bytes:
    from sensemill.review import new_senses as writers

    with backend.database.read() as connection:
        findings = verdicts.standing(connection, kind="finding", language=language, naming=naming)
    settled = (prevailing(group) for group in by_subject(findings).values())
    senses = [each for each in settled if each and each.answer == ACCEPTED and each.finding in NEW_SENSES]
    if not senses:
        raise NotFoundError("no new sense has been accepted yet")
    if len(choices := sorted({f"{sense.language} {sense.naming}" for sense in senses})) > 1:
        raise InputError(f"choose a language and a naming; senses were accepted for {', '.join(choices)}")
    # The same sense may have been found, and accepted, with a retrained model too.
    senses = sorted({(s.word, s.pos, s.gloss or s.subject): s for s in senses}.values(), key=lambda s: s.word)
    store = backend.store
    lexicon = load_lexicon(max(senses, key=lambda s: (s.lexicon in store, s.created_at)).lexicon, store=store)
    models = [store.open(id) for id in dict.fromkeys(sense.model for sense in senses) if id in store]
    corpora = [store.open(id) for id in {model.meta.get("corpus") or "" for model in models} if id in store]
    credits = [resource.credit for resource in (lexicon.resource, *models, *corpora)]
    if format == "saldo":
        return writers.saldo_rows(senses, lexicon, credits)
    return writers.wn_lmf(senses, lexicon, credits, extends)
