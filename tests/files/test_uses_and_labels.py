import pytest

from sensemill.errors import InputError
from sensemill.files.readers import read_labels, read_listed, read_uses
from sensemill.records import Label, Use


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table").write_text(text, "utf-8")
        return tmp_path / "table"

    return save


@pytest.mark.parametrize(
    "text",
    [
        'word\ttext\tstart\tend\nbank\t"Bank," he said\t1\t5\nrock\tA "rock\t\t\n',
        'word\ttext\tstart\tend\nbank\t"""Bank,"" he said"\t1\t5\nrock\t"A ""rock"\t\t\n',
        'Lemma;Sentence;Begin;End\nbank;"""Bank,"" he said";1.0;5.0\nrock;"A ""rock";NaN;NaN\n',
    ],
)
def test_quotes_as_people_and_programs_write_them(saved, text):
    assert read_uses(saved(text)) == [Use("bank", '"Bank," he said', start=1, end=5), Use("rock", 'A "rock')]


def test_a_typed_quote_never_swallows_the_rows_below(saved):
    uses = read_uses(saved('word\ttext\nbank\t"It began\nrock\tand went on\nfile\tand ended"\n'))
    assert [use.word for use in uses] == ["bank", "rock", "file"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,pos\nbank,n\n", "no header names the columns word, text"),
        ("word,text,start,end\nbank,a bank,2,9\n", "line 2: start 2 and end 9 are not within"),
        ("word,text,start,end\nbank,a bank,2,\n", "line 2: give both start and end"),
        ("word,text,start,end\nbank,a bank,two,6\n", "line 2: 'two' is not a character offset"),
    ],
)
def test_bad_uses_name_the_line(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_uses(saved(text))


def test_labels_need_no_text(saved):
    labels = read_labels(saved("Word,Sense\nrock,rock..1 rock..2\nrock,Unlisted\n"))
    assert labels == [Label(Use("rock", ""), ("rock..1", "rock..2")), Label(Use("rock", ""), ())]


def test_a_missing_label_is_not_taken_for_unlisted(saved):
    with pytest.raises(InputError, match="line 2: no sense is given"):
        read_labels(saved("word,senses,text\nrock,,a rock\n"))


def test_listed_senses_are_grouped_by_word(saved):
    assert read_listed(saved("sense\tword\na\trock\nb\tfil\nc\trock\n")) == {"rock": ["a", "c"], "fil": ["b"]}
