import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensemill import InputError
from sensemill.records import Use
from sensemill.text import Preparation
from sensemill.text.multiwords import Multiwords
from sensemill.text.tokens import tokenize
from sensemill.text.uses import UseReader


def test_tokens_are_words_and_numbers():
    text = "“Don’t”—well-known (3.14), EU:s end.Next 'a' -b- 😀 Note:this ещё"
    assert tokenize(text).forms == "Don’t well-known 3.14 EU:s end Next a b Note this ещё".split()  # noqa: SIM905


@given(st.text(), st.booleans())
def test_offsets_point_at_the_forms(text, tokenized):
    tokens = tokenize(text, tokenized=tokenized)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.forms
    assert not tokenized or tokens.forms == text.split()


def test_text_becomes_lemmas_in_lower_case(words_of):
    assert words_of("The Mice were on the banks.") == ["the", "mouse", "be", "on", "the", "bank"]


def test_a_common_noun_is_not_taken_for_a_rare_verb(words_of):
    assert words_of("film bank filmade får", language="sv") == ["film", "bank", "filma", "få"]


def test_a_language_without_a_lemmatiser_keeps_its_forms(words_of):
    assert words_of("Abantu abaningi!", language="zu") == ["abantu", "abaningi"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tyckte om", ["tycka om"]),
        ("tyckte, om", ["tycka", "om"]),
        ("tyckte\nom", ["tycka", "om"]),
        ("På grund av", ["på grund av"]),
        ("på grund om", ["på grund", "om"]),
        ("mänskliga rättigheter", ["mänskliga rättigheter"]),
        ("golfbollar", ["golfboll"]),
        ("pingisbollarna", ["pingis", "boll"]),
        ("arbetstid flickskola glasstrut", ["arbete", "tid", "flicka", "skola", "glass", "strut"]),
        ("datorpingisboll", ["dator", "pingis", "boll"]),
        ("XML-filerna", ["xml", "fil"]),
        ("Lindgren", ["lindgren"]),
    ],
)
def test_a_lexicon_joins_entries_and_splits_compounds(words_of, swedish, text, words):
    assert words_of(text, **swedish) == words


def test_a_split_compound_keeps_its_own_count(corpus_of, swedish):
    corpus = corpus_of("En pingisboll är en boll. Pingisbollarna studsar.", **swedish)
    ids = corpus.find(["pingisboll", "boll", "pingis"])
    assert corpus.uses[ids].tolist() == [2, 1, 0]
    assert corpus.frequencies[ids].tolist() == [0, 3, 2]
    assert corpus.parts("pingisboll") == ("pingis", "boll")
    assert corpus.parts("boll") == ()
    uses = corpus.sentences(corpus.sample(ids[:1], 5).values)
    assert [use.text[use.start : use.end] for use in uses] == ["pingisboll", "Pingisbollarna"]


@given(st.sets(st.text("abc", min_size=2, max_size=4), min_size=1), st.text("abcd", max_size=30))
def test_entries_are_found_longest_first_from_the_left(entries, text):
    entries = sorted(entries)
    expected, place = [], 0
    while place < len(text):
        entry = max((entry for entry in entries if text.startswith(entry, place)), key=len, default="")
        if entry:
            expected.append([place, place + len(entry) - 1, entries.index(entry)])
        place += len(entry) or 1
    finder = Multiwords([" ".join(entry) for entry in entries])
    pieces = np.array([finder.pieces.get(letter, -1) for letter in text], np.int32)
    assert finder.find(pieces, pieces, np.arange(len(text)) < len(text) - 1).tolist() == expected


def test_a_recorded_preparation_needs_no_lexicon(corpus_of, swedish):
    recorded = Preparation.read(corpus_of("boll", **swedish).resource)
    assert recorded.analyze("pingisbollar") == ("pingisboll", ("pingis", "boll"))


def test_tokenized_text_takes_no_lexicon(corpus_of, swedish):
    with pytest.raises(InputError, match="--tokenized"):
        corpus_of("boll", tokenized=True, **swedish)


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("mouse", "Two Mice ran.", "Mice"),
        ("Bank", "The bank's loans.", "bank's"),
        ("saw", "He saw a saw.", "saw"),
        ("give_up", "She gave up.", "gave up"),
        ("blorf", "Two blorfs.", "blorfs"),
        ("rock", "A rock-hard bed.", "rock"),
        ("U.S", "The U.S. army.", "U.S"),
        ("cat", "A catalogue.", None),
        ("rock", "A rocket.", None),
        ("cat", "", None),
        ("?", "What?", None),
    ],
)
@pytest.mark.parametrize("tokenized", [False, True])
def test_the_word_of_a_use_is_found(corpus_of, word, text, found, tokenized):
    _, use = UseReader(corpus_of("two", tokenized=tokenized)).locate([Use("x", "x y"), Use(word, text)])
    assert (text[use.start : use.end] if use else None) == found


def test_later_sentences_are_prepared_like_the_corpus(corpus_of, swedish):
    text = "Hon tyckte om en fil med pingisbollar på grund av tiden"
    corpus = corpus_of(text, **swedish)
    uses = [
        Use("fil", text),
        Use("fil", text, start=17, end=20),
        Use("fil", "xyzzy filen"),
        Use("fil", "inget"),
    ]
    reader = UseReader(corpus)
    contexts = reader.contexts([*reader.locate(uses[:3]), uses[3]], 5)
    expected = corpus.contexts(corpus.sample(corpus.find(["fil"]), 1).values, 5)[0]
    assert contexts.ids[0].tolist() == contexts.ids[1].tolist() == expected.tolist()
    assert (contexts.ids[2:] == -1).all()
    assert contexts.unknown.tolist() == [0, 0, 1, 0]


def test_a_target_is_not_swallowed_by_a_multiword_entry(corpus_of, swedish):
    corpus = corpus_of("hon om", **swedish)
    contexts = UseReader(corpus).contexts([Use("tycka", "hon tyckte om", start=4, end=10)], 1)
    assert corpus.words.take(contexts.ids[0]) == ["hon", "om"]
