"""Cuts sentences and descriptions into an encoder's tokens, and finds words among them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from sensemill.encoders.descriptions import Description
from sensemill.language.segmenting import UNSPACED_LETTER

Span = tuple[int, int]

_WINDOW = 128  # tokens; few sentences have more, and attention's cost grows with the square
_WORD_TOKENS = 24
_EXPLANATION_TOKENS = 96
_ACRONYM_LETTERS = 4
_UNIT = regex.compile(r"[\w\N{SOFT HYPHEN}]{1,100}|``|''|\S")
_INSIDE_WORD = regex.compile(r"\w\w")
_QUOTES = ("``", "''")
_BARE_SPACE = "▁"


class Passage(NamedTuple):
    """Token `ids` that are read together, and the places among them of the words whose vectors are wanted."""

    ids: Sequence[int]
    words: Sequence[Span]


class Cutter:
    """A sentence is cut word by word and sign by sign, so that spaces around punctuation change nothing."""

    def __init__(self, definition: str):
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(definition).compile()
        self.opening, self.closing = self._tokenizer.encode("", padding=None).ids
        self._space = self._tokenizer.token_to_id(_BARE_SPACE)
        self._unit_ids = lru_cache(100_000)(self._ids_of_unit)

    def ids(self, text: str) -> list[int]:
        """As the pretrained model cuts it."""
        text = text.encode("utf-8", "replace").decode()
        return list(self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)

    def description(self, description: Description) -> Passage:
        word = self.ids(description.lemma)[:_WORD_TOKENS] or self.ids("?")
        explanation = self.ids(f": {description.explanation}")[:_EXPLANATION_TOKENS]
        return Passage([self.opening, *word, *explanation, self.closing], [(1, 1 + len(word))])

    def passages(self, text: str, words: Sequence[Span]) -> Iterator[tuple[Passage, list[int]]]:
        """The passages of a text that hold these words, each with the numbers of its own.

        Which passage a word gets does not depend on the other words that are asked for.
        """
        by_cuts = defaultdict(list)
        for number, word in enumerate(words):
            cuts = tuple(edge for edge in word if edge and _is_inside_word(text, edge))
            by_cuts[cuts].append(number)
        for cuts, numbers in by_cuts.items():
            ids, starts, places = self._cut(text, cuts)
            by_window = defaultdict(list)
            for number in numbers:
                start, end = words[number]
                unit = max(0, bisect_right(starts, start) - 1)
                first = places[unit]
                stop = min(places[max(unit + 1, bisect_left(starts, end))], first + _WORD_TOKENS)
                by_window[_window_start(first, len(ids))].append((number, first, stop))
            for begin, own in by_window.items():
                spans = [(first - begin + 1, stop - begin + 1) for _, first, stop in own]
                window = [self.opening, *ids[begin : begin + _WINDOW], self.closing]
                yield Passage(window, spans), [number for number, _, _ in own]

    def _cut(self, text: str, cuts: Sequence[int]) -> tuple[list[int], list[int], list[int]]:
        """The text's ids, and where each of its units starts in the text and among the ids."""
        ids: list[int] = []
        starts = []
        places = []
        for begin, stop in pairwise([0, *cuts, len(text)]):
            for unit in _UNIT.finditer(text, begin, stop):
                for offset, own in self._unit_ids(unit[0]):
                    starts.append(unit.start() + offset)
                    places.append(len(ids))
                    ids += own
        ids = ids or self.ids("?")
        return ids, starts or [0], [*(places or [0]), len(ids)]

    def _ids_of_unit(self, unit: str) -> list[tuple[int, list[int]]]:
        """Its parts, each by its offset. Without spaces a unit holds many words, and each token is a part."""
        if UNSPACED_LETTER.search(unit) and (parts := list(self._tokens_in(unit))):
            return parts
        if unit in _QUOTES:
            unit = '"'
        elif unit.isupper() and len(unit) > _ACRONYM_LETTERS:
            unit = unit.lower()  # a headline's words would be cut into letters
        return [(0, [id for id in self.ids(unit) if id != self._space] or self.ids("?"))]

    def _tokens_in(self, unit: str) -> Iterator[tuple[int, list[int]]]:
        offset = 0
        for id in self.ids(unit):
            if id != self._space:
                token = str(self._tokenizer.id_to_token(id)).lstrip(_BARE_SPACE)
                found = unit.find(token, offset)  # not that for a character that the model lacks
                yield max(found, offset), [id]
                offset = found + len(token) if found >= 0 else min(offset + 1, len(unit) - 1)


def _is_inside_word(text: str, edge: int) -> bool:
    return bool(_INSIDE_WORD.match(text, edge - 1)) and not UNSPACED_LETTER.search(text, edge - 1, edge + 1)


def _window_start(place: int, length: int) -> int:
    """Windows overlap by half, and a word gets the one in whose middle half it starts."""
    half = _WINDOW // 2
    return max(0, min((place - half // 2) // half * half, length - _WINDOW))
