"""A lexicon written back in a new order."""

import json

import pytest
import wn
from wn import lmf, validate

from sensemill import Answer, InputError, ResourceError, Store, load_lexicon, write_ordered
from tests.pages.test_new_senses import SALDO

WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<!-- a remark -->
<Lexicon id="t" label="Tiny" language="en" email="" license="CC0" version="1">
<LexicalEntry id="t-crane"><Lemma writtenForm="crane" partOfSpeech="n">
<Pronunciation>kreɪn</Pronunciation></Lemma>
{}
{}
</LexicalEntry>
<Synset id="t-001-n" ili="" partOfSpeech="n" dc:source="x"><Definition>a bird</Definition></Synset>
<Synset id="t-002-n" ili="" partOfSpeech="n"><Definition>a machine</Definition></Synset>
</Lexicon></LexicalResource>
"""
BIRD = '<Sense id="t-crane-1" synset="t-001-n"><Example>a &amp; b</Example>{}</Sense>'
MACHINE = '<Sense id="t-crane-2" synset="t-002-n">{}</Sense>'


def answer(lemma, sense, **shares):
    counted = {"shares": json.dumps(shares["shares"]), "uses": 20} if shares else {}
    return Answer("en", lemma, lemma, "n", sense=sense, probability=0.75, **counted)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    return tmp_path


def test_a_wordnet_changes_only_in_order_and_counts(folder):
    (folder / "in.xml").write_text(WORDNET.format(BIRD.format("<Count>9</Count>"), MACHINE.format("")))
    rows = [answer("crane", "t-002-n", shares={"t-002-n": 0.75, "t-001-n": 0.25})]
    write_ordered(folder / "in.xml", folder / "out.xml", rows)
    expected = WORDNET.format(MACHINE.format("<Count>15</Count>"), BIRD.format("<Count>5</Count>"))
    assert (folder / "out.xml").read_text() == expected
    wn.add(folder / "out.xml", progress_handler=None)
    assert [(sense.synset().definition(), sense.counts()) for sense in wn.senses("crane")] == [
        ("a machine", [15]),
        ("a bird", [5]),
    ]


def test_a_table_keeps_its_columns_and_cells(folder):
    lines = [
        "ID,Headword,Definition,Note",
        "c1,crane,a bird,=old",
        "s1,-ing,a suffix,",
        'c2,crane,"tall, steel",x',
    ]
    (folder / "in.csv").write_text("\n".join(lines))
    write_ordered(folder / "in.csv", folder / "out.csv", [answer("crane", "c2")])
    assert (folder / "out.csv").read_text("utf-8-sig").splitlines() == [lines[n] for n in (0, 3, 2, 1)]


def test_senses_that_had_only_their_places_keep_their_ids_and_a_verdict_goes_first(folder):
    (folder / "in.tsv").write_text("word\tgloss\ncrane\ta bird\ncrane\ta machine\ncrane\ta fly\n")
    row = answer("crane", "crane.2", shares={"crane.2": 0.7, "crane.1": 0.2, "crane.3": 0.1})._asdict()
    write_ordered(folder / "in.tsv", folder / "out.tsv", [row | {"verdict": "crane.3"}])
    assert [line.split("\t")[1:] for line in (folder / "out.tsv").read_text().splitlines()] == [
        ["gloss", "sense", "count"],
        ["a fly", "crane.3", "2"],
        ["a machine", "crane.2", "14"],
        ["a bird", "crane.1", "4"],
    ]


def test_any_other_lexicon_becomes_a_valid_wordnet(folder):
    (folder / "saldo.txt").write_text(f"{SALDO}mus..2\tdator..1\tdjur..1\tmus..nn.2\tmus\tnn\tnn_6u_mus\n")
    write_ordered(folder / "saldo.txt", folder / "ny ordlista.xml", [answer("mus", "mus..2")])
    wn.add(folder / "ny ordlista.xml", progress_handler=None)
    assert [synset.hypernyms()[0].lemmas() for synset in wn.synsets("mus")] == [["dator"], ["djur"]]
    lexicon = lmf.load(folder / "ny ordlista.xml", None)["lexicons"][0]
    assert not any(own["items"] for own in validate.validate(lexicon, ["E"], progress_handler=None).values())
    with pytest.raises(InputError, match="no table"):
        write_ordered(folder / "saldo.txt", folder / "out.tsv", [])


def test_a_stored_lexicon_needs_its_file_which_is_never_overwritten(folder):
    store = Store(folder / "home")
    (path := folder / "in.tsv").write_text("word\tgloss\tnote\ncrane\ta bird\tkept\n")
    store.name("ours", load_lexicon(path, store=store).resource)
    write_ordered("ours", folder / "out.tsv", [], store=store)
    assert "kept" in (folder / "out.tsv").read_text()
    with pytest.raises(InputError, match="the lexicon itself"):
        write_ordered("ours", path, [], store=store)
    path.unlink()
    with pytest.raises(ResourceError, match="moved or changed"):
        write_ordered("ours", folder / "out.tsv", [], store=store)
