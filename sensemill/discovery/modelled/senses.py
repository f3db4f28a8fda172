"""Findings about a listed word: prototypes that fit none of its senses, and senses that nothing fits."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.discovery import measures
from sensemill.discovery.entries import suggested
from sensemill.discovery.job import DiscoverOptions, Finding
from sensemill.discovery.modelled import suggestions
from sensemill.discovery.modelled.vicinity import Vicinity
from sensemill.discovery.signs import SignReader, Signs
from sensemill.evidence.prototypes import Links, Prototypes
from sensemill.evidence.targets import Target
from sensemill.evidence.weighing import against_false_sense
from sensemill.records import Use, Word, packed_examples
from sensemill.scoring.scorer import WeighedSample

SAMPLED = 200  # uses; with none of a sense among them, its share is below 2%
# The rest were set by reading ranked lists; docs/linking-methods.md says which.
_FITS = 0.4  # the log-odds against the false sense from which a sense fits a prototype
_FITS_WELL = 3.0  # a lead of so many log-odds over the unlinked prototype gives the full contrast
_UNANCHORED = 0.15  # the contrast when no prototype fits, since the description may be at fault
_FAINTEST = 0.03  # a finding that scores less is dropped
_SAME_MEANING = 0.5  # the cosine above which two unlinked prototypes make one finding
_TOPICAL_CLASSES = {"n": 1.0, "": 1.0, "v": 0.6}  # how likely a new topic is to be a new meaning
_OTHER_CLASSES = 0.4  # an adjective or adverb keeps its meaning from one topic to the next
_BY_LENGTH = (6, 14), (1, 0.3)  # letters, and their weights: long words have few senses
_AMONG_NAMES = 0.8  # what a finding loses if all its nearest words are names or numbers
_WITH_KIN = 0.4  # among its own relatives, a word is likely to mean what it is listed for
_DERIVED = 0.4  # a sense defined by its own stem covers whatever the stem does
_STEM = 4  # letters
_USES_TO_MISS_A_SENSE = 200  # with fewer, a sense may be absent by chance
_UNATTESTED = 0.05  # the interval of an unattested sense's share lies below this
_UNATTESTED_WEIGHT = 0.1  # an absence says less than a presence


class Case(NamedTuple):
    """A word's links, with what they leave open, and with its uses if there is a corpus."""

    word: str
    target: Target
    links: Links
    odds: Array  # by prototype and sense: the log-odds against the false sense
    unlinked: list[int]  # rows of `links`, commonest first
    unchosen: list[int]  # places of senses
    uses: WeighedSample | None = None


class _Support(NamedTuple):
    """What a group of prototypes' uses show."""

    unlisted: float
    places: float
    signs: Signs
    examples: list[Use]


