"""The default encoder on real English, and on small lexicons of other languages."""

from itertools import count, islice

import pytest

from sensemill import InputError, Store, Use, load_encoder, tag, tag_lazily
from sensemill.lexicons.compiling import in_memory
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.relations import Relation
from sensemill.records import Sentence
from sensemill.scoring.scorer import Scorer
from sensemill.tagging.conllu import conllu_of
from sensemill.text.documents import sentences_in

RIVER, LENDER = "09213565-n", "08420278-n"
TEXT = (
    "We sat on the bank of the river and fished.  The banks raised their interest rates.\nShe saw a rusty saw."
)
TREEBANK = """# sent_id = 7
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\t_\t_\t3\taux\t_\t_
2\tn't\tnot\tPART\t_\t_\t3\tadvmod\t_\t_
3\tsaw\tsee\tVERB\t_\t_\t0\troot\t_\tNote=odd|Sense=stale
4\tthe\tthe\tDET\t_\t_\t6\tdet\t_\t_
5\tinterest\tinterest\tNOUN\t_\t_\t6\tcompound\t_\t_
6\trates\trate\tNOUN\t_\t_\t3\tobj\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_

"""


def test_each_content_word_gets_its_reading_and_sense():
    rows = tag(TEXT)
    assert [(row.sentence, row.word, row.lemma, row.pos) for row in rows] == [
        (1, "sat", "sit", "v"),
        (1, "bank", "bank", "n"),
        (1, "river", "river", "n"),
        (1, "fished", "fish", "v"),
        (2, "banks", "bank", "n"),
        (2, "raised", "raise", "v"),
        (2, "interest rates", "interest rate", "n"),
        (3, "saw", "see", "v"),
        (3, "rusty", "rusty", "a"),
        (3, "saw", "saw", "n"),
    ]
    assert [row.sense for row in rows if row.lemma == "bank"] == [RIVER, LENDER]
    assert all(TEXT[row.start : row.end] == row.word for row in rows)
    assert all(0 < row.probability <= 1 - row.unlisted + 1e-9 and row.gloss for row in rows)


def test_clitics_hyphens_names_and_unknown_words():
    rows = tag("Mr. Baker's dog won't eat the cheese-flavoured blorfles, I've heard.")
    statuses = {row.word: row.status for row in rows}
    assert statuses.items() >= {"Baker": "name", "dog": "ok", "cheese": "ok", "blorfles": "unknown"}.items()
    assert statuses.keys().isdisjoint({"s", "won", "won't", "t", "I", "ve", "the"})


def test_an_answer_does_not_depend_on_its_batch():
    texts = TEXT.replace("  ", "\n").split("\n")
    alone = [row[1:] for text in texts for row in tag(text)]
    assert [row[1:] for row in tag(texts)] == [pytest.approx(row, abs=1e-5) for row in alone]


def test_rows_come_before_an_endless_input_has_ended():
    rows = tag_lazily(f"The river number {number}." for number in count())
    assert [row.word for row in islice(rows, 1)] == ["river"]


def test_listed_hides_a_sense_and_its_use_turns_unlisted():
    whole, cut = (
        [row for row in tag(TEXT, listed=own) if row.lemma == "bank"] for own in ({}, {"bank": [LENDER]})
    )
    assert [row.sense for row in cut] == [LENDER, LENDER]
    assert cut[0].unlisted > 5 * max(whole[0].unlisted, cut[1].unlisted)


def test_a_lexicon_with_only_relations_in_another_language():
    draft = Draft("sv")
    for sense, words in {"rock..1": "kappa jacka plagg", "rock..2": "musik gitarr popmusik"}.items():
        draft.sense("rock", "n", sense)
        for word in words.split():
            draft.sense(word, "n", f"{word}..1")
            draft.relate(sense, f"{word}..1", Relation.HYPERNYM)
    scorer = Scorer.without_model(in_memory(draft), [], Store()).reading(load_encoder())
    texts = ["Han tog på sig sin varma rock och gick ut.", "Bandet spelade rock hela natten."]
    assert [row.sense for row in scorer.score([Use("rock", text) for text in texts])] == ["rock..1", "rock..2"]


def test_a_dictionary_with_only_examples_or_related_words(tmp_path):
    rows = [
        "bird\tcrane\tThe crane built its nest in the marsh.\t",
        "machine\tcrane\t\thoist, construction, lift",
    ]
    (tmp_path / "own.tsv").write_text("\n".join(["sense\tword\texamples\trelated", *rows]))
    found = tag("Cranes flew south over the lake. The crane lifted a steel beam.", lexicon=tmp_path / "own.tsv")
    assert [row.sense for row in found if row.status == "ok"] == ["bird", "machine"]


def test_conllu_keeps_its_readings_and_comes_back_with_only_senses_added(tmp_path):
    (path := tmp_path / "a.conllu").write_text(TREEBANK)
    rows = tag(path)
    assert [(row.word, row.lemma) for row in rows] == [("saw", "see"), ("interest rates", "interest rate")]
    (sentence,) = sentences_in(path, str(path))
    written = conllu_of(sentence, rows).split("\n")
    assert [line.split("\t")[:9] for line in written] == [line.split("\t")[:9] for line in TREEBANK.split("\n")]
    assert written[4].split("\t")[9].startswith(f"Note=odd|Sense={rows[0].sense}|SenseProb=0.")
    assert written[6].endswith(r"|SenseLemma=interest\srate|SenseWords=5-6")


def test_raw_text_as_conllu_reads_back_the_same(tmp_path):
    text = "The  cheese-flavoured (dog's) biscuit costs 3.50, or so."
    rows = tag(text)
    (path := tmp_path / "a.conllu").write_text(conllu_of(Sentence(text, "1"), rows))
    assert [own.text for own in sentences_in(path, "")] == [" ".join(text.split())]
    assert [(row.word, row.sense) for row in tag(path)] == [(row.word, row.sense) for row in rows]


@pytest.mark.parametrize(
    ("texts", "keywords", "message"),
    [([3], {}, "text 1 must be"), ("a", {"encoder": "none"}, "needs an encoder")],
)
def test_what_cannot_be_tagged_says_why(texts, keywords, message):
    with pytest.raises(InputError, match=message):
        tag(texts, **keywords)


def test_a_clitic_that_stands_apart_is_no_word():
    assert [row.word for row in tag("I 'm tired , and I 'd sleep .")] == ["tired", "sleep"]
