"""What the formats that come tokenised have in common."""

import io
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from sensemill import limits
from sensemill.errors import LimitError
from sensemill.language.tags import CLASSES, read_tag
from sensemill.text.preparation import Preparation
from sensemill.text.tokens import Tokens

BLOCK_CHARACTERS = 1 << 19
PASSAGE_CHARACTERS = 8000  # offsets within a passage must fit 16 bits

_CLOSING = frozenset(".,:;!?)]")
_SPACE = {True: " ", False: ""}


class Token(NamedTuple):
    """The lemma and the tag may be empty."""

    form: str
    lemma: str
    tag: str
    spaced: bool


TokenList = list[Token]


def append_spaced(sentence: TokenList, form: str, lemma: str, tag: str) -> None:
    """Add a token from a format that does not say where the spaces were."""
    if sentence and form in _CLOSING:
        sentence[-1] = sentence[-1]._replace(spaced=False)
    sentence.append(Token(form, lemma, tag, form not in "(["))


def first_lemma(lemmas: str) -> str:
    """The first lemma of a set such as `|med|vara med:2|` that is this word's alone."""
    return next((lemma for lemma in lemmas.split("|") if lemma and " " not in lemma), "")


def numbered_lines(file: io.TextIOWrapper, name: str, longest: int) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(file.readline, longest), ""), 1):
        if len(line) == longest:
            raise LimitError(f"a line may have at most {longest:,} characters", name, number)
        yield number, line.strip(" \n\ufeff")


def as_tokens(sentences: Iterable[TokenList], preparation: Preparation) -> Iterator[Tokens]:
    """Write sentences out as lines, and keep the file's own tokens, lemmas and tags."""
    block = _WrittenOut(preparation)
    for sentence in sentences:
        block.add(sentence)
        if block.size >= BLOCK_CHARACTERS:
            yield block.tokens()
            block = _WrittenOut(preparation)
    yield block.tokens()


class _WrittenOut:
    def __init__(self, preparation: Preparation):
        self.size = 0
        self._preparation = preparation
        self._pieces: list[str] = []
        self._forms: list[str] = []
        self._tags: list[str] = []
        self._edges: list[int] = []

    def add(self, sentence: TokenList) -> None:
        keeps_marks = self._preparation.tokenized
        size = line = self.size
        for place, (written, lemma, tag, spaced) in enumerate(sentence, 1):
            form = " ".join(written.split())[: limits.WORD_CHARACTERS]
            if form and (keeps_marks or any(map(str.isalnum, form))):
                self._forms.append(f"{form}\t{lemma}" if lemma else form)
                self._tags.append(tag)
                self._edges += size, size + len(form)
            last = place == len(sentence) or size - line > PASSAGE_CHARACTERS
            self._pieces.append(form + ("\n" if last else _SPACE[spaced]))
            size += len(self._pieces[-1])
            line = size if last else line
        self.size = size

    def tokens(self) -> Tokens:
        starts, ends = np.array(self._edges, np.int64).reshape(-1, 2).T
        language = self._preparation.language
        classes = np.array([_class_number(tag, language) for tag in self._tags], np.uint8)
        return Tokens("".join(self._pieces), self._forms, starts, ends, classes if classes.any() else None)


@lru_cache(1 << 14)
def _class_number(tag: str, language: str) -> int:
    known = read_tag(tag, language)
    return CLASSES.index(known.classes[0]) if known and known.classes else 0
