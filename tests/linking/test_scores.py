import json
import shutil

import numpy as np
import pytest

from sensemill import InputError, Store, load_corpus, load_model, load_vectors
from sensemill.evaluation.auc import auc_report
from sensemill.evaluation.unlisted import against_labels, hidden_senses
from sensemill.evidence.modelled import PrototypeEvidence
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.relations import Relation
from sensemill.linking.examples import correction
from sensemill.linking.job import LinkOptions
from sensemill.records import Label, Use, Word
from sensemill.scoring.job import ScoreOptions
from tests.linking import world
from tests.linking.world import CLOTHES, MONEY, MUSIC, RIVER
from tests.modelled import linker_for, scorer_for

BANK = world.uses("bank", MONEY) + world.uses("bank", RIVER)
ROCK = world.uses("rock", MUSIC) + world.uses("rock", CLOTHES)


@pytest.fixture(params=["paper", "best", "best with a corpus"])
def scorer_of(request, model, corpus):
    def make(lexicon, model=model, **options):
        options = ScoreOptions(method=request.param.split()[0], **json.loads(json.dumps(options)))
        return scorer_for(lexicon, model, options, corpora=[corpus] if "corpus" in request.param else [])

    make.method = request.param.split()[0]
    return make


def unlisted(scorer, uses):
    return np.array([score.unlisted for score in scorer.score(uses)])


def test_uses_get_their_sense_and_unlisted_ones_score_higher(scorer_of, lexicon):
    scorer = scorer_of(lexicon)
    assert [score.sense for score in scorer.score(ROCK)] == [f"rock..{MUSIC}"] * 20 + [f"rock..{CLOTHES}"] * 20
    scores = unlisted(scorer, BANK)
    assert 0 <= scores[:20].max() < min(0.2, scores[20:].min())
    assert isinstance(scorer.sources[0], PrototypeEvidence) or scores[20:].mean() > 0.5


def test_the_papers_score_is_equation_3(lexicon, model):
    listed = np.zeros(model.rows.shape[1])
    for row in linker_for(lexicon, model, LinkOptions(method="paper")).link(["bank"])[0]:
        listed[row.prototype - 1] = json.loads(row.probabilities)[f"bank..{MONEY}"]
    expected = 1 - model.disambiguate(BANK).posteriors @ listed
    assert unlisted(scorer_for(lexicon, model, ScoreOptions(method="paper")), BANK) == pytest.approx(
        expected, abs=1e-5
    )


def test_a_use_that_cannot_be_judged_gets_no_score(scorer_of, lexicon):
    text = BANK[0].text
    uses = [Use(word, f"{word} {text}") for word in ("okänd", "aldrig", "sällan")]
    uses += [Use("rock", text), Use("bank", "okänd bank"), Use("bank", "")]
    scores = scorer_of(lexicon).score([*uses, BANK[0]])
    statuses = ["unknown", "no_vector", "too_rare", "not_in_text", "no_context", "not_in_text"]
    assert [(score.status, score.sense, score.unlisted) for score in scores[:-1]] == [
        (s, "", None) for s in statuses
    ]
    assert text[scores[-1].start : scores[-1].end] == "bank"
    assert scorer_of(lexicon).score([]) == []


def test_scores_do_not_depend_on_the_batch(scorer_of, lexicon):
    scorer, uses = scorer_of(lexicon), [use for pair in zip(BANK[::5], ROCK[::5], strict=True) for use in pair]
    assert unlisted(scorer, uses) == pytest.approx([unlisted(scorer, [use])[0] for use in uses], abs=1e-5)


def test_nothing_about_a_hidden_sense_reaches_the_score(scorer_of):
    listed, hidden = {"Rock": [f"rock..{MUSIC}"]}, f"rock..{CLOTHES}"
    edited = world.draft()
    edited.synset(hidden).gloss = " ".join(world.words_of(RIVER))
    edited.sense(world.words_of(CLOTHES)[3], "n", hidden)
    for near in (f"rock..{MUSIC}", world.descriptor(MUSIC), f"{world.words_of(MUSIC)[5]}..1"):
        edited.relate(hidden, near, Relation.SECONDARY)
    deleted = unlisted(scorer_of(world.lexicon(rock=[MUSIC])), ROCK)
    for lexicon in (world.lexicon(), in_memory(edited)):
        assert unlisted(scorer_of(lexicon, listed=listed), ROCK) == pytest.approx(deleted, abs=1e-6)
    assert unlisted(scorer_of(world.lexicon()), ROCK)[20:].max() < deleted[20:].min()


def test_a_listed_sense_must_exist(lexicon, model):
    with pytest.raises(InputError, match=r"no sense 'rock\.\.9', which is listed for 'rock'"):
        scorer_for(lexicon, model, ScoreOptions(listed={"rock": ["rock..9"]}))


def turned_round(lexicon, model, corpus):
    rows = [row for row in linker_for(lexicon, model).link(["bank"])[0] if row.prior > 0.01]
    senses = {MONEY: "", RIVER: f"bank..{MONEY}"}
    return [correction(model, [corpus], "bank", row.prototype, senses[world.topic_of(row)]) for row in rows]


