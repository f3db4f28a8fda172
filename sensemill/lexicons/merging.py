"""Joins several compiled lexicons of one language into one draft."""

from collections.abc import Sequence

from sensemill.errors import ResourceError
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.relations import Relation


def merged(lexicons: Sequence[Lexicon]) -> Draft:
    """Synsets with the same id are one. Earlier lexicons give the gloss and the order of senses."""
    languages = sorted({lexicon.language for lexicon in lexicons})
    if len(languages) > 1:
        raise ResourceError(f"cannot merge lexicons of different languages ({', '.join(languages)})")
    english = next((lexicon.english for lexicon in lexicons if lexicon.english), None)
    draft = Draft(languages[0], english, ordered=lexicons[0].ordered)
    for name, joint in (("title", " + "), ("licence", "; ")):
        draft.meta[name] = joint.join(dict.fromkeys(filter(None, (part.meta.get(name) for part in lexicons))))
    for lexicon in lexicons:
        ids, terms = list(lexicon.ids), [*lexicon.terms, ""]
        _add_synsets(draft, lexicon, ids, terms)
        _add_senses(draft, lexicon, ids, terms)
    return draft


def _add_synsets(draft: Draft, lexicon: Lexicon, ids: list[str], terms: list[str]) -> None:
    columns = lexicon.glosses, lexicon.examples, lexicon.topics, lexicon.wordnet_ids
    for id, gloss, examples, topic, wordnet in zip(ids, *columns, strict=True):
        synset = draft.synset(id)
        synset.gloss = synset.gloss or gloss
        synset.topic = synset.topic or topic
        synset.wordnet = synset.wordnet or wordnet
        synset.examples += [example for example in examples.splitlines() if example not in synset.examples]
    relations, words = lexicon.relations, lexicon.relation_terms
    borrowed = len(lexicon.english.ids) if lexicon.english else 0
    own = (relations.owners >= borrowed) | (relations.values >= borrowed) | (words >= 0)
    rows = (part[own].tolist() for part in (relations.owners, relations.values, lexicon.relation_kinds, words))
    for source, target, kind, word in zip(*rows, strict=True):
        draft.relate(ids[source], ids[target], Relation(kind), (terms[word], ""))


def _add_senses(draft: Draft, lexicon: Lexicon, ids: list[str], terms: list[str]) -> None:
    words, senses = lexicon.words(), lexicon.senses
    numbers = (
        senses.owners,
        senses.values,
        lexicon.sense_terms,
        lexicon.counts,
        lexicon.sources,
        lexicon.places,
    )
    rows = zip(*(column.tolist() for column in numbers), lexicon.keys, lexicon.lemgrams, strict=True)
    for entry, synset, term, count, sources, place, key, lemgram in rows:
        lemma, pos, _ = words[entry]
        seen = ids[synset] in draft.entries.get((lemma, pos), ())
        sense = draft.sense(lemma, pos, ids[synset])
        sense.sources = sources + (sense.sources if seen else 0)
        sense.count = max(sense.count, count)
        sense.written = sense.written or terms[term]
        sense.place, sense.key, sense.lemgram = (
            sense.place or place,
            sense.key or key,
            sense.lemgram or lemgram,
        )
