"""Splits a compound that the lexicon lacks into words that it lists."""

from collections.abc import Mapping
from typing import NamedTuple

# How a word's end may change in the first part of a compound: (in the compound, in the lemma).
_SCANDINAVIAN = [("s", ""), ("e", ""), ("", "e"), ("s", "e")]
_LINKS = {
    "sv": [*_SCANDINAVIAN, ("", "a"), ("o", "a"), ("u", "a"), ("e", "a")],
    "de": [("s", ""), ("es", ""), ("n", ""), ("en", ""), ("er", ""), ("e", ""), ("", "e"), ("", "en")],
    "nl": [("s", ""), ("n", ""), ("en", ""), ("e", ""), ("", "en")],
    "fi": [("n", ""), ("s", "nen")],
    **dict.fromkeys(["da", "nb", "nn", "no"], _SCANDINAVIAN),
}
# Endings that look like words.
_SUFFIXES = {
    "sv": {"are", "aren", "arna", "arne", "ande", "ende", "het", "inna", "innan", "ska", "skan", "nar", "sam"},
    "de": {
        "ern",
        "innen",
        "lich",
        "ung",
        "bar",
        "sam",
        "ion",
        "ist",
        "ten",
        "den",
        "der",
        "des",
        "gen",
        "ende",
    },
}
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 40
_MOST_PARTS = 3
# In the unit of the weights, a natural logarithm of frequency.
_LINK_COST = 1.0
_INFLECTION_COST = 4.0


class Split(NamedTuple):
    """A compound's parts and lemma. The split of highest `weight` wins."""

    weight: float
    parts: tuple[str, ...]
    lemma: str


class Splitter:
    """Takes the split whose parts are commonest. `weights` holds the log frequency of each possible part."""

    def __init__(self, language: str, weights: Mapping[str, float], inflections: Mapping[str, str]):
        self._language = language
        self._weights = weights
        self._inflections = inflections
        self._suffixes = _SUFFIXES.get(language, set())
        self._openings: dict[str, str] = {}  # the lemma behind each spelling of a first part
        rising = sorted(weights, key=weights.__getitem__) if language in _LINKS else []
        for linked, ending in [*_LINKS.get(language, []), ("", "")]:
            words = [word for word in rising if word.endswith(ending)]
            self._openings.update(
                zip([word.removesuffix(ending) + linked for word in words], words, strict=True)
            )

    def split(self, lemma: str) -> Split | None:
        """A capital marks a name, except in German: Lindgren is no branch of a linden."""
        word = lemma.lower()
        if len(word) > _LONGEST_COMPOUND:
            return None
        if "-" in word:
            *firsts, last = word.split("-")
            if (head := self._head(last, True)) and all(part.isalnum() for part in firsts):
                return Split(head.weight, (*firsts, *head.parts), "-".join([*firsts, head.lemma]))
            return None
        if word != lemma and self._language != "de":
            return None
        return self._best(word, _MOST_PARTS, self._inflections.get(lemma) != lemma)

    def _head(self, form: str, inflected: bool) -> Split | None:
        if form in self._suffixes:
            return None
        if form in self._weights:
            return Split(self._weights[form], (form,), form)
        if inflected:
            lemma = self._inflections.get(form.capitalize() if self._language == "de" else form, "").lower()
            if lemma in self._weights and _SHORTEST_PART <= len(lemma) <= len(form):
                return Split(self._weights[lemma] - _INFLECTION_COST, (lemma,), lemma)
        return None

    def _best(self, word: str, most: int, inflected: bool) -> Split | None:
        """The best split in two, or else in up to `most` parts."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        cuts_after_word = [cut for cut in cuts if word[:cut] in self._openings]
        rests = []
        for cut in cuts_after_word:
            rests.append((cut, cut, self._head(word[cut:], inflected)))
            if word[cut - 2] == word[cut - 1]:  # glass + strut is spelled glasstrut
                rests.append((cut, cut - 1, self._head(word[cut - 1 :], inflected)))
        if most > 2 and not any(rest for _, _, rest in rests):
            rests = [(cut, cut, self._best(word[cut:], most - 1, inflected)) for cut in cuts_after_word]
        splits = []
        for cut, start, rest in rests:
            if rest:
                first = self._openings[word[:cut]]
                weight = self._weights[first] - _LINK_COST * (first != word[:cut]) + rest.weight
                splits.append(Split(weight, (first, *rest.parts), word[:start] + rest.lemma))
        return max(splits, default=None)
