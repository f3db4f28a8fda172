"""The senses of one's own corpus, as the encoder reads a sample of each word's uses."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from sensemill.arrays import Array
from sensemill.encoders.encoder import Encoder
from sensemill.evidence.candidates import Candidates
from sensemill.evidence.census import Census, Count
from sensemill.evidence.expected import Expected, classes_of_tags
from sensemill.evidence.intervals import interval
from sensemill.evidence.prior.choosing import prior_for
from sensemill.evidence.prior.senses import Shares, WordSenses
from sensemill.lexicons import LexiconSource
from sensemill.mfs.job import MfsOptions
from sensemill.progress import counted
from sensemill.records import Word, packed_examples
from sensemill.resources.store import Store
from sensemill.scoring.scorer import Scorer
from sensemill.text import Corpus
from sensemill.vectors import Vectors

if TYPE_CHECKING:
    from sensemill.adagram.model import Model

_FEWEST_FOR_UNLISTED = 20  # uses; a share among fewer would be taken for a finding


class CorpusShares:
    """Starts from the lexicon's shares, and keeps them for a word that the corpora lack. A model helps."""

    def __init__(
        self,
        lexicon: LexiconSource,
        vectors: Vectors,
        options: MfsOptions,
        encoder: Encoder,
        model: "Model | None",
        corpora: Sequence[Corpus],
        store: Store,
    ):
        scorer = Scorer.for_corpora(lexicon, vectors, model, corpora, options, store).reading(
            encoder, options.judged
        )
        self._examples = options.examples
        self._census = Census(scorer.survey(vectors))
        self._prior = prior_for(lexicon, [vectors], store, blind=options.blind)

    def shares(self, batch: WordSenses) -> Shares:
        prior = self._prior.shares(batch)
        shares = prior.probabilities.copy()
        bases = list(prior.bases)
        unlisted: list[float | None] = [None] * len(bases)
        uses: list[int | None] = [None] * len(bases)
        bounds = np.full((len(batch), 2), np.nan)
        examples = [""] * len(batch)
        for entry, count in enumerate(self._counts(batch, prior)):
            uses[entry] = count.uses
            if not count.uses:
                continue
            shares[batch.of(entry)] = count.shares
            bases[entry] = counted(count.uses, "corpus use")
            if count.examples:
                examples[batch.of(entry)] = map(packed_examples, count.examples)
            if count.uses < count.total:
                bases[entry] += f" of about {count.total:,}"
            if len(count.shares) > 1:
                bounds[batch.of(entry)] = np.column_stack(interval(count.shares, count.uses))
            if count.uses >= _FEWEST_FOR_UNLISTED:
                unlisted[entry] = count.unlisted
        explain = explaining(batch, prior, bases)
        return Shares(
            shares, bases, explain, {}, unlisted, uses, bounds, divisions(batch, shares, uses), examples
        )

    def _counts(self, batch: WordSenses, prior: Shares) -> list[Count]:
        """An entry that several words lead to is counted once."""
        lexicon = batch.lexicon
        entries, firsts, places = np.unique(batch.entries, return_index=True, return_inverse=True)
        lemmas = lexicon.terms.take(lexicon.entry_terms[entries])
        own = lexicon.synsets_of(list(map(Word, lemmas)), any_case=lexicon.whole)
        classes = classes_of_tags(lexicon)[lexicon.entry_tags[entries]]
        words = []
        expected = []
        for row, senses in enumerate(map(batch.of, firsts.tolist())):
            synsets = batch.synsets[senses]
            words.append(Candidates(lexicon, lemmas[row], synsets, np.union1d(own[row], synsets)))
            expected.append(Expected(prior.probabilities[senses], np.tile(classes[row], (len(synsets), 1))))
        counts = list(self._census.counts(words, expected, self._examples))
        return [counts[place] for place in places.tolist()]


def divisions(batch: WordSenses, shares: Array, uses: Sequence[int | None]) -> list[str]:
    """The column `shares` of each entry."""
    ids = batch.lexicon.ids.take(batch.synsets)
    found = []
    for entry, count in enumerate(uses):
        own = batch.of(entry)
        pairs = sorted(zip(ids[own], shares[own].round(4).tolist(), strict=True), key=lambda pair: -pair[1])
        found.append(json.dumps(dict(pairs), ensure_ascii=False) if count else "")
    return found


def explaining(batch: WordSenses, prior: Shares, bases: Sequence[str]) -> Callable[[int], str]:
    """Gives the reasons for a sense's share in a corpus."""

    def explain(sense: int) -> str:
        entry = batch.owners[sense]
        if bases[entry] == prior.bases[entry]:
            return f"too few uses in the corpus; {prior.explain(sense)}"
        return f"{bases[entry]} moved it from {prior.probabilities[sense]:.2f}; {prior.explain(sense)}"

    return explain
