"""Single words and sentences: in the library, in spaCy and over HTTP."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import sensemill
from tests.servers import Server

TEXT = "We sat on the bank of the river.  Interest rates\nrose."


@pytest.fixture(scope="module")
def mill():
    return sensemill.Mill(ids=True)


def test_a_mill_gives_the_functions_rows(mill):
    for word in [("mice", ""), ("saw", "VBD"), ("it", ""), ("xyzzy", ""), ("bank.n.01", "")]:
        assert mill.look_up(*word) == sensemill.usual_senses([word], ids=True)
    assert mill.tag(TEXT) == sensemill.tag(TEXT, ids=True)
    assert mill.tag("") == []
    assert mill.score("bank", TEXT).synset_name == "bank.n.01"
    assert pickle.loads(pickle.dumps(mill)).look_up("mice") == mill.look_up("mice")
    with pytest.raises(sensemill.InputError, match="no keyword 'language'"):
        sensemill.Mill(language="en")


def test_rows_become_a_frame(mill):
    plain = sensemill.frame(sensemill.usual_senses(["bank", "xyzzy"]))
    assert (str(plain["rank"].dtype), "ili" in plain, plain["status"].iloc[-1]) == ("Int64", False, "unknown")
    assert "bank.n.01" in set(sensemill.frame(mill.tag(TEXT))["synset_name"])
    assert sensemill.frame([]).empty


def test_the_spacy_component(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sensemill")
    docs = list(nlp.pipe([TEXT, "", "  ", "Mice squeak."], batch_size=3))
    senses = {token.text: token._.synset_name for token in docs[0]}
    assert (senses["bank"], senses["the"]) == ("bank.n.01", None)
    assert docs[3][0]._.sense == nlp("Mice squeak.")[0]._.sense == "02330245-n"
    assert [token._.sense_lemma for token in nlp("The interest rates rose.")[1:3]] == ["interest rate"] * 2
    (again,) = (
        DocBin(store_user_data=True)
        .from_bytes(DocBin(docs=docs[:1], store_user_data=True).to_bytes())
        .get_docs(nlp.vocab)
    )
    assert again[4]._.sense_gloss.startswith("sloping land") and 0.5 < again[4]._.sense_probability < 1
    nlp.to_disk(tmp_path)
    for lemma in ("see", "saw"):
        doc = Doc(nlp.vocab, ["They", "saw", "it"], lemmas=["they", lemma, "it"], pos=["PRON", "VERB", "PRON"])
        assert nlp(doc)[1]._.sense_lemma == lemma
    assert spacy.load(tmp_path).pipe_names == ["sensemill"]


def test_one_request_answers_and_stores_no_run(mill, tmp_path):
    server = Server(database_url=f"sqlite:///{tmp_path}/runs.db")
    try:
        http = server.http
        assert http.get("/lookup?word=mice&ids=1").json()["rows"] == [
            row._asdict() for row in mill.look_up("mice")
        ]
        assert (
            len(http.get("/lookup", params={"word": "crane", "pos": "n", "all_senses": True}).json()["rows"])
            > 2
        )
        rows = http.post("/tag", json={"text": TEXT}).json()["rows"]
        assert [(row["start"], row["sense"]) for row in rows] == [
            (row.start, row.sense) for row in mill.tag(TEXT)
        ]
        assert http.get("/lookup", params={"word": "bank", "lexicon": __file__}).status_code == 422
        assert http.post("/tag", json={"text": "word " * 5000}).status_code == 413
        assert server.client.runs() == []
    finally:
        server.kill()
