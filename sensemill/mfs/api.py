"""The usual sense of words, in one call."""

from collections.abc import Iterable, Sequence

from sensemill.errors import InputError
from sensemill.lexicons import load_lexicon
from sensemill.mfs.options import Answer, MfsOptions
from sensemill.mfs.ranker import Ranker
from sensemill.resources.store import Ref, Store
from sensemill.tables.records import Word
from sensemill.tags import read_language
from sensemill.vectors import load_vectors


def usual_senses(
    words: str | Iterable[str | tuple[str, str] | Word],
    *,
    lang: str = "",
    lexicon: Ref | Sequence[Ref] | None = None,
    vectors: Ref | None = None,
    method: str = "best",
    blind: bool = False,
    all_senses: bool = False,
    explain: bool = False,
    store: Store | None = None,
) -> list[Answer]:
    """The usual sense of each word, or (word, part of speech) pair, in order.

    >>> usual_senses([("bank", "noun")])[0].sense
    '08420278-n'

    Resources are downloaded and compiled on first use. To answer many lists, keep a `Ranker`.
    """
    options = MfsOptions(method=method, blind=blind, all_senses=all_senses, explain=explain)
    given = [words] if isinstance(words, str) else words
    asked = [Word(word) if isinstance(word, str) else Word(*word) for word in given]
    languages = {read_language(code) for code in {lang, *(word.language for word in asked)}} - {""}
    if len(languages) > 1:
        raise InputError(f"ask about one language at a time, not {' and '.join(sorted(languages))}")
    opened = load_lexicon(lexicon, language="".join(languages), store=store)
    ranker = Ranker(opened, load_vectors(vectors, language=opened.language, store=store), options, store=store)
    return [answer for rows in ranker.answer(asked) for answer in rows]
