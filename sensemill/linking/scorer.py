"""Gives each use its likeliest listed sense, and the probability that it has none of them."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from sensemill.adagram.model import Model
from sensemill.lexicons import Lexicon
from sensemill.linking.best import Best
from sensemill.linking.examples import Sample
from sensemill.linking.inventory import Inventory, Target, as_words
from sensemill.linking.linker import Linker, Links, with_false_sense
from sensemill.linking.options import Score, ScoreOptions
from sensemill.linking.space import WIDTH
from sensemill.resources.arrays import Array, starts_of
from sensemill.resources.store import Store
from sensemill.tables.records import Use, Word
from sensemill.text import Corpus
from sensemill.vectors import Vectors

_WORDS_AT_ONCE = 256
_USES_AT_ONCE = 4096

Weigh = Callable[[Array, Array], Array]
"""From one word's contexts and their posteriors to the probability of each sense, and lastly of none."""


class Weighed(NamedTuple):
    """A sample of a word's uses. Rows are uses, and columns `senses` (synsets) followed by none of them."""

    status: str
    senses: Array
    sample: Sample
    posteriors: Array  # of the model's slots
    probabilities: Array


class Scorer:
    """With `corpora`, `best` also judges a use by the similar uses there. Pretrained `vectors` help it too."""

    def __init__(
        self,
        lexicon: Lexicon,
        model: Model,
        options: ScoreOptions | None = None,
        *,
        vectors: Vectors | None = None,
        corpora: Sequence[Corpus] = (),
        store: Store | None = None,
    ):
        options = options or ScoreOptions()
        self.lexicon, self.model = lexicon, model
        self.linker = Linker(lexicon, model, options, vectors=vectors, corpora=corpora, store=store)
        self._inventory = Inventory(lexicon, model, options.listed)

    def listing(self, listed: Mapping[str, Sequence[str]]) -> Self:
        """The same scorer with other `listed` senses."""
        scorer = copy.copy(self)
        scorer._inventory = Inventory(self.lexicon, self.model, listed)
        return scorer

    def score(self, uses: Sequence[Use]) -> list[Score]:
        """A row for each use, in order."""
        groups = defaultdict(list)
        for place, use in enumerate(uses):
            groups[use.word, use.pos].append(place)
        targets = self._inventory.targets([Word(*word) for word in groups])
        contexts = self.model.contexts(uses, WIDTH)
        language, scores = self.lexicon.language, dict[int, Score]()
        for ((word, _), listed), target, weigh in zip(
            groups.items(), targets, self._weighers(targets), strict=True
        ):
            if not weigh:
                scores |= dict.fromkeys(listed, Score(language, word, _why_not(target)))
                continue
            places, senses = np.array(listed), self.lexicon.ids.take(target.senses)
            ids = contexts.ids[places]
            posteriors, probabilities = self._weighed(target, weigh, ids)
            for place, informed, sense, unlisted, probability, slot, start, end in zip(
                listed,
                ((ids >= 0) & (ids != target.id)).any(axis=1).tolist(),
                probabilities[:, :-1].argmax(axis=1).tolist(),
                probabilities[:, -1].tolist(),
                probabilities[:, :-1].max(axis=1).tolist(),
                posteriors.argmax(axis=1).tolist(),
                contexts.starts[places].tolist(),
                contexts.ends[places].tolist(),
                strict=True,
            ):
                if informed:
                    row = Score(
                        language, word, "ok", senses[sense], unlisted, probability, slot + 1, start, end
                    )
                elif start < 0:
                    row = Score(language, word, "not_in_text")
                else:
                    row = Score(language, word, "no_context", start=start, end=end)
                scores[place] = row
        return [scores[place] for place in range(len(uses))]

    def weigh_corpus(self, words: Sequence[str | Word], limit: int = 400) -> Iterator[Weighed]:
        """For each word, up to about `limit` of its uses in the corpora. Senses are taken as equally common."""
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batch = as_words(words[start : start + _WORDS_AT_ONCE])
            targets = self._inventory.targets(batch)
            samples = self.linker.concordance.sample(self._inventory.lemmas([w.word for w in batch]), limit)
            for target, weigh, sample in zip(targets, self._weighers(targets), samples, strict=True):
                if weigh and sample.total:
                    yield Weighed("ok", target.senses, sample, *self._weighed(target, weigh, sample.contexts))
                else:
                    status = "too_rare" if weigh else _why_not(target)
                    nothing = np.empty((0, len(target.senses) + 1))
                    yield Weighed(status, target.senses, sample, self.model.priors[:0], nothing)

    def _weighed(self, target: Target, weigh: Weigh, contexts: Array) -> tuple[Array, Array]:
        posteriors = self.model.posteriors(np.full(len(contexts), target.id), self.model.windows(contexts))
        parts = [slice(start, start + _USES_AT_ONCE) for start in range(0, len(contexts), _USES_AT_ONCE)]
        return posteriors, np.concatenate([weigh(contexts[part], posteriors[part]) for part in parts]).clip(
            0, 1
        )

    def _weighers(self, targets: Sequence[Target]) -> Iterator[Weigh | None]:
        best = self.linker.best
        for start in range(0, len(targets), _WORDS_AT_ONCE):
            batch = targets[start : start + _WORDS_AT_ONCE]
            if not best:
                yield from (partial(_by_links, links) if links else None for links in self.linker.links(batch))
                continue
            usable = [target for target in batch if target.status == "ok"]
            bounds = starts_of([len(target.senses) for target in usable])[1:]
            described = zip(np.split(best.sense_vectors(usable), bounds), best.peers(usable), strict=False)
            for target in batch:
                yield self._directly(best, target, *next(described)) if target.status == "ok" else None

    def _directly(self, best: Best, target: Target, senses: Array, peers: Array) -> Weigh | None:
        corrected, profile = self.linker.corrections.of(target), best.profile(target.id, senses, peers)

        def weigh(contexts: Array, posteriors: Array) -> Array:
            probabilities = with_false_sense(best.logits(profile, contexts, posteriors))
            probabilities *= 1 - posteriors[:, list(corrected)].sum(axis=1, keepdims=True)
            for slot, place in corrected.items():
                probabilities[:, place] += posteriors[:, slot]
            return probabilities

        return weigh if senses.any() or len(corrected) == (self.model.rows[target.id] >= 0).sum() else None


def _by_links(links: Links, contexts: Array, posteriors: Array) -> Array:
    """The paper's equation 3. The false sense's column is 1 minus the others, without the rounding."""
    return posteriors[:, links.slots] @ links.probabilities


def _why_not(target: Target) -> str:
    return "no_vector" if target.status == "ok" else target.status
