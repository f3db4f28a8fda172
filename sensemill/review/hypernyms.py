"""Finds the synsets that new senses go under, in the wordnet that they extend."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from sensemill.errors import Unavailable
from sensemill.inputs.lexicons import load_lexicon
from sensemill.lexicons import Lexicon
from sensemill.lexicons.princeton import interlingual_ids
from sensemill.resources import catalogue
from sensemill.resources.store import Store

PRINCETON = "omw-en:2.0"
"""WordNet 3.0, as wn knows it."""

_ON_ITS_OFFSETS = (PRINCETON, "omw-en:1.4")


class Hypernym(NamedTuple):
    """A synset by its `id` in the extended wordnet or, if that lacks it or is not at hand, by its `ili`."""

    pos: str
    id: str = ""
    ili: str = ""


def targets_in(extends: str, descriptors: Iterable[str], judged: Lexicon, store: Store) -> dict[str, Hypernym]:
    """For the descriptors, ids of the lexicon `judged`, that mean something in other wordnets.

    Two wordnets may use one offset for different synsets, so only the interlingual id joins them.
    """
    synsets = {id: int(judged.id_index.find([id])[0]) for id in descriptors}
    offsets = {id: judged.wordnet_ids[synset] for id, synset in synsets.items() if synset >= 0}
    is_same = extends == judged.meta.get("specifier")
    targets = {id: Hypernym(id[-1], id) for id, offset in offsets.items() if is_same and id != offset}
    if not (others := {id: offset for id, offset in offsets.items() if offset and id not in targets}):
        return targets
    ilis = {offset: ili for ili, offset in interlingual_ids(load_lexicon("wordnet", store=store)).items()}
    ids = {} if is_same else _ids_by_offset(extends, others.values(), store)
    return targets | {
        id: Hypernym(offset[-1], ids.get(offset, ""), ilis[offset]) for id, offset in others.items()
    }


def _ids_by_offset(extends: str, offsets: Iterable[str], store: Store) -> dict[str, str]:
    if extends in _ON_ITS_OFFSETS:
        return {offset: f"omw-en-{offset}" for offset in offsets}
    if not (base := _wordnet_called(extends, store)):
        return {}
    # A synset that it only borrows goes by its offset.
    return {offset: id for offset, id in zip(base.wordnet_ids, base.ids, strict=True) if offset != id}


def _wordnet_called(specifier: str, store: Store) -> Lexicon | None:
    for id in store.ids():
        if store.opened(id).meta.get("specifier") == specifier:
            return load_lexicon(id, store=store)
    with suppress(Unavailable):
        return load_lexicon(specifier, store=store) if catalogue.find(specifier) else None
    return None
