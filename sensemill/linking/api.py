"""Links, scores and findings, each in one call."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sensemill.adagram import Model, load_model
from sensemill.lexicons import Lexicon, load_lexicon
from sensemill.linking.linker import Linker
from sensemill.linking.options import Link, LinkOptions, Score, ScoreOptions
from sensemill.linking.scorer import Scorer
from sensemill.resources import catalogue
from sensemill.resources.store import Ref, Store
from sensemill.tables.records import Use, Word
from sensemill.text import Corpus, load_corpus
from sensemill.vectors import Vectors, load_vectors

Refs = Ref | Sequence[Ref]
Words = str | Iterable[str | tuple[str, str] | Word]


def link(
    words: Words | None = None,
    *,
    model: Model | Ref,
    lexicon: Refs | None = None,
    vectors: Ref | None = None,
    store: Store | None = None,
    **options: Any,
) -> list[Link]:
    """Link each prototype of these words, or of all, to a sense. `options` are those of `LinkOptions`."""
    chosen = LinkOptions(**options)
    opened, trained, pretrained = resources(model, lexicon, vectors, chosen, store)
    linker = Linker(opened, trained, chosen, vectors=pretrained, store=store)
    return [row for rows in linker.link(linker.words() if words is None else words_of(words)) for row in rows]


def score(
    uses: Iterable[tuple[str, str] | Use],
    *,
    model: Model | Ref,
    lexicon: Refs | None = None,
    vectors: Ref | None = None,
    corpus: Refs | None = None,
    listed: Mapping[str, Sequence[str]] = {},
    store: Store | None = None,
    **options: Any,
) -> list[Score]:
    """For each (word, text) pair, its likeliest listed sense and the probability of an unlisted one.

    `corpus` is the model's own by default; `corpus=[]` does without. To score many lists, keep a `Scorer`.
    """
    scorer = scorer_for(
        model, lexicon=lexicon, vectors=vectors, corpus=corpus, store=store, listed=listed, **options
    )
    return scorer.score([Use(*use) for use in uses])


def scorer_for(
    model: Model | Ref,
    *,
    lexicon: Refs | None = None,
    vectors: Ref | None = None,
    corpus: Refs | None = None,
    store: Store | None = None,
    **options: Any,
) -> Scorer:
    chosen = ScoreOptions(**options)
    opened, trained, pretrained = resources(model, lexicon, vectors, chosen, store)
    corpora = corpora_for(trained, corpus, store) if chosen.method == "best" else []
    return Scorer(opened, trained, chosen, vectors=pretrained, corpora=corpora, store=store)


def default_vectors(language: str) -> str | None:
    """The pretrained vectors that `best` mixes in unless told otherwise: the language's own, if it has any."""
    return catalogue.default("vectors", language)[0] if language == "en" else None


def resources(
    model: Model | Ref, lexicon: Refs | None, vectors: Ref | None, options: LinkOptions, store: Store | None
) -> tuple[Lexicon, Model, Vectors | None]:
    trained = model if isinstance(model, Model) else load_model(model, store=store)
    opened = load_lexicon(lexicon, language=trained.language, store=store)
    vectors = vectors or default_vectors(opened.language)
    if not vectors or options.method != "best":
        return opened, trained, None
    return opened, trained, load_vectors(vectors, language=opened.language, store=store)


def corpora_for(model: Model, corpus: Refs | None, store: Store | None) -> list[Corpus]:
    """The corpus that was named, prepared as the model's was, or else the model's own."""
    refs = model.corpus_id if corpus is None else corpus
    return [load_corpus(refs, like=model, store=store)] if refs else []


def words_of(words: Words) -> list[Word]:
    given = [words] if isinstance(words, str) else words
    return [Word(word) if isinstance(word, str) else Word(*word) for word in given]
