"""Files of verdicts: on their own, and as new senses for a lexicon."""

from collections.abc import Iterator, Sequence

from db import verdicts
from db.database import Database
from sensemill.errors import InputError, NotFoundError
from sensemill.files.writing import FORMATS, Export
from sensemill.inputs.lexicons import load_lexicon
from sensemill.inputs.opened import Inputs
from sensemill.lexicons.lexicon import LEXICON
from sensemill.records import columns_of, examples_in
from sensemill.resources.store import Store
from sensemill.review.hypernyms import targets_in
from sensemill.review.verdicts import Verdict, accepted_senses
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


def last_judged_in(senses: Sequence[Verdict], store: Store) -> str:
    """The id of the lexicon, preferring one that is still here."""
    return max(senses, key=lambda own: (own.lexicon in store, own.created_at)).lexicon


def _as_table(senses: Sequence[Verdict]) -> Export:
    """Rows for a user's own dictionary."""
    from sensemill.review.growing import id_of

    rows = [
        [
            id_of(sense),
            *sense.entry,
            " | ".join(use.text.replace("|", "/") for use in examples_in(sense.examples)),
        ]
        for sense in senses
    ]
    return Export(dict.fromkeys(["sense", "word", "pos", "gloss", "related", "examples"], str), [rows])


def new_senses(backend: Backend, format: str, language: str, naming: str, extends: str) -> bytes:
    from sensemill.review import new_senses as writers

    with backend.database.read() as connection:
        senses = accepted_senses(verdicts.new_senses(connection, language=language, naming=naming))
    if not senses:
        raise NotFoundError("no new sense has been accepted yet")
    if len(choices := sorted({f"{sense.language} {sense.naming}" for sense in senses})) > 1:
        raise InputError(f"choose a language and a naming; senses were accepted for {', '.join(choices)}")
    if format == "table":
        return b"".join(FORMATS["tsv"].chunks(_as_table(senses)))
    store = backend.store
    lexicon = Inputs(senses[0].language, {"lexicon": [last_judged_in(senses, store)]}, store).lexicon_resource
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
