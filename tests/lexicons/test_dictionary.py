import csv
import io
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from sensemill import load_lexicon
from sensemill.errors import InputError, ResourceError
from sensemill.lexicons import Relation
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.merging import merged
from tests.lexicons.helpers import draft_of, number_of, relations_of, senses_of

ROWS = [
    ["sense", "word", "pos", "gloss", "examples", "related"],
    ["crane.1", "crane", "noun", "a tall, wading bird", "cranes migrate | a crane's nest", "heron.1, marsh"],
    ["crane.2", "crane", "n", "a machine that lifts", "", "café"],
    ["crane.2", "derrick", "N", "", "", ""],
    ["heron.1", "heron", "n", "a bird that fishes", "", ""],
]


def saved(rows, separator="\t"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def test_a_table_gives_senses_synonyms_examples_and_relations(write):
    lexicon = load_lexicon(write(saved(ROWS)))
    bird = number_of(lexicon, "crane.1")
    assert senses_of(lexicon, "cranes", "n") == ["crane.1", "crane.2"]
    assert senses_of(lexicon, "derrick") == ["crane.2"]
    assert lexicon.examples[bird] == "cranes migrate\na crane's nest"
    assert relations_of(lexicon, "heron.1") == {(Relation.RELATED, "crane.1")}
    assert "marsh" in lexicon.terms.take(lexicon.example_words[bird])


def test_it_reads_alike_as_excel_saves_it(write, tmp_path):
    clean = draft_of(write(saved(ROWS)))
    rows = [
        ["My dictionary"],
        [],
        ["Sense ID", "Headword", "POS", "Definition", "Examples", "Related"],
        *ROWS[1:],
    ]
    assert draft_of(write(saved(rows, ";"), encoding="cp1252")) == clean
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    assert draft_of(tmp_path / "book.xlsx") == clean


def test_a_language_column_names_the_language_or_is_chosen_from(write):
    rows = [["sense", "word", "language"], ["a", "Bank", "German"], ["b", "banco", "es"]]
    assert draft_of(write(saved(rows[:2]))).language == "de"
    assert list(draft_of(write(saved(rows)), "es").entries) == [("banco", "")]
    with pytest.raises(InputError, match="line 3: the table mixes de and es"):
        draft_of(write(saved(rows)))


def test_a_row_with_no_part_of_speech_joins_its_words_other_senses(write):
    draft = draft_of(write(saved([*ROWS, ["crane.3", "crane", "", "a yoga pose", "", ""]])))
    assert list(draft.entries["crane", "n"]) == ["crane.1", "crane.2", "crane.3"]
    assert ("crane", "") not in draft.entries


def test_merging_adds_senses_and_keeps_related_words(write):
    extra = [
        ["sense", "word", "gloss"],
        ["crane.3", "crane", "a yoga pose"],
        ["crane.1", "crane", "other words"],
    ]
    parts = [in_memory(draft_of(write(saved(rows)), "en")) for rows in (ROWS, extra)]
    lexicon = in_memory(merged(parts))
    bird = number_of(lexicon, "crane.1")
    assert senses_of(lexicon, "crane") == senses_of(lexicon, "crane", "n") == ["crane.1", "crane.2", "crane.3"]
    assert lexicon.glosses[bird] == "a tall, wading bird"
    assert "marsh" in lexicon.terms.take(lexicon.example_words[bird])
    assert relations_of(lexicon, "heron.1") == {(Relation.RELATED, "crane.1")}
    with pytest.raises(ResourceError, match=r"different languages \(de, en\)"):
        merged([parts[0], in_memory(draft_of(write(saved(extra)), "de"))])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, ["", "egret", "n", "", "", ""]], "line 6: the sense is empty"),
        ([*ROWS, ["crane.1", "crane", "v", "to stretch", "", ""]], "line 6: sense 'crane.1' has another gloss"),
        ([["word", "pos"], ["crane", "n"]], "no header names the columns sense, word"),
        (ROWS[:1], "lists no words"),
        ([], "the file is empty"),
    ],
    ids=["no id", "id used twice", "no sense column", "no rows", "empty"],
)
def test_a_bad_table_is_refused_with_its_cause(write, rows, message):
    with pytest.raises(InputError, match=message):
        load_lexicon(write(saved(rows)))


STARTS = [b"", b"PK\x03\x04", b"sense\tword\n", b"<LexicalResource><Lexicon>", b"a..1\tb..1\t", b"\x1f\x8b"]


@given(start=st.sampled_from(STARTS), rest=st.binary(max_size=60))
def test_any_bytes_give_a_lexicon_or_a_plain_error(tmp_path_factory, start, rest):
    (path := tmp_path_factory.getbasetemp() / "any-lexicon").write_bytes(start + rest)
    with suppress(InputError):
        assert all(lemma for lemma, _ in draft_of(path).entries)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("word,sense\ncrane,1\ncrane,2\nrock,1a\nrock,2", "crane.1 crane.2 rock.1a rock.2"),
        ("word,sense,gloss\ncrane,1.,bird\ncrane,2.,machine\nrock,,stone", "crane.1 crane.2 rock.1"),
        ("word,description\ncrane,bird\ncrane,machine\nice cream,food", "crane.1 crane.2 ice_cream.1"),
        ("word,pos,sense\ncrane,n,1\ncrane,v,1\nrock,n,1", "crane.n.1 crane.v.1 rock.1"),
        ("sense,word,gloss\n1,car,a vehicle\n1,auto,\n2,car,a carriage", "1 2"),
    ],
    ids=["numbered", "one sense", "unnumbered", "by class", "synonyms"],
)
def test_senses_may_be_numbered_under_each_word(write, text, ids):
    assert sorted(in_memory(draft_of(write(text.encode()))).ids) == ids.split()


def test_every_sheet_is_read_and_a_merged_cell_holds_for_its_rows(write, notices):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for word in ("crane", "rock"):
            sheet = book.add_worksheet(word)
            sheet.write_row(0, 0, ["word", "sense", "description", "editor"])
            sheet.merge_range("A2:A3", word)
            sheet.write_column(1, 1, [1, 2])
            sheet.write_column(1, 2, [f"first {word}", f"second {word}"])
    lexicon = in_memory(draft_of(write(file.getvalue())))
    assert senses_of(lexicon, "rock") == ["rock.1", "rock.2"]
    assert lexicon.glosses[number_of(lexicon, "crane.2")] == "second crane"
    assert notices == ["lexicon: columns not used: 'editor'"]
