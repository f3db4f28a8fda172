"""Findings in one call."""

from typing import Any

from sensemill.adagram import Model
from sensemill.discovery.discoverer import Discoverer
from sensemill.linking.api import Refs, Words, corpora_for, resources, words_of
from sensemill.linking.options import DiscoverOptions, Finding
from sensemill.resources.store import Ref, Store


def discover(
    words: Words | None = None,
    *,
    model: Model | Ref,
    lexicon: Refs | None = None,
    vectors: Ref | None = None,
    corpus: Refs | None = None,
    store: Store | None = None,
    **options: Any,
) -> list[Finding]:
    """What the lexicon may lack for these words, or for all, best first. `options` are `DiscoverOptions`.

    `corpus` is the model's own by default; `corpus=[]` does without.
    """
    chosen = DiscoverOptions(**options)
    opened, trained, pretrained = resources(model, lexicon, vectors, chosen, store)
    corpora = corpora_for(trained, corpus, store)
    discoverer = Discoverer(opened, trained, chosen, vectors=pretrained, corpora=corpora, store=store)
    found = discoverer.discover(discoverer.words() if words is None else words_of(words))
    return sorted((row for rows in found for row in rows), key=lambda row: -(row.score or 0))
