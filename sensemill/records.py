"""The inputs of jobs, and the columns of their rows."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple, get_args

ID_COLUMNS = ("sense_key", "synset_name", "ili", "synonyms", "english_synonyms")
"""The last columns of a row with a sense. Tables have them only with the option `ids`."""


class Word(NamedTuple):
    """A word as typed. An empty `pos` means every part of speech, and an empty `language` the run's."""

    word: str
    pos: str = ""
    language: str = ""


class Use(NamedTuple):
    """A word in a sentence. Without offsets the word is found in the text, inflected or not."""

    word: str
    text: str
    pos: str = ""
    language: str = ""
    start: int | None = None
    end: int | None = None


class Sentence(NamedTuple):
    """A sentence of a `document`, by its `number` there from 1 and the offset of its `start`.

    One that came with its own tokens has them as the lines of a `conllu` block.
    """

    text: str
    document: str = ""
    number: int = 1
    start: int = 0
    conllu: str = ""
    language: str = ""


class Label(NamedTuple):
    """A use with the senses that people accept for it; none if its sense is unlisted."""

    use: Use
    senses: tuple[str, ...]


def as_examples(uses: Iterable[Use]) -> list[list[Any]]:
    """Uses as options hold them: each as [text, start, end]."""
    return [[use.text, use.start, use.end] for use in uses]


def packed_examples(uses: Iterable[Use]) -> str:
    """Uses as a row's column `examples` holds them."""
    return json.dumps(as_examples(uses), ensure_ascii=False)


def examples_in(packed: str) -> list[Use]:
    return [Use("", text, start=start, end=end) for text, start, end in json.loads(packed or "[]")]


def columns_of(row: type) -> dict[str, type]:
    """The columns of a named tuple. `float | None` is a column of floats."""
    return {name: (get_args(hint) or [hint])[0] for name, hint in row.__annotations__.items()}