def test_corrections_override_links_also_in_a_retrained_model(scorer_of, lexicon, model, retrained, corpus):
    corrections = turned_round(lexicon, model, corpus)
    for one in (model, retrained):
        scorer = scorer_of(lexicon, one, corrections=corrections)
        assert unlisted(scorer, BANK) == pytest.approx([1] * 20 + [0] * 20, abs=0.05)
        links = [
            row
            for row in linker_for(
                lexicon, one, LinkOptions(method=scorer_of.method, corrections=corrections)
            ).link(["bank"])[0]
            if row.prior > 0.1
        ]
        assert {(world.topic_of(row), row.sense, row.probability, row.basis) for row in links} == {
            (MONEY, "", 1, "corrected"),
            (RIVER, f"bank..{MONEY}", 1, "corrected"),
        }


def test_a_correction_does_not_carry_over_to_a_merged_prototype(lexicon, model, corpus, unsplit):
    options = LinkOptions(corrections=turned_round(lexicon, model, corpus))
    assert [row.basis for row in linker_for(lexicon, unsplit, options).link(["bank"])[0]] == ["best"]


def test_the_later_correction_holds_and_one_to_a_hidden_sense_is_passed_over(lexicon, model):
    def to(sense):
        return {"word": "rock", "sense": sense, "model": model.resource.id, "prototype": 1}

    options = LinkOptions(corrections=[to(""), to(f"rock..{CLOTHES}")])
    [first] = [row for row in linker_for(lexicon, model, options).link(["rock"])[0] if row.prototype == 1]
    assert first.sense == f"rock..{CLOTHES}"
    listed = {"rock": [f"rock..{MUSIC}"]}
    corrected = scorer_for(lexicon, model, ScoreOptions(corrections=[to(f"rock..{CLOTHES}")], listed=listed))
    assert corrected.score(ROCK) == scorer_for(lexicon, model, ScoreOptions(listed=listed)).score(ROCK)


def test_a_store_without_the_models_corpus_gives_the_same_scores(lexicon, model, tmp_path):
    shutil.copytree(model.resource.folder, tmp_path / "resources" / model.resource.id)
    store = Store(tmp_path)
    elsewhere = scorer_for(lexicon, load_model(model.resource.id, store=store), store=store)
    assert elsewhere.score(BANK) == scorer_for(lexicon, model).score(BANK)


def test_pretrained_vectors_are_mixed_in(lexicon, model, store, tmp_path):
    lines = [
        f"{word} {' '.join(str(int(other == topic)) for other in world.TOPICS)}"
        for topic in world.TOPICS
        for word in world.words_of(topic)
    ]
    (tmp_path / "vectors.txt").write_text("\n".join(lines))
    mixed = unlisted(
        scorer_for(lexicon, model, vectors=load_vectors(tmp_path / "vectors.txt", store=store)), BANK
    )
    assert mixed[:20].max() < unlisted(scorer_for(lexicon, model), BANK)[:20].max() < mixed[20:].min()


def test_several_corpora_are_sampled_by_their_share(lexicon, model, store, tmp_path):
    corpora = []
    for topic, count in ((MONEY, 300), (RIVER, 100)):
        (tmp_path / topic).write_text("\n".join(use.text for use in world.uses("bank", topic, count)))
        corpora.append(load_corpus(tmp_path / topic, like=model, store=store))
    bank, rock = scorer_for(lexicon, model, corpora=corpora).weigh_corpus([Word("bank"), Word("rock")], 100)
    assert (bank.sample.total, len(bank.weighed.probabilities), rock.weighed.status) == (400, 100, "too_rare")
    assert (bank.weighed.probabilities[:, -1] > 0.5).mean() == pytest.approx(0.25, abs=0.03)


def test_both_protocols_find_the_unlisted_uses(scorer_of, lexicon):
    labels = [Label(use, (f"rock..{use.text[:3]}",)) for use in ROCK]
    labels += [Label(use, (f"bank..{MONEY}",) if use.text.startswith(MONEY) else ()) for use in BANK]
    labels += [Label(ROCK[0], ("no such sense",))]
    hidden = auc_report(hidden_senses(labels, scorer_of(lexicon))).rows[:-2]
    assert [(row.word, row.hidden, row.n, row.unlisted, row.auc) for row in hidden] == [
        ("rock", f"rock..{topic}", 40, 20, 1) for topic in (MUSIC, CLOTHES)
    ]
    whole = auc_report(against_labels(labels, scorer_of(lexicon))).rows[:-2]
    assert [(row.word, row.auc, row.note) for row in whole] == [("bank", 1, ""), ("rock", None, "one class")]


def test_with_rho_the_uses_of_an_unlinked_prototype_are_unlisted(scorer_of, lexicon):
    assert unlisted(scorer_of(lexicon), ROCK).max() < 0.5
    assert unlisted(scorer_of(lexicon, rho=0.01), ROCK) == pytest.approx(unlisted(scorer_of(lexicon), ROCK))
    # Each of the word's two prototypes has half of its uses.
    assert unlisted(scorer_of(lexicon, rho=0.6), ROCK) == pytest.approx(1)
