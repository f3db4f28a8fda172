import json

import pytest

from sensemill.discovery.job import DiscoverOptions
from sensemill.discovery.signs import SignReader
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from sensemill.records import Use
from tests.linking import world
from tests.linking.world import CLOTHES, FOOD, MONEY, MUSIC, RIVER, UNSEEN
from tests.modelled import discoverer_for


@pytest.fixture
def discover(lexicon, model, corpus):
    def run(words=None, lexicon=lexicon, model=model, corpora=(corpus,), **options):
        discoverer = discoverer_for(lexicon, model, DiscoverOptions(**options), corpora=corpora)
        found = [row for rows in discoverer.discover(words or discoverer.words()) for row in rows]
        found = [row for row in found if row.status != "no_finding"]
        return sorted(found, key=lambda row: -(row.score or 0))

    return run


def test_each_kind_is_told_apart_and_real_meanings_come_first(discover):
    found = discover()
    assert {(row.word, row.kind) for row in found} == {
        ("bank", "missing sense"),
        ("zorblatt", "missing headword"),
        ("falk", "name"),
        ("zorbsson", "name"),
        ("mus", "foreign"),
        ("fil", "debris"),
        ("the", "foreign"),
        ("with", "foreign"),
    }
    assert {row.word for row in found[:2]} == {"bank", "zorblatt"}


def test_a_missing_sense_comes_with_its_evidence(discover):
    [bank] = discover(["bank"])
    assert 0.4 < bank.low < bank.share < bank.high < 0.6
    assert (bank.uses, bank.total) == (pytest.approx(250, abs=25), 500)
    assert (bank.sense, bank.suggestion) == (f"bank..{MONEY}", world.descriptor(RIVER))
    assert [(text[:3], text[start:end]) for text, start, end in json.loads(bank.examples)] == [
        (RIVER, "bank")
    ] * 3
    assert discover(["zorblatt"])[0].suggestion == world.descriptor(FOOD)


def test_another_spelling_of_a_listed_word_is_no_headword(discover):
    draft = world.draft()
    del draft.entries[missing := world.words_of(FOOD)[9], "n"]  # one letter from its neighbours
    [found] = discover([missing], in_memory(draft))
    assert (found.kind, found.suggestion[:3]) == ("debris", FOOD)


def test_without_a_corpus_the_model_alone_serves(discover):
    found = {row.word: row for row in discover(corpora=[])}
    assert (found["bank"].kind, found["bank"].examples) == ("missing sense", "[]")
    assert found["bank"].low < 0.5 < found["bank"].high
    assert found["zorblatt"].kind == "missing headword"


@pytest.mark.parametrize(("method", "with_corpus"), [("paper", True), ("best", False)])
def test_a_sense_is_unattested_only_if_a_prototype_could_have_had_it(discover, corpus, method, with_corpus):
    def unattested(**changes):
        found = discover([*changes], world.lexicon(**changes), corpora=[corpus] * with_corpus, method=method)
        return [row for row in found if row.kind == "unattested sense"]

    [row] = unattested(zorblatt=[FOOD, UNSEEN])
    assert (row.sense, row.total) == (f"zorblatt..{UNSEEN}", 250)
    assert row.low <= row.share < row.high < 0.05
    assert not unattested(rock=[MUSIC, CLOTHES, *world.TOPICS[-4:]])  # more senses than prototypes
    assert not unattested(sällan=[UNSEEN])
    rejected = [{"word": "zorblatt", "kind": row.kind, "sense": row.sense}]
    assert not discover(["zorblatt"], world.lexicon(zorblatt=[FOOD, UNSEEN]), corpora=[], rejected=rejected)


def test_too_little_evidence_is_no_finding(discover):
    found = discover(["sällan", "aldrig", "okänd", "rock"])
    assert [(row.status, row.kind) for row in found] == [("too_rare", ""), ("no_vector", ""), ("unknown", "")]
    assert [(row.word, row.status) for row in discover(["bank", "zorblatt"], min_uses=400)] == [
        ("zorblatt", "too_rare")
    ]


def test_findings_do_not_depend_on_the_batch(discover):
    for row in discover():
        [alone] = discover([row.word])
        assert alone._replace(score=None) == row._replace(score=None)
        assert alone.score == pytest.approx(row.score, abs=1e-5)


def test_rejected_findings_stay_away_also_from_a_retrained_model(discover, model, retrained):
    words = ["bank", "zorblatt", "fil", "falk"]
    rejected = [
        {"word": row.word, "kind": row.kind, "sense": row.sense, "examples": json.loads(row.examples)}
        for row in discover(words[:3])
    ]
    assert len(rejected) == 3
    for one in (model, retrained):
        assert [row.word for row in discover(words, model=one, rejected=rejected)] == ["falk"]
    elsewhere = [
        {"word": "bank", "kind": "missing sense", "examples": [[world.uses("bank", MONEY)[0].text, None, None]]}
    ]
    assert discover(["bank"], rejected=elsewhere)


def test_a_prototype_that_was_linked_by_a_correction_is_no_finding(discover, model):
    [bank] = discover(["bank"])
    correction = {"word": "bank", "sense": bank.sense, "model": model.resource.id, "prototype": bank.prototype}
    assert discover(["bank"], corrections=[correction]) == []


@pytest.mark.parametrize(
    ("word", "marked", "sign"),
    [
        ("apple", "She works at [Apple] in town.", "name"),
        ("apple", "She likes the [apples] that grow here.", None),
        ("chat", "It says le [chat] est dans la maison.", "foreign"),
        ("log", "Open tmp/[log]/messages and read it.", "debris"),
        ("see", "He cut it with a [saw] last night.", "debris"),
        ("hole", "A star fell into the black [hole] today.", "listed"),
    ],
)
def test_signs_are_read_from_real_sentences(word, marked, sign):
    draft = Draft("en")
    for lemma in ("apple", "chat", "log", "see", "saw", "hole", "black hole"):
        draft.sense(lemma, "n", lemma)
    use = Use(
        word, marked.replace("[", "").replace("]", ""), start=marked.index("["), end=marked.index("]") - 1
    )
    signs = SignReader(in_memory(draft)).of_uses(word, [use] * 5)
    assert [name for name in ("name", "foreign", "debris", "listed") if getattr(signs, name) > 0.5] == [
        sign
    ] * bool(sign)


@pytest.mark.parametrize(("form", "debris"), [("Wagen", 0), ("Wagens", 0), ("wagte", 1)])
def test_a_german_noun_has_its_capital(form, debris):
    draft = Draft("de")
    draft.sense("Wagen", "", "Wagen.1")
    use = Use("Wagen", f"Und der {form} sich nicht weiter", start=8, end=8 + len(form))
    assert SignReader(in_memory(draft)).of_uses("Wagen", [use]).debris == debris
