import json
import random
import subprocess
import sys
from collections import defaultdict

import pytest

from sensemill import Answer, InputError, usual_senses
from sensemill.evaluation.usual import report, words_of
from sensemill.files.readers import read_labels
from sensemill.mfs.job import MfsOptions
from sensemill.options import METHODS
from sensemill.records import Word


def test_words_keep_their_order_spelling_and_duplicates(ranker):
    words = [Word("Dogs", "NOUN"), Word("xqzzy", "verb"), Word("walk"), Word("Dogs", "NOUN"), Word("dog", "r")]
    dog, unknown, walk, again, adverb = ranker().answer(words)
    assert [(row.word, row.lemma, row.pos, row.match, row.sense) for row in dog] == [
        ("Dogs", "dog", "n", "inflected", "02084071-n")
    ]
    assert unknown == [Answer("en", "xqzzy", pos="v", status="unknown")]
    assert [(row.pos, row.rank) for row in walk] == [("v", 1), ("n", 1)]
    assert again == dog
    assert adverb[0].status == "unknown"


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_with_nothing_to_rank(ranker, method):
    assert ranker(method=method).answer([]) == []
    assert ranker(method=method).answer([Word("xqzzy")]) == [[Answer("en", "xqzzy", status="unknown")]]
    [[only]] = ranker(method=method, explain=True).answer([Word("aardvark")])
    assert (only.probability, only.basis, only.senses) == (1, "only listed sense", 1)


@pytest.mark.parametrize("method", METHODS)
def test_all_senses_are_ranked_and_share_out_one(ranker, wordnet, method):
    words = [Word("bank"), *random.Random(0).sample(wordnet.words(), 2500)]
    entries = defaultdict(list)
    for place, rows in enumerate(ranker(method=method, all_senses=True).answer(words)):
        for row in rows:
            if row.status == "ok":
                entries[place, row.lemma, row.pos].append(row)
    assert len(entries) > 2400
    for rows in entries.values():
        shares, places = [row.probability for row in rows], list(range(1, rows[0].senses + 1))
        assert sum(shares) == pytest.approx(1)
        assert shares == sorted(shares, reverse=True)
        assert [row.rank for row in rows] == sorted(row.listed for row in rows) == places
    assert {type(value) for row in entries[0, "bank", "n"] for value in row} <= {str, int, float, type(None)}


@pytest.mark.parametrize("method", METHODS)
def test_an_answer_does_not_depend_on_its_batch(ranker, wordnet, method):
    ambiguous = [word for word, size in zip(wordnet.words(), wordnet.senses.lengths, strict=True) if size > 1]
    words, ranking = (
        random.Random(1).sample(ambiguous, 150),
        ranker(method=method, all_senses=True, explain=True),
    )
    assert ranking.answer(words) == [ranking.answer([word])[0] for word in words]


def test_the_default_method_says_what_it_rests_on(ranker):
    [[counted]], [[blind]] = (
        ranker(blind=blind, explain=True).answer([Word("dog", "n")]) for blind in (False, True)
    )
    assert counted.basis == "lexicon structure and 42 tag counts"
    assert counted.explanation.startswith("42 of 42 tags; against the average sense: ")
    assert blind.basis == "lexicon structure"
    assert "relations +" in blind.explanation
    assert "tags" not in blind.explanation and "order" not in blind.explanation
    assert blind.sense == counted.sense and blind.probability < counted.probability


def test_a_dictionary_is_ranked_by_its_order_unless_blind(ranker, dictionary):
    lexicon = dictionary(
        ("a", "apple", "a brass valve in a trumpet"), ("b", "apple", "a round sweet fruit of a tree")
    )
    assert ranker(lexicon, blind=True).answer([Word("apple")])[0][0].sense == "b"
    [rows] = ranker(lexicon, all_senses=True, explain=True).answer([Word("apple")])
    assert rows[0].basis == "lexicon structure and sense order"
    assert "sense order +0.3" in next(row for row in rows if row.sense == "a").explanation


def test_a_lexicon_without_ambiguous_words(ranker, dictionary):
    assert ranker(dictionary(("a", "pear", "a fruit"))).answer([Word("pear")])[0][0].probability == 1


def test_one_call_from_words_to_answers(store):
    rows = usual_senses(["aardvark", ("dog", "noun"), Word("xqzzy")], store=store)
    assert [(row.sense, row.status) for row in rows] == [
        ("02082791-n", "ok"),
        ("02084071-n", "ok"),
        ("", "unknown"),
    ]
    assert usual_senses("aardvark", store=store) == rows[:1]


def test_one_call_answers_each_language_with_its_own_lexicon(store, tmp_path):
    (tmp_path / "de.tsv").write_text("word\tsense\nHund\thund.1\n")
    words = [Word("Hund", language="de"), ("dog", "n"), Word("Hund", language="German")]
    rows = usual_senses(words, lexicon=f"de={tmp_path / 'de.tsv'}", store=store)
    assert [(row.language, row.sense) for row in rows] == [
        ("de", "hund.1"),
        ("en", "02084071-n"),
        ("de", "hund.1"),
    ]


def test_answering_loads_no_heavy_library(ranker):
    ranker(), ranker(method="paper")
    code = """
import json, sys, sensemill
for method in ("best", "paper"):
    sensemill.usual_senses(["banks", "xqzzy"], method=method)
print(json.dumps(list(sys.modules)))
"""
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert not {"numba", "scipy", "simplemma", "wordfreq", "tokenizers"}.intersection(loaded)


@pytest.mark.parametrize(
    "given",
    [{"method": "fast"}, {"blind": "no"}, {"margin": -1}, {"margin": float("nan")}, {"max_similarity": 0.2}],
)
def test_bad_options_are_refused(given):
    with pytest.raises(InputError, match=next(iter(given))):
        MfsOptions(**given)


def test_accuracy_on_labelled_english(ranker, data):
    labels = read_labels(data / "gold" / "en-raganato-all.tsv")
    words = words_of(labels)

    def measured(**options):
        answers = dict(zip(words, ranker(all_senses=True, **options).answer(words), strict=True))
        return {(figure.metric, figure.method): figure.value for figure in report(labels, answers)}

    figures = measured()
    assert round(figures["accuracy", "first sense"], 3) == 0.652
    assert figures["accuracy", "best"] >= 0.66
    assert figures["calibration", "best"] <= 0.05
    assert measured(blind=True)["accuracy", "best"] >= 0.60
