import csv
import io
import json

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from sensemill.errors import LimitError
from sensemill.files import writing
from sensemill.files.writing import FORMATS, Export

COLUMNS = {"word": str, "share": float}
ROWS = [["=1+1", -0.5], ["007", None], ["<r><t>får</t></r>", 1 / 3], ["@x", 1.0]]


def written(format, pages, credits=()):
    return b"".join(FORMATS[format].chunks(Export(COLUMNS, pages, credits)))


@given(st.lists(st.tuples(st.text(st.characters(codec="utf-8", exclude_characters="\0")), st.floats(0, 1))))
def test_tsv_gives_back_every_character_and_digit(rows):
    header, *read = csv.reader(io.StringIO(written("tsv", [rows]).decode(), newline=""), delimiter="\t")
    assert header == list(COLUMNS)
    assert [(word, float(share)) for word, share in read] == rows


def test_tsv_quotes_a_lone_carriage_return():
    assert written("tsv", [[["a\rb", 1.0]]]) == b'word\tshare\n"a\rb"\t1.0\n'


def test_csv_holds_no_formula():
    rows = list(csv.reader(io.StringIO(written("csv", [ROWS]).decode("utf-8-sig"))))
    assert (rows[1], rows[4][0]) == (["'=1+1", "-0.5"], "'@x")


def test_json_lines():
    lines = written("jsonl", [ROWS[:1], [], ROWS[1:]]).splitlines()
    assert [list(json.loads(line).values()) for line in lines] == ROWS


@pytest.mark.parametrize("rows", [ROWS, []])
def test_parquet_keeps_types_and_credits(rows):
    table = pyarrow.parquet.read_table(io.BytesIO(written("parquet", [rows], ["WordNet"])))
    assert [list(row.values()) for row in table.to_pylist()] == rows
    assert table.schema.metadata[b"credits"] == b"WordNet"


def test_xlsx_keeps_text_as_text_and_overflows_to_more_sheets(monkeypatch):
    monkeypatch.setattr(writing, "_SHEET_ROWS", 4)
    book = CalamineWorkbook.from_filelike(io.BytesIO(written("xlsx", [ROWS], ["WordNet"])))
    first, second, credits = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    )
    assert first[0] == second[0] == list(COLUMNS)
    assert [row[0] for row in first[1:] + second[1:]] == [row[0] for row in ROWS]
    assert credits == [["WordNet"]]


def test_a_text_too_long_for_a_spreadsheet_is_refused_and_never_cut():
    with pytest.raises(LimitError, match="row 3 has a text of 40,000 characters"):
        list(FORMATS["xlsx"].chunks(Export({"text": str}, [[["short"], ["x" * 40_000]]])))
