import random
from functools import cache

import numpy as np
import pytest

from sensemill import load_vectors
from sensemill.lexicons import Feature
from sensemill.records import Word
from tests.plain_paper import cascade


@pytest.fixture
def vectors(tmp_path, store):
    def made(rows):
        path = tmp_path / "vectors.txt"
        path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items()))
        return load_vectors(path, store=store)

    return made


@pytest.fixture
def cricket(ranker, dictionary, vectors):
    """The paper's example. `game` has the cosines of its Table 1, and the other words meet only through it."""
    axes = np.eye(7)
    cosines = {"played": 0.50, "ball": 0.49, "bat": 0.30, "eleven": 0.17, "teams": 0.44}
    rows = {word: c * axes[0] + (1 - c * c) ** 0.5 * axes[n] for n, (word, c) in enumerate(cosines.items(), 1)}
    table = vectors(rows | {"game": axes[0], "insect": axes[6], "cricket": 0.8 * axes[0] + 0.6 * axes[6]})
    lexicon = dictionary(
        ("bug", "cricket", "an insect"),
        ("sport", "cricket", "Cricket is a bat and ball game played between eleven teams on a pitch"),
    )
    return lambda **options: ranker(lexicon, table, method="paper", explain=True, **options).answer(
        [Word("cricket")]
    )[0][0]


def test_the_worked_example(cricket):
    answer = cricket(max_similarity=0.4)
    assert (answer.sense, answer.basis) == ("sport", "word vectors, up to gloss")
    assert answer.explanation == (
        "decided after gloss, margin 0.200; cosine 0.800; members: kept none (dropped none); "
        "gloss: kept game (dropped bat, ball, played, eleven, teams)"
    )


@pytest.mark.parametrize("band", [{"min_similarity": 0.385}, {"max_similarity": 0.375}])
def test_the_examples_mean_cosine_is_0_38(cricket, band):
    assert cricket(**band).sense == "bug"


def test_a_small_lead_takes_every_stage(cricket):
    assert cricket(margin=0.3).explanation.startswith("still close after hypernym gloss, margin 0.200")


def test_no_vector_is_a_status_and_an_empty_bag_comes_last(ranker, dictionary, vectors):
    lexicon = dictionary(
        ("a", "fly", "qqq"), ("b", "fly", "insect"), ("c", "zip", "insect"), ("d", "zip", "fly"),
        ("e", "insect", "qqq"), ("f", "insect", "zzz"),
    )  # fmt: skip
    ranking = ranker(lexicon, vectors({"fly": [1, 0], "insect": [-1, 1]}), method="paper", all_senses=True)
    fly, unseen, undescribed = ranking.answer([Word("fly"), Word("zip"), Word("insect")])
    assert [row.sense for row in fly] == ["b", "a"]
    assert sum(row.probability for row in fly) == pytest.approx(1)
    for rows in (unseen, undescribed):
        assert [(row.status, row.sense, row.probability, row.senses) for row in rows] == [
            ("no_vector", "", None, 2)
        ]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_similarity": 0.1, "max_similarity": 0.4, "margin": 0.1},
        {"min_similarity": -1, "keep_target": True},
    ],
)
def test_the_same_answers_as_a_plain_implementation(ranker, wordnet, wordllama, options):
    @cache
    def vector(word):
        row = wordllama.embed([word])[0]
        return row if row.any() else None

    def bag(synset, stage):
        return wordnet.terms.take(wordnet.bags(np.array([synset]), Feature(stage)).values)

    entries = random.Random(0).sample(np.flatnonzero(wordnet.senses.lengths > 1).tolist(), 200)
    listed = wordnet.words()
    answers = ranker(method="paper", **options).answer([listed[entry] for entry in entries])
    for entry, [answer, *_] in zip(entries, answers, strict=True):
        scores = cascade(listed[entry].word, wordnet.senses[entry].tolist(), bag, vector, **options)
        tops = [wordnet.ids[sense] for sense, score in scores.items() if score > max(scores.values()) - 1e-5]
        assert answer.sense in (tops or [""])
    assert len({answer.basis for answer, *_ in answers if answer.status == "ok"}) == len(Feature)
