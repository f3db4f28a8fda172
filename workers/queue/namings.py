"""Says which verdicts are about a lexicon's senses. Two dictionaries may both have an id `crane.1`."""

from sqlalchemy import Connection

from db import dictionaries
from sensemill.arrays import hashes_of
from sensemill.inputs.lexicons import load_lexicon
from sensemill.inputs.opened import Inputs
from sensemill.lexicons import Lexicon
from sensemill.resources.store import Store

_SAMPLED = 500  # senses; the share that two versions have in common is then known within 0.05
_SAME_DICTIONARY = 0.5


def naming_for(connection: Connection, inputs: Inputs) -> str:
    """A new dictionary is a version of the one with which it shares the most senses, if that is half of them.

    The connection must be one that writes.
    """
    if not inputs.lexicon_id or inputs.lexicon.naming != "own":
        return inputs.lexicon.naming if inputs.lexicon_id else ""
    known = dictionaries.of_language(connection, inputs.language)
    if naming := dictionaries.naming(connection, inputs.lexicon_id):
        return naming
    sample = _sample(inputs.lexicon.at_hand)
    shares = [
        (_shared(sample, row.sample or _stored_sample(row.lexicon, inputs.store)), row.naming) for row in known
    ]
    share, naming = max(shares, default=(0, ""))
    if share < _SAME_DICTIONARY:
        count = len({row.naming for row in known})
        naming = f"own-{count + 1}" if count else "own"
    dictionaries.add(connection, inputs.lexicon_id, inputs.language, naming, sample)
    return naming


def _sample(lexicon: Lexicon) -> list[int]:
    """The lowest hashes, so that two versions sample the same senses."""
    senses = zip(lexicon.ids, lexicon.glosses, strict=True)
    return sorted((hashes_of(map("\t".join, senses)) >> 11).tolist())[:_SAMPLED]  # JSON keeps 53 bits


def _stored_sample(id: str, store: Store) -> list[int]:
    return _sample(load_lexicon(id, store=store)) if id in store else []


def _shared(one: list[int], other: list[int]) -> float:
    """The share of the smaller dictionary's senses that the larger has too."""
    reach = min((own[-1] for own in (one, other) if len(own) == _SAMPLED), default=2**53)
    first, second = ({number for number in own if number <= reach} for own in (one, other))
    return len(first & second) / max(1, min(len(first), len(second)))
