"""Joins the entries that differ only in a spelling that the language treats as one."""

from collections import defaultdict

from sensemill.language.lemmas import frequencies
from sensemill.language.spelling import all_plain, all_unified
from sensemill.lexicons.draft import Draft

# Russians leave the dots off ё about three times in four. Far more than that, and the spelling without them is
# another word: небо is the sky, and нёбо the palate.
_OTHER_WORD = 30


def pool_spellings(draft: Draft) -> None:
    """Give *cœur* and *coeur* one entry with the senses of both. Letter case still tells words apart."""
    entries = list(draft.entries)
    lemmas = all_plain([lemma for lemma, _ in entries])
    groups = defaultdict(list)
    for entry, lemma, key in zip(entries, lemmas, all_unified(lemmas, draft.language), strict=True):
        groups[key, entry[1], lemma.islower(), lemma.isupper(), lemma.istitle()].append(entry)
    for group in groups.values():
        if len(group) > 1 and not _are_two_words([lemma for lemma, _ in group], draft.language):
            _pool(draft, group)


def _are_two_words(lemmas: list[str], language: str) -> bool:
    dotted = [lemma.lower() for lemma in lemmas if "ё" in lemma]
    if not dotted:
        return False
    shares = frequencies(language)
    return 0 < _OTHER_WORD * shares.get(dotted[0], 0) < shares.get(dotted[0].replace("ё", "е"), 0)


def _pool(draft: Draft, group: list[tuple[str, str]]) -> None:
    """The entry keeps the fullest spelling, or else the one with the most tags and senses."""

    def merit(entry: tuple[str, str]) -> tuple[int, int, int, str]:
        senses = draft.entries[entry].values()
        marks = sum(not letter.isascii() for letter in entry[0]) + entry[0].count("ё")
        return marks, sum(sense.count for sense in senses), len(senses), entry[0]

    kept, *others = sorted(group, key=merit, reverse=True)
    for other in others:
        for id, sense in draft.entries.pop(other).items():
            sense.written = sense.written or other[0]
            known = draft.entries[kept].setdefault(id, sense)
            known.count = max(known.count, sense.count)
            known.sources = max(known.sources, sense.sources)
