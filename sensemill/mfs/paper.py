"""The cascade of Arora, Bhingardive and Bhattacharyya: add bags of words until one sense stands out."""

from functools import partial
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, Ragged, spans, starts_of
from sensemill.evidence.prior.senses import Senses, Shares, WordSenses
from sensemill.lexicons import Feature, Lexicon, LexiconSource
from sensemill.lexicons.derived import lexicon_tables
from sensemill.lexicons.readings.finder import Readings
from sensemill.mfs.job import MfsOptions
from sensemill.resources.store import Store
from sensemill.vectors import Vectors, unit
from sensemill.vectors.vectors import row_sums

STAGES = ("members", "gloss", "hypernym members", "hypernym gloss")
_BASES = np.array([f"word vectors, up to {stage}" for stage in STAGES], object)


class _Bags(NamedTuple):
    """One stage's words for some of the batch's senses, and which of them the filter kept."""

    lexicon: Lexicon
    senses: Array
    words: Ragged
    kept: Array


def _term_tables(vectors: Vectors, lexicon: Lexicon) -> dict[str, Array]:
    terms = list(lexicon.terms)
    rows = vectors.embed(terms)
    lengths = np.linalg.norm(rows, axis=1)
    rows /= np.where(lengths > 0, lengths, 1)[:, None]
    spellings: dict[str, int] = {}
    caseless = [spellings.setdefault(term.lower(), len(spellings)) for term in terms]
    return {"directions": rows, "lengths": lengths, "caseless": np.array(caseless, np.int32)}


class Cascade:
    """Ranks senses by the cosine between the word and their bags, and fetches no more bags than it needs."""

    def __init__(self, source: LexiconSource, vectors: Vectors, options: MfsOptions, store: Store):
        self._source = source
        self._options = options
        self._tables = lexicon_tables(
            source, "word vectors", partial(_term_tables, vectors), store, [vectors.resource]
        )

    def shares(self, batch: WordSenses) -> Shares:
        tables = self._tables(batch.lexicon)
        terms = batch.lexicon.entry_terms[batch.entries]
        waiting = np.flatnonzero((batch.sizes > 1) & (tables["lengths"][terms] > 0))
        scores = np.full(len(batch), -np.inf)
        stages = np.zeros(len(terms), int)
        margins = np.zeros(len(terms))
        history = []
        places = spans(batch.starts[waiting], batch.sizes[waiting])
        targets = tables["directions"][batch.terms[places]]
        sums = np.zeros_like(targets)
        for feature in Feature:
            if not len(waiting):
                break
            senses = self._fetch(batch, waiting, feature)
            words, kept, added = self._filtered(senses, feature)
            history.append(_Bags(senses.lexicon, places, words, kept))
            sums += added
            scores[places] = np.where(sums.any(axis=1), np.einsum("ij,ij->i", unit(sums), targets), -np.inf)
            stages[waiting] = feature
            margins[waiting] = _margins(senses, scores[places])
            undecided = margins[waiting] <= self._options.margin
            going_on = undecided[senses.owners]
            waiting = waiting[undecided]
            places = places[going_on]
            targets = targets[going_on]
            sums = sums[going_on]

        def explain(sense: int) -> str:
            entry = batch.owners[sense]
            score = f"cosine {scores[sense]:.3f}" if np.isfinite(scores[sense]) else "no score"
            verdict = "decided" if margins[entry] > self._options.margin else "still close"
            head = f"{verdict} after {STAGES[stages[entry]]}, margin {margins[entry]:.3f}; {score}"
            return "; ".join(
                [head, *(_bag_text(bags, sense, n) for n, bags in enumerate(history[: stages[entry] + 1]))]
            )

        scored = np.isfinite(scores)
        answered = (batch.sizes == 1) | np.logical_or.reduceat(scored, batch.starts[:-1])
        # The paper gives no probabilities, and a sharper softmax than this fits SemCor's counts worse.
        # A sense with no score comes last, just behind the worst that has one.
        worst = -batch.top(np.where(scored, -scores, -1))
        return Shares(
            batch.softmax(np.where(scored, scores, worst - 0.01)),
            _BASES[stages].tolist(),
            explain,
            dict.fromkeys(np.flatnonzero(~answered).tolist(), "no_vector"),
        )

    def _fetch(self, batch: WordSenses, waiting: Array, feature: Feature) -> Senses:
        """The waiting entries' senses, in a lexicon that has this feature for them."""
        if feature == Feature.MEMBERS or batch.lexicon is self._source:
            return Senses(batch.lexicon, batch.entries[waiting])
        owners = batch.by_word.owners[waiting]
        asked, rows = np.unique(owners, return_inverse=True)
        words = [batch.words[word] for word in asked.tolist()]
        lexicon = self._source.covering(words, feature)
        entries = Readings.by_spelling(lexicon, words).entries
        return Senses(lexicon, entries.values[entries.starts[rows] + waiting - batch.by_word.starts[owners]])

    def _filtered(self, senses: Senses, feature: Feature) -> tuple[Ragged, Array, Array]:
        """Each sense's bag, which of its words pass the filter, and the sum of their vectors."""
        tables = self._tables(senses.lexicon)
        options = self._options
        directions = tables["directions"]
        lengths = tables["lengths"]
        caseless = tables["caseless"]
        bags = senses.lexicon.bags(senses.synsets, feature)
        usable = lengths[bags.values] > 0
        if not options.keep_target:
            usable &= caseless[bags.values] != caseless[senses.terms][bags.owners]
        owners = bags.owners[usable]
        sizes = np.bincount(owners, minlength=len(senses))
        bags = Ragged(starts_of(sizes), bags.values[usable])
        # A word's cosines to the rest of its bag add up to its product with the bag's sum, less 1 for itself.
        products = np.einsum(
            "ij,ij->i", directions.take(bags.values, axis=0), row_sums(directions, bags).take(owners, axis=0)
        )
        others = sizes[owners] - 1
        means = np.minimum((products - 1) / np.maximum(others, 1), 1)
        kept = (others == 0) | ((options.min_similarity <= means) & (means <= options.max_similarity))
        chosen = bags.values[kept]
        rows = Ragged(starts_of(np.bincount(owners[kept], minlength=len(senses))), np.arange(len(chosen)))
        return bags, kept, row_sums(directions[chosen] * lengths[chosen, None], rows)


def _margins(senses: Senses, scores: Array) -> Array:
    """How far each entry's best score is above its second best; 0 without two scores."""
    ranked = scores[np.lexsort((-scores, senses.owners))]
    best = ranked[senses.starts[:-1]]
    second = ranked[senses.starts[:-1] + 1]
    return np.subtract(best, second, out=np.zeros(len(best)), where=np.isfinite(second))


def _bag_text(bags: _Bags, sense: int, stage: int) -> str:
    row = int(np.searchsorted(bags.senses, sense))
    words = bags.words[row]
    kept = bags.kept[bags.words.starts[row] : bags.words.starts[row + 1]]
    listing = [", ".join(bags.lexicon.terms.take(words[mask])) or "none" for mask in (kept, ~kept)]
    return f"{STAGES[stage]}: kept {listing[0]} (dropped {listing[1]})"
