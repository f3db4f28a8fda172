"""Signals from how much a lexicon has to say about a sense: the usual one is the best described."""

import numpy as np

from sensemill.arrays import Array
from sensemill.evidence.prior.signals.matrices import Matrices, Signals, means, pairs
from sensemill.lexicons import Relation

_DEPTH = 15
_KINDS = {
    "hyponyms": [Relation.HYPONYM, Relation.SECONDARY_OF],
    "parts": [Relation.MERONYM],
    "related senses": [Relation.RELATED, Relation.SIMILAR],
}
_WORD_KINDS = {
    "derived words": [Relation.DERIVATION],
    "antonyms": [Relation.ANTONYM],
    "pertainyms": [Relation.PERTAINYM, Relation.PERTAINYM_OF],
}


def relations(m: Matrices) -> Signals:
    if not m.linked:
        return {}
    lexicon = m.lexicon
    synsets = m.senses.synsets
    owners = lexicon.relations.owners
    count = len(lexicon.ids)
    signals: Signals = {}
    for name, kinds in _KINDS.items():
        signals[name] = np.bincount(owners[np.isin(lexicon.relation_kinds, kinds)], minlength=count)[synsets]
    for name, kinds in _WORD_KINDS.items() if m.glossed else ():
        chosen = np.isin(lexicon.relation_kinds, kinds) & (lexicon.relation_terms >= 0)
        by_word = pairs(owners[chosen], lexicon.relation_terms[chosen], (count, len(m.terms)))
        signals[name] = by_word[synsets, m.written]
    upward = means(m.hypernyms)
    depths = np.zeros(count)
    for _ in range(_DEPTH):
        depths = upward @ (depths + 1)
    signals["depth"] = depths[synsets]
    signals["neighbours"] = m.neighbours.sum(axis=1)[synsets]
    signals["frequency of neighbours"] = (means(m.neighbours) @ (m.members @ _per_sense(m)))[synsets]
    return {name: np.log1p(values) for name, values in signals.items()}


def mentions(m: Matrices) -> Signals:
    """Where the word turns up around its sense."""
    phrases = m.members @ m.parts
    signals = {"in a synonym": m.own(phrases).clip(max=1)}
    if m.linked:
        signals["in neighbours' phrases"] = m.around(m.neighbours, phrases)
    if m.glossed:
        glosses = m.glosses @ m.forms
        signals["in its gloss"] = m.own(glosses).clip(max=1)
        if m.linked:
            signals["in neighbours' glosses"] = m.around(m.neighbours, glosses)
            signals["in hyponyms' glosses"] = m.around(m.hypernyms.T, glosses)
    return {name: np.log1p(values) for name, values in signals.items()}


def synonyms(m: Matrices) -> Signals:
    lexicon = m.lexicon
    synsets = m.senses.synsets
    shares = _per_sense(m) if m.linked else m.per_million
    signals = {
        "synonyms": np.log(lexicon.members.lengths[synsets]),
        "frequency of synonyms": np.log1p(np.maximum((m.members @ shares)[synsets] - shares[m.written], 0)),
        "capitalised": np.array([m.terms[term] != m.terms[term].lower() for term in m.written.tolist()]),
    }
    if m.glossed and m.linked:
        signals["place among synonyms"] = np.log(lexicon.places[m.senses.numbers].clip(min=1))
    return signals


def definition(m: Matrices) -> Signals:
    lexicon = m.lexicon
    synsets = m.senses.synsets
    topics = np.array(lexicon.topics.take(synsets))
    signals = {f"topic {topic}": topics == topic for topic in np.unique(topics) if topic and m.linked}
    if not m.glossed:
        return signals
    content = ~lexicon.stop
    commonness = m.glosses @ (np.log10(1 + 100 * m.per_million) * content)
    examples = np.array([len(text.splitlines()) for text in lexicon.examples.take(synsets)])
    with_word = m.own(m.examples @ m.forms)
    return signals | {
        "common words in gloss": (commonness / np.maximum(m.glosses @ content, 1))[synsets],
        "usage label": np.array([gloss.startswith("(") for gloss in lexicon.glosses.take(synsets)]),
        "examples": np.log1p(examples),
        "any example": examples > 0,
        "examples with the word": np.log1p(with_word),
        "examples only of synonyms": (examples > 0) & (with_word == 0),
    }


def _per_sense(m: Matrices) -> Array:
    """Each term's frequency, shared equally among its senses."""
    return m.per_million / np.maximum(m.members.sum(axis=0), 1)
