import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from sklearn.metrics import cohen_kappa_score
from sqlalchemy import update

from db import tables
from db.subjects import subject_of
from sensemill.errors import InputError, LimitError, NotFoundError
from sensemill.lexicons.lexicon import naming_of
from sensemill.review.verdicts import consensus
from sensemill.runs import InputFile, Request
from tests.pages.helpers import about, finished, on_both, records, request, table, uses
from tests.servers import command
from workers.review.labels import judged_items

ONE, TWO, THREE = "reviewer 1", "reviewer 2", "reviewer 3"


def column(desk, run, name="verdict"):
    return [row[name] for row in records(desk.service.export(run, verdicts=True))]


def test_a_verdict_outlives_its_run_and_meets_the_same_word_in_another(desk):
    first = finished(desk.service, request("mfs", None), "rock\nbank")
    verdict = desk.judge(first, 0, "rock.stone", reviewer=ONE)
    assert (verdict.word, verdict.pos, verdict.reviewer) == ("rock", "n", ONE)
    assert verdict.created_at.endswith("+00:00")
    desk.service.delete(first)
    second = finished(desk.service, request("mfs", None, method="paper"), "loan\nROCKS\nnonsense")
    assert column(desk, second) == ["", "rock.stone", ""]
    assert column(desk, second, "reviewers")[1] == "reviewer 1: rock.stone"


def test_verdicts_on_one_lexicons_ids_leave_those_on_anothers_alone(desk, tmp_path):
    (path := tmp_path / "other.tsv").write_text("sense\tword\tpos\nrock..1\trock\tn\nrock..2\trock\tn\n")
    own = finished(desk.service, request("mfs", None), "rock")
    other = finished(desk.service, Request(lexicon=[str(path)]), "rock")
    desk.judge(own, 0, "rock.stone", reviewer=ONE)
    desk.judge(other, 0, "rock..2", reviewer=ONE)
    assert (column(desk, own), column(desk, other)) == (["rock.stone"], ["rock..2"])


@on_both
def test_undo_brings_back_the_verdict_before_and_a_repeat_adds_none(desk):
    run = finished(desk.service, request("mfs", None), "rock")
    first, second, repeat = (desk.judge(run, 0, f"rock.{s}", reviewer=ONE) for s in ("stone", "music", "music"))
    assert repeat == second
    with pytest.raises(NotFoundError):
        desk.undo(second.id, reviewer=TWO)
    desk.undo(second.id, reviewer=ONE)
    assert column(desk, run) == ["rock.stone"]
    desk.undo(first.id, reviewer=ONE)
    assert column(desk, run) == [""]


@on_both
def test_reviewers_who_work_at_once_each_keep_one_verdict_a_subject(desk):
    run = finished(desk.service, request("mfs", None), "rock")
    work = [(name, answer) for name in (ONE, TWO) for answer in ("rock.stone", "rock.music", "unclear")] * 4
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda pair: desk.judge(run, 0, pair[1], reviewer=pair[0]), work))
    assert sorted(row["reviewer"] for row in records(desk.export())) == [ONE, TWO]


@pytest.mark.parametrize("method", ["best", "paper"])
def test_a_corrected_link_changes_later_scores_with_this_model_and_a_retrained_one(desk, method):
    service, stony = desk.service, table(uses("rock", "stone", 20))

    def senses(run):
        return {row["sense"] for row in service.rows(run)}

    before = finished(service, request("score", method=method), stony)
    assert senses(before) == {"rock.stone"}
    links = finished(service, request("link", method=method), "rock")
    for row in about(list(service.rows(links)), "stone"):
        desk.judge(links, 0, "rock.music", row=row, reviewer=ONE)
    for model in ("desk-model", "desk-retrained"):
        assert senses(finished(service, request("score", model, method=method), stony)) == {"rock.music"}
    assert senses(before) == {"rock.stone"}


def test_a_corrected_link_changes_a_distribution(desk):
    def share_of_stone():
        asked = replace(request("mfs", all_senses=True), encoder=["none"])
        rows = desk.service.rows(finished(desk.service, asked, "rock"))
        return next(row["probability"] for row in rows if row["sense"] == "rock.stone")

    before, links = share_of_stone(), finished(desk.service, request("link"), "rock")
    for row in about(list(desk.service.rows(links)), "music"):
        desk.judge(links, 0, "rock.stone", row=row, reviewer=ONE)
    assert before < 0.5 < share_of_stone()


