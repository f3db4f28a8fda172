"""Opens a corpus, encoding its files on first use."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sensemill import progress
from sensemill.errors import InputError, ResourceError
from sensemill.resources.resource import Builder
from sensemill.resources.sources import files_in
from sensemill.resources.store import Ref, Store
from sensemill.tags import read_language
from sensemill.text import lemmas
from sensemill.text.corpus import CORPUS, Corpus
from sensemill.text.formats import BLOCK_CHARACTERS, read_blocks
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens, tokenize
from sensemill.text.vocabulary import Vocabulary
from sensemill.text.writer import CorpusWriter

if TYPE_CHECKING:
    from sensemill.lexicons import Lexicon


def load_corpus(
    refs: Ref | Sequence[Ref],
    *,
    language: str = "",
    lexicon: "Lexicon | Ref | Sequence[Ref] | None" = None,
    tokenized: bool = False,
    like: Vocabulary | None = None,
    store: Store | None = None,
) -> Corpus:
    """One corpus from files, folders, archives and stored corpora.

    Text is lemmatised unless it is `tokenized`. With a `lexicon`, its multiword entries are joined and the
    compounds that it lacks are split. `like` prepares the text as a model's or another corpus's was.
    A stored corpus keeps its own preparation unless one of those three asks for another.
    """
    store = store or Store()
    listed = [refs] if isinstance(refs, Ref) else list(refs)
    sources = [_source(ref, store) for ref in listed]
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
    return Corpus(store.build(CORPUS, [digests, preparation.id], lambda b: _write(b, sources, preparation)))


def _source(ref: Ref, store: Store) -> Corpus | Path:
    if resource := store.stored(ref):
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


def _lemmatizing(language: str, lexicon: "Lexicon | Ref | Sequence[Ref] | None", store: Store) -> Preparation:
    entries: Sequence[str] = ()
    if lexicon:
        from sensemill.lexicons import load_lexicon

        if isinstance(lexicon, Ref | Sequence):
            lexicon = load_lexicon(lexicon, language=language, store=store)
        if language and lexicon.language != language:
            raise InputError(f"the lexicon is in {lexicon.language!r}, not {language!r}")
        language, entries = lexicon.language, lexicon.lemmas()
    language = language or "en"
    if not lemmas.inflections(language):
        progress.notice(f"There is no lemmatiser for {language!r}, so each form counts as a word of its own")
    return Preparation.of(language, entries)


def _write(builder: Builder, sources: Sequence[Corpus | Path], preparation: Preparation) -> None:
    titles = [s.resource.meta["title"] if isinstance(s, Corpus) else s.resolve().name for s in sources]
    title = builder.meta["title"] = ", ".join(titles[:3]) + (f" and {len(titles) - 3} more" * (len(titles) > 3))
    with ExitStack() as files, progress.step("Reading the corpus's words") as advance:
        writer = CorpusWriter(builder, files, preparation)
        for source in sources:
            if isinstance(source, Corpus) and source.preparation.id == preparation.id:
                writer.copy(source)
                advance(len(source))
                continue
            for tokens in _blocks(source, preparation.tokenized):
                writer.add(tokens)
                advance(len(tokens.forms))
        if not writer.tokens:
            raise InputError("the corpus is empty: it holds no words", title)
        writer.finish()


def _blocks(source: Corpus | Path, tokenized: bool) -> Iterator[Tokens]:
    if isinstance(source, Path):
        for path in files_in(source) if source.is_dir() else [source]:
            yield from read_blocks(path, tokenized=tokenized)
        return
    starts, utf8 = source.passages.starts, source.passages.utf8
    cuts = starts[np.searchsorted(starts, np.arange(0, len(utf8), BLOCK_CHARACTERS))].tolist()
    for begin, end in zip(cuts, [*cuts[1:], len(utf8)], strict=True):
        yield tokenize(str(utf8.data[begin:end], "utf-8"), tokenized=tokenized)
