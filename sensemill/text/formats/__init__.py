"""Reads a corpus's files as blocks of tokens, telling their formats apart by content."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sensemill import progress
from sensemill.errors import InputError
from sensemill.files.decoding import encoding_of
from sensemill.resources.archives import damage_reported
from sensemill.text.archives import documents
from sensemill.text.formats import conllu, running, sparv, vertical
from sensemill.text.formats.sentences import TokenList, as_tokens
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens, tokenize


class TextSource(NamedTuple):
    """A document whose format is known. It has `sentences` if it comes tokenised, and is `text` unless XML."""

    name: str
    opening: str
    text: io.TextIOWrapper | None
    sentences: Iterator[TokenList] | None
    is_conllu: bool = False

    def report(self, unreadable: int) -> None:
        if unreadable and self.text:
            places = progress.counted(unreadable, "place")
            progress.notice(f"{self.name}: bytes that are not {self.text.encoding} were left out in {places}")


def read_blocks(path: Path, preparation: Preparation, encoding: str = "") -> Iterator[Tokens]:
    """Blocks of whole lines, none longer than a passage."""
    with damage_reported(path):
        for source in sources_in(path, str(path), encoding):
            unreadable = 0
            for block in _blocks(source, preparation):
                unreadable += block.text.count("\ufffd")
                yield block
            source.report(unreadable)


def sources_in(path: Path, name: str, encoding: str) -> Iterator[TextSource]:
    """The file, or each member of an archive. One can be read until the next is asked for."""
    for own_name, stream in documents(path, name):
        yield (source := _recognised(stream, own_name, encoding))
        if source.text:
            source.text.detach()


def _blocks(source: TextSource, preparation: Preparation) -> Iterator[Tokens]:
    if source.sentences:
        return as_tokens(source.sentences, preparation)
    assert source.text
    blocks = running.blocks(source.text, source.name, source.opening)
    return (tokenize(block, preparation.language, tokenized=preparation.tokenized) for block in blocks)


def _recognised(stream: io.BufferedReader, name: str, stated: str) -> TextSource:
    head = stream.peek()
    is_cut = len(head) > 1 << 16
    if is_cut:  # so as not to end inside a character
        head = head[: max(head.rfind(b" "), head.rfind(b"\n"), 1 << 16) & ~3]
    # A few stray bytes in a long stretch of ASCII say nothing about the text that follows.
    encoding = encoding_of(head, stated, strays=len(head) // 50_000 if is_cut else 0)
    opening = head[: 1 << 16].decode(encoding, "replace").lstrip("\ufeff")
    opening = opening.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in opening or opening.startswith(("%PDF-", "{\\rtf")):
        raise InputError("this is not text; save it as plain text, or leave it out", name)
    is_conllu = conllu.matches(opening)
    columns = None if is_conllu else vertical.columns_in(opening)
    if not columns and sparv.matches(opening):
        return TextSource(name, opening, None, sparv.sentences(stream, name))
    if encoding != "UTF-8" and not stated:
        progress.notice(f"{name} is read as {encoding}")
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    if is_conllu:
        return TextSource(name, opening, text, conllu.sentences(text, name), is_conllu=True)
    return TextSource(name, opening, text, vertical.sentences(text, name, columns) if columns else None)