class UnlinkedFinder:
    """Turns what a word's links leave open into findings."""

    def __init__(self, prototypes: Prototypes, vicinity: Vicinity, signs: SignReader, options: DiscoverOptions):
        self._prototypes = prototypes
        self._lexicon = prototypes.lexicon.at_hand
        self._model = prototypes.model
        self._vicinity = vicinity
        self._space = vicinity.space
        self._signs = signs
        self._options = options

    def case(self, word: str, target: Target, links: Links) -> Case | None:
        """None if the links leave nothing to check against a corpus."""
        odds = against_false_sense(links.probabilities)
        priors = links.priors
        fits = odds >= _FITS
        uses = self._model.frequencies[target.id] * priors
        # A sense that nothing describes could be the very one that seems to be missing.
        loose = ~fits.any(axis=1) & (uses >= self._options.min_uses / 2) & links.described.all()
        unlinked = [row for row in np.argsort(-priors, kind="stable").tolist() if loose[row]]
        # With fewer prototypes than senses, some sense must go without.
        enough = fits.any() and (uses >= self._options.min_uses).sum() >= len(target.senses)
        unchosen = np.flatnonzero(~fits.any(axis=0) & links.described & enough).tolist()
        if not (unlinked or unchosen) or not self._signs.could_be_entry(word):
            return None
        return Case(word, target, links, odds, unlinked, unchosen)

    def missing(self, case: Case, rejected: Sequence[int]) -> Iterator[Finding]:
        """A finding for each group of like prototypes that link to nothing, unless one is `rejected`."""
        vectors = self._space.prototypes(self._model.rows[case.target.id, case.links.slots])
        waiting = case.unlinked
        while waiting:
            first, *others = waiting
            group = [first, *(row for row in others if vectors[row] @ vectors[first] > _SAME_MEANING)]
            waiting = [row for row in others if row not in group]
            slots = case.links.slots[group]
            if case.uses:
                extent = self._extent(case, len(_members(case.uses, slots)) / len(case.uses.sample))
            else:
                extent = self._extent(case, self._model.priors[case.target.id, slots].sum())
            if extent["uses"] >= self._options.min_uses and not np.isin(slots, rejected).any():
                yield from self._missing(case, group, vectors[first], extent)

    def unattested(self, case: Case) -> Iterator[Finding]:
        for place in case.unchosen:
            if case.uses:
                extent = self._extent(case, (case.uses.weighed.probabilities[:, place] > 0.5).mean())
            else:
                extent = self._extent(case, float(case.links.priors @ case.links.probabilities[:, place]))
            if extent["high"] < _UNATTESTED and extent["total"] >= _USES_TO_MISS_A_SENSE:
                score = _UNATTESTED_WEIGHT * (1 - extent["high"] / _UNATTESTED)
                score *= measures.support(extent["total"] / 100)
                columns: dict[str, Any] = {"score": score, "examples": "[]"}
                columns |= extent | self._sense(case.target, place)
                yield Finding(self._lexicon.language, case.word, kind="unattested sense", **columns)

    def _extent(self, case: Case, share: float) -> dict[str, Any]:
        total = case.uses.sample.total if case.uses else int(self._model.frequencies[case.target.id])
        return measures.extent(min(1.0, float(share)), min(total, SAMPLED), total)

    def _missing(
        self, case: Case, group: list[int], vector: Array, extent: dict[str, Any]
    ) -> Iterator[Finding]:
        row = group[0]
        nearest = case.links.nearest[group[0]]
        near = self._model.owners[nearest[nearest >= 0]]
        neighbours = [*dict.fromkeys(self._model.words.take(near))]
        if case.uses:
            support = self._read(case.uses, case.target.id, case.links.slots[group], vector)
        else:
            signs = self._signs.of_neighbours(case.word, neighbours)
            support = _Support(float(case.links.probabilities[row, -1]), extent["uses"] / 2, signs, [])
        if support.signs.listed >= 0.5:
            return
        kind = support.signs.kind("missing sense")
        # If another prototype fits well, the lexicon's description works, and this one's failure means more.
        contrast = np.clip((case.odds.max() - max(0, case.odds[row].max())) / _FITS_WELL, _UNANCHORED, 1)
        score = support.unlisted * contrast * measures.support(support.places) * self._vicinity.agreement(near)
        score *= self._vicinity.specificity(vector)
        if score < _FAINTEST:
            return
        known = self._vicinity.known(case.word)
        score *= measures.weight(kind, support.signs) * self._lexical_weight(case, known, neighbours)
        placed = kind in ("missing sense", "name")
        above = suggestions.common_hypernym(self._lexicon, neighbours, known.own) if placed else None
        yield Finding(
            self._lexicon.language,
            case.word,
            kind=kind,
            prototype=int(case.links.slots[row]) + 1,
            score=float(score),
            neighbours=self._prototypes.shown_neighbours(nearest),
            examples=packed_examples(support.examples),
            **extent,
            **self._sense(case.target, int(case.odds[row].argmax())),
            **suggested(self._lexicon, above),
        )

    def _read(self, uses: WeighedSample, id: int, slots: Array, vector: Array) -> _Support:
        sample = uses.sample
        members = _members(uses, slots)
        unlisted = uses.weighed.probabilities[members, -1]
        contexts = self._prototypes.contexts.of_sample(sample)[members]
        typical = self._space.contexts(contexts, np.full(len(members), id)) @ vector
        ranked = members[np.argsort(-typical * unlisted, kind="stable")]
        return _Support(
            float(unlisted.mean()),
            measures.places_of(sample, members),
            self._signs.of_uses(self._model.words[id], sample.sentences(measures.spread(members))),
            sample.examples(ranked, self._options.examples),
        )

    def _lexical_weight(self, case: Case, known: Target, neighbours: Sequence[str]) -> float:
        """Lower where the lexicon suggests that a new topic brings no new meaning."""
        lexicon = case.target.lexicon
        senses = case.target.senses
        tags = lexicon.entry_tags[lexicon.find([Word(case.target.lemma)]).entries.values]
        weight = max((_TOPICAL_CLASSES.get(lexicon.tags[tag], _OTHER_CLASSES) for tag in tags), default=1)
        weight *= float(np.interp(len(case.word), *_BY_LENGTH))
        above = lexicon.terms.take(lexicon.members.take(lexicon.hypernyms.take(senses).values).values)
        if any(len(word) > 2 and case.word.startswith(word[:-1][:_STEM]) for word in above):
            weight *= _DERIVED
        # Neighbours that are names or numbers mark one story or one table.
        around = self._signs.of_neighbours(case.word, neighbours)
        weight *= 1 - _AMONG_NAMES * min(1, around.name + around.debris)
        return weight * (_WITH_KIN if suggestions.has_kin(self._lexicon, neighbours, known.senses) else 1)

    def _sense(self, target: Target, place: int) -> dict[str, Any]:
        synset = target.senses[place : place + 1]
        return {"sense": target.lexicon.ids[synset[0]], "gloss": target.lexicon.shown_glosses(synset)[0]}


def _members(uses: WeighedSample, slots: Array) -> Array:
    """The places of the uses that belong to these prototypes."""
    assert uses.weighed.slots is not None
    return np.flatnonzero(np.isin(uses.weighed.slots, slots))
