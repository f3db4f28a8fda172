import pytest

from benchmarks.babelnet import ambiguous_words, plain_requests
from sensemill import usual_senses
from sensemill.lexicons import Feature
from sensemill.lexicons.babelnet import Included, replies
from sensemill.records import Word
from tests.babelnet_server import CONCEPT, NAME, REDIRECTION, WORDNET, kind_of

LAW = [Word("law", "n")]


def kinds(rows):
    return {kind_of(row.sense) for row in rows}


def asked(server, endpoint):
    return [request for request in server.asked if request.startswith(f"{endpoint}?")]


@pytest.mark.parametrize("blind", [False, True])
def test_wordnets_senses_keep_wordnets_ranking_and_carry_both_ids(ranker, blind):
    (rows,) = ranker(all_senses=True, blind=blind).answer(LAW)
    local = usual_senses(LAW, all_senses=True, blind=blind)
    assert [row.wordnet for row in rows if row.wordnet] == [row.sense for row in local]
    assert rows[0].gloss == local[0].gloss
    assert all(row.sense.startswith("bn:") for row in rows)
    assert sum(row.probability for row in rows) == pytest.approx(1)
    assert ("tag count" in rows[0].basis) != blind


def test_names_redirections_and_translations_are_left_out_unless_asked_for(ranker, server):
    source = ranker().lexicon
    assert kinds(ranker(all_senses=True).answer(LAW)[0]) == {WORDNET, CONCEPT}
    assert {kind_of(request[18:26].join(["bn:", "n"])) for request in asked(server, "getSynset")} == {
        CONCEPT,
        NAME,
    }
    assert not {"misspelt", "mistranslated"} & set(source.covering(LAW).terms)
    assert ranker().answer([Word("Einstein", "n")])[0][0].wordnet != "10954498-n"
    everything = ranker(included=Included(names=True, redirections=True, translations=True), all_senses=True)
    assert kinds(everything.answer(LAW)[0]) == {WORDNET, CONCEPT, NAME, REDIRECTION}
    assert {"misspelt", "mistranslated"} <= set(everything.lexicon.covering(LAW).terms)


def test_the_cascade_pays_for_hypernyms_only_if_it_reaches_them(ranker, server):
    (early,) = ranker(method="paper", margin=0).answer(LAW)
    assert not asked(server, "getOutgoingEdges")
    (late,) = ranker(method="paper", margin=2).answer(LAW)
    assert (early[0].basis, late[0].basis) == (
        "word vectors, up to members",
        "word vectors, up to hypernym gloss",
    )
    assert len(asked(server, "getOutgoingEdges")) == 7  # WordNet knows those of the other seven
    assert len(server.asked) == len(set(server.asked))


@pytest.mark.parametrize("method", ["best", "paper"])
def test_every_language_is_answered_in_its_own_words(ranker, server, method):
    for language, word in {"de": "bank", "es": "banco", "fr": "banques", "it": "banca", "ru": "банк"}.items():
        (rows,) = ranker(language, method=method, all_senses=True).answer([Word(word)])
        assert {row.wordnet for row in rows} == {"08420278-n", "02787772-n", ""}
        assert {(row.language, row.status) for row in rows} == {(language, "ok")}
        assert all(row.gloss for row in rows)
    # Spanish and Italian share one reply, and so do German and French.
    assert (
        sum(
            server.content.id_of(server.content.wordnet.id_index.find(["08420278-n"])[0])[3:] in request
            for request in asked(server, "getSynset")
        )
        == 3
    )


def test_hypernyms_come_in_the_words_language_and_a_local_wordnet_saves_requests(ranker, server, content):
    def above(source):
        lexicon = source.covering([Word("banca")], Feature.HYPERNYM_MEMBERS)
        bank = list(lexicon.wordnet_ids).index("08420278-n")
        return lexicon.terms.take(lexicon.members.take(lexicon.hypernyms[bank]).values)

    assert above(ranker("it", local=content.lexicons["it"]).lexicon) == ["istituto finanziario"]
    thrifty = len(asked(server, "getOutgoingEdges"))
    assert above(ranker("it").lexicon) == ["istituto finanziario"]
    assert len(asked(server, "getOutgoingEdges")) == thrifty + 1


def test_a_word_is_looked_up_as_in_any_lexicon(ranker):
    words = [Word("LAW"), Word("geese"), Word("ice_cream"), Word("fish"), Word("zzyzxq"), Word("law", "v")]
    found = [[(row.lemma, row.pos, row.match, row.status) for row in rows] for rows in ranker().answer(words)]
    assert found == [
        [("law", "n", "case", "ok")],
        [("goose", "n", "inflected", "ok")],
        [("ice cream", "n", "exact", "ok")],
        [("fish", "n", "exact", "ok"), ("fish", "v", "exact", "ok")],
        [("", "", "", "unknown")],
        [("", "v", "", "unknown")],
    ]


@pytest.mark.parametrize("method", ["best", "paper"])
def test_a_list_costs_under_half_the_plain_plan_and_then_nothing(ranker, server, content, method):
    words = [*ambiguous_words(content.wordnet, 30), Word("zzyzxq", "n")]
    together = ranker(method=method, all_senses=True).answer(words)
    assert len(words) < (cost := len(server.asked)) <= plain_requests(content, words, "en") / 2
    alone = ranker(method=method, all_senses=True)
    for word, rows in zip(words[::3], together[::3], strict=True):
        (own,) = alone.answer([word])
        assert [row.sense for row in own] == [row.sense for row in rows]
        assert [row.probability for row in own] == pytest.approx([row.probability for row in rows], abs=1e-5)
    assert len(server.asked) == cost


def test_only_the_most_reliable_kind_of_hypernym_counts():
    def edge(symbol, target, group="HYPERNYM", automatic=False):
        return {
            "target": target,
            "pointer": {"fSymbol": symbol, "relationGroup": group, "isAutomatic": automatic},
        }

    edges = [
        edge("r", "a", "OTHER"),
        edge("@w", "b", automatic=True),
        edge("wdp31", "c"),
        edge("@", "d"),
        edge("@i", "d"),
    ]
    assert [replies.hypernyms(edges[:count]) for count in (1, 2, 3, 5)] == [[], ["b"], ["c"], ["d"]]


def test_an_older_reply_without_lemma_types_is_judged_by_its_source():
    properties = {
        "fullLemma": "otter_(fishing)",
        "language": "EN",
        "source": "WIKIRED",
        "wordNetOffset": "02444819n",
    }
    (member,) = replies.members([{"properties": properties}])
    assert (member["lemma"], member["quality"], member["wordnet"]) == ("otter", replies.REDIRECTION, "")
