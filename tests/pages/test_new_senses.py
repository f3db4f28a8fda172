import json

import pytest
import wn
from wn import lmf, validate

from sensemill import Store, load_lexicon
from sensemill.errors import InputError
from sensemill.review.hypernyms import targets_in
from sensemill.review.new_senses import base_of, saldo_rows, wn_lmf
from sensemill.review.verdicts import Verdict

BASE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">
<LexicalResource><Lexicon id="{0}" label="Tiny" language="en" email="" license="CC0" version="{1}">
<LexicalEntry id="{0}-device"><Lemma writtenForm="device" partOfSpeech="n"/>
<Sense id="{0}-device-1" synset="{0}-03183080-n"/></LexicalEntry>
<Synset id="{0}-03183080-n" ili="" partOfSpeech="n"><Definition>a tool</Definition></Synset>
</Lexicon></LexicalResource>
"""
SALDO = """\
mus..1\tdjur..1\tPRIM..1\tmus..nn.2\tmus\tnn\tnn_6u_mus
djur..1\tPRIM..1\tPRIM..1\tdjur..nn.1\tdjur\tnn\tnn_6n_bord
dator..1\tPRIM..1\tPRIM..1\tdator..nn.1\tdator\tnn\tnn_3u_dator
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    return tmp_path


def accepted(word, naming, descriptor, gloss="", subject="1"):
    examples = json.dumps([[f"a {word} & <b>\x07", None, None]])
    fields = {"naming": naming, "descriptor": descriptor, "gloss": gloss, "examples": examples, "pos": "n"}
    return Verdict("finding", "en", word, "accepted", "reviewer 1", subject=subject, **fields)


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    ("base", "version", "naming", "descriptor"),
    [("omw-en", "2.0", "wordnet", "03183080-n"), ("tiny", "2024", "tiny", "tiny-03183080-n")],
)
def test_wn_loads_the_extension_and_finds_the_hypernym_in_its_base(folder, base, version, naming, descriptor):
    wn.add(source := written(folder / "base.xml", BASE.format(base, version)), progress_handler=None)
    senses = [
        accepted("mouse", naming, descriptor, '<script> & "it"'),
        accepted("mouse", naming, "", subject="2"),
    ]
    judged = load_lexicon("wordnet" if naming == "wordnet" else source)
    extends = base_of(naming, judged.meta)
    targets = targets_in(extends, [descriptor], judged, Store())
    path = written(folder / "new.xml", wn_lmf(senses, judged.meta, ["a credit"], extends, targets))
    wn.add(path, progress_handler=None)
    first, second = wn.Wordnet(f"{base}:{version} sensemill-en").synsets("mouse")
    assert (first.definition(), first.examples()) == ('<script> & "it"', ["a mouse & <b>"])
    assert [above.lemmas() for above in first.hypernyms()] == [["device"]]
    assert not second.hypernyms()
    assert wn.lexicons(lexicon="sensemill-en")[0].metadata()["note"] == "a credit"


def test_senses_of_a_dictionary_make_a_wordnet_of_their_own(folder):
    lexicon = load_lexicon(written(folder / "own.tsv", "word\tsense\ndevice\tdevice.1\n"))
    senses = [accepted("ice mouse", "own", "device.1", "a pointer")]
    wn.add(path := written(folder / "new.xml", wn_lmf(senses, lexicon.meta, [])), progress_handler=None)
    assert [synset.definition() for synset in wn.synsets("ice mouse")] == ["a pointer"]
    report = validate.validate(lmf.load(path, None)["lexicons"][0], select=["E"], progress_handler=None)
    assert not any(check["items"] for check in report.values())
    with pytest.raises(InputError, match="need SALDO"):
        saldo_rows(senses, lexicon, [])
    with pytest.raises(InputError, match="like oewn:2024"):
        base_of("own", lexicon.meta, "oewn")


def test_saldo_rows_take_the_next_numbers_and_can_be_appended(folder):
    lexicon = load_lexicon(written(folder / "saldo.txt", SALDO))
    senses = [accepted(word, "saldo", "dator..1", "pek\tdon") for word in ("mus", "mus", "trådlös mus")]
    rows = saldo_rows(senses, lexicon, ["a credit"]).decode()
    assert [line.split("\t")[:6] for line in rows.splitlines() if line[0] != "#"] == [
        ["mus..2", "dator..1", "PRIM..1", "mus..nn.2", "mus", "nn"],
        ["mus..3", "dator..1", "PRIM..1", "mus..nn.2", "mus", "nn"],
        ["trådlös_mus..1", "dator..1", "PRIM..1", "trådlös_mus..nnm.1", "trådlös mus", "nnm"],
    ]
    grown = load_lexicon(written(folder / "grown.txt", SALDO + rows))
    assert grown.shown_glosses(grown.id_index.find(["mus..1", "mus..3"])) == ["djur", "dator"]
