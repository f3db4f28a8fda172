"""Examples, and runs over all words."""

import json

import pytest

from sensemill import InputError, Use, usual_senses
from sensemill.evidence.examples import plainness
from tests.english import ANIMAL, DEVICE

CLUTTER = ["mouse (fig. 3), cursor: 12 px", "and then the mouse, which the cat"]


def test_examples_are_whole_sentences_of_their_sense_and_unlike_each_other(tmp_path):
    (tmp_path / "text.txt").write_text("\n\n".join([*CLUTTER, *ANIMAL, *DEVICE]))
    rows = usual_senses([("mouse", "n")], corpus=tmp_path / "text.txt", examples=3, all_senses=True)
    examples = {row.sense: [text for text, _, _ in json.loads(row.examples)] for row in rows}
    for sense, own in {"02330245-n": ANIMAL, "03793489-n": DEVICE}.items():
        assert set(examples[sense]) < set(own) and len({text[:12] for text in examples.pop(sense)}) == 3
    assert not any(examples.values())


@pytest.mark.parametrize(
    "worse",
    [
        "the mouse ran under the table and hid there",
        "A mouse!",
        'He said, "The mouse ran under the table and hid there.',
        "The mouse (see Fig. 3) ran 12.5 m and hid there.",
        "The mouse exhibited hypomyelination and vacuolation of its oligodendrocytes.",
        "The mouse ran " + "and ran " * 20 + "away.",
    ],
)
def test_a_plain_sentence_is_the_better_example(worse):
    def merit(text):
        return plainness(Use("mouse", text, "", "en", text.index("mouse"), text.index("mouse") + 5))

    assert merit(worse) < merit("The mouse ran under the table and hid there.") == 0


def test_all_words_are_those_of_the_corpus_or_else_of_the_lexicon(texts, tmp_path):
    (tmp_path / "text.txt").write_text("The cat saw a mouse. The mice ran.")
    given = {"lexicon": texts / "dictionary.tsv", "all_words": True}
    assert [row.word for row in usual_senses(corpus=tmp_path / "text.txt", **given)] == ["mouse", "cat"]
    assert len(usual_senses(**given)) == 8


@pytest.mark.parametrize(
    ("words", "keywords", "message"),
    [
        (None, {}, "reads words"),
        ("cat", {"all_words": True}, "not both"),
        ("cat", {"examples": 1}, "need --corpus"),
    ],
)
def test_what_cannot_be_done_is_refused(words, keywords, message):
    with pytest.raises(InputError, match=message):
        usual_senses(words, **keywords)
