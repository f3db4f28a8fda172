"""`score` and `mfs --corpus` with the default encoder and no model, on real English."""

import lzma
from pydoc_data.topics import topics

import pytest

from sensemill import InputError, Store, Use, Word, load_corpus, load_lexicon, load_vectors, score, usual_senses
from sensemill.evidence.candidates import Inventory
from sensemill.evidence.concordance import Concordance
from sensemill.evidence.topics import Topics
from sensemill.lexicons.readings.finder import ReadingFinder

CELL, RIVER, LENDER = "00006484-n", "09213565-n", "08420278-n"
BIOLOGY = [
    f"{start} {end}."
    for start in ("The virus enters the cell", "This protein is made in each cell", "The tumour cells divide")
    for end in ("within hours", "in the liver", "after the drug is added", "in mice", "in the embryo")
]
JAIL = [
    f"The guard locked the prisoner in his cell {time}."
    for time in ("at night", "again", "at six", "for a week", "at once")
]
VAGUE = [
    "The old bank creaked under the wind.",
    "The old bank groaned under the wind.",
    "An old bank creaked in the wind.",
]


def test_the_sentence_decides_the_sense():
    uses = [("banks", "Willows grow on the banks of the stream."), ("bank", "The bank refused the loan.")]
    rows = score([*uses, ("bank", "bank"), ("bank", "no such word"), ("xyzzy", "a xyzzy")])
    assert [(row.lemma, row.sense) for row in rows[:2]] == [("bank", RIVER), ("bank", LENDER)]
    assert rows[0].gloss.startswith("sloping land")
    assert [row.status for row in rows[2:]] == ["no_context", "not_in_text", "unknown"]


def test_without_a_part_of_speech_the_sentence_tells_it():
    rows = score([("book", "Please book a table for two."), ("book", "She wrote a book about it.")])
    assert [row.sense[-1] for row in rows] == ["v", "n"]


def test_a_use_deep_in_a_long_text_is_read_where_it_stands():
    before = "The loan was repaid with interest. " * 1000 + "Reeds grew in the muddy river. " * 9
    (row,) = score([("bank", f"{before}We fished from its bank. {'The water was cold. ' * 20}")])
    assert row.sense == RIVER


def test_a_corpus_gives_its_own_shares_with_intervals(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(BIOLOGY + JAIL))
    first, second, *_ = usual_senses([("cell", "n")], corpus=tmp_path / "text.txt", all_senses=True)
    assert (first.sense, first.uses, first.basis) == (CELL, 20, "20 corpus uses")
    assert first.low < 0.75 < first.high and first.low < first.probability < first.high
    assert "jail" in second.gloss or "prisoner" in second.gloss


def test_only_uses_of_the_part_of_speech_count(tmp_path):
    (tmp_path / "text.txt").write_text("We must book a room. They will book the flight.\nI read the book.")
    rows = usual_senses(["book", ("otter", "n")], corpus=tmp_path / "text.txt")
    assert {(row.lemma, row.pos): row.uses for row in rows} == {
        ("book", "v"): 2,
        ("book", "n"): 1,
        ("otter", "n"): 0,
    }
    assert rows[-1].low is None and rows[-1].basis.startswith("lexicon structure")


def test_a_use_counts_for_the_lemma_that_its_form_has_there(tmp_path):
    lines = [
        "The meeting lasted an hour.",
        "We are meeting her at noon.",
        "She left the room.",
        "Turn to the left.",
    ]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    words = [("meeting", "n"), ("meet", "v"), ("meet", "n"), ("leave", "v"), ("leave", "n"), ("left", "n")]
    rows = usual_senses(words, corpus=tmp_path / "text.txt")
    uses = {(row.lemma, row.pos): row.uses for row in rows}
    assert [uses[word] for word in words] == [1, 1, 0, 1, 0, 1]


def test_the_topic_of_a_corpus_brings_out_a_sense_that_single_sentences_do_not(tmp_path):
    (tmp_path / "manual.txt").write_text("\n\n".join(topics.values()))
    (row,) = usual_senses([("argument", "n")], corpus=tmp_path / "manual.txt")
    assert row.gloss.startswith("(computer science)")


def test_a_general_corpus_has_no_topic(data, tmp_path):
    with lzma.open(data / "corpora" / "en-wikipedia.txt.xz", "rt") as text:
        (tmp_path / "general.txt").write_text(text.read(2_000_000))
    wordnet = load_lexicon()
    (word,) = Inventory(wordnet, ReadingFinder(wordnet, Store())).candidates([Word("cell", "n")])
    (sample,) = Concordance([load_corpus(tmp_path / "general.txt")]).sample(["cell"], 50)
    assert len(sample) > 10 and not Topics(load_vectors(language="en")).leanings(word, sample).any()


def test_a_large_corpus_is_sampled(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(BIOLOGY * 400 + JAIL * 400))
    (row,) = usual_senses([("cell", "n")], corpus=tmp_path / "text.txt")
    assert row.basis == "200 corpus uses of about 8,000" and row.probability == pytest.approx(0.75, abs=0.1)


def test_a_corpus_of_the_domain_decides_a_doubtful_use(tmp_path):
    doubtful = [("cell", "They looked at the cell.")]
    answers = []
    for name, lines in {"biology": BIOLOGY, "jail": JAIL * 4}.items():
        (tmp_path / name).write_text("\n".join(lines))
        answers += score(doubtful, corpus=tmp_path / name)
    assert answers[0].sense == CELL != answers[1].sense


def test_nothing_trains_a_model_unasked(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(JAIL))
    for keywords in ({"method": "paper"}, {"encoder": "none"}):
        with pytest.raises(InputError, match="needs --model"):
            usual_senses(["cell"], corpus=tmp_path / "text.txt", **keywords)


@pytest.mark.parametrize("answer", ["02787772-n", ""])
def test_judged_uses_move_like_ones_but_neither_themselves_nor_others(answer):
    uses = [Use("bank", text) for text in (VAGUE[0], "The bank refused the loan.")]
    judged = [{"word": "banks", "sense": answer, "text": text} for text in VAGUE[1:]]
    like, other = score(uses, judged=judged)
    assert (like.sense == answer if answer else like.unlisted > 0.5) and other.sense == LENDER
    assert score(uses[:1], judged=[judged[0] | {"text": VAGUE[0]}]) == score(uses[:1])
