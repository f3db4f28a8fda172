"""The inputs of jobs."""

from typing import NamedTuple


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


class Label(NamedTuple):
    """A use with the senses that people accept for it; none if its sense is unlisted."""

    use: Use
    senses: tuple[str, ...]
