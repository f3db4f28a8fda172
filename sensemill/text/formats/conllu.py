"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import io
import re
from collections.abc import Iterator

from sensemill import limits
from sensemill.errors import InputError
from sensemill.text.formats.sentences import PASSAGE_CHARACTERS, Sentence, Token, numbered_lines

_OPENING = re.compile(r"\s*(?:#.*\s+)*+\d+(?:[-.]\d+)?(?:\t[^\t\n]*){9}$", re.MULTILINE)


def matches(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def sentences(file: io.TextIOWrapper, name: str) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in numbered_lines(file, name, limits.TEXT_CHARACTERS):
        if not line.strip() or len(sentence) >= PASSAGE_CHARACTERS:
            yield sentence
            sentence = []
        if line.strip() and not line.startswith("#"):
            columns = line.split("\t")
            if len(columns) != 10:
                raise InputError(f"a CoNLL-U token has 10 columns, and this has {len(columns)}", name, number)
            if columns[0].isdigit():  # not a range such as 3-4, or an empty node such as 5.1
                lemma = "" if columns[2] == "_" else columns[2]
                tag = columns[4] if columns[3] == "_" else columns[3]
                sentence.append(Token(columns[1], lemma, tag, "SpaceAfter=No" not in columns[9]))
    yield sentence
