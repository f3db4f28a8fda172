import json

import numpy as np
import pytest

import sensemill
from sensemill import InputError, ResourceError, load_lexicon, load_model
from sensemill.discovery.job import DiscoverOptions
from sensemill.lexicons.compiling import in_memory
from sensemill.linking.examples import prototype_examples
from sensemill.linking.job import LinkOptions
from sensemill.records import Word
from sensemill.scoring.job import ScoreOptions
from tests.linking import world
from tests.linking.world import CLOTHES, MONEY, MUSIC, RIVER
from tests.modelled import linker_for
from tests.plain_linking import PlainLinker


def by_topic(rows):
    return {world.topic_of(row): row for row in rows if row.prior > 0.1}


def test_prototypes_link_to_their_senses_or_to_none(lexicon, model, method):
    rock, bank = map(by_topic, linker_for(lexicon, model, LinkOptions(method=method)).link(["rock", "bank"]))
    assert {topic: row.sense for topic, row in rock.items()} == {t: f"rock..{t}" for t in (MUSIC, CLOTHES)}
    assert bank[MONEY].sense == f"bank..{MONEY}"
    assert json.loads(bank[RIVER].probabilities)[""] > 10 * json.loads(bank[MONEY].probabilities)[""]
    assert method == "paper" or bank[RIVER].sense == ""
    for topic, row in rock.items():
        matrix = json.loads(row.probabilities)
        assert list(matrix) == [f"rock..{MUSIC}", f"rock..{CLOTHES}", ""]
        assert sum(matrix.values()) == pytest.approx(1, abs=1e-5)
        assert matrix[row.sense] == pytest.approx(row.probability, abs=1e-5)
        assert world.words_of(topic)[0] in row.sense_neighbours


def assert_as_plain(lexicon, model, words):
    linker, plain = (
        linker_for(lexicon, model, LinkOptions(method="paper", neighbours=7)),
        PlainLinker(lexicon, model, 7),
    )
    for word, rows in zip(words, linker.link(words), strict=True):
        senses = list(json.loads(rows[0].probabilities))[:-1]
        expected = plain.link(word, list(lexicon.id_index.find(senses)))
        assert {row.prototype for row in rows} == set(expected)
        for row in rows:
            assert list(json.loads(row.probabilities).values()) == pytest.approx(
                expected[row.prototype], abs=1e-4
            )


def test_the_paper_method_is_the_plain_algorithm(model):
    draft = world.draft()
    for word in ("bank", "falk", "mus"):  # neighbours that need disambiguating
        draft.relate(f"rock..{CLOTHES}", f"{word}..{world.LISTED[word][0]}", world.Relation.SECONDARY)
    assert_as_plain(in_memory(draft), model, [*world.LISTED, *world.words_of(MONEY)])


def test_the_paper_method_on_wordnet_and_a_julia_model(data, store):
    model = load_model(data / "models" / "gcide-julia.model.gz", store=store)
    assert_as_plain(load_lexicon("wordnet", store=store), model, ["horse", "tree", "iron"])


def test_rho_applies_to_the_prior_or_to_the_link(lexicon, model):
    def senses(**options):
        return [
            row.sense
            for row in by_topic(linker_for(lexicon, model, LinkOptions(**options)).link(["rock"])[0]).values()
        ]

    assert not any(senses(rho=0.7))
    assert all(senses(rho=0.7, rho_on="link"))
    assert not any(senses(rho=1, rho_on="link"))


def test_a_word_that_cannot_be_judged_gets_a_status(model, method):
    draft = world.draft()
    draft.sense("zorblatt", "n", "zorblatt..1")  # with no relations and no gloss
    linker = linker_for(in_memory(draft), model, LinkOptions(method=method))
    answers = linker.link(["okänd", "aldrig", "sällan", "zorblatt", Word("rock", "v")])
    assert [[(row.status, row.probability) for row in rows] for rows in answers] == [
        [(status, None)] for status in ("unknown", "no_vector", "too_rare", "no_vector", "unknown")
    ]
    assert linker.link([]) == []
    assert {"rock", "sällan"} <= set(linker.words())
    assert "aldrig" not in linker.words()


