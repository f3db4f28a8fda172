import gzip
import io
import json
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.readers import read_words, words_in
from sensemill.files.wordlists import word_table
from sensemill.records import Word

TAGGED = [Word("bank", "n"), Word("får", "v"), Word("ice cream", "n")]
PLAIN = [Word(word.word) for word in TAGGED]


def read(content):
    return list(words_in(word_table(content.encode() if isinstance(content, str) else content, "list")))


def workbook(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "bank\nfår\nice cream",
        "bank\r\nfår\r\n\r\n  ice cream \r\n",
        "bank\rfår\rice cream\r",
        "Word\nbank\nfår\nice cream\n",
        "My list of words\n\nWORD\nbank\nfår\nice cream\n",
        "# from the corpus\nbank\nfår\nice cream\n",
        '"bank"\n"får"\n"ice cream"\n',
        "bank;;\nfår;;\n;;\nice cream;;\n",
        "bank\t120\nfår\t7\nice cream\t1,200\n",
        "1,bank,0.5\n2,får,0.25\n3,ice cream,1e-05\n",
        "    120 bank\n      7 får\n      2 ice cream\n",
        "bank 120\nfår 7\nice cream 2\n",
        "1. bank\n2. får\n3. ice cream\n",
        "Rank;Lemma;Frequency\n1;bank;3\n2;får;2\n3;ice cream;1\n",
        "```\nbank\nfår\nice cream\n```\n",
        "bank, får, ice cream\n",
        "#separator:tab\n#html:true\nbank\nfår\nice cream\n",
        "## Nouns\n- bank\n- får\n## Phrases\n- ice cream\n",
        "1 900 bank\n2 80 får\n3 7 ice cream\n",
        "word count\nbank 9\nfår 8\nice cream 7\n",
        "Item,Frequency\nbank,9\nfår,8\nice cream,7\n",
        '{"title": "mine", "words": ["bank", "får", "ice cream"]}',
        '{\n "bank": 9,\n "får": 8,\n "ice cream": 7\n}',
        '[["bank", 9], ["får", 8], ["ice cream", 7]]',
        workbook([["bank"], ["får"]], [], [["ice cream"]]),
        '["bank", "får",\n "ice cream"]',
        workbook([["bank"], ["får"], [], ["ice cream"]]),
    ],
)
def test_lists_of_words_alone(content):
    assert read(content) == PLAIN


@pytest.mark.parametrize(
    "content",
    [
        "word\tpos\nbank\tn\nfår\tv\nice cream\tn\n",
        "sep=;\nPOS;Word;note\nNOUN;bank;a, b\nVerb;får;\nn.;ice cream;x\n",
        "Spring list, draft\n,,\nHeadword, Part of speech\nbank, NN\nfår, VB\n,,\nice cream, noun\n",
        "bank\tn\nfår\tv\nice cream\tn\n",
        "bank,noun,12\nfår,verb,3\nice cream,noun,1\n",
        '"","word","pos","language"\n"1","bank","n",NA\n"2","får","v",NA\n"3","ice cream","n",NA\n',
        "| word | pos |\n|:---|---|\n| bank | n |\n| får | v |\n| ice cream | n |\n",
        ",word,type,level\n0,bank,noun,b2\n1,får,verb,a1\n2,ice cream,noun,a1\n",
        'ID,"Items\n","Word classes\n"\n1,bank,noun-en\n2,får,verb\n3,ice cream,noun-en\n',
        "5 9000 bank n\n6 800 får v\n7 70 ice cream n\n",
        "word pos\nbank n\nfår v\nice cream n\n",
        "word,pos\nbank,n\nword,pos\nfår,v\nice cream,n\n",
        '{"word":{"0":"bank","1":"får","2":"ice cream"},"pos":{"0":"n","1":"v","2":"n"}}',
        '{"word":["bank","får","ice cream"],"pos":["n","v","n"]}',
        '{"columns":["word","pos"],"index":[0,1,2],"data":[["bank","n"],["får","v"],["ice cream","n"]]}',
        workbook([["word", "pos"], ["bank", "n"]], [["POS", "Lemma"], ["v", "får"], ["n", "ice cream"]]),
        '// export\n{"word":"bank","pos":"n"}\n\n{"pos":"v","word":"får"}\n'
        '{"word":"ice cream","pos":"n","n":1}\n',
        workbook([["About this file"]], [["Title"], [], ["WORD", "PoS"], *[word[:2] for word in TAGGED]]),
    ],
)
def test_lists_with_parts_of_speech(content):
    assert read(content) == TAGGED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[("får\nключ\n", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")],
        *[
            (text, "cp1252")
            for text in ("café\nbank\n", "Straße\nBär\n", "niño\nbanco\n", "città\n", "får\nsjö\n")
        ],
        *[("ключ\nлук\nкоса\n", name) for name in ("cp1251", "koi8-r")],
        ("bank\n" * 60_000 + "café\n", "cp1252"),
        ("räka\nsjö\nfår\nkärlek\növning\n", "mac-roman"),
        ("żółty\nłąka\nksiądz\nmiłość\n", "cp1250"),
    ],
    ids=range(14),
)
def test_encodings(text, encoding):
    assert [word.word for word in read(text.encode(encoding))] == text.split()


