"""The pages over HTTP, on a server that has no worker."""

import re
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from lxml import html

from api.app import create_app
from db import batches, outcomes
from sensemill import load_lexicon
from tests import world
from tests.babelnet_server import KEY, BabelNetServer, Content
from tests.pages.helpers import finished, on_both, request, table, uses
from tests.servers import command, until
from workers.service.service import Service


@pytest.fixture
def app(settings):
    app = create_app(settings, loopback=True)
    yield app
    app.state.desk.database.engine.dispose()


@pytest.fixture
def web(app):
    return TestClient(app, base_url="http://127.0.0.1", headers={"Accept": "text/html"})


@pytest.fixture
def service(app):
    return Service(app.state.service.backend, own=True)


def read(reply, status=200):
    assert reply.status_code == status, reply.text
    return html.fromstring(reply.text)


def text(reply, status=200):
    return " ".join(read(reply, status).text_content().split())


def words(reply):
    return read(reply).xpath("//tbody//a[@class='word']/text()")


@on_both
def test_a_large_run_is_searched_filtered_and_sorted_as_its_rows_say(web, service):
    known = [*" ".join(world.TOPICS.values()).split(), "Rock", "bank", "ångström"]
    run = finished(service, request("mfs", None), "\n".join(known * 50 + ["rocks"]))
    rows, path = list(service.rows(run)), f"/desk/runs/{run}"
    assert "only the first results show" in text(web.get(path))
    assert words(web.get(path)) == [row["word"] for row in rows[:50]]
    until(lambda: web.get(f"{path}/progress").status_code == 205)

    def expected(keep=lambda row: True, key=lambda row: 0):
        return [row["word"] for row in sorted(filter(keep, rows), key=key)]

    assert words(web.get(path, params={"q": "ROC", "start": 45})) == ["Rock"] * 5 + ["rocks"]
    assert words(web.get(path, params={"q": "Ång", "show": "unknown"})) == ["ångström"] * 50
    assert words(web.get(path, params={"q": "%"})) == []
    doubtful = expected(key=lambda row: row["probability"] or 2)
    assert words(web.get(path, params={"sort": "doubt", "start": 25})) == doubtful[25:75]
    alphabetical = expected(key=lambda row: row["word"].lower())
    assert words(web.get(path, params={"sort": "word", "start": 1990})) == alphabetical[1990:2040]
    for show, first in (("agrees", True), ("disagrees", False)):
        chosen = expected(lambda row, first=first: row["senses"] == 2 and (row["listed"] == 1) == first)
        assert words(web.get(path, params={"show": show})) == chosen[:50]
    web.post(f"{path}/review", data={"job": len(known) - 2, "row": 0, "answer": "unclear"})
    assert words(web.get(path, params={"judged": "yes"})) == ["bank"] * 50
    assert "bank" not in words(web.get(path, params={"judged": "no"}))


def test_a_run_says_why_it_waits_and_what_failed_and_can_be_cancelled_and_retried(web, service):
    finished(service, request("mfs", None), "rock")
    reply = web.post("/desk/new", data={"text": "rock\nbank", "lexicon": "desk-lexicon"})
    assert "Waiting. No live worker serves en" in text(reply)
    path, run = reply.url.path, int(reply.url.path.rpartition("/")[2])
    assert "cancelled" in text(web.post(f"{path}/cancel"))
    assert "English 0 of 2" in text(web.post(f"{path}/retry"))
    with service.backend.database.write() as connection:
        outcomes.fail(connection, batches.claim(connection, batches.Scope(), 60), "the <disk> is full")
    assert text(web.get(f"{path}/failures")).count("The <disk> is full") == 2
    web.post(f"{path}/retry", data={"job": 1})
    service.wait(run)
    assert "1 done, 1 failed" in text(web.get(path))
    assert words(web.get(path, params={"show": "only sense"})) == ["bank"]


def test_a_words_link_outlives_its_run_and_two_runs_stand_side_by_side(web, service):
    older, links, newer = (finished(service, request(kind), "rock") for kind in ("mfs", "link", "mfs"))
    address = {"language": "en", "word": "rock", "run": newer}
    page = read(web.get("/desk/word", params=address | {"beside": links}))
    for portrait in (portraits := page.xpath("//article")):
        assert portrait.xpath(".//ol[@class='shares']//code/text()") == ["rock.music", "rock.stone"]
        for line in portrait.xpath(".//ul[@class='concordance']/li"):
            topic = "music" if line.get("title").split()[0] in world.TOPICS["music"].split() else "stone"
            assert line.get("class") == portrait.xpath(f".//ol/li[.//code='rock.{topic}']/@class")[0]
    assert len(portraits) == 2 and page.xpath("//ul[@class='concordance']/li")
    service.delete(newer)
    service.delete(links)
    assert f"Run {newer} is gone" in (shown := text(web.get("/desk/word", params=address)))
    assert f"Run {older}:" in shown


def test_the_queue_of_uses_shows_nothing_that_depends_on_a_score_or_on_other_reviewers(web, service, app):
    run = finished(service, request("score"), table(uses("rock", "stone", 1), uses("rock", "music", 1)))
    app.state.desk.judge(run, 0, "unlisted", reviewer="reviewer 2")
    stone, music = (web.get(f"/desk/runs/{run}/review?at={job}.0").text for job in (0, 1))
    own = r"<blockquote.*</blockquote>|\d\.0|value=\"\d\""
    assert stone != music and re.sub(own, "", stone) == re.sub(own, "", music)


