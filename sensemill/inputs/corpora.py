"""Opens a corpus, encoding its files on first use."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sensemill import progress
from sensemill.errors import InputError, ResourceError
from sensemill.inputs.lexicons import load_lexicon
from sensemill.inputs.refs import AnyRef, Refs, listed, plain_ref
from sensemill.language import lemmas
from sensemill.language.codes import read_language
from sensemill.lexicons import Lexicon
from sensemill.resources.store import Store
from sensemill.text.building import write_corpus
from sensemill.text.corpus import COMPILER, CORPUS, Corpus
from sensemill.text.preparation import Preparation
from sensemill.text.vocabulary import Vocabulary


def load_corpus(
    refs: Refs,
    *,
    language: str = "",
    lexicon: Refs | None = None,
    tokenized: bool = False,
    like: Vocabulary | None = None,
    encoding: str = "",
    store: Store | None = None,
) -> Corpus:
    """One corpus from files, folders, archives and stored corpora.

    Text is lemmatised unless it is `tokenized`. With a `lexicon`, its multiword entries are joined and the
    compounds that it lacks are split. `like` prepares the text as a model's or another corpus's was.
    A stored corpus keeps its own preparation unless one of those three asks for another.
    """
    store = store or Store()
    sources = [_source(ref, store) for ref in listed(refs)]
    if not sources:
        raise InputError("a corpus needs at least one file or folder")
    if tokenized and lexicon:
        raise InputError("--tokenized takes the tokens as they stand, so it cannot be used with --lexicon")
    prepared = [source for source in [like, *sources] if isinstance(source, Vocabulary)]
    language = _language(read_language(language), prepared)
    if like or (prepared and not (lexicon or tokenized)):
        preparation = prepared[0].preparation
    elif tokenized:
        preparation = Preparation(language or "en", "tokens")
    else:
        preparation = _lemmatizing(language, lexicon, store)

    if len(sources) == 1 and isinstance(sources[0], Corpus) and sources[0].preparation.id == preparation.id:
        return sources[0]
    digests = [source.resource.id if isinstance(source, Corpus) else store.digest(source) for source in sources]
    recipe = [digests, preparation.id, COMPILER, encoding]
    return Corpus(store.build(CORPUS, recipe, partial(write_corpus, sources, preparation, encoding)))


def _source(ref: AnyRef, store: Store) -> Corpus | Path:
    if isinstance(ref, Corpus):
        return ref
    if resource := store.stored(plain_ref(ref)):
        if resource.kind != CORPUS:
            title = resource.meta.get("title", resource.id)
            raise ResourceError(f"{title} is a {resource.kind.name} resource, not a corpus of this version")
        return Corpus(resource)
    assert isinstance(ref, str | Path)
    return store.path_of(ref, "corpus")


def _language(language: str, prepared: Sequence[Vocabulary]) -> str:
    for source in prepared:
        if language and source.language not in ("", language):
            raise InputError(f"{source.resource.meta['title']} is in {source.language!r}, not {language!r}")
        language = language or source.language
    return language


def _lemmatizing(language: str, lexicon: Refs | None, store: Store) -> Preparation:
    entries: Sequence[str] = ()
    if lexicon:
        if not isinstance(lexicon, Lexicon):
            lexicon = load_lexicon(lexicon, language=language, store=store)
        if language and lexicon.language != language:
            raise InputError(f"the lexicon is in {lexicon.language!r}, not {language!r}")
        language = lexicon.language
        entries = lexicon.lemmas()
    language = language or "en"
    if not lemmas.inflections(language):
        progress.notice(f"There is no lemmatiser for {language!r}, so each form counts as a word of its own")
    return Preparation.of(language, entries)
