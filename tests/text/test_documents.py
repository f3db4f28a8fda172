import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensemill.text.documents import sentences_in, sentences_of
from sensemill.text.splitting import split_sentences

WRAPPED = "The committee met on a cold morning and talked at length about\nLondon and its bridges."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Smith met J. Jones, e.g. at 3.5 km.", "“Really?”", "Yes!"],
        ["Hon såg bl.a. en älg.", "Älgen sprang."],
        ["他来了。", "她走了。"],
        [WRAPPED, "Then it rose."],
    ],
)
def test_running_text_is_cut_after_its_sentences(sentences):
    assert [own.text for own in sentences_of(" ".join(sentences), "")] == sentences


def test_a_line_ends_a_sentence_unless_it_was_wrapped():
    lines = [
        "A title",
        "it is tokenised .",
        "so is this .",
        "- an item",
        "- another",
        "It runs on,\nRight here.",
    ]
    assert [own.text for own in sentences_of("\n".join(lines), "")] == lines


@given(st.text("aA .\n,?é"), st.integers(1, 20))
def test_offsets_find_each_sentence_and_no_letter_is_lost_however_the_text_arrives(text, size):
    found = list(split_sentences(text[start : start + size] for start in range(0, len(text), size)))
    assert found == list(split_sentences([text]))
    assert all(text[start : start + len(own)] == own for start, own in found)
    assert [c for _, own in found for c in own if c.isalpha()] == [c for c in text if c.isalpha()]


def test_text_without_stops_comes_in_bounded_pieces():
    lengths = [len(own) for _, own in split_sentences(["word " * 30_000] * 3)]
    assert max(lengths) <= 2000 and sum(lengths) + len(lengths) == 450_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_offsets_count_characters_as_python_reads_the_file(tmp_path, encoding, newline):
    text = "Une crème brûlée, déjà payée.\n\nElle était très fâchée à côté du théâtre.\n"
    (tmp_path / "a.txt").write_text(text, encoding, newline=newline)
    found = [(own.start, own.text) for own in sentences_in(tmp_path / "a.txt", "a.txt")]
    assert found == [(0, text[:29]), (31, text[31:-1])]


def test_each_file_member_and_record_is_a_document(tmp_path):
    (tmp_path / "a.html").write_text("<html><script>x()</script><p>One. Two.</p></html>")
    (tmp_path / "b.jsonl").write_text(
        "".join(f"{json.dumps({'text': text})}\n" for text in ["Three.", "Fo\0ur."])
    )
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("d.txt", "Five.")
    (tmp_path / "Thumbs.db").write_bytes(b"\0")
    assert [(own.document, own.number, own.text) for own in sentences_in(tmp_path, "texts")] == [
        ("texts/a.html", 1, "One."),
        ("texts/a.html", 2, "Two."),
        ("texts/b.jsonl:1", 1, "Three."),
        ("texts/b.jsonl:2", 1, "Fo\ufffdur."),
        ("texts/c.zip: d.txt", 1, "Five."),
    ]
