import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensemill.language.spelling import all_plain, plain
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from sensemill.records import Word
from tests.lexicons.helpers import senses_of


def found(lexicon, word, pos=""):
    entries, (match,) = lexicon.find([Word(word, pos)])
    lemmas = lexicon.terms.take(lexicon.entry_terms[entries.values])
    tags = [lexicon.tags[tag] for tag in lexicon.entry_tags[entries.values]]
    return " ".join([match, *map("{}/{}".format, lemmas, tags)]).strip()


@pytest.fixture(scope="module")
def small():
    draft = Draft("en")
    for lemma in [
        "får",
        "café",
        "Polish",
        "polish",
        "ice cream",
        "замок",
        "ёж",
        "небо",
        "нёбо",
        "мой",
        "l'eau",
    ]:
        draft.sense(lemma, "n", lemma)
    return in_memory(draft)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Polish", "exact Polish/n"),
        ("polish", "exact polish/n"),
        ("POLISH", "case polish/n"),
        ("far", ""),
        ("ｐｏｌｉｓｈ", "case polish/n"),
        ("cafe", ""),
        (unicodedata.normalize("NFD", "café"), "exact café/n"),
        ("ice_cream", "exact ice cream/n"),
        (" ice\u00a0 cream ", "exact ice cream/n"),
        ("l’eau", "exact l'eau/n"),
        ("за\u0301мок", "exact замок/n"),
        ("еж", "case ёж/n"),
        ("небо", "exact небо/n"),
        ("нё\u0301бо", "exact нёбо/n"),
        ("мои", ""),
    ],
)
def test_spelling(small, typed, expected):
    assert found(small, typed) == expected


@pytest.mark.parametrize(
    ("typed", "pos", "expected"),
    [
        ("bank", "", "exact bank/n bank/v"),
        ("Bank", "VERB", "case bank/v"),
        ("bank", "adverb", ""),
        ("saw", "n", "exact saw/n"),
        ("geese", "", "inflected goose/n"),
        ("ran", "", "inflected run/v"),
        ("banked", "n", ""),
        ("axes", "n", "inflected Axis/n ax/n axe/n axis/n"),
        ("gave up", "", "inflected give up/v"),
        ("ice creams", "", "inflected ice cream/n"),
    ],
)
def test_the_exact_lemma_comes_before_other_case_and_inflection(wordnet, typed, pos, expected):
    assert found(wordnet, typed, pos) == expected


def test_a_capitalised_spelling_has_only_its_own_senses(wordnet):
    assert senses_of(wordnet, "Turkey") == ["09039411-n"]
    assert set(senses_of(wordnet, "turkey")) > {"09039411-n", "01794158-n"}


@given(st.text("aeiéёй́̈ _\u00ad’Ее", max_size=8))
def test_a_plain_spelling_is_the_same_in_every_normal_form(text):
    assert plain(unicodedata.normalize("NFD", text)) == plain(unicodedata.normalize("NFC", text))


@given(st.lists(st.text("a _\t\x1fé\u0301", max_size=4)))
def test_a_batch_is_made_plain_as_its_words_are(words):
    assert all_plain(words) == [plain(word) for word in words]
