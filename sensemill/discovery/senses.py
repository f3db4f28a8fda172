"""Findings about a listed word: groups of its uses that fit none of its senses, and senses with no use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery import measures
from sensemill.discovery.entries import entry_columns
from sensemill.discovery.job import DiscoverOptions, Finding
from sensemill.discovery.phrases import fixed_phrase
from sensemill.discovery.signs import SignReader
from sensemill.discovery.suspects import ClassUses, Suspect
from sensemill.discovery.thesaurus import Thesaurus
from sensemill.encoders.encoder import WORD_CLASSES
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.census import listed_shares
from sensemill.evidence.expected import Expected, classes_of_tags
from sensemill.evidence.groups import (
    key_of_group,
    unlisted_by_use,
)
from sensemill.language.tags import NAME

FAINTEST = 0.03  # a group that is less likely to be a missing sense is dropped

_FEW_USES = 3  # a group of so many counts half
_LARGE = 0.5  # a smaller share of the uses counts for less, since it is more often only odd
_ONE_FORM = 0.8  # of a group's uses
_SPELLED_ALIKE = 0.75
_LIKELY_MISREAD = 0.2  # what is left of the score of a group that may be another word's
_UNATTESTED = 0.05  # the interval of an unattested sense's share lies below this
_EXPECTED = 0.1  # and the lexicon gives it at least this share, or its absence is no news


class SenseFinder:
    """Weighs each group of a word's uses, and tells a meaning from a name, an idiom and noise."""

    def __init__(self, thesaurus: Thesaurus, signs: SignReader, options: DiscoverOptions):
        self._thesaurus = thesaurus
        self._signs = signs
        self._options = options
        self._language = thesaurus.lexicon.language

    def missing(self, typed: str, word: Candidates, suspect: Suspect) -> Finding | None:
        (word_class, uses, _), group, nearest, *_ = suspect
        extent = measures.extent(len(group.members) / len(uses.sample), len(uses.sample), uses.sample.total)
        # A verdict that gives the uses a sense has lowered their group's own probability.
        score = suspect.probability * (1 - uses.decided[group.members, :-1].sum(axis=1).mean())
        if score < FAINTEST or extent["uses"] < self._options.min_uses:
            return None
        sentences = uses.sample.sentences(group.members)
        signs = self._signs.of_uses(word.lemma, sentences)
        signs = signs._replace(
            name=max(signs.name, uses.classes[group.members, WORD_CLASSES.index(NAME)].mean())
        )
        phrase = fixed_phrase(sentences, word.lemma, word_class)
        if signs.listed >= 0.5 or (phrase and self._signs.is_listed(phrase)):
            return None
        kind = signs.kind("missing multiword" if phrase else "missing sense")
        places = measures.places_of(uses.sample, group.members)
        score *= min(1, places / len(group.members) * 2) * (signs.plain if kind.startswith("missing") else 1)
        score *= len(group.members) / (len(group.members) + _FEW_USES) * min(1, extent["share"] / _LARGE) ** 0.5
        forms = [use.text[use.start : use.end] for use in sentences]
        if kind == "missing sense" and _may_be_misread(word, suspect, forms, classes_of_tags(word.lexicon)):
            score *= _LIKELY_MISREAD
        assert group.nearest is not None
        return Finding(
            self._language,
            typed,
            kind=kind,
            score=float(score),
            pos=word_class,
            headword=phrase if kind == "missing multiword" else word.lemma,
            group=key_of_group(uses, group),
            **extent,
            **_sense(word, group.nearest),
            **entry_columns(word.lemma, uses, group, nearest, self._thesaurus, self._options.examples),
        )

    def unattested(
        self, typed: str, word: Candidates, within: ClassUses, expected: Expected
    ) -> Iterator[Finding]:
        uses = within.uses
        shares = listed_shares(uses, unlisted_by_use(within.groups), expected)
        in_class = expected.classes[:, WORD_CLASSES.index(within.word_class)]
        prior = expected.shares * in_class / max(1e-9, expected.shares @ in_class)
        for place in np.flatnonzero(prior >= _EXPECTED).tolist():
            extent = measures.extent(float(shares[place]), len(uses.sample), uses.sample.total)
            if extent["high"] < _UNATTESTED:
                columns: dict[str, Any] = {
                    "score": float(prior[place]),
                    "pos": within.word_class,
                    "examples": "[]",
                }
                yield Finding(
                    self._language, typed, kind="unattested sense", **columns | extent | _sense(word, place)
                )


def _may_be_misread(word: Candidates, suspect: Suspect, forms: Sequence[str], classes: Array) -> bool:
    """Whether the uses may be those of another word, or of another class than the encoder's.

    A lemmatiser takes Swedish vann for a form of vanna, and the encoder takes "presiding" for an adjective.
    """
    lemma = word.lemma.lower()
    word_class = suspect.within.word_class
    counts = Counter(map(str.lower, forms))
    has_one_form = max(counts.values()) >= _ONE_FORM * len(forms)
    if not classes[word.lexicon.entry_tags[word.entries], WORD_CLASSES.index(word_class)].any():
        return word_class in ("a", "r") or has_one_form
    rivals = (near.lemma.split()[0].lower() for near in suspect.nearest[:2])
    has_twin = any(SequenceMatcher(None, lemma, rival).ratio() >= _SPELLED_ALIKE for rival in rivals)
    return lemma not in counts and (has_twin or (has_one_form and not next(iter(counts)).startswith(lemma)))


def _sense(word: Candidates, place: int) -> dict[str, Any]:
    synset = word.senses[place : place + 1]
    return {"sense": word.lexicon.ids[synset[0]], "gloss": word.lexicon.shown_glosses(synset)[0]}
