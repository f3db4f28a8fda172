"""Finds a typed word's entries: the exact lemma, then other letter case, then an inflected form's lemma."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sensemill.lexicons.words import folded, plain
from sensemill.resources.arrays import Array, Index, Ragged
from sensemill.tables.records import Word
from sensemill.tags import read_pos

if TYPE_CHECKING:
    from sensemill.lexicons.lexicon import Lexicon

MATCHES = ("exact", "case", "inflected")


class Found(NamedTuple):
    """For each word, its entries (none if it is unknown) and which of `MATCHES` found them."""

    entries: Ragged
    matches: list[str]


def find(lexicon: "Lexicon", words: Sequence[Word]) -> Found:
    tag_numbers = {"": -1} | {tag: number for number, tag in enumerate(lexicon.tags) if tag}
    wanted = np.array([tag_numbers.get(read_pos(word.pos), -2) for word in words], np.int32)
    # A dictionary that gives no parts of speech answers for any.
    untagged = lexicon.tags.index("") if "" in lexicon.tags else -3
    spellings = [plain(word.word) for word in words]
    matched = np.full(len(words), -1)
    owners, entries = [], []
    for number, match in enumerate(MATCHES):
        waiting = np.flatnonzero(matched < 0)
        keys = [spellings[word] for word in waiting.tolist()]
        rows = lexicon.part(f"{match}.keys", Index).find(map(folded, keys) if number else keys)
        hits = lexicon.part(f"{match}.entries", Ragged).take(rows[rows >= 0])
        owner, tags = waiting[rows >= 0][hits.owners], lexicon.entry_tags[hits.values]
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
    entries: Sequence[tuple[str, str]], forms: Iterable[tuple[str, str, str]], lemmas: Mapping[str, str]
) -> dict[str, Array | Index | Ragged]:
    """The look-up tables for (lemma, pos) entries, given (form, lemma, pos) triples and forms' lemmas."""
    exact: dict[str, list[int]] = {}
    case: dict[str, list[int]] = {}
    for number, (lemma, _) in enumerate(entries):
        exact.setdefault(plain(lemma), []).append(number)
        case.setdefault(folded(plain(lemma)), []).append(number)
    inflected: dict[str, list[int]] = {}
    for form, lemma, pos in forms:
        fitting = [entry for entry in case.get(folded(plain(lemma)), ()) if entries[entry][1] == pos]
        inflected.setdefault(folded(plain(form)), []).extend(fitting)
    for form, lemma in lemmas.items():
        if form != lemma and lemma in exact:
            inflected.setdefault(folded(form), []).extend(exact[lemma])
    parts: dict[str, Array | Index | Ragged] = {}
    for match, table in zip(MATCHES, (exact, case, inflected), strict=True):
        parts[f"{match}.keys"] = Index.of(table)
        parts[f"{match}.entries"] = Ragged.of([sorted(set(numbers)) for numbers in table.values()])
    return parts
