"""How text becomes words. A corpus and a model record it, so that later sentences get the same treatment."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

import numpy as np
from xxhash import xxh3_64_hexdigest

from sensemill.arrays import Array, Strings
from sensemill.language import lemmas
from sensemill.resources.resource import Builder, Resource
from sensemill.resources.sources import digest_of
from sensemill.text.compounds import Splitter
from sensemill.text.multiwords import Multiwords

_UNSEEN_SHARE = 1e-8
_COMMON_SHARE = 5e-5
_TELLING_WORDS = 2000
_LEMMA_SHARE = 0.9
_NO_STRINGS = Strings.of([])


@dataclass(frozen=True, eq=False)
class Preparation:
    """Words are `lemmas` or inflected `forms`, in lower case, or the `tokens` between spaces as they stand.

    With a lexicon's `entries`, its multiword entries are joined and the compounds that it lacks are split.
    """

    language: str
    unit: Literal["lemmas", "forms", "tokens"] = "lemmas"
    own_lemmas: Strings = _NO_STRINGS
    entries: Strings = _NO_STRINGS
    weights: Array = field(default_factory=lambda: np.empty(0, np.float32))  # 0: never part of a compound

    @classmethod
    def of(cls, language: str, entries: Iterable[str] = ()) -> Self:
        """Lemmatise `language`, for a lexicon with these lemmas."""
        spelled = {lemmas.plain(entry) for entry in entries}
        shares = lemmas.frequencies(language)
        # A lexicon may lack a word of grammar, and "samtidigt" should not become "sam" and "tidig".
        common = [form for form, share in shares.items() if share > _COMMON_SHARE] if spelled else []
        unsplit = [lemmas.lemmatizer(language)(form) for form in common if form not in spelled]
        listed = sorted({entry.lower() for entry in [*spelled, *unsplit]})
        weights = [
            math.log(min(shares.get(entry, _UNSEEN_SHARE), _COMMON_SHARE))
            if entry.isalpha() and (entry in spelled or language == "de")  # names make no compounds
            else 0
            for entry in listed
        ]
        own = Strings.of(form for form in lemmas.own_lemmas(language) if form in spelled or not spelled)
        return cls(language, "lemmas", own, Strings.of(listed), np.array(weights, np.float32))

    @classmethod
    def behind(cls, words: Sequence[str], language: str) -> Self:
        """The likeliest preparation of another program's vocabulary, given commonest first."""
        if language:
            common = [word for word in words[:_TELLING_WORDS] if word.isalpha()]
            lemmatized = cls.of(language)
            if sum(lemmatized.analyze(word)[0] == word.lower() for word in common) > _LEMMA_SHARE * len(common):
                return lemmatized
        return cls(language, "forms")

    @classmethod
    def read(cls, resource: Resource) -> Self:
        return cls(
            resource.meta["language"],
            resource.meta["unit"],
            resource.load("own_lemmas", Strings),
            resource.load("entries", Strings),
            resource.array("entry_weights"),
        )

    def write(self, builder: Builder) -> None:
        builder.meta.update(language=self.language, unit=self.unit)
        builder.put("own_lemmas", self.own_lemmas)
        builder.put("entries", self.entries)
        builder.put("entry_weights", self.weights)

    @property
    def tokenized(self) -> bool:
        return self.unit == "tokens"

    @cached_property
    def id(self) -> str:
        """The same for preparations that do the same."""
        arrays = [self.own_lemmas.utf8, self.entries.utf8, self.weights]
        return digest_of([self.language, self.unit, *(xxh3_64_hexdigest(a.tobytes()) for a in arrays)])

    def spelling(self, word: str) -> str:
        """How a lemma is spelled among prepared words."""
        return word if self.tokenized else lemmas.plain(word).lower()

    def analyze(self, form: str, lemma: str = "") -> tuple[str, tuple[str, ...]]:
        """A token's word, and its parts if it is a compound to split. `lemma` is the file's own, if any."""
        if self.unit != "lemmas":
            return self.spelling(form), ()
        form = lemmas.plain(form)
        lowered = form.lower()
        if lemma:
            lemma = lemmas.plain(lemma)
        elif lowered in self._own:
            lemma = lowered
        else:
            lemma = lemmas.lemmatizer(self.language)(form)
        word = lemma.lower()
        if not self._listed or word in self._listed:
            return word, ()
        if lowered in self._listed:
            return lowered, ()
        split = self._splitter.split(lemma)
        return (split.lemma, split.parts) if split else (word, ())

    @cached_property
    def multiwords(self) -> Multiwords | None:
        entries = [entry for entry in self._listed if len(entry.split()) > 1]
        return Multiwords(entries) if entries else None

    @cached_property
    def _own(self) -> set[str]:
        return set(self.own_lemmas)

    @cached_property
    def _listed(self) -> dict[str, float]:
        return dict(zip(self.entries, self.weights.tolist(), strict=True))

    @cached_property
    def _splitter(self) -> Splitter:
        parts = {entry: weight for entry, weight in self._listed.items() if weight}
        return Splitter(self.language, parts, lemmas.inflections(self.language))
