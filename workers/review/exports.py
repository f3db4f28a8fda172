"""Files of verdicts: on their own, and as new senses for a lexicon."""

from collections.abc import Iterator

from db import verdicts
from db.database import Database
from sensemill.errors import InputError, NotFoundError
from sensemill.files.writing import Export
from sensemill.inputs.lexicons import load_lexicon
from sensemill.lexicons.lexicon import LEXICON
from sensemill.records import columns_of
from sensemill.review.hypernyms import targets_in
from sensemill.review.verdicts import ACCEPTED, NEW_SENSES, Verdict, by_subject, prevailing
from workers.backend import Backend

_AT_ONCE = 5000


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
    lexicon = store.open(max(senses, key=lambda s: (s.lexicon in store, s.created_at)).lexicon)
    models = [store.open(id) for id in dict.fromkeys(sense.model for sense in senses) if id in store]
    corpora = [store.open(id) for id in {model.meta.get("corpus") or "" for model in models} if id in store]
    credits = [resource.credit for resource in (lexicon, *models, *corpora)]
    if format == "saldo":
        return writers.saldo_rows(senses, load_lexicon(lexicon, store=store), credits)
    base = writers.base_of(senses[0].naming, lexicon.meta, extends)
    targets = {}
    if base and lexicon.kind == LEXICON:  # BabelNet is not stored
        descriptors = {sense.descriptor for sense in senses}
        targets = targets_in(base, descriptors, load_lexicon(lexicon, store=store), store)
    return writers.wn_lmf(senses, lexicon.meta, credits, base, targets)
