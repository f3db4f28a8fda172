"""How other wordnets refer to the synsets of Princeton WordNet 3.0."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from sensemill.errors import InputError
from sensemill.language.segmenting import UNSPACED_LETTER
from sensemill.language.spelling import plain
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import Lexicon

# What wordnets write where their language has no word for a synset.
_GAPS = ("", "GAP!", "PSEUDOGAP!")

_OFFSET = re.compile(r"(\d{8})-?([nvars])")
_KEY_TAIL = re.compile(r"__([1-5])\.(\d\d)\.(\d\d)\.(.*)\.(\d*)$")
# An XML id cannot hold these marks, so a key's head word has names for them.
_ESCAPED = {"sp": "_", "ap": "'", "apos": "'", "sl": "/", "sol": "/", "cm": ",", "comma": ","}
_ESCAPE = re.compile(f"-({'|'.join(_ESCAPED)})-")
# Wordnets number their own new synsets far above Princeton's offsets.
_PAST_LAST_OFFSET = "16"
_MOST_STRAYS = 0.05


def lemma_of(written: str) -> str:
    """A wordnet's lemma as text has it; empty for a gap. The Chinese one writes 好+的 for 好."""
    lemma = plain(written)
    if UNSPACED_LETTER.search(lemma):
        lemma = re.sub(r"\+[的地得]$", "", lemma).replace("+", "")
    return "" if lemma in _GAPS else lemma


def synset_id(text: str) -> str:
    """An offset and a class as `08420278-n`, with satellites as `a`; empty if the text is something else."""
    match = _OFFSET.fullmatch(text)
    return f"{match[1]}-{match[2].replace('s', 'a')}" if match else ""


def interlingual_ids(wordnet: Lexicon) -> dict[str, str]:
    """The synset behind each interlingual id. The index numbers WordNet 3.0 by class, then by offset."""
    ids = sorted(wordnet.ids, key=lambda id: ("arvn".index(id[-1]), id))
    return {f"i{number}": id for number, id in enumerate(ids, 1)}


def check_offsets(ids: Iterable[str], wordnet: Lexicon, path: Path) -> None:
    """Refuse offsets of another release or build: the few that 3.0 shares would join the wrong synsets."""
    offsets = [id for id in ids if id < _PAST_LAST_OFFSET]
    strays = [id for id, number in zip(offsets, wordnet.id_index.find(offsets), strict=True) if number < 0]
    if len(strays) > _MOST_STRAYS * len(offsets):
        raise InputError(
            f"{len(strays):,} of its {len(offsets):,} synsets, such as {strays[0]}, are not in WordNet 3.0; "
            "its offsets come from another release or from Debian's build",
            path,
        )


def key_in(id: str, lemma: str) -> str:
    """The sense key in an id of the Open English WordNet, such as `oewn-bank__1.14.00..`; else empty."""
    if not (match := _KEY_TAIL.search(id)):
        return ""
    *numbers, head, head_number = match.groups()
    head = _ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], head)
    return f"{lemma.lower().replace(' ', '_')}%{':'.join([*numbers, head, head_number])}"


def identify(draft: Draft, ilis: Mapping[str, str], wordnet: Lexicon) -> None:
    """Give synsets their WordNet 3.0 ids: by interlingual id, else by a sense key. No id is given twice."""
    offsets = interlingual_ids(wordnet)
    by_key = dict(zip(wordnet.keys, wordnet.ids.take(wordnet.senses.values), strict=True))
    keyed = [(id, by_key.get(sense.key)) for senses in draft.entries.values() for id, sense in senses.items()]
    indexed = [(id, offsets.get(ili)) for id, ili in ilis.items()]
    taken = set()
    for pairs in (indexed, keyed):
        for id, offset in sorted((id, offset) for id, offset in pairs if offset):
            if offset not in taken and not draft.synsets[id].wordnet:
                draft.synsets[id].wordnet = offset
                taken.add(offset)


def carry_counts(draft: Draft, wordnet: Lexicon) -> None:
    """Give an English wordnet with no counts those of the same word in the same synset, or of the same key."""
    if any(sense.count for senses in draft.entries.values() for sense in senses.values()):
        return
    tagged = np.flatnonzero(wordnet.counts)
    words = map(str.lower, wordnet.terms.take(wordnet.sense_terms[tagged]))
    counts = wordnet.counts[tagged].tolist()
    pairs = zip(words, wordnet.ids.take(wordnet.senses.values[tagged]), strict=True)
    by_synset = dict(zip(pairs, counts, strict=True))
    by_key = dict(zip(wordnet.keys.take(tagged), counts, strict=True))
    for (lemma, _), senses in draft.entries.items():
        for id, sense in senses.items():
            sense.count = by_synset.get((lemma.lower(), draft.synsets[id].wordnet)) or by_key.get(sense.key, 0)


def borrow(draft: Draft, wordnet: Lexicon) -> None:
    """Let the synsets that have WordNet 3.0 ids stand in for those, under their own names."""
    offsets = {id: synset.wordnet for id, synset in draft.synsets.items() if synset.wordnet}
    if not offsets:
        return
    for id in offsets:
        draft.synsets[id].name = id
    draft.rename(offsets)
    draft.english = wordnet
    draft.ordered = False
