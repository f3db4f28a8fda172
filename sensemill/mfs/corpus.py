"""The senses of one's own corpus, from its scored uses or from a model's linked prototypes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensemill import progress
from sensemill.adagram import Model, load_model, train
from sensemill.lexicons import Lexicon
from sensemill.linking.api import corpora_for
from sensemill.linking.inventory import FEWEST_USES
from sensemill.linking.options import ScoreOptions
from sensemill.linking.scorer import Scorer
from sensemill.mfs.batch import Batch, Shares
from sensemill.mfs.best import Best
from sensemill.mfs.options import MfsOptions
from sensemill.mfs.tables import TABLES
from sensemill.resources.arrays import Array
from sensemill.resources.resource import Builder
from sensemill.resources.store import Ref, Store
from sensemill.tables.records import Word
from sensemill.text import Corpus, load_corpus
from sensemill.vectors import Vectors, load_vectors

_SAMPLED = 300
# The scorer errs alike on all uses of a word, so its odds are softened and EM is stopped early.
_SOFTENING = 0.6
_ROUNDS = 2
_PRIOR_USES = 10


class _Evidence(NamedTuple):
    """Rows are uses or prototypes, each standing for `uses` uses. Columns are `senses`, then none of them."""

    status: str
    senses: Array = np.empty(0, int)
    probabilities: Array = np.empty((0, 1))
    uses: Array = np.empty(0)
    basis: str = ""


def model_and_corpora(
    model: Model | Ref | None, corpus: Ref | Sequence[Ref] | None, lexicon: Lexicon, store: Store
) -> tuple[Model, list[Corpus]]:
    """Open what a user named. A corpus that comes without a model has one trained on it, once."""
    if model:
        opened = (
            model if isinstance(model, Model) else load_model(model, language=lexicon.language, store=store)
        )
        return opened, corpora_for(opened, corpus or [], store)
    text = load_corpus(corpus or [], language=lexicon.language, lexicon=lexicon, store=store)

    def write(builder: Builder) -> None:
        progress.notice(
            "No --model is given, so one is trained on the corpus; a small corpus needs a ready one"
        )
        trained = train(text, threads=1, store=store)  # one thread gives the same model on every machine
        builder.meta.update(
            title=f"choice of model for {text.resource.meta['title']}", model=trained.resource.id
        )

    chosen = store.build(TABLES, ["model", text.resource.id], write).meta["model"]
    return load_model(chosen, store=store) if chosen in store else train(text, threads=1, store=store), [text]


class OwnCorpus:
    """`best` starts from the lexicon's shares, and keeps them for a word that is too rare to judge.

    `paper` only counts: prototypes' priors times their links, or the uses' scores.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        vectors: Vectors,
        options: MfsOptions,
        model: Model,
        corpora: Sequence[Corpus],
        store: Store,
    ):
        # Multilingual vectors, which name no language, make the scorer worse.
        pretrained = vectors if vectors.language else None
        scoring = ScoreOptions(method=options.method, corrections=options.corrections)
        self._scorer = Scorer(lexicon, model, scoring, vectors=pretrained, corpora=corpora, store=store)
        self._evidence = self._scored_uses if corpora else self._linked_prototypes
        self._priors = []
        if options.method == "best":
            own = load_vectors(model.resource, store=store)
            self._priors = [Best(lexicon, table, options, store) for table in (vectors, own)]

    def shares(self, batch: Batch) -> Shares:
        prior = self._prior(batch)
        shares, bases, unanswered = prior.probabilities.copy(), list(prior.bases), {}
        unlisted: list[float | None] = [None] * len(batch.entries)
        # The corpus has no parts of speech, so a lemma's uses are shared among all of its entries.
        terms, lemmas = np.unique(batch.lexicon.entry_terms[batch.entries], return_inverse=True)
        entries = np.split(np.argsort(lemmas, kind="stable"), np.bincount(lemmas).cumsum()[:-1])
        words = [Word(lemma) for lemma in batch.lexicon.terms.take(terms)]
        for own, evidence in zip(entries, self._evidence(words), strict=True):
            for entry in own.tolist():
                senses = batch.of(entry)
                if evidence.status != "ok":
                    if not self._priors and batch.sizes[entry] > 1:
                        unanswered[entry] = evidence.status
                    continue
                columns = evidence.probabilities[
                    :, (batch.synsets[senses, None] == evidence.senses).argmax(axis=1)
                ]
                shares[senses] = self._updated(shares[senses], columns, evidence.uses)
                bases[entry] = evidence.basis
                if round(evidence.uses.sum()) >= FEWEST_USES:
                    unlisted[entry] = float(np.average(evidence.probabilities[:, -1], weights=evidence.uses))

        def explain(sense: int) -> str:
            entry = batch.owners[sense]
            if bases[entry] == prior.bases[entry]:
                return f"too few uses in the corpus; {prior.explain(sense)}"
            return f"{bases[entry]} moved it from {prior.probabilities[sense]:.2f}; {prior.explain(sense)}"

        return Shares(shares, bases, explain, unanswered, unlisted)

    def _prior(self, batch: Batch) -> Shares:
        if not self._priors:
            even = 1 / batch.sizes[batch.owners]
            return Shares(even, [""] * len(batch.entries), lambda sense: "all senses start even")
        return self._priors[0].shares_from(
            np.mean([best.groups(batch) for best in self._priors], axis=0), batch
        )

    def _updated(self, prior: Array, probabilities: Array, uses: Array) -> Array:
        probabilities = np.maximum(probabilities.astype(np.float64), 1e-30)
        if not self._priors:
            return uses @ probabilities / (uses @ probabilities).sum()
        # A use counts as far as it belongs to this entry at all.
        weights, likelihoods, shares = uses * probabilities.sum(axis=1), probabilities**_SOFTENING, prior
        for _ in range(_ROUNDS):
            posteriors = likelihoods * shares
            counts = weights / posteriors.sum(axis=1) @ posteriors + _PRIOR_USES * prior
            shares = counts / counts.sum()
        return shares

    def _scored_uses(self, words: list[Word]) -> Iterator[_Evidence]:
        for status, senses, sample, _, probabilities in self._scorer.weigh_corpus(words, _SAMPLED):
            count = len(probabilities)
            basis = f"{count} corpus use{'s' * (count > 1)}" + f" of {sample.total:,}" * (count < sample.total)
            too_rare = status == "ok" and count < FEWEST_USES and not self._priors
            yield _Evidence("too_rare" if too_rare else status, senses, probabilities, np.ones(count), basis)

    def _linked_prototypes(self, words: list[Word]) -> Iterator[_Evidence]:
        linker, model = self._scorer.linker, self._scorer.model
        targets = linker.inventory.targets(words)
        for target, links in zip(targets, linker.links(targets), strict=True):
            if not links:
                yield _Evidence("no_vector" if target.status == "ok" else target.status)
                continue
            total = int(model.frequencies[target.id])
            uses = model.priors[target.id, links.slots].astype(np.float64) * min(total, _SAMPLED)
            yield _Evidence(
                "ok", target.senses, links.probabilities, uses, f"prototypes of {total:,} corpus uses"
            )
