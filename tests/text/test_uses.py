"""`score` finds its word in a text, whatever its form and whatever the offsets say."""

import pytest

from sensemill import load_lexicon
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Use
from sensemill.text.preparation import Preparation
from sensemill.text.uses import UseFinder


@pytest.mark.parametrize(
    ("use", "found"),
    [
        (Use("think", "I thought about it."), "thought"),
        (Use("leave", "She left early."), "left"),
        (Use("leaf", "The leaves fell."), "leaves"),
        (Use("build", "They are building it."), "building"),
        (Use("bank", "We walked along the bank today", start=4, end=5), "bank"),
        (Use("bank", "Två broar över ån når the bank", start=22, end=25), "bank"),
        (Use("bank", "No such word here", start=0, end=2), None),
    ],
)
def test_the_word_is_found(store, use, found):
    lemma_keys = ReadingFinder(load_lexicon("wordnet", store=store), store).lemma_keys
    [located] = UseFinder(Preparation("en")).locate([use], [use.word], lemma_keys)
    assert (located and located.text[located.start : located.end]) == found
