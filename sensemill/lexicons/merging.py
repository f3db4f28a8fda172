"""Joins several compiled lexicons of one language into one draft."""

from collections.abc import Sequence

import numpy as np

from sensemill.arrays import Array, Ragged
from sensemill.errors import ResourceError
from sensemill.garbage import uncollected
from sensemill.language.spelling import words_in
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.relations import Relation


@uncollected()
def merged(lexicons: Sequence[Lexicon]) -> Draft:
    """Synsets with the same id or WordNet 3.0 id are one. Earlier lexicons give the gloss and the order."""
    _check(lexicons)
    borrowers = [lexicon for lexicon in lexicons if lexicon.english]
    draft = Draft(lexicons[0].language, borrowers[0].english if borrowers else None, lexicons[0].ordered)
    draft.parts = lexicons
    for name, joint in (("title", " + "), ("licence", "; "), ("offsets", "")):
        draft.meta[name] = joint.join(dict.fromkeys(filter(None, (part.meta.get(name) for part in lexicons))))
    offsets = {
        id: offset for part in lexicons for id, offset in zip(part.ids, part.wordnet_ids, strict=True) if offset
    }
    for lexicon in lexicons:
        ids = [offsets.get(id, id) for id in lexicon.ids]
        terms = [*lexicon.terms, ""]
        _add_synsets(draft, lexicon, ids, terms, named=len(borrowers) < 2)
        _add_relations(draft, lexicon, ids, terms)
        _add_senses(draft, lexicon, ids, terms)
        _add_members(draft, lexicon, ids, terms)
    draft.share_untagged()
    return draft


def _check(lexicons: Sequence[Lexicon]) -> None:
    languages = sorted({lexicon.language for lexicon in lexicons})
    if len(languages) > 1:
        raise ResourceError(f"cannot merge lexicons of different languages ({', '.join(languages)})")
    other = next((lexicon for lexicon in lexicons if lexicon.meta.get("offsets") == "other"), None)
    if other and any(
        part.meta.get("offsets") or len(part.wordnet_ids.utf8) for part in lexicons if part is not other
    ):
        raise ResourceError(
            f"cannot merge {other.meta['title']} with a wordnet: its offsets are not those of 3.0"
        )


def _add_synsets(draft: Draft, lexicon: Lexicon, ids: list[str], terms: list[str], *, named: bool) -> None:
    """Where several wordnets borrow a synset, it goes by its WordNet 3.0 id and by none of their own."""
    columns = lexicon.ids, lexicon.glosses, lexicon.examples, lexicon.topics, lexicon.wordnet_ids
    lengths = lexicon.example_words.lengths.tolist()
    for number, (id, name, gloss, examples, topic, wordnet) in enumerate(zip(ids, *columns, strict=True)):
        synset = draft.synset(id)
        synset.name = synset.name or (name if named else "")
        synset.gloss = synset.gloss or gloss
        synset.topic = synset.topic or topic
        synset.wordnet = synset.wordnet or wordnet
        synset.examples += tuple(example for example in examples.splitlines() if example not in synset.examples)
        if lengths[number]:
            synset.cues += tuple(
                terms[term] for term in lexicon.example_words[number][len(words_in(examples)) :]
            )


def _add_relations(draft: Draft, lexicon: Lexicon, ids: list[str], terms: list[str]) -> None:
    relations = lexicon.relations
    kinds = lexicon.relation_kinds
    words = lexicon.relation_terms
    own = np.ones(len(kinds), bool)
    if english := lexicon.english:
        borrowed = _codes(english.relations, english.relation_kinds)
        own = (words >= 0) | ~np.isin(_codes(relations, kinds), borrowed)
    rows = (part[own].tolist() for part in (relations.owners, relations.values, kinds, words))
    for source, target, kind, word in zip(*rows, strict=True):
        draft.relate(ids[source], ids[target], Relation(kind), (terms[word], None))


def _add_members(draft: Draft, lexicon: Lexicon, ids: list[str], terms: list[str]) -> None:
    """The synonyms that have no entry."""
    members = lexicon.members.owners << 32 | lexicon.members.values
    for pair in np.setdiff1d(
        members, lexicon.senses.values.astype(np.int64) << 32 | lexicon.sense_terms
    ).tolist():
        draft.synset(ids[pair >> 32]).members += (terms[pair & 0xFFFFFFFF],)


def _codes(relations: Ragged, kinds: Array) -> Array:
    return (relations.owners << 28 | relations.values) << 6 | kinds


def _add_senses(draft: Draft, lexicon: Lexicon, ids: list[str], terms: list[str]) -> None:
    words = lexicon.words()
    senses = lexicon.senses
    numbers = senses.owners, senses.values, lexicon.sense_terms, lexicon.counts, lexicon.sources, lexicon.places
    doubtful = lexicon.doubtful.tolist() if lexicon.has("doubtful") else [False] * len(senses.values)
    rows = zip(*(column.tolist() for column in numbers), lexicon.keys, lexicon.lemgrams, doubtful, strict=True)
    for entry, synset, term, count, sources, place, key, lemgram, is_doubtful in rows:
        lemma, pos, _ = words[entry]
        seen = ids[synset] in draft.entries.get((lemma, pos), ())
        sense = draft.sense(lemma, pos, ids[synset])
        sense.sources = sources + (sense.sources if seen else 0)
        sense.doubtful = is_doubtful and not seen
        sense.count = max(sense.count, count)
        sense.written = sense.written or terms[term]
        sense.place = sense.place or place
        sense.key = sense.key or key
        sense.lemgram = sense.lemgram or lemgram