def test_a_corpus_is_uploaded_and_trained_on_and_labels_are_imported_for_a_report(web, service):
    file = {"files": ("small.txt", "\n".join(world.corpus().splitlines()[:500]))}
    uploaded = web.post("/desk/resources", data={"kind": "corpus", "lang": "English"}, files=file)
    assert "Running words4,500" in text(uploaded)
    corpus = uploaded.url.path.rpartition("/")[2]
    path = web.post("/desk/resources/train", data={"corpus": corpus, "name": "desk-small"}).url.path
    service.wait(int(path.rpartition("/")[2]))
    assert "The model desk-small is ready" in text(web.get(path))
    assert "desk-small: " in text(web.get("/desk/new"))

    labels = table(uses("bank", "river", 5, "unlisted"), uses("bank", "money", 5, "bank.money"))
    form = {"model": "desk-model", "lexicon": "desk-lexicon", "reviewer": "reviewer 2"}
    planned = read(web.post("/desk/labels", data=form, files={"file": ("labels.tsv", labels)}))
    path = web.post(planned.xpath("//main//form/@action")[0]).url.path
    service.wait(int(path.split("/")[3]))
    assert until(lambda: read(web.get(path)).xpath("//*[@id='auc']/text()")) == ["1.00"]
    assert "reviewer 2" in text(web.get("/desk/verdicts"))


def test_a_run_on_babelnet_is_reviewed_without_more_requests(settings, store):
    with BabelNetServer(Content({"en": load_lexicon(store=store)})) as babelnet:
        app = create_app(replace(settings, babelnet_url=babelnet.url, babelnet_key=KEY), loopback=True)
        web = TestClient(app, base_url="http://127.0.0.1")
        path = web.post("/desk/new", data={"text": "apple", "lexicon": "babelnet"}).url.path
        app.state.service.wait(1)
        asked = len(babelnet.asked)
        assert "Eurasian tree" in text(web.get("/desk/word?word=apple"))
        [tree] = read(web.get(f"{path}/review")).xpath("//button[contains(., 'Eurasian tree')]/@value")
        assert "1 of 1 judged" in text(web.post(f"{path}/review", data={"job": 0, "row": 0, "answer": tree}))
        assert tree.startswith("bn:") and len(babelnet.asked) == asked


def test_the_preview_names_the_line_that_cannot_be_read(web):
    file = {"file": ("uses.csv", b"word;text;start;end\nrock;a rock;2;6\nrock;a rock;2;60\n")}
    assert "uses.csv, line 3" in text(web.post("/desk/new/preview", data={"kind": "score"}, files=file))


@on_both
def test_bad_requests_get_a_page_that_says_what_is_wrong(web, service):
    run = finished(service, request("mfs", None), "rock")
    for reply, status, message in [
        (web.get("/desk/runs/99"), 404, "There is no run 99"),
        (web.get(f"/desk/runs/{run}?sort=x"), 422, "Sort"),
        (web.get(f"/desk/runs/{run}/report"), 422, "Only a run that scores"),
        (web.get(f"/desk/runs/{run}/review?at=7.0"), 404, "has no row"),
        (web.get("/desk/word?word=%00"), 422, "not a character"),
        (web.get("/desk/verdicts/%00"), 404, "No verdict"),
        (web.get("/desk/resources/x"), 404, "no stored resource"),
        (web.get(f"/desk/runs/{run}?q=%00&show=%00&start=999999"), 200, "Nothing matches"),
        (web.post("/desk/new", data={"text": " "}), 422, "Paste a list"),
        (web.post("/desk/new", data={"kind": "link"}), 422, "Choose a model"),
        (web.post("/desk/new", data={"kind": "train", "model": "x"}), 422, "starts no train run"),
        (web.post("/desk/new", data={"text": "a", "lexicon": "/etc"}), 422, "Cannot find the lexicon"),
        (web.post("/desk/samples", data={"model": "desk-model"}), 422, "holds no words"),
        (web.post(f"/desk/runs/{run}/review/undo", data={"verdict": 5}), 404, "has no verdict"),
        (web.post("/desk/name", data={"name": "x" * 200}), 422, "at most 100"),
        (web.get(f"/desk/runs/{run}/review", headers={"Cookie": "sensemill_reviewer=%00"}), 200, "by local"),
    ]:
        assert message in text(reply, status)


def test_a_token_decides_what_can_be_done_and_whose_a_verdict_is(web, service, settings):
    run = finished(service, request("mfs", None), "rock")
    reader, reviewer = (
        command("tokens", "create", name, "--role", role, database_url=settings.database_url).stdout.strip()
        for name, role in (("reader-1", "read"), ("reviewer-1", "review"))
    )
    path, verdict = f"/desk/runs/{run}", {"job": 0, "row": 0, "answer": "rock.stone"}
    assert web.get(path).url.path == "/sign-in"
    assert "unknown" in text(web.post("/sign-in", data={"token": "wrong"}), 401)
    shown = text(web.post("/sign-in", data={"token": reader, "next": path}))
    assert "rock" in shown and "Judge " not in shown and "Delete" not in shown
    assert "role review" in text(web.post(f"{path}/review", data=verdict), 403)
    web.post("/sign-in", data={"token": reviewer})
    web.post("/desk/name", data={"name": "reviewer 2"})
    assert "1 of 1 judged by reviewer-1" in text(web.post(f"{path}/review", data=verdict))
    assert web.post("/verdicts", json=verdict | {"run": run, "reviewer": "reviewer 2"}).status_code == 403
    assert web.post(f"{path}/delete").status_code == 403
    assert web.post("/sign-out").url.path == web.get("/desk/verdicts").url.path == "/sign-in"
