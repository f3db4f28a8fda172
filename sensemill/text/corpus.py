"""A corpus, encoded once. A position is the number of a prepared word in it."""

from collections.abc import Iterable, Iterator

import numpy as np

from sensemill.arrays import Array, Ragged, Strings
from sensemill.records import Use
from sensemill.resources.resource import Resource, ResourceKind
from sensemill.text.index import UseIndex
from sensemill.text.splitting import STOP, ends_sentence
from sensemill.text.vocabulary import Vocabulary, around

CORPUS = ResourceKind("corpus", 1)
COMPILER = 2
"""Rises whenever the same files would give another corpus, so that they are read again under a new id."""

_REACH = 300  # the most characters that a sentence shows on each side of its word


class Corpus(Vocabulary):
    """Prepared words in order, with the text that they came from.

    `frequencies` counts each word among the `tokens`, where a split compound stands as its parts. `uses`
    counts it as a whole word, so there the compound has its own count and its parts have none of it.
    """

    def __init__(self, resource: Resource):
        super().__init__(resource)
        self.tokens = resource.array("tokens")
        self.uses = resource.array("uses")
        self.passages = resource.load("passages", Strings)  # lines, the long ones cut up
        self.passage_starts = resource.array("passage_positions")
        self.offsets = resource.array("offsets")  # of each token in its passage
        self.index = UseIndex(resource)
        # Each token's place in `tags.CLASSES`, if the files had tags.
        self.classes = resource.array("classes") if "classes" in resource else None

    def __len__(self) -> int:
        return len(self.tokens)

    def sample(self, ids: Array, limit: int) -> Ragged:
        """The positions of up to `limit` uses of each word, spread evenly over the corpus. -1 gets none."""
        ids = np.asarray(ids, np.int64)
        return self.index.sample(ids, np.where(ids >= 0, self.uses[ids].clip(max=limit), 0))

    def contexts(self, positions: Array, width: int) -> Array:
        """The ids of `width` words before each position and `width` after it; -1 outside its passage."""
        positions = np.asarray(positions, np.int64)
        passages = self.passage_of(positions)
        begins = self.passage_starts[passages]
        ends = self.passage_starts[passages + 1]
        return around(self.tokens, positions, positions, begins, ends, width)

    def passage_of(self, positions: Array) -> Array:
        return np.searchsorted(self.passage_starts, positions, "right") - 1

    def sentences(self, positions: Array) -> list[Use]:
        """The sentence around each position as it was written, with the word's offsets in it."""
        positions = np.asarray(positions, np.int64)
        words = self.words.take(self.tokens[positions])
        passages = self.passage_of(positions).tolist()
        uses = []
        for word, passage, (start, end) in zip(words, passages, self.offsets[positions].tolist(), strict=True):
            text = self.passages[passage]
            left, right = _sentence_bounds(text, start, end)
            uses.append(Use(word, text[left:right].rstrip(), "", self.language, start - left, end - left))
        return uses

    def surroundings(self, positions: Array, reach: int) -> Iterator[tuple[str, str, str]]:
        """The word at each position as it was written, between up to `reach` characters on each side."""
        passages = self.passages.take(self.passage_of(positions))
        for text, (start, end) in zip(passages, self.offsets[positions].tolist(), strict=True):
            yield text[max(0, start - reach) : start], text[start:end], text[end : end + reach]

    def parts(self, compound: str) -> tuple[str, ...]:
        """The words that stand for a compound among the tokens; nothing if it was not split."""
        for position in self.sample(self.find([compound]), 1).values.tolist():
            stop = self.passage_starts[self.passage_of(position) + 1]
            count = np.count_nonzero(self.offsets[position:stop, 0] == self.offsets[position, 0])
            if count > 1:
                return tuple(self.words.take(self.tokens[position : position + count]))
        return ()

    def read(self, starts: Iterable[int], length: int) -> Array:
        """Runs of tokens, joined. Unlike a mapping of the file, this leaves nothing in the process's memory."""
        pieces = []
        with (self.resource.folder / "tokens").open("rb", buffering=0) as file:
            for start in starts:
                file.seek(start * self.tokens.itemsize)
                pieces.append(file.read(length * self.tokens.itemsize))
        return np.frombuffer(b"".join(pieces), self.tokens.dtype)


def _sentence_bounds(text: str, start: int, end: int) -> tuple[int, int]:
    left = max(0, start - _REACH)
    right = min(len(text), end + _REACH)
    if left:
        left = text.find(" ", left, start) + 1 or left
    if right < len(text):
        right = max(end, text.rfind(" ", end, right))
    for stop in STOP.finditer(text, left, right):
        if not ends_sentence(stop):
            continue
        if stop.end() <= start:
            left = stop.end()
        elif stop.end() > end:
            return left, stop.end()
    return left, right