def test_a_run_keeps_the_verdicts_that_stood_when_it_started_and_a_tie_has_no_effect(desk):
    service = desk.service
    links = finished(service, request("link"), "rock")
    desk.judge(links, 0, "unlisted", reviewer=ONE)
    waiting = service.start(request("link"), InputFile(b"rock", "words.txt"))
    desk.judge(links, 0, "rock.stone", reviewer=TWO)
    tied = finished(service, request("link"), "rock")
    desk.judge(links, 0, "rock.stone", reviewer=THREE)
    outvoted = finished(service, request("link"), "rock")
    firsts = [next(service.rows(run)) for run in (service.wait(waiting.id).id, tied, outvoted)]
    assert [(row["sense"], row["basis"]) for row in firsts] == [
        ("", "corrected"),
        ("rock.music", "best"),
        ("rock.stone", "corrected"),
    ]


@on_both
def test_a_rejected_finding_does_not_come_back(desk):
    def found(model):
        run = finished(desk.service, request("discover", model), "bank")
        return run, about(list(desk.service.rows(run)), "river")

    assert found("desk-retrained")[1]
    run, [row] = found("desk-model")
    verdict = desk.judge(run, 0, "rejected", row=row, reviewer=ONE)
    assert not found("desk-model")[1] and not found("desk-retrained")[1]
    desk.undo(verdict.id, reviewer=ONE)
    assert found("desk-model")[1]


@on_both
def test_agreement_is_cohens_and_conflicts_leave_out_the_unclear(desk):
    run = finished(desk.service, request("score"), table(uses("rock", "stone", 9)))
    answers = {"s": "rock.stone", "m": "rock.music", "u": "unlisted", "?": "unclear"}
    given = {ONE: "sssuuumu?", TWO: "ssmuussus"}
    for reviewer, letters in given.items():
        for job, letter in enumerate(letters):
            desk.judge(run, job, answers[letter], reviewer=reviewer)
    [pair] = desk.agreement()
    expected = cohen_kappa_score(*(list(own[:8]) for own in given.values()))
    assert pair == ("use", ONE, TWO, 8, 5 / 8, pytest.approx(expected))
    assert len(desk.conflicts()) == 2 * 3
    labels = judged_items(desk.database, desk.indexes.of(desk.service.run(run)))
    assert list(labels.values()) == [False, False, None, True, True, None, None, True, False]


def test_imported_labels_meet_the_run_that_scores_them_and_importing_twice_adds_nothing(desk):
    labels = table(*(uses("bank", *part) for part in [("river", 3, "Unlisted"), ("money", 2, "bank.money")]))
    data = (labels + uses("bank", "music", 1, "unclear")).replace("\t", ";").encode("utf-16")
    imported = desk.import_labels(request("score"), data, "labels.csv", reviewer=ONE)
    desk.service.wait(imported.run)
    assert column(desk, imported.run) == ["unlisted"] * 3 + ["bank.money"] * 2 + ["unclear"]
    stored = records(desk.export())
    assert desk.import_labels(request("score", None), data, "labels.csv", reviewer=ONE)[:6] == (
        6,
        None,
        0,
        0,
        0,
        6,
    )
    assert records(desk.export()) == stored
    with pytest.raises(InputError, match=r"has no sense 'bank\.typo'"):
        desk.import_labels(
            request("score"), table(uses("bank", "river", 1, "bank.typo")).encode(), "", reviewer=ONE
        )
    assert len(desk.service.runs()) == 1


def test_the_command_stores_nothing_that_replaces_a_verdict_unless_told_to(settings, tmp_path):
    def imported(label, *flags):
        (tmp_path / "labels.tsv").write_text(table(uses("bank", "river", 1, label)))
        return run("import", tmp_path / "labels.tsv", "--lexicon", "desk-lexicon", *flags)

    def answers():
        return [row["answer"] for row in records([run("export").stdout.encode()])]

    run = partial(command, "verdicts", check=False, database_url=settings.database_url)
    imported("unlisted")
    assert "line 2: replace bank: bank.money in place of unlisted" in imported("bank.money").stderr
    assert answers() == ["unlisted"]
    batch = re.search(r"undo-import (\w+)", imported("bank.money", "--yes").stderr)[1]
    assert answers() == ["bank.money"]
    run("undo-import", batch)
    assert answers() == ["unlisted"]


