import pytest
from hypothesis import given
from hypothesis import strategies as st

import sensemill
from sensemill.language import lemmas
from sensemill.language.codes import read_language
from sensemill.lexicons.babelnet import BabelNetClient
from sensemill.resources import catalogue
from sensemill.text.tokens import tokenize
from tests import mirror
from tests.lexicons.helpers import draft_of
from tests.servers import command, rows_of

CHINESE = (
    "word\tsense\tgloss\n苹果\tfruit\t一种水果，可以吃\n苹果\tfirm\t生产手机和电脑的公司\n手机\tphone\t电话\n"
)


@pytest.mark.parametrize(
    ("code", "others"),
    [("zh", "cmn cmn-Hans zh-TW Chinese"), ("ar", "arb ara"), ("no", "nb nob"), ("ms", "zsm"), ("tl", "fil")],
)
def test_a_language_has_the_code_that_people_and_babelnet_use(code, others):
    assert {read_language(name) for name in [code, *others.split()]} == {code}
    assert f"searchLang={code.upper()}&" in BabelNetClient("key").listing("word", code)
    assert lemmas.frequencies(code, "small")


def test_libraries_are_asked_under_their_own_codes():
    assert lemmas.lemmatizer("no")("bilene") == "bil"


def test_the_quirks_of_real_tab_files(write):
    chinese = draft_of(write("01123148-a\tcmn:lemma\t好+的\n"))
    arabic = draft_of(
        write("# Wiktionary\tarn\thttp://wiktionary.org/\tCC BY-SA\n02084071-n\tarb:lemma\tكَلْب\n")
    )
    assert (chinese.language, list(chinese.entries), arabic.language) == ("zh", [("好", "a")], "ar")


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "我喜欢吃苹果。OK", "我 喜欢 吃 苹果 OK"),
        ("ja", "猫が魚を食べた。", "猫 が 魚 を 食べ た"),
        ("th", "ฉันรักแมว", "ฉัน รัก แมว"),
    ],
)
def test_text_without_spaces_is_cut_into_words(language, text, words):
    assert tokenize(text, language).forms == words.split()


@given(st.text("猫が食べた苹果ｱ㍿ー々ก้ a1.-。\n", max_size=40), st.sampled_from(["zh", "ja", "th"]))
def test_a_token_is_where_its_offsets_say(text, language):
    tokens = tokenize(text, language)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.forms


def test_chinese_is_tagged_and_japanese_forms_find_their_lemma(write):
    vectors = write("2 2\n苹果 1 0\n手机 0 1\n", "vectors.txt")
    given = {"lexicon": write(CHINESE), "vectors": vectors}
    rows = sensemill.tag("我每天吃一个红苹果。苹果发布了新手机。", lang="zh", **given)
    assert [row.sense for row in rows if row.word == "苹果"] == ["fruit", "firm"]
    given["lexicon"] = write("word\tgloss\n食べる\tto eat\n")
    assert sensemill.usual_senses("食べました", lang="ja", **given)[0].lemma == "食べる"


def test_a_failed_download_holds_up_no_other_language_and_can_be_retried(tmp_path, database_url):
    (tmp_path / "list.tsv").write_text("word\tlanguage\nbank\ten\nkale\teu\nzakur\teu\n")
    (tmp_path / "v.txt").write_text("2 2\nzakur 1 0\ndog 0 1\n")
    (tmp_path / "site").mkdir()
    with mirror.serving(tmp_path / "site") as address:
        settings = {"cwd": tmp_path, "database_url": database_url, "mirror": address, "home": tmp_path / "home"}
        (tmp_path / "home").mkdir()
        (tmp_path / "en.tsv").write_text("word\tgloss\nbank\ta lender\n")
        done = command("mfs", "list.tsv", "--lexicon=en=en.tsv", "--vectors=v.txt", check=False, **settings)
        assert [row["status"] for row in rows_of(done.stdout)] == ["ok", "failed", "failed"]
        assert "cannot download" in done.stderr
        mirror.put(tmp_path / "site", catalogue.find("omw-eu:2.0").url, b"word\tgloss\nzakur\ta dog\n")
        command("runs", "retry", "1", **settings)
        rows = rows_of(command("runs", "export", "1", **settings).stdout)
        assert [row["status"] for row in rows] == ["ok", "unknown", "ok"]


def test_a_sense_of_one_automatic_source_is_not_certain(write):
    guessed = write("# Wiktionary\tita\t-\tCC\n02084071-n\tlemma\tcane\n02121620-n\tlemma\tgatto\n", "guessed")
    made = write("# By hand\tita\t-\tCC\n02084071-n\tlemma\tcane\n02374451-n\tlemma\tcavallo\n", "made")
    vectors = write("2 2\ncane 1 0\ngatto 0 1\n", "vectors.txt")
    dog, horse, cat = sensemill.usual_senses(
        ["cane", "cavallo", "gatto"], lexicon=[made, guessed], vectors=vectors, ids=True
    )
    assert (dog.probability, horse.probability) == (1, 1)
    assert (cat.probability, cat.basis) == (0.8, "only listed sense, from one automatic source")
    assert (dog.synset_name, dog.english_synonyms) == ("dog.n.01", "dog, domestic dog, Canis familiaris")