def test_a_name_and_a_noun_are_one_word_to_a_model_in_lower_case(model):
    linker = linker_for(world.lexicon(Falk=[world.PEOPLE]), model)
    senses = {row.sense for row in by_topic(linker.link(["falk"])[0]).values()}
    assert senses == {f"falk..{world.BIRDS}", f"Falk..{world.PEOPLE}"}
    assert [word for word in linker.words() if word.lower() == "falk"] == ["falk"]


def test_links_do_not_depend_on_the_batch(lexicon, model, method):
    linker = linker_for(lexicon, model, LinkOptions(method=method))
    words = ["okänd", *linker.words()[:60], "rock"]
    for word, together in zip(words, linker.link(words), strict=True):
        [alone] = linker.link([word])
        assert [(row.sense, row.sense_neighbours) for row in alone] == [
            (r.sense, r.sense_neighbours) for r in together
        ]
        assert [row.probability for row in alone] == pytest.approx(
            [row.probability for row in together], abs=1e-5
        )


def test_vectors_are_exported_under_sense_ids(lexicon, model, tmp_path):
    linker = linker_for(lexicon, model)
    count = linker.write_vectors(tmp_path / "senses.txt")
    header, *lines = (tmp_path / "senses.txt").read_text().splitlines()
    vectors = {key: np.array(numbers, float) for key, *numbers in map(str.split, lines)}
    assert header == f"{len(vectors)} {model.dim}" == f"{count} 24"
    for topic in (MUSIC, CLOTHES):
        [nearest] = model.nearest(vectors[f"rock..{topic}"][None], 1, excluded=model.find(["rock"])).rows[0]
        assert model.words[model.owners[nearest]].startswith(topic)


def test_a_prototypes_examples_are_of_its_meaning(lexicon, model, corpus):
    examples = prototype_examples(model, [corpus], "bank", count=3)
    for topic, row in by_topic(linker_for(lexicon, model).link(["bank"])[0]).items():
        shown = [(use.text[:3], use.text[use.start : use.end]) for use in examples[row.prototype]]
        assert shown == [(topic, "bank")] * 3
    assert prototype_examples(model, [corpus], "okänd") == {}


def test_the_public_functions_work_on_a_users_dictionary(model, tmp_path):
    path = tmp_path / "dictionary.csv"
    path.write_text(f"sense,word,gloss\nb1,bank,{' '.join(world.words_of(MONEY)[:5])}\n")
    assert by_topic(sensemill.link("bank", model=model, lexicon=path))[MONEY].sense == "b1"
    pairs = [(use.word, use.text) for topic in (MONEY, RIVER) for use in world.uses("bank", topic, 1)]
    for method in ("best", "paper"):
        money, river = sensemill.score(pairs, model=model.resource.id, lexicon=path, method=method)
        assert money.unlisted < river.unlisted
    # The made-up words mean something to the model alone.
    [found] = sensemill.discover("bank", model=model, lexicon=path, encoder="none")
    assert (found.kind, world.topic_of(found)) == ("missing sense", RIVER)


def test_a_lexicon_of_another_language_is_refused(model):
    draft = world.draft()
    draft.language = "de"
    with pytest.raises(ResourceError, match="model is of sv and the lexicon of de"):
        linker_for(in_memory(draft), model)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        (LinkOptions, {"method": "guess"}, "'best' or 'paper'"),
        (LinkOptions, {"neighbours": 0}, "neighbours"),
        (LinkOptions, {"rho": float("nan")}, "rho"),
        (LinkOptions, {"rho_on": "both"}, "'prior' or 'link'"),
        (LinkOptions, {"corrections": [{"word": "a"}]}, "sense: field required"),
        (LinkOptions, {"corrections": [{"word": "a", "sense": "", "prototype": 1}]}, "needs examples"),
        (LinkOptions, {"corrections": [{"word": "a", "sense": "", "examples": [["a", 0, 9]]}]}, "text, start"),
        (ScoreOptions, {"listed": {"bank": "bank..1"}}, "listed.bank"),
        (DiscoverOptions, {"rejected": [{"word": "a", "kind": "odd"}]}, "kind: should be"),
    ],
)
def test_bad_options_are_refused(kind, options, message):
    with pytest.raises(InputError, match=message):
        kind(**options)
