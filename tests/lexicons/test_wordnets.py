"""OMW tab files and WN-LMF, and what they borrow from WordNet 3.0."""

import gzip
import io
import tarfile

import pytest

from sensemill import load_lexicon
from sensemill.errors import InputError
from sensemill.lexicons import Relation
from sensemill.lexicons.princeton import interlingual_ids, synset_id
from sensemill.resources.store import Store
from tests.lexicons.helpers import draft_of, number_of, relations_of, senses_of

TAB = """# Prova\tita\thttps://example.org/\tCC BY 3.0
08420278-n\tita:lemma\tbanca
02787772-n\tlemma\tbanca
02787772-n\tita:def\t0\tedificio di una banca
02787772-n\teng:def\t0\ta building
02787772-n\tita:exe\t0\tla banca all'angolo
00002312-s\tita:lemma\tdal_lato_opposto
00001740-n\tita:lemma\tGAP!
"""


def lmf(ili="in", language="it", body=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.4.dtd">
<LexicalResource><Lexicon id="x" label="Prova" version="1" language="{language}" license="CC0">
<LexicalEntry id="e1"><Lemma writtenForm="banca" partOfSpeech="n"/><Form writtenForm="banchissime"/>
  <Sense id="s1" synset="x-1"><Count>7</Count></Sense><Sense id="s2" synset="x-2"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="ricco" partOfSpeech="s"/>
  <Sense id="s3" synset="x-3"><SenseRelation relType="derivation" target="s1"/></Sense></LexicalEntry>
<Synset id="x-1" ili="{ili}" members="s1"/>
<Synset id="x-2" ili="in"><Definition>una <!-- c -->raccolta</Definition><Example>banca dati</Example>
  <SynsetRelation relType="hypernym" target="x-1"/></Synset>
<Synset id="x-3" ili=""/>{body}
</Lexicon></LexicalResource>"""


@pytest.fixture(scope="module")
def italian(tmp_path_factory, wordnet):
    """A tab file and a WN-LMF file that both list the bank that lends money."""
    folder = tmp_path_factory.mktemp("italian")
    ili = next(ili for ili, id in interlingual_ids(wordnet).items() if id == "08420278-n")
    (folder / "tab").write_text(TAB)
    (folder / "lmf").write_bytes(gzip.compress(lmf(ili).encode()))
    return load_lexicon(folder / "tab"), load_lexicon(folder / "lmf")


def test_a_tab_file_borrows_relations_glosses_and_counts(italian, wordnet):
    lexicon, _ = italian
    assert (lexicon.language, lexicon.meta["licence"]) == ("it", "CC BY 3.0")
    assert lexicon.lemmas() == ["banca", "dal lato opposto"]
    assert senses_of(lexicon, "banche") == ["08420278-n", "02787772-n"]
    assert senses_of(lexicon, "dal lato opposto", "a") == ["00002312-a"]
    assert relations_of(lexicon, "08420278-n") == relations_of(wordnet, "08420278-n")
    english, own = lexicon.shown_glosses(lexicon.id_index.find(["08420278-n", "02787772-n"]))
    assert english.startswith("a financial institution")
    assert own == "edificio di una banca"
    assert lexicon.english.counts.sum() == wordnet.counts.sum()


def test_wn_lmf_borrows_through_the_interlingual_index_and_keeps_its_ids(italian):
    _, lexicon = italian
    assert senses_of(lexicon, "banchissime") == ["x-1", "x-2"]
    assert lexicon.wordnet_ids.take(lexicon.id_index.find(["x-1", "x-2"])) == ["08420278-n", ""]
    assert number_of(lexicon, "x-1") == number_of(lexicon.english, "08420278-n")
    wanted = {(Relation.HYPERNYM, "08054721-n"), (Relation.HYPONYM, "x-2"), (Relation.DERIVATION, "x-3")}
    assert wanted <= relations_of(lexicon, "x-1")
    assert lexicon.glosses[number_of(lexicon, "x-2")] == "una raccolta"
    assert senses_of(lexicon, "ricco", "a") == ["x-3"]
    assert lexicon.counts.sum() == 7


def test_merged_wordnets_share_synsets_and_open_from_one_folder(italian, tmp_path):
    merged = load_lexicon([lexicon.resource for lexicon in italian])
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources" / merged.resource.id).symlink_to(merged.resource.folder)
    merged = load_lexicon(merged.resource.id, store=Store(tmp_path))
    assert senses_of(merged, "banca") == ["08420278-n", "02787772-n", "x-2"]
    assert merged.sources[:3].tolist() == [2, 1, 1]
    assert {(Relation.HYPERNYM, "08054721-n"), (Relation.HYPONYM, "x-2")} <= relations_of(merged, "08420278-n")
    assert merged.meta["licence"] == "CC BY 3.0; CC0"


def test_the_interlingual_ids_are_those_of_the_published_map(data, wordnet):
    with gzip.open(data / "lexicons" / "ili-map-pwn30.tab.gz", "rt") as lines:
        assert interlingual_ids(wordnet) == {ili: synset_id(id) for ili, id in map(str.split, lines)}


def test_the_open_english_wordnet_gets_wordnets_ids_and_counts(data, wordnet):
    draft = draft_of(data / "lexicons" / "english-wordnet-2024.xml.gz")
    assert (len(draft.synsets), draft.english) == (120_630, None)
    id, sense = list(draft.entries["bank", "n"].items())[1]
    assert (id[:5], draft.synsets[id].wordnet) == ("oewn-", "08420278-n")
    assert (sense.key, sense.count) == ("bank%1:14:00::", 20)
    offsets = [synset.wordnet for synset in draft.synsets.values() if synset.wordnet]
    assert len(offsets) == len(set(offsets)) > 117_000


def test_a_wordnet_with_no_interlingual_ids_stands_alone(write):
    draft = draft_of(write(lmf()))
    assert draft.english is None
    assert draft.entries["banca", "n"]["x-1"].place == 1


def test_the_language_chooses_from_an_archive_of_wordnets(tmp_path):
    with tarfile.open(tmp_path / "omw", "w:xz") as archive:
        for language in ("it", "es"):
            content = lmf(language=language).replace("ricco", f"ricco-{language}").encode()
            info = tarfile.TarInfo(f"omw/omw-{language}/omw-{language}.xml")
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    assert list(draft_of(tmp_path / "omw", "es").entries) == [("banca", "n"), ("ricco-es", "a")]
    with pytest.raises(InputError, match="several languages; choose one with --lang"):
        draft_of(tmp_path / "omw")
    with pytest.raises(InputError, match="a lexicon of es, it, not de"):
        draft_of(tmp_path / "omw", "de")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TAB + "banca\n", "line 9: expected a synset"),
        (TAB + "08420278-n\tspa:lemma\tbanco\n", "line 9: the file mixes it and es"),
        (TAB + "00613036-v\tita:lemma\tdimenticare\n", "such as 00613036-v, are not in WordNet 3.0"),
        ("08420278-n\tlemma\tbanco\n", "does not state its language"),
        (lmf().replace(">7<", ">0.7<"), "line 5: a <Count> must be a whole number"),
        (lmf().replace(' synset="x-2"', ""), "line 5: <Sense> lacks synset"),
        (lmf().replace("Lexicon ", "LexiconExtension ").replace("/Lexicon>", "/LexiconExtension>"), "extends"),
    ],
    ids=["stray line", "two languages", "shifted", "no language", "count", "no synset", "extension"],
)
def test_a_bad_file_is_refused_with_its_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        draft_of(write(text))


def test_a_file_with_a_wordnet_and_its_extension_gives_both(write):
    entry = '<Lemma writtenForm="crane" partOfSpeech="n"/><Sense id="s" synset="bird"/>'
    added = '<ExternalLexicalEntry id="e"><Sense id="s2" synset="machine"/></ExternalLexicalEntry>'
    extension = f'<LexiconExtension language="en">{added}<Synset id="machine"/></LexiconExtension>'
    base = f'<Lexicon language="en"><LexicalEntry id="e">{entry}</LexicalEntry><Synset id="bird"/></Lexicon>'
    draft = draft_of(write(f"<LexicalResource>{base}{extension}</LexicalResource>"))
    assert list(draft.entries["crane", "n"]) == ["bird", "machine"]
