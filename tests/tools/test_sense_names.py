"""Senses under other tools' names, checked against those tools."""

import gzip
import json

import pytest
import wn
from nltk.corpus.reader import WordNetCorpusReader
from wn.compat import sensekey

import sensemill
from sensemill.lexicons.sense_names import SenseNames
from sensemill.review.hypernyms import targets_in
from sensemill.review.new_senses import wn_lmf
from sensemill.review.verdicts import Verdict
from tests.other_tools import nltk_wordnet, wn_with
from tests.servers import command, rows_of

RIVER_BANK = "09213565-n"
ITS_NAMES = ["bank.n.01", "bank%1:17:01::", "i85041", "09213565n", "Synset('bank.n.01')", RIVER_BANK]


@pytest.fixture(scope="module")
def wordnet(store):
    return sensemill.load_lexicon("wordnet", store=store)


@pytest.fixture(scope="module")
def oewn(data, tmp_path_factory):
    """The real Open English WordNet, as we compile it. wn has it too."""
    before = wn.config.data_directory
    wn_with(tmp_path_factory.mktemp("wn"), path := data / "lexicons" / "english-wordnet-2024.xml.gz")
    yield sensemill.load_lexicon(path)
    wn.config.data_directory = before


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_every_synset_has_nltks_name_and_keys_both_ways(wordnet, tmp_path):
    import nltk

    nltk_wordnet(tmp_path)
    names = SenseNames(wordnet, lambda: wordnet)
    theirs = {}
    wrong = []
    for synset in WordNetCorpusReader(nltk.data.find("corpora/wordnet"), None).all_synsets():
        id = f"{synset.offset():08}-{synset.pos().replace('s', 'a')}"
        first = synset.lemmas()[0]
        theirs |= dict.fromkeys([synset.name(), f"{synset.offset():08}{synset.pos()}"], id)
        theirs |= {lemma.key(): id for lemma in synset.lemmas()}
        if names.others(wordnet, first.name(), id)[:2] != (first.key(), synset.name()):
            wrong.append(synset.name())
    assert len(set(theirs.values())) == 117_659
    assert wrong == []
    assert names.ids_of(theirs) == theirs


def test_every_interlingual_id_is_wns_and_the_published_one(wordnet, oewn, data):
    with gzip.open(data / "lexicons" / "ili-map-pwn30.tab.gz", "rt") as file:
        published = {ili: offset.replace("s", "a") for ili, offset in map(str.split, file)}
    assert SenseNames(wordnet, lambda: wordnet).ids_of(published) == published
    english = wn.Wordnet("oewn:2024")
    theirs = {synset.ili: synset.id for synset in english.synsets() if synset.ili in published}
    names = SenseNames(oewn, lambda: wordnet)
    assert len(theirs) > 116_000
    assert names.ids_of(theirs) == theirs
    key_of = sensekey.sense_key_getter("oewn:2024")
    for sense in english.senses("bank"):
        others = names.others(oewn, "bank", sense.synset().id)
        assert (others.sense_key, others.ili) == (key_of(sense), sense.synset().ili)


def test_new_senses_get_their_hypernym_in_another_wordnet_and_each_export_is_added(
    wordnet, oewn, store, tmp_path
):
    fields = {"naming": "wordnet", "descriptor": "03183080-n", "pos": "n", "examples": json.dumps([])}
    for number, word in enumerate(["clicky", "tappy"]):
        senses = [Verdict("finding", "en", word, "accepted", "reviewer 1", subject=str(number), **fields)]
        targets = targets_in("oewn:2024", ["03183080-n"], wordnet, store)
        (path := tmp_path / f"{word}.xml").write_bytes(wn_lmf(senses, wordnet.meta, [], "oewn:2024", targets))
        wn.add(path, progress_handler=None)
        (synset,) = wn.synsets(word)
        assert [above.lemmas() for above in synset.hypernyms()] == [["device"]]
    (unknown,) = targets_in("absent:1", ["03183080-n"], wordnet, store).values()
    assert (unknown.id, unknown.ili) == ("", synset.hypernyms()[0].ili)


def test_a_list_may_name_senses(tmp_path):
    done = command(
        "mfs", "-", "--ids", input="\n".join([*ITS_NAMES, "bank.n.99"]), database_url=f"sqlite:///{tmp_path}/db"
    )
    *rows, unknown = rows_of(done.stdout)
    assert [row["word"] for row in rows] == ITS_NAMES
    shown = {(row["sense"], row["rank"], row["synset_name"], row["sense_key"], row["ili"]) for row in rows}
    assert shown == {(RIVER_BANK, "2", *ITS_NAMES[:3])}
    assert unknown["status"] == "unknown"
    assert (
        "ili"
        not in rows_of(command("mfs", "-", input="bank", database_url=f"sqlite:///{tmp_path}/db").stdout)[0]
    )


def test_listed_senses_and_uses_may_have_any_name():
    (row,) = sensemill.score(
        [("bank.n.02", "She paid it into the bank.")], listed={"bank": ["bank.n.01"]}, ids=True
    )
    assert (row.word, row.lemma, row.sense, row.synset_name) == ("bank.n.02", "bank", RIVER_BANK, "bank.n.01")
