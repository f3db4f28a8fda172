import pytest

from sensemill import InputError, load_lexicon
from sensemill.evaluation.labels import in_own_ids
from sensemill.files.readers import label_table, labels_in
from sensemill.lexicons.princeton import key_in
from sensemill.lexicons.sense_names import SenseNames


@pytest.fixture(scope="module")
def senses(store):
    lexicon = load_lexicon("wordnet", store=store)
    wordnet = SenseNames(lexicon, lambda: lexicon)

    def read(*cells):
        table = "\n".join(["word\tsenses", *(f"bank\t{cell}" for cell in cells)])
        return [label.senses for label in in_own_ids(labels_in(label_table(table.encode(), "labels")), wordnet)]

    return read


@pytest.mark.parametrize(
    "cell",
    [
        "08420278-n 01387319-a",
        "08420278-n, 01387319-s",
        "8420278-N;wn:01387319s",
        "['08420278-n', '01387319-a']",
        "bank%1:14:00::|huge%5:00:01:large:00",
        "bank.n.02 huge.s.01",
    ],
)
def test_a_sense_has_many_names(senses, cell):
    assert senses(cell) == [("08420278-n", "01387319-a")]


def test_labels_that_name_no_sense_are_reported(senses, notices):
    assert senses("08420278-n", "river") == [("08420278-n",), ("river",)]
    assert notices == ["The lexicon has no sense for 1 of the 2 ids in the labels, such as 'river'"]
    with pytest.raises(InputError, match="no sense 'river', nor any other"):
        senses("river")


def test_an_escaped_sense_key_is_princetons():
    assert key_in("oewn-used_to__5.00.00.accustomed-sp-to.00", "used to") == "used_to%5:00:00:accustomed_to:00"
