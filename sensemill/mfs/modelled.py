"""The senses of a model's text: by its linked prototypes or, with no encoder, by its scores of a corpus."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensemill.adagram.exports import as_vectors
from sensemill.adagram.model import Model
from sensemill.arrays import Array
from sensemill.encoders.encoder import Encoder
from sensemill.evidence.intervals import interval
from sensemill.evidence.options import PrototypeOptions
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.prior.senses import Shares, WordSenses
from sensemill.evidence.prototypes import Prototypes, for_scoring, why_unjudged
from sensemill.evidence.targets import FEWEST_USES
from sensemill.lexicons import LexiconSource
from sensemill.mfs.corpus import divisions, explaining
from sensemill.mfs.job import MfsOptions
from sensemill.progress import counted
from sensemill.records import Word
from sensemill.resources.store import Store
from sensemill.scoring.scorer import Scorer
from sensemill.text import Corpus
from sensemill.vectors import Vectors

_SAMPLED = 300  # uses; the sampling error of a share is then under 3 points
# The scorer errs alike on all uses of a word, so its odds are softened and EM is stopped early.
_SOFTENING = 0.6
_ROUNDS = 2
_PRIOR_USES = 10  # as many as the prior is worth beside tag counts


class _Counted(NamedTuple):
    """Rows are uses or prototypes, each standing for `uses` uses. Columns are `senses`, then none of them."""

    status: str
    senses: Sequence[str] = ()
    probabilities: Array = np.empty((0, 1))
    uses: Array = np.empty(0)
    basis: str = ""


class ModelShares:
    """Shares in a corpus. `best` starts from the lexicon's, and keeps them for a word too rare to judge.

    `paper` only counts: prototypes' priors times their links, or the uses' scores.
    """

    def __init__(
        self,
        lexicon: LexiconSource,
        vectors: Vectors,
        options: MfsOptions,
        encoder: Encoder | None,
        model: Model,
        corpora: Sequence[Corpus],
        store: Store,
    ):
        linking = PrototypeOptions(method=options.method, corrections=options.corrections)
        # The links leave the prior out, since the count below starts from it.
        self._prototypes = Prototypes(
            lexicon,
            model,
            linking,
            vectors=for_scoring(vectors),
            corpora=corpora,
            encoder=encoder,
            store=store,
        )
        self._scorer = Scorer.with_model(self._prototypes)
        self._count = self._scored_uses if corpora else self._linked_prototypes
        self._prior = None
        if options.method == "best":
            self._prior = prior_for(lexicon, [vectors, as_vectors(model, store)], store, blind=options.blind)

    def shares(self, batch: WordSenses) -> Shares:
        prior = self._prior.shares(batch) if self._prior else _even(batch)
        shares = prior.probabilities.copy()
        bases = list(prior.bases)
        unanswered = {}
        unlisted: list[float | None] = [None] * len(batch.entries)
        uses: list[int | None] = [None] * len(batch.entries)
        bounds = np.full((len(batch), 2), np.nan)
        # A model has no parts of speech, so a lemma's uses are shared among all of its entries.
        terms, lemmas = np.unique(batch.lexicon.entry_terms[batch.entries], return_inverse=True)
        entries = np.split(np.argsort(lemmas, kind="stable"), np.bincount(lemmas).cumsum()[:-1])
        words = [Word(lemma) for lemma in batch.lexicon.terms.take(terms)]
        ids = batch.lexicon.ids.take(batch.synsets)
        for own, count in zip(entries, self._count(words), strict=True):
            columns = {id: column for column, id in enumerate(count.senses)}
            for entry in own.tolist():
                senses = batch.of(entry)
                if count.status != "ok":
                    if not self._prior and batch.sizes[entry] > 1:
                        unanswered[entry] = count.status
                    continue
                probabilities = count.probabilities[:, [columns.get(id, 0) for id in ids[senses]]]
                shares[senses] = self._updated(shares[senses], probabilities, count.uses)
                bases[entry] = count.basis
                uses[entry] = seen = max(1, round(count.uses.sum()))
                bounds[senses] = np.column_stack(interval(shares[senses], seen))
                if seen >= FEWEST_USES:
                    unlisted[entry] = float(np.average(count.probabilities[:, -1], weights=count.uses))

        explain = explaining(batch, prior, bases)
        return Shares(
            shares, bases, explain, unanswered, unlisted, uses, bounds, divisions(batch, shares, uses)
        )

    def _updated(self, prior: Array, probabilities: Array, uses: Array) -> Array:
        probabilities = np.maximum(probabilities.astype(np.float64), 1e-30)
        if not self._prior:
            return uses @ probabilities / (uses @ probabilities).sum()
        # A use counts as far as it belongs to this entry at all.
        weights = uses * probabilities.sum(axis=1)
        likelihoods = probabilities**_SOFTENING
        shares = prior
        for _ in range(_ROUNDS):
            posteriors = likelihoods * shares
            counts = weights / posteriors.sum(axis=1) @ posteriors + _PRIOR_USES * prior
            shares = counts / counts.sum()
        return shares

    def _scored_uses(self, words: list[Word]) -> Iterator[_Counted]:
        for candidates, sample, weighed in self._scorer.weigh_corpus(words, _SAMPLED):
            count = len(weighed.probabilities)
            basis = counted(count, "corpus use")
            if count < sample.total:
                basis += f" of {sample.total:,}"
            too_rare = weighed.status == "ok" and count < FEWEST_USES and not self._prior
            senses = candidates.lexicon.ids.take(candidates.senses)
            yield _Counted(
                "too_rare" if too_rare else weighed.status, senses, weighed.probabilities, np.ones(count), basis
            )

    def _linked_prototypes(self, words: list[Word]) -> Iterator[_Counted]:
        targets = self._prototypes.targets(words)
        for target, links in zip(targets, self._prototypes.links(targets), strict=True):
            if not links:
                yield _Counted(why_unjudged(target))
                continue
            total = int(self._prototypes.model.frequencies[target.id])
            uses = links.priors.astype(np.float64) * min(total, _SAMPLED)
            senses = target.lexicon.ids.take(target.senses)
            yield _Counted("ok", senses, links.probabilities, uses, f"prototypes of {total:,} corpus uses")


def _even(batch: WordSenses) -> Shares:
    return Shares(
        1 / batch.sizes[batch.owners], [""] * len(batch.entries), lambda sense: "all senses start even"
    )