@on_both
def test_a_verdict_that_version_0_1_filed_as_typed_moves_to_its_lemma(desk):
    typed, lemma = (finished(desk.service, request("link"), word) for word in ("rocks", "rock"))
    verdict = desk.judge(typed, 0, "unlisted", reviewer=ONE)
    subject = subject_of("link", "own", verdict.model, "en", "rocks", verdict.prototype)
    with desk.database.write() as connection:
        connection.execute(update(tables.verdicts).values(word="rocks", subject=subject, seen="", inventory=""))
        connection.execute(update(tables.RESULTS["link"]).values(lemma=""))
    assert [column(desk, run)[0] for run in (typed, lemma)] == ["unlisted", "unlisted"]
    assert records(desk.export())[0]["seen"] == "rock.music rock.stone"


def test_a_sample_is_random_and_repeats_under_its_seed(desk):
    def texts(seed):
        run = desk.service.wait(desk.sample(request("score"), ["bank", "Rock"], 30, seed).id)
        return [row["text"] for row in desk.service.rows(run.id)]

    assert len(set(texts(1))) == 60
    assert texts(1) == texts(1) != texts(2)
    with pytest.raises(InputError, match="no uses of 'nonsense'"):
        desk.sample(request("score"), ["nonsense"], 5, 1)
    with pytest.raises(LimitError):
        desk.sample(request("score"), ["bank"], 10**6, 1)


def test_an_accepted_gloss_stays_text_in_every_format(desk):
    import pyarrow.parquet

    run = finished(desk.service, request("discover"), "bank")
    desk.judge(run, 0, "accepted", reviewer=ONE, gloss="=1+1", descriptor="shore")

    def file(format):
        return io.BytesIO(b"".join(desk.service.export(run, format, verdicts=True)))

    header, row, *_ = (
        CalamineWorkbook.from_filelike(file("xlsx")).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    parquet = pyarrow.parquet.read_table(file("parquet")).to_pylist()[0]
    for record in (dict(zip(header, row, strict=True)), parquet, json.loads(file("jsonl").readline())):
        assert [record[name] for name in ("verdict", "new_gloss", "new_descriptor")] == [
            "accepted",
            "=1+1",
            "shore.river",
        ]
    assert b",'=1+1," in file("csv").read()
    own = pyarrow.parquet.read_table(io.BytesIO(b"".join(desk.export("parquet")))).to_pylist()
    assert [verdict["gloss"] for verdict in own] == ["=1+1"]


@pytest.mark.parametrize(
    ("kind", "job", "fields", "message"),
    [
        ("mfs", 0, {"answer": "rock.stone"}, r"must be bank\.money, unlisted or unclear"),
        ("mfs", 1, {"answer": "unlisted"}, "its status is unknown"),
        ("mfs", 2, {"answer": "unlisted"}, "has no row"),
        ("mfs", 0, {"answer": "unlisted", "reviewer": " "}, "needs a reviewer's name"),
        ("discover", 0, {"answer": "accepted", "descriptor": "rock"}, r"several senses.*rock\.music"),
        ("discover", 0, {"answer": "accepted", "descriptor": "nonsense"}, "no sense or word"),
        ("discover", 0, {"answer": "accepted", "gloss": "a\0"}, "not a character"),
        ("discover", 0, {"answer": "accepted", "gloss": " "}, "needs a gloss"),
        ("discover", 0, {"answer": "accepted", "gloss": "a" * 3000}, "at most 2,000"),
    ],
)
def test_a_bad_verdict_is_refused(desk, kind, job, fields, message):
    run = finished(desk.service, request(kind), "bank\nnonsense")
    with pytest.raises((InputError, NotFoundError), match=message):
        desk.judge(run, job, **{"reviewer": ONE} | fields)
    assert not records(desk.export())


@given(st.lists(st.sampled_from(["a", "b", "unlisted", "unclear"])))
def test_consensus_has_more_votes_than_any_other_answer(answers):
    votes = sorted(answers.count(answer) for answer in ("a", "b", "unlisted"))
    settled = consensus(answers)
    assert (settled == "unclear") == (votes[-1] == 0)
    assert (settled == "conflict") == (votes[-1] == votes[-2] > 0)
    assert settled in ("unclear", "conflict") or answers.count(settled) == votes[-1]


def test_namings():
    ids = ["08420278-n", "oewn-08437235-n", "omw-sv-08420278-n", "rock..1", "bn:00008364n", "bank.1"]
    assert list(map(naming_of, ids)) == ["wordnet", "oewn", "omw-sv", "saldo", "babelnet", "own"]
