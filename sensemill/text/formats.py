"""Reads raw text, CoNLL-U and Språkbanken's XML as blocks of tokens, telling them apart by content."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sensemill import limits, progress
from sensemill.errors import InputError, LimitError
from sensemill.files.streams import encoding_of
from sensemill.resources.archives import damage_reported
from sensemill.text.archives import documents
from sensemill.text.tokens import Tokens, tokenize

BLOCK_CHARACTERS = 1 << 19
PASSAGE_CHARACTERS = 8000  # offsets within a passage must fit 16 bits

_CONLLU = re.compile(r"\s*(?:#.*\s+)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]*){9}$", re.MULTILINE)
_XML = re.compile(r"\s*<\?xml|\s*<(?s:.*?)<(?:w|token)[\s>]")
_CLOSING = frozenset(".,:;!?)]")

_SPACE = {True: " ", False: ""}

Sentence = list[tuple[str, str, bool]]
"""Each token's form, its lemma or "", and whether a space follows it."""


def read_blocks(path: Path, *, tokenized: bool) -> Iterator[Tokens]:
    """Blocks of whole lines, none longer than a passage."""
    with damage_reported(path):
        for name, stream in documents(path, str(path)):
            yield from _document(stream, name, tokenized)


def _document(stream: io.BufferedReader, name: str, tokenized: bool) -> Iterator[Tokens]:
    head = stream.peek()
    if len(head) > 1 << 16:  # so as not to end inside a character
        head = head[: head.rfind(b" ") & ~3]
    encoding = "utf-8" if head.isascii() and b"\0" not in head else encoding_of(head)
    opening = head[: 1 << 16].decode(encoding, "replace").lstrip("\ufeff").replace("\r", "\n")
    if "\0" in opening or opening.startswith("%PDF-"):
        raise InputError("this is not text; a corpus is plain text, CoNLL-U or Språkbanken's XML", name)
    if _XML.match(opening):
        yield from _annotated(_xml_sentences(stream, name), tokenized)
        return
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    if _CONLLU.match(opening):
        yield from _annotated(_conllu_sentences(text, name), tokenized)
    else:
        for block in _text_blocks(text, name):
            yield tokenize(block, tokenized=tokenized)
    text.detach()


def _text_blocks(file: io.TextIOWrapper, name: str) -> Iterator[str]:
    rest = ""
    unreadable = 0
    while text := file.read(BLOCK_CHARACTERS):
        unreadable += text.count("\ufffd")
        *passages, rest = (
            cut for line in (rest + text.replace("\ufeff", "")).split("\n") for cut in _cut(line)
        )
        yield "".join(f"{passage}\n" for passage in passages if passage)
    if rest:
        yield f"{rest}\n"
    if unreadable:
        progress.notice(f"{name}: {unreadable:,} characters are not {file.encoding} and were left out")


def _cut(line: str) -> Iterator[str]:
    """Cut a long line after a sentence, or else after a word."""
    start = 0
    while len(line) - start > PASSAGE_CHARACTERS:
        half = start + PASSAGE_CHARACTERS // 2
        most = start + PASSAGE_CHARACTERS
        places = (line.rfind(mark, half, most) + len(mark) for mark in (". ", " ", "\t"))
        end = next((place for place in places if place > half), most)
        yield line[start:end]
        start = end
    yield line[start:]


def _annotated(sentences: Iterable[Sentence], tokenized: bool) -> Iterator[Tokens]:
    """Write sentences out as lines, and keep the file's own tokens and lemmas."""
    pieces: list[str] = []
    forms: list[str] = []
    edges: list[int] = []
    size = 0
    for sentence in sentences:
        line = size
        for place, (written, lemma, spaced) in enumerate(sentence, 1):
            form = " ".join(written.split())[: limits.WORD_CHARACTERS]
            if form and (tokenized or any(map(str.isalnum, form))):
                forms.append(f"{form}\t{lemma}" if lemma else form)
                edges += size, size + len(form)
            last = place == len(sentence) or size - line > PASSAGE_CHARACTERS
            pieces.append(form + ("\n" if last else _SPACE[spaced]))
            size += len(pieces[-1])
            line = size if last else line
        if size >= BLOCK_CHARACTERS:
            yield Tokens("".join(pieces), forms, *np.array(edges, np.int64).reshape(-1, 2).T)
            pieces = []
            forms = []
            edges = []
            size = 0
    yield Tokens("".join(pieces), forms, *np.array(edges, np.int64).reshape(-1, 2).T)


def _conllu_sentences(file: io.TextIOWrapper, name: str) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in enumerate(iter(lambda: file.readline(limits.TEXT_CHARACTERS), ""), 1):
        if len(line) == limits.TEXT_CHARACTERS:
            raise LimitError(f"a line may have at most {limits.TEXT_CHARACTERS:,} characters", name, number)
        line = line.strip(" \n\ufeff")
        if not line.strip() or len(sentence) >= PASSAGE_CHARACTERS:
            yield sentence
            sentence = []
        if line.strip() and not line.startswith("#"):
            columns = line.split("\t")
            if len(columns) != 10:
                raise InputError(f"a CoNLL-U token has 10 columns, and this has {len(columns)}", name, number)
            if columns[0].isdigit():  # not a range such as 3-4, or an empty node such as 5.1
                lemma = "" if columns[2] == "_" else columns[2]
                sentence.append((columns[1], lemma, "SpaceAfter=No" not in columns[9]))
    yield sentence


def _xml_sentences(stream: io.BufferedReader, name: str) -> Iterator[Sentence]:
    from lxml import etree

    sentence: Sentence = []
    empty = True
    try:
        for _, element in etree.iterparse(stream, resolve_entities=False, no_network=True, load_dtd=False):
            tag = element.tag.rpartition("}")[2]
            parent = element.getparent()
            if tag in ("w", "token"):
                form = element.text or ""
                empty = False
                if sentence and form in _CLOSING:
                    sentence[-1] = (*sentence[-1][:2], False)
                sentence.append((form, _xml_lemma(element), form not in "(["))
            if tag in ("sentence", "s") or len(sentence) >= PASSAGE_CHARACTERS:
                yield sentence
                sentence = []
            while parent is not None and element.getprevious() is not None:
                del parent[0]  # or the whole tree would stay in memory
    except etree.XMLSyntaxError as error:
        raise InputError(f"the XML is cut off or damaged ({error.msg})", name, error.lineno) from None
    if empty:
        raise InputError("the XML has no <token> or <w> elements; save its text as plain text", name)
    yield sentence


def _xml_lemma(token: Any) -> str:
    """The first lemma of a set such as `|med|vara med:2|` that is this word's alone."""
    lemmas = token.get("lemma") or token.get("baseform") or ""
    return next((lemma for lemma in lemmas.split("|") if lemma and " " not in lemma), "")
