"""Vertical text, as Corpus Workbench, Sketch Engine and TreeTagger have it: a token on each line."""

import html
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sensemill import limits
from sensemill.language.tags import is_tag
from sensemill.text.formats.sentences import (
    PASSAGE_CHARACTERS,
    TokenList,
    append_spaced,
    first_lemma,
    numbered_lines,
)

_STRUCTURE = re.compile(r"<[/!?]?[\w-][^\t]*>")
_SENTENCE_END = re.compile(r"</(s|sentence|p|paragraph|text|doc)>")
_LEMMA_CLASS = re.compile(r".+-[a-z]")  # Sketch Engine writes bank-n
_NO_LEMMA = {"<unknown>", "@card@", "@ord@", "_", "-", "--"}


class Columns(NamedTuple):
    """Which columns hold what. `marked` is whether the file says where its sentences end."""

    form: int
    lemma: int | None
    tag: int | None
    lemmas_have_classes: bool
    marked: bool


def columns_in(opening: str) -> Columns | None:
    """None if the text is not vertical. No file names its columns, so their content tells them apart."""
    lines = opening.strip().split("\n")[:1000]
    rows = [line.split("\t") for line in lines if line.strip() and not _STRUCTURE.fullmatch(line.strip())]
    if not rows:
        return None
    width = len(rows[len(rows) // 2])
    words = [row for row in rows if len(row) == width and all(cell.count(" ") < 2 for cell in row[:2])]
    if len(words) < 0.9 * len(rows):
        return None
    form = int(width > 1 and all(row[0].isdigit() for row in words))
    words = [row for row in words if row[form][:1].isalpha()]

    def column(fits: Callable[[str, str], bool], taken: int | None = None) -> int | None:
        places = [place for place in range(form + 1, width) if place != taken]
        return next((p for p in places if 2 * sum(fits(row[form], row[p]) for row in words) > len(words)), None)

    lemma = column(lambda word, cell: cell.lstrip("|")[:2].casefold() == word[:2].casefold())
    tag = column(lambda word, cell: is_tag(cell), lemma)
    structured = any(_SENTENCE_END.fullmatch(line.strip()) for line in lines)
    if not words or (
        lemma is None and tag is None and not (structured and " " not in "".join(r[form] for r in words))
    ):
        return None
    classes = lemma is not None and all(_LEMMA_CLASS.fullmatch(row[lemma]) for row in words)
    return Columns(form, lemma, tag, classes, structured or "" in lines)


def sentences(file: io.TextIOWrapper, name: str, columns: Columns) -> Iterator[TokenList]:
    sentence: TokenList = []
    for _, line in numbered_lines(file, name, limits.TEXT_CHARACTERS):
        ends = not line or len(sentence) >= PASSAGE_CHARACTERS
        if line == "<g/>" and sentence:
            sentence[-1] = sentence[-1]._replace(spaced=False)
        elif _STRUCTURE.fullmatch(line):
            ends = bool(_SENTENCE_END.fullmatch(line))
        elif line:
            cells = line.split("\t")
            form, lemma, tag = (_cell(cells, place) for place in (columns.form, columns.lemma, columns.tag))
            lemma = (
                "" if lemma in _NO_LEMMA else first_lemma(lemma[:-2] if columns.lemmas_have_classes else lemma)
            )
            append_spaced(sentence, form, lemma, tag)
            ends = ends or (not columns.marked and form in (".", "!", "?"))
        if ends:
            yield sentence
            sentence = []
    yield sentence


def _cell(cells: list[str], place: int | None) -> str:
    return "" if place is None or place >= len(cells) else html.unescape(cells[place])
