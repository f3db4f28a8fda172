"""The usual sense of words, in one call."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sensemill.errors import InputError
from sensemill.lexicons import load_lexicon
from sensemill.mfs.options import Answer, MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.resources.store import Ref, Store
from sensemill.tables.records import Word
from sensemill.tags import read_language
from sensemill.vectors import load_vectors

if TYPE_CHECKING:
    from sensemill.adagram import Model
    from sensemill.text import Corpus


def usual_senses(
    words: str | Iterable[str | tuple[str, str] | Word],
    *,
    lang: str = "",
    lexicon: Ref | Sequence[Ref] | None = None,
    vectors: Ref | None = None,
    model: "Model | Ref | None" = None,
    corpus: Ref | Sequence[Ref] | None = None,
    method: str = "best",
    blind: bool = False,
    all_senses: bool = False,
    explain: bool = False,
    store: Store | None = None,
) -> list[Answer]:
    """The usual sense of each word, or (word, part of speech) pair, in order.

    >>> usual_senses([("bank", "noun")])[0].sense
    '08420278-n'

    With a `model` or a `corpus`, the shares are those of that text.
    Resources are downloaded and compiled on first use. To answer many lists, keep a `Ranker`.
    """
    options = MfsOptions(method=method, blind=blind, all_senses=all_senses, explain=explain)
    given = [words] if isinstance(words, str) else words
    asked = [Word(word) if isinstance(word, str) else Word(*word) for word in given]
    languages = {read_language(code) for code in {lang, *(word.language for word in asked)}} - {""}
    if len(languages) > 1:
        raise InputError(f"ask about one language at a time, not {' and '.join(sorted(languages))}")
    store, language = store or Store(), "".join(languages)
    if model:
        from sensemill import adagram

        model = (
            model
            if isinstance(model, adagram.Model)
            else adagram.load_model(model, language=language, store=store)
        )
        language = language or model.language
    opened = load_lexicon(lexicon, language=language, store=store)
    trained: Model | None = None
    corpora: list[Corpus] = []
    if model or corpus:
        from sensemill.mfs.corpus import model_and_corpora

        trained, corpora = model_and_corpora(model, corpus, opened, store)
    table = load_vectors(vectors, language=opened.language, store=store)
    ranker = Ranker(opened, table, options, model=trained, corpora=corpora, store=store)
    return [answer for rows in ranker.answer(asked) for answer in rows]
