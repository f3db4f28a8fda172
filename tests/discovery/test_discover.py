"""`discover` with the default encoder and no model."""

import json

import pytest

from sensemill import InputError, Use, discover, usual_senses
from sensemill.discovery.job import KINDS
from sensemill.discovery.phrases import fixed_phrase
from sensemill.discovery.spellings import Speller
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from tests.english import ANIMAL, DEVICE, GIVEN


@pytest.fixture(scope="module")
def ask(texts):
    given = {"corpus": texts / "new.txt", "lexicon": texts / "dictionary.tsv", **GIVEN}
    return lambda words=None, **more: discover(words, **given | more)


@pytest.fixture(scope="module")
def found(ask):
    return ask(["cat", "baker", "colur", "trackpad", "hand", "mouse", "the", "xyzzy", "keyboards"])


def test_each_kind_is_told_and_ranked_apart_and_every_word_has_a_row(found):
    assert [(row.word, row.kind or row.status) for row in found] == [
        ("mouse", "missing sense"),
        ("hand", "missing multiword"),
        ("trackpad", "missing headword"),
        ("baker", "name"),
        ("colur", "debris"),
        ("cat", "no_finding"),
        ("the", "function_word"),
        ("xyzzy", "unknown"),
        ("keyboards", "no_finding"),
    ]
    assert [row.headword for row in found[:5]] == ["mouse", "on the other hand", "trackpad", "baker", "colour"]


def test_a_missing_sense_has_what_its_entry_needs_and_agrees_with_mfs(found, texts):
    mouse = found[0]
    examples = json.loads(mouse.examples)
    assert len(examples) == 3 and all(
        text in DEVICE and text[start:end] == "mouse" for text, start, end in examples
    )
    assert {"cursor", "click", "wireless"} & set(mouse.neighbours.split(", "))
    assert mouse.substitutes.startswith("keyboard") and mouse.suggestion == json.loads(mouse.nearest)[0][0]
    assert (mouse.pos, mouse.sense, mouse.total) == ("n", "mouse.animal", 48) and mouse.low < 0.5 < mouse.high
    [usual] = usual_senses("mouse", corpus=texts / "new.txt", lexicon=texts / "dictionary.tsv")
    assert mouse.low < usual.unlisted < mouse.high


def test_a_finding_does_not_depend_on_its_batch(ask, found):
    assert ask("mouse") == [pytest.approx(found[0], abs=1e-4)]


def test_without_a_list_it_takes_the_corpuss_words(ask):
    rows = ask(kinds=["missing sense"])
    assert (rows[0].word, {row.kind for row in rows}) == ("mouse", {KINDS[0], ""})


def test_a_sense_that_is_added_ends_the_finding_and_one_that_is_hidden_brings_it_back(ask, texts, tmp_path):
    added = "mouse.device\tmouse\tn\ta hand-held device that moves the cursor on a computer screen\n"
    (path := tmp_path / "grown.tsv").write_text((texts / "dictionary.tsv").read_text() + added)
    assert [row.status for row in ask("mouse", lexicon=path)] == ["no_finding"]
    [hidden] = ask("mouse", lexicon=path, listed={"mouse": ["mouse.animal"]})
    assert hidden.kind == "missing sense" and "mouse.device" not in str(hidden)


def test_a_rejected_meaning_stays_away_and_no_other(ask, found):
    def rejecting(examples):
        return ask("mouse", rejected=[{"word": "mice", "kind": "name", "examples": examples}])[0].status

    assert rejecting(json.loads(found[0].examples)) == "no_finding"
    assert rejecting([[text, None, None] for text in ANIMAL[:3]]) == "ok"


def test_it_needs_a_corpus():
    with pytest.raises(InputError, match="needs --corpus"):
        discover("mouse")


@pytest.mark.parametrize(
    ("word", "word_class", "texts", "phrase"),
    [
        ("turn", "n", ["This in turn helps.", "They in turn left.", "We spoke in turn."], "in turn"),
        ("figure", "v", ["I figure out why.", "We figure out how.", "To figure out it."], "figure out"),
        ("lack", "n", ["See the lack of rain.", "Note the lack of it.", "For the lack of time."], ""),
        ("hole", "n", ["A black hole grew.", "No black hole is.", "One hole is."], "black hole"),
        ("hole", "n", ["It is black. Hole one.", "It was black, hole and all.", "One hole is."], ""),
    ],
)
def test_a_phrase_is_more_than_grammar(word, word_class, texts, phrase):
    starts = [text.lower().index(word) for text in texts]
    uses = [
        Use(word, text, "", "en", start, start + len(word)) for text, start in zip(texts, starts, strict=True)
    ]
    assert fixed_phrase(uses, word, word_class) == phrase


def test_old_spellings_are_learnt_from_the_corpus():
    listed = [
        "vilken",
        "varje",
        "viska",
        "vassa",
        "välva",
        "varken",
        "virvel",
        "valpen",
        "vardag",
        "vem",
        "katt",
    ]
    draft = Draft("sv")
    for word in listed:
        draft.sense(word, "n", word)
    speller = Speller(in_memory(draft), [f"h{word}" for word in listed[:-1]])
    assert [speller.listed_spelling(word) for word in ("hvem", "kajt")] == ["vem", ""]
