"""Derives a lexicon's table of readings, so that a look-up needs no lemmatiser and no word frequencies."""

import numpy as np

from sensemill.arrays import Array, Index, Ragged, hashes_of
from sensemill.language.grammar import grammar_of
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.readings.network import Network
from sensemill.lexicons.readings.signs import Entries, Guesser
from sensemill.lexicons.readings.ways import BY_RULE, LEMMA, OTHER_WORD

# A form is taken for an entry's only if that is at least so likely, beside its being a word that is not listed.
_LISTED_ODDS = 0.1
_RULE_ODDS = 1.0


def reading_tables(lexicon: Lexicon, *, blind: bool) -> dict[str, Array]:
    """For each key its `entries`, their `shares` and `ways`, and some facts about each entry's spelling."""
    entries = Entries(lexicon)
    forms, rows, ways, signs = Guesser(entries, grammar_of(lexicon.language), blind=blind).guesses()
    shares = Network.fitted().shares(rows, signs) if forms else np.empty(0)
    owners = rows.owners
    unlisted = shares[rows.values == OTHER_WORD][owners]
    least = np.select([ways == LEMMA, ways == BY_RULE], [0, _RULE_ODDS], _LISTED_ODDS) * unlisted
    kept = (rows.values != OTHER_WORD) & (shares >= least)
    weighed = set(forms)
    plain = {key: own for key, own in entries.by_key.items() if key not in weighed}
    keys = [*forms, *plain]
    counts = [len(own) for own in plain.values()]
    table = Ragged.grouped(
        np.concatenate([owners[kept], len(forms) + np.repeat(np.arange(len(plain)), counts)]),
        np.concatenate([rows.values[kept], Ragged.of(list(plain.values())).values]),
        len(keys),
    )
    index = Index.of(keys)
    return {
        "hashes": index.hashes,
        "numbers": index.numbers,
        "starts": table.starts,
        "entries": table.values,
        "shares": np.concatenate([shares[kept], np.ones(sum(counts))]).astype(np.float32),
        "ways": np.concatenate([ways[kept], np.full(sum(counts), LEMMA)]).astype(np.int8),
        "lemma_hashes": hashes_of(entries.lemmas),
        "capitalised": np.array([lemma != lemma.lower() for lemma in entries.lemmas], bool),
        "only_names": entries.named == 1,
        "repeated": _repeated(entries),
    }


def _repeated(entries: Entries) -> Array:
    """Whether an entry with a capital only repeats senses of one without, as WordNet's Turkey does."""
    senses = entries.lexicon.senses
    repeated = np.zeros(len(entries.keys), bool)
    for own in entries.by_key.values():
        lower = [entry for entry in own if entries.lemmas[entry].islower()]
        if 0 < len(lower) < len(own):
            listed = {synset for entry in lower for synset in senses[entry].tolist()}
            for entry in own:
                repeated[entry] = entry not in lower and listed.issuperset(senses[entry].tolist())
    return repeated
