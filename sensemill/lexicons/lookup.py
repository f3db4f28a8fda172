"""Finds entries by spelling alone: the exact lemma, then other letter case, then an inflected form's lemmas.

This serves for a lexicon's own words. What a user typed goes through `readings`, which weighs all three.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sensemill.arrays import Array, Index, Ragged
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
    entries: Sequence[tuple[str, str]], sizes: Sequence[int], forms: Iterable[tuple[str, int]]
) -> dict[str, Array | Index | Ragged]:
    """The look-up tables for (lemma, pos) entries with so many senses, given each form and its entry."""
    spellings = [plain(lemma) for lemma, _ in entries]
    exact = [(spelling, number) for number, spelling in enumerate(spellings)]
    case = ((folded(spelling), number) for spelling, number in exact)

    def merit(entry: int) -> tuple[bool, int, int]:
        """Where a key leads to two lemmas of one class, the common word wins, then the one with more senses."""
        return spellings[entry].islower(), sizes[entry], -entry

    parts: dict[str, Array | Index | Ragged] = {}
    for match, pairs in zip(MATCHES, (exact, case, forms), strict=True):
        table: dict[str, list[int]] = {}
        for key, entry in pairs:
            table.setdefault(key, []).append(entry)
        for key, found in table.items():
            if len(found) > 1 and match == "inflected":
                table[key] = sorted(set(found))
            elif len(found) > 1:
                table[key] = sorted({entries[entry][1]: entry for entry in sorted(found, key=merit)}.values())
        parts[f"{match}.keys"] = Index.of(table)
        parts[f"{match}.entries"] = Ragged.of(list(table.values()))
    return parts