@pytest.mark.parametrize(
    "words",
    [
        ["bank", "word", "rock"],
        ["ice cream", "word", "rock"],
        ["word"],
        ["give in", "look up", "go to"],
        ["term", "text", "pos"],
        ["null", "NA", "nan", "true", "1e5", "007", "1,000", "=1+1", "<script>"],
        ["Washington, D.C.", "bank", '5" disk', "catch 22", "rock;roll"],
    ],
)
def test_a_word_is_never_a_header_a_number_or_missing(words):
    assert [word.word for word in read("\n".join(words))] == words


def test_the_word_word_beside_a_count_is_no_header():
    assert read("bank\t3\nword\t2\nrock\t1\n") == [Word("bank"), Word("word"), Word("rock")]


def test_a_row_whose_word_could_head_a_column_is_a_row():
    assert read("bank,n,en\nterm,n,en\nMaus,n,de\n") == [
        Word("bank", "n", "en"),
        Word("term", "n", "en"),
        Word("Maus", "n", "de"),
    ]


def test_a_stated_encoding_holds_for_files_that_are_not_utf8():
    for content in ("ő\n".encode("cp1250"), "ő\n".encode()):
        assert list(words_in(word_table(content, "list", "cp1250"))) == [Word("ő")]
    with pytest.raises(InputError, match="'rot13' is not an encoding"):
        word_table(b"bank", "list", "rot13")


def test_the_description_names_all_that_was_left_out():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        old, notes, current = (book.add_worksheet(name) for name in ("old", "notes", "current"))
        old.write_column(0, 0, ["word", "stale"])
        notes.write("A1", "Made in spring")
        current.write_row(0, 0, ["word", "type", "level"])
        current.write_row(1, 0, ["bank", "common", "b2"])
        current.write_blank("AE1048576", None, book.add_format({"bold": True}))
        current.activate()
        old.hide()
    table = word_table(file.getvalue(), "list")
    assert list(words_in(table)) == [Word("bank")]
    assert table.description == (
        "sheet 'current', header on line 1; the hidden sheet 'old' is left out; "
        "sheet 'notes' has no such table and is left out; columns not used: 'type', 'level'"
    )


def test_the_limit_on_cells_holds_for_all_sheets_together():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for _ in range(4):
            book.add_worksheet().write("A1000000", "bank")
    with pytest.raises(LimitError, match="its sheets span 4,000,000 cells"):
        read(file.getvalue())


def test_spreadsheet_numbers_are_read_as_typed():
    assert read(workbook([["word"], [1984], [True]])) == [Word("1984"), Word("true")]


def test_languages_in_any_spelling():
    words = read("word,lang\na,EN\nb,deu\nc,sv-SE\nd,Russian\ne,\n")
    assert [word.language for word in words] == ["en", "de", "sv", "ru", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "list: the list holds no words"),
        ("word,pos\n\n", "list: the list holds no words"),
        ("bank\ta place for money\nrock\ta stone\n", "line 1: several columns of text and no header"),
        ("the\ngo,goes,went\ncrane,cranes\n", "line 2: some lines have several words with commas"),
        ("räka\nsjö\nfår\n".encode() + b"caf\xe9\n", "line 4: this line is not UTF-8"),
        ("[" * 100_000, "nested too deeply"),
        (
            workbook([["word"], ["a"]], [["word", "pos"], ["", "n"]]),
            "line 2 of sheet 'Sheet2': the word is empty",
        ),
        ("word,pos\nbank,n\n,v\n", "line 3: the word is empty"),
        ("word,pos\nbank,n,x\n", "line 2: 3 cells where 2 were expected"),
        ('word,pos\n"bank,n\nrock,n\n', "line 2: a quotation mark is not closed"),
        ("word,language\nbank,elvish tongue\n", "line 2: 'elvish tongue' is not a language code"),
        ("word,word,pos\na,b,n\n", "two columns are named word"),
        ('{"word":"a"}\n{"word":\n', "line 2: not valid JSON"),
        ('{"word":"\\ud800"}\n', "U\\+D800 is not a character"),
        (b"%PDF-1.7\n", "this is a PDF"),
        (rb"{\rtf1\ansi bank}", "this is an RTF document"),
        ("the " + "0.25 -0.5 " * 25, "this is a file of vectors"),
        (b"PK\x03\x04 and no more", "a document, an archive or a damaged spreadsheet"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "bytes",
)
def test_bad_lists_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_far_off_cell_is_refused_before_the_sheet_is_read():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "bank")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(LimitError, match="its sheets span"):
        read(file.getvalue())


def test_a_spreadsheet_whose_size_cannot_be_checked_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    with pytest.raises(InputError, match="save it as xlsx"):
        read(file.getvalue())


def test_a_long_line_is_no_word():
    with pytest.raises(LimitError, match="line 2"):
        read("bank\n" + "x" * (limits.WORD_CHARACTERS + 1))


def test_a_compressed_list_is_read_whole_or_not_at_all(tmp_path):
    packed, path = gzip.compress("bank\nfår\nice cream\n".encode()), tmp_path / "words.gz"
    path.write_bytes(packed)
    assert read_words(path) == PLAIN
    path.write_bytes(packed[:-9])
    with pytest.raises(InputError, match="cut off"):
        read_words(path)


@given(st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), min_size=1))
def test_json_lines_carry_any_word(words):
    lines = "\n".join(json.dumps({"word": word}) for word in words)
    assert [word.word for word in read(lines)] == words


@given(st.binary(max_size=200) | st.text('word pos,;\t"\n\r{}[]:1|').map(str.encode))
def test_any_bytes_give_words_or_a_message(content):
    try:
        assert all(word.word.strip() for word in read(content))
    except InputError as error:
        assert str(error).startswith("list")
