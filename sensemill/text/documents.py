"""Reads texts as numbered sentences of named documents, one sentence at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from sensemill.records import Sentence
from sensemill.resources.archives import damage_reported
from sensemill.resources.sources import files_in
from sensemill.text.formats import TextSource, conllu, running, sources_in
from sensemill.text.splitting import split_sentences

_NEW_DOCUMENT = "# newdoc id = "


def sentences_of(text: str, document: str) -> Iterator[Sentence]:
    return _of_chunks([text], document)


def sentences_in(path: Path, name: str, encoding: str = "") -> Iterator[Sentence]:
    """From a file, an archive or a folder, in any format that a corpus may have."""
    for file in files_in(path) if path.is_dir() else [path]:
        own_name = (Path(name) / file.relative_to(path)).as_posix() if path.is_dir() else name
        with damage_reported(file):
            for source in sources_in(file, own_name, encoding):
                unreadable = 0
                for sentence in _of_source(source._replace(name=running.storable(source.name))):
                    unreadable += sentence.text.count("\ufffd")
                    yield sentence
                source.report(unreadable)


def _of_source(source: TextSource) -> Iterator[Sentence]:
    name, opening, text, tokenised, is_conllu = source
    if tokenised and not is_conllu:
        return _of_blocks(map(conllu.block_of, tokenised), name)
    assert text
    if is_conllu:
        return _of_blocks(conllu.blocks(text, name), name)
    if running.is_json(opening):
        records = running.json_records(text, name)
        return (sentence for line, own in records for sentence in sentences_of(own, f"{name}:{line}"))
    chunks = iter(running.chunks_of(text, name, opening))
    return _of_chunks(chain([next(chunks, "").removeprefix("\ufeff")], chunks), name)


def _of_chunks(chunks: Iterable[str], document: str) -> Iterator[Sentence]:
    for number, (start, text) in enumerate(split_sentences(map(running.storable, chunks)), 1):
        yield Sentence(text, document, number, start)


def _of_blocks(blocks: Iterable[list[str]], document: str) -> Iterator[Sentence]:
    """Offsets count in the document as if it had a sentence on each line."""
    number = 0
    start = 0
    for block in filter(None, blocks):
        block = list(map(running.storable, block))
        for line in block:
            if line.startswith(_NEW_DOCUMENT):
                document = line.removeprefix(_NEW_DOCUMENT)
                number = 0
                start = 0
        text, _ = conllu.written_out(block)
        number += 1
        yield Sentence(text, document, number, start, "\n".join(block))
        start += len(text) + 1
