"""Makes a corpus of files and of stored corpora."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from sensemill import progress
from sensemill.errors import InputError
from sensemill.resources.resource import Builder
from sensemill.resources.sources import files_in
from sensemill.text.corpus import Corpus
from sensemill.text.formats import read_blocks
from sensemill.text.formats.sentences import BLOCK_CHARACTERS
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens, tokenize
from sensemill.text.writer import CorpusWriter

_TITLES = 3


def write_corpus(
    sources: Sequence[Corpus | Path], preparation: Preparation, encoding: str, builder: Builder
) -> None:
    titles = [s.resource.meta["title"] if isinstance(s, Corpus) else s.resolve().name for s in sources]
    title = ", ".join(titles[:_TITLES])
    if len(titles) > _TITLES:
        title += f" and {len(titles) - _TITLES} more"
    builder.meta["title"] = title
    with ExitStack() as files, progress.step("Reading the corpus's words") as advance:
        writer = CorpusWriter(builder, files, preparation)
        for source in sources:
            if isinstance(source, Corpus) and source.preparation.id == preparation.id:
                writer.copy(source)
                advance(len(source))
                continue
            for tokens in _blocks(source, preparation, encoding):
                writer.add(tokens)
                advance(len(tokens.forms))
        if not writer.tokens:
            raise InputError("the corpus is empty: it holds no words", title)
        writer.finish()


def _blocks(source: Corpus | Path, preparation: Preparation, encoding: str) -> Iterator[Tokens]:
    if isinstance(source, Path):
        for path in files_in(source) if source.is_dir() else [source]:
            yield from read_blocks(path, preparation, encoding)
        return
    starts = source.passages.starts
    utf8 = source.passages.utf8
    cuts = starts[np.searchsorted(starts, np.arange(0, len(utf8), BLOCK_CHARACTERS))].tolist()
    for begin, end in zip(cuts, [*cuts[1:], len(utf8)], strict=True):
        yield tokenize(
            str(utf8.data[begin:end], "utf-8"), preparation.language, tokenized=preparation.tokenized
        )
