import gzip
import json

import pytest

import sensemill
from sensemill import InputError, load_lexicon
from sensemill.lexicons import Relation
from tests.lexicons.helpers import draft_of, senses_of

RIVER = {"glosses": ["The edge of a river."], "examples": [{"text": "We sat on the bank."}], "sense_index": "1"}
MONEY = {"glosses": ["An institution that lends money."], "topics": ["finance"], "sense_index": "2"}
BENCH = {"glosses": ["A bench."], "tags": ["obsolete", "countable"], "sense_index": "3"}


def entry(word, *senses, **more):
    return {"word": word, "pos": "noun", "lang_code": "en", "senses": senses, **more}


def dump(*entries):
    return "".join(f"{json.dumps(own)}\n" for own in entries)


def test_an_entry_has_its_glosses_examples_forms_labels_and_related_words(write):
    related = {
        "synonyms": [{"word": "shore", "sense_index": "1"}],
        "hypernyms": [{"word": "firm", "sense_index": 2}],
    }
    forms = [{"form": "banken", "tags": ["plural"]}, {"form": "en-noun", "tags": ["inflection-template"]}]
    others = [
        entry("firm", {"glosses": ["A company."]}),
        entry("bankz", {"glosses": ["plural of bank"], "form_of": [{"word": "bank"}]}),
        entry("blank", {"tags": ["no-gloss"]}),
        entry("Bank", {"glosses": ["bench"]}, lang_code="de"),
        {"title": "banks", "redirect": "bank"},
    ]
    path = write(dump(entry("bank", BENCH, RIVER, MONEY, forms=forms, **related), *others))
    draft = draft_of(path, "en")
    assert list(draft.entries) == [("bank", "n"), ("firm", "n")]
    river, money, bench = (draft.synsets[id] for id in draft.entries["bank", "n"])
    assert (river.examples, river.members) == (("We sat on the bank.",), ("shore",))
    assert (money.gloss, bench.gloss) == ("(finance) An institution that lends money.", "(obsolete) A bench.")
    assert [kind for _, _, kind, *_ in draft.relations] == [Relation.HYPERNYM]
    assert draft.forms["bank", "n"].split() == ["banken", "bankz"]
    with pytest.raises(InputError, match="line 5: it holds several languages"):
        draft_of(path)


def test_ids_survive_a_newer_dump(write):
    old = draft_of(write(dump(entry("bank", RIVER, MONEY)))).entries["bank", "n"]
    edited = MONEY | {"glosses": ["(banking) an institution that lends money"], "sense_index": "1"}
    new = draft_of(write(dump(entry("bank", edited, {"glosses": ["A row of keys."]}, RIVER)))).entries[
        "bank", "n"
    ]
    money, _, river = new
    assert list(old) == [river, money]


@pytest.mark.parametrize("line", ['{"word": "cut", "lang_co', '{"word": 3, "lang_code": "en"}'])
def test_a_bad_line_is_named(write, line):
    with pytest.raises(InputError, match="line 2"):
        draft_of(write(dump(entry("bank", RIVER)) + line), "en")


def test_every_real_sample_is_read(data):
    drafts = {path.name[:-9]: draft_of(path) for path in (data / "lexicons" / "wiktextract").iterdir()}
    assert all(draft.language == name[:2] for name, draft in drafts.items())
    assert ("befruchteten", "a") not in drafts["de-de"].entries
    assert "Hallos" in drafts["de-de-bench"].forms["Hallo", "n"].split()
    assert "снегов" in drafts["ru-ru"].forms["снег", "n"].split()
    assert not any("mancante" in synset.gloss for synset in drafts["it-it"].synsets.values())
    with gzip.open(data / "lexicons" / "wiktextract" / "fi-en.jsonl.gz") as file:
        assert len(drafts["fi-en"].synsets) == sum(len(json.loads(line)["senses"]) for line in file)


def test_a_gloss_list_that_a_spreadsheet_saved(write):
    lexicon = load_lexicon(write('"crane"\t"a ""wading"" bird | a lifting machine"\t\nrock\ta stone\t\n'))
    assert senses_of(lexicon, "crane") == ["crane.1", "crane.2"]
    assert lexicon.glosses[0] == 'a "wading" bird'


@pytest.mark.parametrize("top", ["", "word\tglosses\n", "My glossary\n\n", "My glossary\t\n"])
def test_a_list_of_words_with_their_glosses(write, top, tmp_path):
    path = write(f'{top}crane\t"a" wading bird | a lifting machine\nrock\ta stone\ncrane\tto stretch\n')
    lexicon = load_lexicon(path)
    assert senses_of(lexicon, "crane") == ["crane.1", "crane.2", "crane.3"]
    assert lexicon.glosses[0] == '"a" wading bird'
    sensemill.write_ordered(lexicon, tmp_path / "out.tsv", [])
    assert senses_of(load_lexicon(tmp_path / "out.tsv"), "crane") == senses_of(lexicon, "crane")
