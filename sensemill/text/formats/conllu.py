"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sensemill import limits
from sensemill.errors import InputError
from sensemill.text.formats.sentences import PASSAGE_CHARACTERS, Token, TokenList, numbered_lines

_OPENING = re.compile(r"\s*(?:#.*\s+)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]*){9}$", re.MULTILINE)


def matches(opening: str) -> bool:
    return bool(_OPENING.match(opening))


class WordLine(NamedTuple):
    """A word's line of a block, by its `place` there, with the word's offsets in the sentence's text."""

    place: int
    start: int
    end: int
    lemma: str
    tag: str


def blocks(file: io.TextIOWrapper, name: str) -> Iterator[list[str]]:
    """The lines of each sentence, its comments included."""
    block: list[str] = []
    for number, line in numbered_lines(file, name, limits.TEXT_CHARACTERS):
        if block and (not line.strip() or len(block) >= PASSAGE_CHARACTERS):
            yield block
            block = []
        if line.strip():
            if not line.startswith("#") and (count := line.count("\t") + 1) != 10:
                raise InputError(f"a CoNLL-U token has 10 columns, and this has {count}", name, number)
            block.append(line)
    if block:
        yield block


def sentences(file: io.TextIOWrapper, name: str) -> Iterator[TokenList]:
    for block in blocks(file, name):
        rows = (line.split("\t") for line in block if not line.startswith("#"))
        # Not a range such as 3-4, or an empty node such as 5.1.
        yield [_token(columns) for columns in rows if columns[0].isdigit()]


def written_out(block: Sequence[str]) -> tuple[str, list[WordLine]]:
    """A sentence's text, and its words. Those of a contraction such as *du* share its offsets."""
    text = ""
    lines = []
    last_part = 0
    contraction = (0, 0)
    for place, line in enumerate(block):
        columns = line.split("\t")
        number, _, final = columns[0].partition("-")
        if line.startswith("#") or not number.isdecimal():
            continue
        form, lemma, tag, spaced = _token(columns)
        if final or int(number) > last_part:
            span = (len(text), len(text) + len(form))
            text += f"{form} " if spaced else form
        else:
            span = _part_of(text, contraction, form)
        if final.isdecimal():
            last_part = int(final)
            contraction = span
        else:
            lines.append(WordLine(place, *span, lemma, tag))
    return text.rstrip(), lines


def block_of(tokens: TokenList) -> list[str]:
    """The lines for a sentence that came in another format."""
    return [
        "\t".join(
            [str(number), *(" ".join(cell.split()) or "_" for cell in (form, lemma, "", tag))]
            + ["_"] * 4
            + ["_" if spaced else "SpaceAfter=No"]
        )
        for number, (form, lemma, tag, spaced) in enumerate(tokens, 1)
    ]


def _token(columns: Sequence[str]) -> Token:
    lemma = "" if columns[2] == "_" else columns[2]
    tag = columns[4] if columns[3] == "_" else columns[3]
    return Token(columns[1], lemma, tag, "SpaceAfter=No" not in columns[9])


def _part_of(text: str, contraction: tuple[int, int], form: str) -> tuple[int, int]:
    start = text.find(form, *contraction)
    return (start, start + len(form)) if start >= 0 else contraction
