"""Finds entries by spelling alone: the exact lemma, then other letter case, then an inflected form's lemmas.

This serves for a lexicon's own words. What a user typed goes through `readings`, which weighs all three.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sensemill.arrays import Array, Index, Ragged, hash_of, hashes_of
from sensemill.language.spelling import all_plain, folded, plain
from sensemill.language.tags import read_pos
from sensemill.records import Word

if TYPE_CHECKING:
    from sensemill.lexicons.lexicon import Lexicon

MATCHES = ("exact", "case", "inflected")


class Found(NamedTuple):
    """For each word, its entries (none if it is unknown) and which of `MATCHES` found them."""

    entries: Ragged
    matches: list[str]


def find(lexicon: "Lexicon", words: Sequence[Word]) -> Found:
    tag_numbers = {"": -1} | {tag: number for number, tag in enumerate(lexicon.tags) if tag}
    given = [word.pos for word in words]
    numbers = {pos: tag_numbers.get(read_pos(pos, lexicon.language), -2) for pos in set(given)}
    wanted = np.fromiter(map(numbers.__getitem__, given), np.int32, len(given))
    # A dictionary that gives no parts of speech answers for any.
    untagged = lexicon.tags.index("") if "" in lexicon.tags else -3
    spellings = all_plain([word.word for word in words])
    matched = np.full(len(words), -1)
    owners = []
    entries = []
    for number, match in enumerate(MATCHES):
        waiting = np.flatnonzero(matched < 0)
        keys = [spellings[word] for word in waiting.tolist()] if number else spellings
        rows = lexicon.part(f"{match}.keys", Index).find(map(folded, keys) if number else keys)
        hits = lexicon.part(f"{match}.entries", Ragged).take(rows[rows >= 0])
        owner = waiting[rows >= 0][hits.owners]
        tags = lexicon.entry_tags[hits.values]
        fits = (wanted[owner] == -1) | (wanted[owner] == tags) | (tags == untagged)
        matched[owner[fits]] = number
        owners.append(owner[fits])
        entries.append(hits.values[fits])
        if (matched >= 0).all():
            break
    names = (*MATCHES, "")
    grouped = Ragged.grouped(np.concatenate(owners), np.concatenate(entries), len(words))
    return Found(grouped, [names[number] for number in matched.tolist()])


def tables(
    entries: Sequence[tuple[str, str]],
    sizes: Sequence[int],
    forms: Iterable[tuple[str, int]],
    parts_merged: Sequence["Lexicon"] = (),
) -> dict[str, Array | Index | Ragged]:
    """The look-up tables for (lemma, pos) entries with so many senses, given each form and its entry."""
    spellings = [plain(lemma) for lemma, _ in entries]
    tags = np.unique([pos for _, pos in entries], return_inverse=True)[1]
    # Where a key leads to two lemmas of one class, the common word wins, then the one with more senses.
    by_merit = np.lexsort((-np.array(sizes, int), np.array([not own.islower() for own in spellings])))
    parts: dict[str, Array | Index | Ragged] = {}
    for match, keys in (("exact", spellings), ("case", map(folded, spellings))):
        hashes = hashes_of(keys)
        rivals = np.unique(hashes, return_inverse=True)[1] << 16 | tags
        best = by_merit[np.unique(rivals[by_merit], return_index=True)[1]]
        parts |= _table(match, hashes[best], best)
    pairs = np.fromiter(((hash_of(form), entry) for form, entry in forms), np.dtype((np.uint64, 2)))
    pairs = np.concatenate([pairs, *(_forms_in(own, entries) for own in parts_merged)])
    return parts | _table("inflected", pairs[:, 0], pairs[:, 1])


def _forms_in(lexicon: "Lexicon", entries: Sequence[tuple[str, str]]) -> Array:
    """The hash of each form that a lexicon knows, with its entry's place among these."""
    places = {entry: place for place, entry in enumerate(entries)}
    renumbered = np.array([places.get(word[:2], -1) for word in lexicon.words()], np.int64)
    keys = lexicon.part("inflected.keys", Index)
    listed = lexicon.part("inflected.entries", Ragged).take(keys.numbers)
    own = renumbered[listed.values]
    return np.stack([keys.hashes[listed.owners], own.astype(np.uint64)], axis=1)[own >= 0]


def _table(match: str, hashes: Array, entries: Array) -> dict[str, Array | Index | Ragged]:
    """Each key's distinct entries, in rising order."""
    keys, rows = np.unique(hashes, return_inverse=True)
    pairs = np.unique(rows << 32 | entries.astype(np.int64))
    return {
        f"{match}.keys": Index(keys, np.arange(len(keys), dtype=np.int32)),
        f"{match}.entries": Ragged.grouped(pairs >> 32, pairs.astype(np.int32), len(keys)),
    }
