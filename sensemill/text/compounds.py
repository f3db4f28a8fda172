"""Splits a compound that the lexicon lacks into words that it lists."""

from collections.abc import Mapping
from typing import NamedTuple

# How a word's end changes as the first part of a compound: (in the compound, in the lemma).
_SCANDINAVIAN = [("", ""), ("s", ""), ("e", ""), ("", "e"), ("s", "e")]
_LINKS = {
    "sv": [*_SCANDINAVIAN, ("", "a"), ("o", "a"), ("u", "a"), ("e", "a")],
    "de": [
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("n", ""),
        ("en", ""),
        ("er", ""),
        ("e", ""),
        ("", "e"),
        ("", "en"),
    ],
    "nl": [("", ""), ("s", ""), ("n", ""), ("en", ""), ("e", ""), ("", "en")],
    **dict.fromkeys(["da", "nb", "nn", "no"], _SCANDINAVIAN),
    "fi": [("", ""), ("n", ""), ("s", "nen")],
}
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 40
_MOST_PARTS = 3
_CHANGE_COST = 3.0  # in the unit of the weights: a natural logarithm of frequency


class Split(NamedTuple):
    weight: float
    parts: tuple[str, ...]


class Splitter:
    """Takes the split whose parts are commonest. `weights` holds the log frequency of each possible part."""

    def __init__(self, language: str, weights: Mapping[str, float], inflections: Mapping[str, str]):
        self._weights, self._inflections = weights, inflections
        self._nouns_have_capitals = language == "de"
        self._first_parts: dict[str, Split] = {}
        for linked, ending in _LINKS.get(language, []):
            for word, weight in weights.items():
                if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _SHORTEST_PART:
                    split = Split(weight - _CHANGE_COST * (linked != ending), (word,))
                    self._first_parts[stem + linked] = max(split, self._first_parts.get(stem + linked, split))

    def split(self, lemma: str) -> tuple[str, ...]:
        """The parts in lower case, or nothing. A capital marks a name, and Lindgren is no branch of a tree."""
        word = lemma.lower()
        if len(word) > _LONGEST_COMPOUND:
            return ()
        if "-" in word:
            *firsts, last = word.split("-")
            head = self._head(last)
            return (*firsts, *head.parts) if head and all(part.isalnum() for part in firsts) else ()
        if word != lemma and not self._nouns_have_capitals:
            return ()
        best = self._best(word, _MOST_PARTS)
        return best.parts if best else ()

    def _head(self, form: str) -> Split | None:
        if form not in self._weights:
            form = (self._inflections.get(form) or self._inflections.get(form.capitalize(), "")).lower()
        return Split(self._weights[form], (form,)) if form in self._weights else None

    def _best(self, word: str, most: int) -> Split | None:
        splits = []
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            if first := self._first_parts.get(word[:cut]):
                rest = self._head(word[cut:])
                if not rest and word[cut - 2] == word[cut - 1]:  # glass + strut is spelled glasstrut
                    rest = self._head(word[cut - 1 :])
                if not rest and most > 2:
                    rest = self._best(word[cut:], most - 1)
                if rest:
                    splits.append(Split(first.weight + rest.weight, first.parts + rest.parts))
        return max(splits, default=None)
