"""How other wordnets refer to the synsets of Princeton WordNet 3.0."""

import re
from collections.abc import Iterable
from pathlib import Path

from sensemill.errors import InputError
from sensemill.lexicons.lexicon import Lexicon

# What wordnets write where their language has no word for a synset.
GAPS = ("", "GAP!", "PSEUDOGAP!")

_OFFSET = re.compile(r"(\d{8})-?([nvars])")
# Wordnets number their own new synsets far above Princeton's offsets.
_PAST_LAST_OFFSET = "16"
_MOST_STRAYS = 0.05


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
