"""What a lexicographer needs to write an entry for a group of uses."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from sensemill.discovery.thesaurus import NearSense, Thesaurus
from sensemill.evidence.company import typical_neighbours
from sensemill.evidence.groups import Group, examples_of_group
from sensemill.evidence.survey import Surveyed
from sensemill.lexicons import Lexicon
from sensemill.records import packed_examples

_SUBSTITUTES = 6
_NEAREST = 4


def entry_columns(
    lemma: str, uses: Surveyed, group: Group, nearest: Sequence[NearSense], thesaurus: Thesaurus, examples: int
) -> dict[str, Any]:
    lexicon = thesaurus.lexicon
    synsets = np.array(list(dict.fromkeys(near.synset for near in nearest))[:_NEAREST], int)
    senses = zip(lexicon.ids.take(synsets), synsets.tolist(), lexicon.shown_glosses(synsets), strict=True)
    return {
        "examples": packed_examples(examples_of_group(uses, group, examples)),
        "neighbours": typical_neighbours(uses.sample.take(group.members)),
        "substitutes": ", ".join(near.lemma for near in nearest[:_SUBSTITUTES]),
        "nearest": json.dumps(
            [[id, _words(lexicon, own), gloss] for id, own, gloss in senses], ensure_ascii=False
        ),
        **suggested(lexicon, thesaurus.suggestion(lemma, nearest)),
    }


def suggested(lexicon: Lexicon, synset: int | None) -> dict[str, Any]:
    return (
        {}
        if synset is None
        else {"suggestion": lexicon.ids[synset], "suggestion_words": _words(lexicon, synset)}
    )


def _words(lexicon: Lexicon, synset: int) -> str:
    return ", ".join(lexicon.terms.take(lexicon.members[synset][:3]))
