"""Turns a draft into a lexicon's arrays."""

from array import array
from collections.abc import Iterable, Mapping

import numpy as np

from sensemill.arrays import Array, Index, Ragged, Strings
from sensemill.garbage import uncollected
from sensemill.language.lemmas import inflections
from sensemill.language.spelling import stop_words, words_in
from sensemill.lexicons import lookup
from sensemill.lexicons.draft import Draft, Synset
from sensemill.lexicons.inflection import inflected_forms
from sensemill.lexicons.lexicon import Lexicon, Part
from sensemill.lexicons.pooling import pool_spellings
from sensemill.lexicons.relations import Relation
from sensemill.resources.resource import Builder

_MAIN_TAGS = ("n", "v", "a", "r")


@uncollected()
def write(draft: Draft, builder: Builder) -> None:
    pool_spellings(draft)
    parts, meta = compiled(draft, inflections(draft.language))
    for name, part in parts.items():
        builder.put(name, part)
    # A catalogue entry's title and licence are better than a file's own.
    known = builder.meta if "licence" in builder.meta else {}
    builder.meta.update({**draft.meta, **known, **meta})


def in_memory(draft: Draft) -> Lexicon:
    """A small lexicon that is never stored. It knows only the inflected forms in its draft."""
    return Lexicon(*compiled(draft))


def compiled(draft: Draft, forms: Mapping[str, str] = {}) -> tuple[dict[str, Part], dict[str, object]]:
    """The lexicon's arrays and what its manifest says, given the lemmas of inflected `forms`."""
    english = draft.english
    borrowed = list(english.ids) if english else []
    ids = borrowed + sorted(draft.synsets.keys() - set(borrowed))
    numbers = {id: number for number, id in enumerate(ids)}
    blank = Synset()
    synsets = [draft.synsets.get(id, blank) for id in ids]
    names = [synset.name or id for id, synset in zip(ids, synsets, strict=True)]
    used = {pos for _, pos in draft.entries}
    tags = [tag for tag in _MAIN_TAGS if tag in used] + sorted(used.difference(_MAIN_TAGS))
    tag_numbers = {tag: number for number, tag in enumerate(tags)}
    entries = sorted(draft.entries, key=lambda entry: (tag_numbers[entry[1]], entry[0]))
    senses = [sense for entry in entries for sense in draft.entries[entry].values()]
    written = [sense.written or entry[0] for entry in entries for sense in draft.entries[entry].values()]
    others = [(n, word) for n, synset in enumerate(synsets) for word in synset.members]
    met = _Numbering()
    met.rows([written, [word for _, word in others], [lemma for lemma, _ in entries]])
    gloss_words = met.rows(words_in(synset.gloss) for synset in synsets)
    example_words = met.rows(words_in(" ".join(synset.examples + synset.cues)) for synset in synsets)
    term_numbers, renumbered = met.in_order()
    terms = list(term_numbers)

    def numbered(words: list[str]) -> list[int]:
        return [term_numbers[word] for word in words]

    def inherited(own: list[str], theirs: Strings | None) -> Strings:
        """The draft's text, or where that is empty the borrowed synset's."""
        for number, text in enumerate(theirs or ()):
            own[number] = own[number] or text
        return Strings.of(own)

    entry_synsets = Ragged.of([[numbers[id] for id in draft.entries[entry]] for entry in entries])
    sense_terms = np.array(numbered(written), np.int32)
    owners = np.concatenate([entry_synsets.values, np.array([n for n, _ in others], np.int32)])
    members = np.concatenate([sense_terms, np.array(numbered([word for _, word in others]), np.int32)])
    stop = stop_words(draft.language)
    parts: dict[str, Part] = {
        "terms": Strings.of(terms),
        "term_index": Index.of(terms),
        "stop": np.array([term in stop for term in terms], bool),
        "entry_terms": np.array(numbered([lemma for lemma, _ in entries]), np.int32),
        "entry_tags": np.array([tag_numbers[pos] for _, pos in entries], np.int32),
        "senses": entry_synsets,
        "sense_terms": sense_terms,
        "counts": np.array([sense.count for sense in senses], np.int32),
        "sources": np.array([sense.sources for sense in senses], np.int16),
        "places": np.array([sense.place for sense in senses], np.int16),
        "keys": Strings.of(sense.key for sense in senses),
        "lemgrams": Strings.of(sense.lemgram for sense in senses),
        "ids": Strings.of(names),
        "id_index": Index.of(names),
        "wordnet_ids": inherited([s.wordnet for s in synsets], english.wordnet_ids if english else None),
        "topics": inherited([s.topic for s in synsets], english.topics if english else None),
        "glosses": Strings.of(synset.gloss for synset in synsets),
        "examples": Strings.of("\n".join(synset.examples) for synset in synsets),
        "members": _distinct(owners, members, len(ids)),
        "gloss_words": Ragged(gloss_words.starts, renumbered[gloss_words.values]),
        "example_words": Ragged(example_words.starts, renumbered[example_words.values]),
        **_relations(draft, numbers, term_numbers),
        **lookup.tables(
            entries,
            entry_synsets.lengths.tolist(),
            inflected_forms(entries, draft.forms, forms, draft.language),
            draft.parts,
        ),
    }
    if any(sense.doubtful for sense in senses):
        parts["doubtful"] = np.array([sense.doubtful for sense in senses], bool)
    if any(synset.aliases for synset in synsets):
        parts["aliases"] = Strings.of(synset.aliases for synset in synsets)
    meta: dict[str, object] = {"language": draft.language, "tags": tags, "ordered": draft.ordered}
    meta |= {"entries": len(entries), "senses": len(senses)}
    if english:
        parts |= {f"english.{name}": part for name, part in english.parts().items()}
        meta["english"] = dict(english.meta)
    return parts, meta


