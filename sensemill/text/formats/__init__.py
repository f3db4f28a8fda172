"""Reads a corpus's files as blocks of tokens, telling their formats apart by content."""

import io
from collections.abc import Iterator
from pathlib import Path

from sensemill import progress
from sensemill.errors import InputError
from sensemill.files.decoding import encoding_of
from sensemill.resources.archives import damage_reported
from sensemill.text.archives import documents
from sensemill.text.formats import conllu, running, sparv, vertical
from sensemill.text.formats.sentences import as_tokens
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens, tokenize


def read_blocks(path: Path, preparation: Preparation, encoding: str = "") -> Iterator[Tokens]:
    """Blocks of whole lines, none longer than a passage."""
    with damage_reported(path):
        for name, stream in documents(path, str(path)):
            yield from _document(stream, name, preparation, encoding)


def _document(stream: io.BufferedReader, name: str, preparation: Preparation, stated: str) -> Iterator[Tokens]:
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
    columns = None if conllu.matches(opening) else vertical.columns_in(opening)
    if not columns and sparv.matches(opening):
        yield from as_tokens(sparv.sentences(stream, name), preparation)
        return
    if encoding != "UTF-8" and not stated:
        progress.notice(f"{name} is read as {encoding}")
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    if columns:
        blocks = as_tokens(vertical.sentences(text, name, columns), preparation)
    elif conllu.matches(opening):
        blocks = as_tokens(conllu.sentences(text, name), preparation)
    else:
        blocks = (tokenize(b, tokenized=preparation.tokenized) for b in running.blocks(text, name, opening))
    unreadable = 0
    for block in blocks:
        unreadable += block.text.count("\ufffd")
        yield block
    text.detach()
    if unreadable:
        progress.notice(
            f"{name}: bytes that are not {encoding} were left out in {progress.counted(unreadable, 'place')}"
        )
