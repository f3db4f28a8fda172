"""The right word for a form as people type it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensemill import load_corpus, load_lexicon, usual_senses
from sensemill.language.headwords import headwords_in
from sensemill.language.spelling import unified
from sensemill.language.tags import is_tag, read_tag
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.mfs.counting import ReadingCounter
from sensemill.records import Word


def reading(row):
    return f"{row.lemma}/{row.pos}" if row.status == "ok" else row.status


@pytest.fixture(scope="module")
def english(ranker):
    answer = ranker().answer
    return lambda word, pos="": answer([Word(word, pos)])[0]


@pytest.fixture
def own(tmp_path, store):
    """Answers from a dictionary of rows of word, part of speech and gloss."""

    def answers(language, rows, *words):
        path = tmp_path / "dictionary.csv"
        path.write_text("\n".join(["word;pos;gloss", *rows]), "utf-8")
        lexicon = load_lexicon(path, language=language, store=store)
        (tmp_path / "vectors").write_text("a 1 0\nb 0 1\n")
        return usual_senses(words, lexicon=lexicon, vectors=tmp_path / "vectors", all_senses=True, store=store)

    return answers


@pytest.mark.parametrize(
    ("form", "first"),
    [
        *[(form, "be/v") for form in ("is", "was", "are", "Is")],
        *[(form, "function_word") for form in ("it", "in", "as", "he", "us", "The", "3")],
        ("banks", "bank/n"),
        ("come", "come/v"),
        ("said", "say/v"),
        ("men", "man/n"),
        ("US", "US/n"),
        ("london", "London/n"),
        ("to run", "run/v"),
        ("bank (v.)", "bank/v"),
        ("bank_NOUN", "bank/n"),
        ("rôle", "role/n"),
        ("ice-cream", "ice cream/n"),
    ],
)
def test_the_first_row_is_the_forms_usual_reading(english, form, first):
    assert reading(english(form)[0]).replace("-", " ") == first


def test_readings_come_likeliest_first_and_share_out_one(english):
    rows = english("left")
    shares = [row.reading_share for row in rows]
    assert {"leave/v", "left/a", "left/n", "left/r"} <= set(map(reading, rows))
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


def test_a_lemma_never_leads_on_to_another_word(english):
    assert "Be/n" not in map(reading, english("was"))


def test_every_lemma_keeps_each_of_its_readings(ranker, wordnet):
    entries = wordnet.words()[::7]
    answers = ranker().answer([Word(entry.word) for entry in entries])
    lost = [
        e for e, rows in zip(entries, answers, strict=True) if e[:2] not in [(r.lemma, r.pos) for r in rows]
    ]
    assert lost == []


@pytest.mark.parametrize(
    ("form", "tag", "first"),
    [
        ("saw", "VBD", "see/v"),
        ("saw", "VB", "saw/v"),
        ("found", "VVN", "find/v"),
        ("teeth", "NNS", "tooth/n"),
        ("sheep", "NNS", "sheep/n"),
        ("run", "vt", "run/v"),
        ("give up", "phrasal verb", "give up/v"),
        ("in", "IN", "function_word"),
        ("bank", "qqq", "unknown_tag"),
        ("xqzzy", "n", "unknown"),
    ],
)
def test_a_tag_is_believed(english, form, tag, first):
    assert reading(english(form, tag)[0]) == first


@pytest.mark.parametrize(
    ("tag", "language", "classes"),
    [
        ("NN.NEU.SIN.IND.NOM", "sv", ("n",)),
        ("VVFIN", "de", ("v",)),
        ("ADJA", "de", ("a",)),
        ("VER", "fr", ("v",)),
        ("n.m.", "fr", ("n",)),
        ("S,m,inan", "ru", ("n",)),
        ("s", "en", ("a",)),
        ("AJ0", "en", ("a",)),
        ("noun, verb", "en", ("n", "v")),
    ],
)
def test_tag_sets(tag, language, classes):
    assert read_tag(tag, language).classes == classes


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        ("de", ["Straße", "Strasse"]),
        ("fr", ["cœur", "coeur"]),
        ("ru", ["чёрный", "черный"]),
        ("en", ["ice cream", "ice-cream"]),
        ("he", ["שָׁלוֹם", "שלום"]),
        ("ar", ["كِتَاب", "كتاب"]),
    ],
)
def test_spellings_that_are_one_pool_their_senses(own, language, spellings):
    rows = own(language, [f"{word};n;gloss {n}" for n, word in enumerate(spellings)], *spellings)
    for word in spellings:
        assert sorted(row.gloss for row in rows if row.word == word) == ["gloss 0", "gloss 1"]


def test_a_language_of_which_nothing_is_known(own):
    rows = own("zu", ["inja;n;dog"], "inja", "Inja", "ikati")
    assert list(map(reading, rows)) == ["inja/n", "inja/n", "unknown"]


def test_turkish_keeps_its_two_letters_i(own):
    rows = own("tr", ["ılık;a;warm", "ilik;n;marrow"], "ILIK", "İlik")
    assert [row.gloss for row in rows] == ["warm", "marrow"]


def test_an_accent_tells_words_apart_until_nothing_else_is_left(own):
    rows = own("fr", ["tâche;n;task", "tache;n;stain", "cafe;n;coffee"], "tâche", "café")
    assert [(row.gloss, row.match) for row in rows] == [("task", "exact"), ("coffee", "accent")]


def test_an_article_may_stand_in_the_list_or_in_the_dictionary(own):
    rows = own("de", ["der Hund;n;dog", "Katze;n;cat"], "Hund", "die Katze, -n")
    assert [row.gloss for row in rows] == ["dog", "cat"]


def test_a_corpus_decides_among_readings(tmp_path, store, wordnet):

    def first(text):
        (tmp_path / "corpus").write_text(text * 50)
        counter = ReadingCounter(wordnet, [load_corpus(tmp_path / "corpus", store=store)])
        entry = ReadingFinder(wordnet, store).of([Word("saw")], counter.shares).entries.values[0]
        return wordnet.terms[wordnet.entry_terms[entry]], wordnet.tags[wordnet.entry_tags[entry]]

    assert first("<s>\nthe\tDT\tthe\nsaw\tNN\tsaw\ncuts\tVBZ\tcut\n</s>\n") == ("saw", "n")
    assert first("He sharpened the saw. A saw is a tool, and the saw of his father was old.\n") == ("saw", "n")
    assert first("They saw the house, and I saw a dog.\n") == ("see", "v")


@given(st.text(max_size=30), st.sampled_from(["en", "de", "fr", "ru", "tr", "ar"]))
def test_any_text_is_a_tag_or_not_and_has_headwords_within_it(text, language):
    assert is_tag(text) in (True, False)
    assert all(len(headword.word) <= len(text) for headword in headwords_in(text, language))
    assert unified(text.replace("-", " "), language) == unified(text, language)


def test_a_dictionary_with_no_parts_of_speech_knows_its_words_forms(tmp_path):
    (tmp_path / "own.tsv").write_text("word\tgloss\ncrane\ta bird\nwalk\tto go on foot\n")
    rows = usual_senses(["Cranes", "walked"], lexicon=tmp_path / "own.tsv")
    assert [row.lemma for row in rows] == ["crane", "walk"]