class _Numbering(dict[str, int]):
    """Numbers words as they are met, so that a large lexicon's texts are never held as lists of words."""

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self)
        return number

    def rows(self, rows: Iterable[list[str]]) -> Ragged:
        values = array("i")
        starts = array("q", [0])
        for words in rows:
            values.extend(map(self.__getitem__, words))
            starts.append(len(values))
        return Ragged(np.asarray(starts), np.asarray(values))

    def in_order(self) -> tuple[dict[str, int], Array]:
        """Each word's place in the alphabet, and the same by its number. The numbering is used up."""
        places = {word: place for place, word in enumerate(sorted(self))}
        by_number = np.fromiter(map(places.__getitem__, self), np.int32, len(self))
        self.clear()
        return places, by_number


def _distinct(owners: Array, values: Array, rows: int) -> Ragged:
    """Each owner's values, once each and in ascending order."""
    pairs = np.unique(owners.astype(np.int64) << 32 | values)
    return Ragged.grouped(pairs >> 32, pairs.astype(np.int32), rows)


def _relations(draft: Draft, numbers: dict[str, int], terms: dict[str, int]) -> dict[str, Part]:
    listed = [
        (
            numbers[source],
            kind,
            numbers[target],
            terms.get(word, -1),
            -2 if other is None else terms.get(other, -1),
        )
        for source, target, kind, word, other in draft.relations
        if source in numbers and target in numbers
    ]
    forward = np.array(listed, np.int32).reshape(-1, 5)
    backward = forward[forward[:, 4] != -2][:, [2, 1, 0, 4]]
    backward[:, 1] = np.array([kind.inverse for kind in Relation])[backward[:, 1]]
    blocks = [forward[:, :4], backward]
    if english := draft.english:
        theirs = english.relations
        no_word = np.full(len(theirs.values), -1)
        blocks.append(np.stack([theirs.owners, english.relation_kinds, theirs.values, no_word], axis=1))
    rows = np.concatenate(blocks).astype(np.int32)
    rows = rows[np.lexsort(rows.T[::-1])]
    sources, kinds, targets, words = rows[np.diff(rows, axis=0, prepend=-1).any(axis=1)].T
    upward = (kinds == Relation.HYPERNYM) | (kinds == Relation.INSTANCE_OF)
    other = sources != targets
    return {
        "relations": Ragged.grouped(sources, targets, len(numbers)),
        "relation_kinds": kinds.astype(np.uint8),
        "relation_terms": words.copy(),
        "hypernyms": _distinct(sources[upward], targets[upward], len(numbers)),
        "neighbours": _distinct(sources[other], targets[other], len(numbers)),
    }
