"""Shuffling a lexicon's senses and zeroing its counts changes no blind answer."""

import random
from dataclasses import replace

import pytest

from sensemill.lexicons import Lexicon, compiling, merging
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.lexicon import LEXICON
from sensemill.options import METHODS
from sensemill.records import Word


def stored(store, name, draft):
    resource = store.build(LEXICON, [__name__, name], lambda builder: compiling.write(draft, builder))
    return Lexicon(resource, resource.meta)


def scrambled(draft, **changes):
    def shuffled(items):
        return random.Random(len(items)).sample(list(items), len(items))

    entries = {
        entry: {id: replace(sense, count=0) for id, sense in shuffled(senses.items())}
        for entry, senses in shuffled(draft.entries.items())
    }
    synsets = dict(shuffled(draft.synsets.items()))
    return replace(draft, entries=entries, synsets=synsets, relations=shuffled(draft.relations), **changes)


@pytest.fixture(scope="module")
def pairs(wordnet, store):
    """WordNet's verbs, and a made-up language that borrows them, each beside its scrambled twin."""
    verbs = merging.merged([wordnet])
    verbs.entries = {entry: senses for entry, senses in verbs.entries.items() if entry[1] == "v"}
    verbs.synsets = {id: synset for id, synset in verbs.synsets.items() if id.endswith("v")}
    verbs.relations = [relation for relation in verbs.relations if relation[0].endswith("v")]
    english = stored(store, "verbs", verbs), stored(store, "scrambled verbs", scrambled(verbs))
    borrowing = Draft("qaa", english[0])
    for (lemma, pos), senses in verbs.entries.items():
        for id in senses:
            borrowing.sense(f"{lemma[:5]}o", pos, id)
    twin = scrambled(borrowing, english=english[1])
    return {"english": english, "borrowing": (stored(store, "own", borrowing), stored(store, "twin", twin))}


def answers(ranker, lexicon, words, **options):
    rows = ranker(lexicon, all_senses=True, **options).answer(words)
    return [row._replace(listed=None) for own in rows for row in own]


@pytest.mark.parametrize(("kind", "method"), [("english", "best"), ("english", "paper"), ("borrowing", "best")])
def test_a_scrambled_wordnet_gives_the_same_blind_answers(ranker, pairs, kind, method):
    lexicon, twin = pairs[kind]
    words = lexicon.words()
    blind = [answers(ranker, one, words, method=method, blind=True) for one in (lexicon, twin)]
    assert blind[0] == blind[1]
    assert answers(ranker, lexicon, words, method=method) != answers(ranker, twin, words, method=method)


def test_a_borrowing_wordnet_follows_english_counts(ranker, pairs):
    english, borrowing = pairs["english"][0], pairs["borrowing"][0]
    lemmas = ["say", "know", "eat", "buy", "walk"]
    own = ranker(borrowing).answer([Word(f"{lemma}o") for lemma in lemmas])
    assert [row.sense for [row] in own] == [
        row.sense for [row] in ranker(english).answer(list(map(Word, lemmas)))
    ]
    assert own[0][0].basis == "lexicon structure and English tag counts"


@pytest.mark.parametrize("method", METHODS)
def test_ties_ignore_the_order_of_senses_and_of_their_ids(ranker, dictionary, method):
    rows = [(f"w{word}..{sense}", f"w{word}", "stone") for word in range(30) for sense in (1, 2, 3)]
    words = [Word(f"w{word}") for word in range(30)]
    forward, backward = (
        answers(ranker, dictionary(*r), words, method=method, blind=True) for r in (rows, rows[::-1])
    )
    assert forward == backward
    assert [row.probability for row in forward] == pytest.approx([1 / 3] * 90)
    assert {row.sense[-1] for row in forward if row.rank == 1} == {"1", "2", "3"}
