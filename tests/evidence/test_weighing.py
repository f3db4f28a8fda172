"""Scoring with sources of evidence that know no model."""

import numpy as np
import pytest

from sensemill import Use
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.concordance import Concordance
from sensemill.evidence.weighing import BLENDS, Abstention, Blend, Opinion
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.resources.store import Store
from sensemill.scoring.scorer import Scorer
from sensemill.text import Preparation
from sensemill.text.uses import UseFinder


class NamedInText:
    """A sense has odds of 4 to 1 where its id is in the text, and even odds elsewhere."""

    def __init__(self, name="prototypes"):
        self.name = name
        self.seen = []

    def weigh(self, questions):
        return [self._opinion(*question) for question in questions]

    def _opinion(self, candidates, uses):
        ids = candidates.lexicon.ids.take(candidates.senses)
        self.seen += [(use.text[use.start : use.end], ids) for use in uses]
        odds = np.array([[4 if id in use.text else 1 for id in ids] for use in uses]).reshape(-1, len(ids))
        return Opinion(np.log(odds), np.ones(len(uses), bool))


class Silent:
    name = "silent"

    def weigh(self, questions):
        return [Abstention("too_rare")] * len(questions)


def scorer_with(*sources):
    draft = Draft("en")
    for sense in ("bird", "machine"):
        draft.sense("crane", "n", sense)
    lexicon = in_memory(draft)
    return Scorer(
        Inventory(lexicon, ReadingFinder(lexicon, Store())),
        sources,
        UseFinder(Preparation("en")),
        Concordance([]),
    )


def test_log_odds_are_blended_and_a_source_that_abstains_changes_nothing(monkeypatch):
    monkeypatch.setitem(BLENDS, ("one", "other"), Blend([1, 1], [0.5, 1.5]))
    uses = [Use("crane", "Cranes are birds"), Use("crane", "no such word"), Use("heron", "a heron")]
    scored, missing, unknown = scorer_with(NamedInText("one"), Silent(), NamedInText("other")).score(uses)
    assert (scored.sense, scored.start, scored.end, scored.prototype) == ("bird", 0, 6, None)
    assert (scored.probability, scored.unlisted) == pytest.approx((16 / 18, 1 / 18))
    assert (missing.status, unknown.status) == ("not_in_text", "unknown")


def test_when_all_abstain_the_reason_is_the_status():
    assert scorer_with(Silent()).score([Use("crane", "a crane")])[0].status == "too_rare"


def test_a_source_sees_offsets_and_only_the_listed_senses():
    source = NamedInText()
    scorer_with(source).listing({"crane": ["machine"]}).score([Use("crane", "two cranes")])
    assert source.seen == [("cranes", ["machine"])]
