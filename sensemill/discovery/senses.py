"""Findings about a listed word: prototypes that fit none of its senses, and senses that nothing fits."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sensemill.discovery import evidence, suggestions
from sensemill.discovery.signs import SignReader
from sensemill.linking.inventory import Target
from sensemill.linking.linker import Links
from sensemill.linking.options import DiscoverOptions, Finding
from sensemill.linking.scorer import Scorer, Weighed
from sensemill.linking.space import Space
from sensemill.resources.arrays import Array
from sensemill.vectors.vectors import unit

SAMPLED = 300
_SAME_MEANING = 0.5  # the cosine above which two unlinked prototypes make one finding
_USES_TO_MISS_A_SENSE = 200
_UNATTESTED = 0.05  # the interval of an unattested sense's share lies below this
_UNATTESTED_WEIGHT = 0.1
DEBUG = {}


class Case(NamedTuple):
    """A word with its links, and with its uses if there is a corpus."""

    word: str
    target: Target
    links: Links
    uses: Weighed | None


class SenseFinder:
    def __init__(self, scorer: Scorer, space: Space, signs: SignReader, options: DiscoverOptions):
        self._lexicon, self._model, self._linker = scorer.lexicon, scorer.model, scorer.linker
        self._space, self._signs, self._options = space, signs, options

    def worth_reading(self, target: Target, links: Links) -> bool:
        """Whether the links leave anything to check against the corpus."""
        return bool(self._unlinked(target, links) or self._unchosen(target, links))

    def missing(self, case: Case, rejected: Sequence[int]) -> Iterator[Finding]:
        """A finding for each group of like prototypes that link to nothing, unless it has a `rejected` slot."""
        links = case.links
        vectors = self._space.prototypes(self._model.rows[case.target.id, links.slots])
        waiting = self._unlinked(case.target, links)
        while waiting:
            group = [
                row
                for row in waiting
                if row == waiting[0] or vectors[row] @ vectors[waiting[0]] > _SAME_MEANING
            ]
            waiting = [row for row in waiting if row not in group]
            if not np.isin(links.slots[group], rejected).any() and (
                found := self._missing(case, group, vectors)
            ):
                yield found

    def unattested(self, case: Case) -> Iterator[Finding]:
        target, links = case.target, case.links
        priors = self._model.priors[target.id, links.slots]
        total = case.uses.sample.total if case.uses else int(self._model.frequencies[target.id])
        if total < max(_USES_TO_MISS_A_SENSE, self._options.min_uses):
            return
        for place in self._unchosen(target, links):
            if case.uses:
                chosen = case.uses.probabilities.argmax(axis=1)
                extent = evidence.extent(float(np.mean(chosen == place)), len(chosen), total)
            else:
                extent = evidence.extent(
                    float(priors @ links.probabilities[:, place]), min(total, SAMPLED), total
                )
            if extent["high"] < _UNATTESTED:
                yield Finding(
                    self._lexicon.language,
                    case.word,
                    kind="unattested sense",
                    score=_UNATTESTED_WEIGHT
                    * (1 - extent["high"] / _UNATTESTED)
                    * evidence.support(total / 100),
                    examples="[]",
                    **extent,
                    **self._sense(target, place),
                )

    def _unlinked(self, target: Target, links: Links) -> list[int]:
        """The rows of `links` whose likeliest sense is the false one, commonest first."""
        priors, false = self._model.priors[target.id, links.slots], len(target.senses)
        unlinked = (links.probabilities.argmax(axis=1) == false) & links.described.all()
        return [row for row in np.argsort(-priors, kind="stable").tolist() if unlinked[row]]

    def _unchosen(self, target: Target, links: Links) -> list[int]:
        """The senses with no prototype. That means nothing where there are fewer prototypes than senses."""
        uses = self._model.frequencies[target.id] * self._model.priors[target.id, links.slots]
        if (uses >= self._options.min_uses).sum() < len(target.senses) or min(links.chosen) == len(
            target.senses
        ):
            return []
        return [place for place in np.flatnonzero(links.described).tolist() if place not in links.chosen]

    def _missing(self, case: Case, group: list[int], vectors: Array) -> Finding | None:
        target, links, model = case.target, case.links, self._model
        nearest = links.nearest[group[0]]
        near = model.owners[nearest[nearest >= 0]]
        neighbours = [*dict.fromkeys(model.words.take(near))]
        if case.uses:
            sample, posteriors = case.uses.sample, case.uses.posteriors
            members = np.flatnonzero(np.isin(posteriors.argmax(axis=1), links.slots[group]))
            extent = evidence.extent(len(members) / len(posteriors), len(posteriors), sample.total)
        else:
            total = int(model.frequencies[target.id])
            share = min(1.0, float(model.priors[target.id, links.slots[group]].sum()))
            extent = evidence.extent(share, min(total, SAMPLED), total)
        if extent["uses"] < self._options.min_uses:
            return None
        unlisted, places, examples = float(links.probabilities[group[0], -1]), extent["uses"] / 2, []
        if case.uses:
            concordance, scores = self._linker.concordance, case.uses.probabilities[members, -1]
            signs = self._signs.of_uses(
                model.words[target.id], concordance.sentences(sample, evidence.spread(members))
            )
            places = evidence.places_of(sample, members)
            typical = (
                self._space.contexts(sample.contexts[members], np.full(len(members), target.id))
                @ vectors[group[0]]
            )
            examples = concordance.best(
                sample, members[np.argsort(-typical * scores, kind="stable")], self._options.examples
            )
            unlisted = (unlisted + float(scores.mean())) / 2
        else:
            signs = self._signs.of_neighbours(case.word, neighbours)
        if signs.listed >= 0.5:
            return None
        kind = signs.kind("missing sense")
        linked = [row for row, place in enumerate(links.chosen) if place < len(target.senses)]
        apart = 1 - max(0.0, float((vectors[linked] @ vectors[group[0]]).max())) if linked else 0.4
        agreement = float(np.linalg.norm(unit(self._space.words[near]).mean(axis=0))) ** 2 if len(near) else 0
        score = unlisted * apart * min(1, 2 * agreement) * evidence.support(places)
        score *= evidence.KIND_WEIGHTS.get(kind, signs.plain * (1 - signs.formulaic / 2))
        DEBUG[case.word, int(links.slots[group[0]]) + 1] = (unlisted, apart, agreement, places, *signs)
        suggestion = suggestions.common_hypernym(self._lexicon, neighbours, target.own)
        return Finding(
            self._lexicon.language,
            case.word,
            kind=kind,
            prototype=int(links.slots[group[0]]) + 1,
            score=score,
            neighbours=self._linker.shown_neighbours(nearest),
            examples=evidence.as_json(examples),
            **extent,
            **self._sense(target, int(links.probabilities[group[0], :-1].argmax())),
            **suggestions.described(self._lexicon, suggestion if kind in ("missing sense", "name") else None),
        )

    def _sense(self, target: Target, place: int) -> dict[str, Any]:
        synset = target.senses[place : place + 1]
        return {"sense": self._lexicon.ids[synset[0]], "gloss": self._lexicon.shown_glosses(synset)[0]}
