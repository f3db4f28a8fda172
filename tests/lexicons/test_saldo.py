import gzip

import pytest

from sensemill import load_lexicon
from sensemill.errors import InputError, ResourceError
from sensemill.lexicons import Relation
from sensemill.lexicons.compiling import in_memory
from tests.lexicons.helpers import draft_of, relations_of, senses_of

ROWS = [
    ("fil..2", "verktyg..1", "PRIM..1", "fil..nn.2", "fil", "nn"),
    ("fil..1", "rad..1", "rum..1", "fil..nn.1", "fil", "nn"),
    ("tycka_om..1", "PRIM..1", "PRIM..1", "tycka_om..vbm.1", "tycka om", "vbm"),
    ("Washington_D.C...1", "rum..1", "PRIM..1", "Washington_D.C...pmm.1", "Washington D.C.", "pmm"),
    *(
        (f"{word}..1", "PRIM..1", "PRIM..1", f"{word}..nn.1", word, "nn")
        for word in ("rad", "rum", "verktyg", "får")
    ),
]
TAB = "# SALDO\n" + "".join("\t".join([*row, "paradigm"]) + "\n" for row in ROWS)


def lmf():
    def entry(sense, primary, secondary, lemgram, form, pos):
        features = {"writtenForm": form, "partOfSpeech": pos, "lemgram": lemgram}
        links = {"primary": primary} | ({"secondary": secondary} if secondary != "PRIM..1" else {})
        return (
            "<LexicalEntry><Lemma><FormRepresentation>"
            + "".join(f'<feat att="{name}" val="{value}"/>' for name, value in features.items())
            + f'</FormRepresentation></Lemma><Sense id="{sense}">'
            + "".join(
                f'<SenseRelation targets="{to}"><feat att="label" val="{label}"/></SenseRelation>'
                for label, to in links.items()
            )
            + "</Sense></LexicalEntry>\n"
        )

    root = '<LexicalEntry><Lemma/><Sense id="PRIM..1"/></LexicalEntry>\n'
    return (
        f"<LexicalResource><Lexicon>\n{root}{''.join(entry(*row) for row in ROWS)}</Lexicon></LexicalResource>"
    )


def contents(draft):
    return draft.entries, {relation for relation in draft.relations if relation[1] in draft.synsets}


@pytest.mark.parametrize("text", [TAB, lmf()], ids=["tab", "lmf"])
def test_senses_come_in_order_with_both_kinds_of_descriptor(write, text):
    saldo = in_memory(draft_of(write(text)))
    assert saldo.language == "sv"
    assert senses_of(saldo, "fil", "NN") == ["fil..1", "fil..2"]
    assert relations_of(saldo, "fil..1") == {(Relation.HYPERNYM, "rad..1"), (Relation.SECONDARY, "rum..1")}
    assert saldo.shown_glosses(saldo.id_index.find(["fil..1"])) == ["rad + rum"]
    assert senses_of(saldo, "tycka_om", "verb") == ["tycka_om..1"]
    assert senses_of(saldo, "Washington D.C.") == ["Washington_D.C...1"]
    assert "fil..nn.2" in saldo.lemgrams
    assert "PRIM..1" not in saldo.ids


@pytest.mark.parametrize(
    "saved",
    [
        TAB.replace("\n", "\r\n").encode("utf-8-sig"),
        TAB.encode("utf-16"),
        TAB.encode("cp1252"),
        gzip.compress(TAB.encode()),
    ],
    ids=["windows", "utf-16", "cp1252", "gzip"],
)
def test_the_tab_format_reads_alike_however_it_was_saved(write, saved):
    assert draft_of(write(saved)) == draft_of(write(TAB))


def test_the_two_real_files_give_the_same_senses_and_relations(data):
    xml, tab = (draft_of(data / "lexicons" / name) for name in ("saldo.xml.gz", "saldo.txt.gz"))
    assert len(xml.synsets) == len(tab.synsets) == 131_019
    assert contents(xml) == contents(tab)
    kinds = [kind for _, _, kind, _, _ in contents(xml)[1]]
    assert kinds.count(Relation.HYPERNYM) == 131_019 - 41  # the root has 41 children
    assert kinds.count(Relation.SECONDARY) > 60_000


def test_another_language_than_the_files_is_refused(write):
    with pytest.raises(ResourceError, match="is a lexicon of sv, not de"):
        load_lexicon(write(TAB), language="de")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TAB + "rock..1\tkappa..1\n", "line 10: expected SALDO's seven columns"),
        (lmf()[:-60], "line 10: the XML is damaged or cut off"),
        (lmf().replace('id="rad..1"', 'id="rad"'), "line 7: expected a SALDO entry"),
        ('<!DOCTYPE x [<!ENTITY a "b">]>' + lmf().replace('val="fil"', 'val="&a;"'), "declares entities"),
    ],
    ids=["short row", "cut off", "bad id", "entities"],
)
def test_a_bad_file_is_refused_with_its_line(write, text, message):
    with pytest.raises(InputError, match=message):
        draft_of(write(text))
