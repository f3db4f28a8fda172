"""No verdict is lost, misfiled or kept past its truth. Each test is a reviewer in the browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from sensemill import load_lexicon
from sensemill.runs import Request
from tests import world
from tests.pages.browsing import choose, click, file, press, read, sign_in
from tests.pages.helpers import about, finished, records, request, table, uses
from tests.servers import command

RIVER_BANK = "bank.river\tbank\tn\triver water shore stream mud reed\tfish\n"


@pytest.fixture
def stored(store, tmp_path):
    def id_of(text):
        (tmp_path / "dictionary.tsv").write_text(text)
        return load_lexicon(tmp_path / "dictionary.tsv", store=store).resource.id

    return id_of


def with_lexicon(kind, lexicon, **options):
    return replace(request(kind, **options), lexicon=[lexicon], encoder=["none"])


def test_no_sense_fits_holds_only_until_the_word_gains_a_sense(page, server, stored):
    client = server.client
    links = finished(client, with_lexicon("link", stored(world.dictionary())), "bank")
    for row in (river := about(list(client.rows(links)), "river")):
        page.goto(f"/desk/runs/{links}/review?at=0.{row}")
        press(page, "n")
    other_word = stored(world.dictionary() + "oar.1\toar\tn\ta paddle\t\n")
    kept = list(client.rows(finished(client, with_lexicon("link", other_word), "bank")))
    assert {kept[row]["basis"] for row in river} == {"corrected"}
    grown = stored(world.dictionary() + RIVER_BANK)
    scores = list(client.rows(finished(client, with_lexicon("score", grown), table(uses("bank", "river", 5)))))
    assert {row["sense"] for row in scores} == {"bank.river"} and max(row["unlisted"] for row in scores) < 0.5
    assert not about(list(client.rows(finished(client, with_lexicon("discover", grown), "bank"))), "river")
    again = finished(client, with_lexicon("link", grown), "bank")
    page.goto(f"/desk/runs/{again}/review")
    expect(page.locator("#count")).to_contain_text("0 of")
    page.goto(f"/desk/runs/{links}/review")
    expect(page.locator("#count")).to_contain_text(f"{len(river)} of")


def test_dictionaries_keep_their_verdicts_apart_and_so_does_a_renumbered_sense(page, server, stored):
    def judged(*rows):
        lexicon = stored("sense\tword\tgloss\n" + "".join(f"{row}\n" for row in rows))
        run = finished(server.client, Request(lexicon=[lexicon]), "crane")
        page.goto(f"/desk/runs/{run}/review?at=0.0")
        return page.locator("#count").inner_text().startswith("1 of 1")

    bird, machine = "\tcrane\ta tall wading bird", "\tcrane\ta machine for lifting"
    others = [f"{word}.1\t{word}\tsome {word}" for word in ("heron", "stork", "egret")]
    assert not judged("crane.1" + bird, "crane.2" + machine, *others)
    press(page, "1")
    assert not judged("crane.1\tcrane\ta hoist on a ship", "crane.2\tcrane\ta long-necked fowl")
    press(page, "2")
    assert judged("crane.1\tcrane\ta tall, grey wading bird", "crane.2" + machine, *others)
    assert not judged("crane.1" + machine, "crane.2" + bird, *others)
    assert [row["naming"] for row in records(server.client.desk.export())] == ["own", "own-2"]


def test_an_import_shows_what_it_would_do_and_can_be_undone(page, server):
    def upload(text):
        page.goto("/desk/evaluate")
        form = page.locator("#labels")
        form.get_by_label("File").set_input_files(file("labels.tsv", text))
        choose(form, "lexicon", "desk-lexicon")
        form.get_by_role("button").last.click()

    def answers():
        return [row["answer"] for row in records(server.client.desk.export())]

    first, second, third, fourth, fifth = uses("rock", "stone", 5).splitlines()
    run = finished(server.client, request("score"), table(f"{first}\n").replace("senses", "note"))
    server.client.desk.judge(run, 0, "rock.music")
    upload(b"".join(server.client.export(run)).decode())
    expect(page.locator("#labels").get_by_role("alert")).to_contain_text("column `sense` is the machine's")
    labels = [(first, "stone"), (second, "stone"), (third, "stone"), (third, "music"), (fourth, "stoen")]
    upload(table(*(f"{use}rock.{sense}\n" for use, sense in labels), f"{fifth}bank.money\n"))
    expect(page.locator("#planned b")).to_have_text(["1", "1", "4", "0"])
    reasons = [
        "in place of rock.music",
        "line 5 gives",
        "line 4 gives",
        "no sense 'rock.stoen'",
        "another word's",
    ]
    expect(page.locator("tbody .wide")).to_contain_text(reasons)
    assert answers() == ["rock.music"]
    click(page, "Import")
    assert answers() == ["rock.stone"] * 2
    click(page, "Undo the import")
    assert answers() == ["rock.music"]


def test_a_verdict_on_a_form_is_one_on_its_lemma(page, server):
    client = server.client
    typed, lemma = (finished(client, request("link"), word) for word in ("rocks", "rock"))
    page.goto(f"/desk/runs/{typed}/review?at=0.0")
    press(page, "n")
    page.goto(f"/desk/runs/{lemma}")
    expect(page.locator("tbody .judge").first).to_contain_text("unlisted")
    client.desk.judge(finished(client, request("discover"), "banks"), 0, "accepted", gloss="a shore")
    assert b'writtenForm="bank"' in client.desk.new_senses()


def test_glosses_repeats_and_double_taps_lose_nothing(page, server):
    client = server.client
    run = finished(client, request("mfs", None), "rock\nbank\nloan\ncash")
    for job in (0, 1, 0):
        page.goto(f"/desk/runs/{run}/review?at={job}.0&sort=input")
        press(page, "1")
    press(page, "z")
    expect(page.get_by_role("heading", level=1)).to_have_text("rock noun")
    assert [row["word"] for row in records(client.desk.export())] == ["rock", "bank"]
    page.goto(f"/desk/runs/{run}/review?sort=input")
    press(page, "y")
    page.keyboard.press("y")
    read(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("cash noun")

    findings = finished(client, request("discover"), "bank")
    client.desk.judge(findings, 0, "accepted", reviewer="first", gloss="land by a river")
    page.goto(f"/desk/runs/{findings}/review")
    read(page)
    page.get_by_role("button", name="Accept the new sense").click()
    expect(page.get_by_role("alert")).to_contain_text("needs a gloss")
    page.get_by_label("Gloss", exact=True).fill("to form a shore")
    page.get_by_label("Headword").fill("bank up")
    page.get_by_label("Part of speech").select_option("v")
    click(page, "Accept the new sense")
    page.goto("/desk/verdicts")
    expect(page.locator(".additions li")).to_contain_text("local wrote: bank up · to form a shore")
    assert b"land by a river" in client.desk.new_senses()
    client.desk.judge(
        findings, 0, "accepted", reviewer="third", gloss="to form a shore", headword="bank up", pos="v"
    )
    assert b'writtenForm="bank up" partOfSpeech="v"' in client.desk.new_senses()


def test_signing_out_ends_the_session(page, server, settings):
    run = finished(server.client, request("mfs", None), "rock")
    token = command(
        "tokens", "create", "a", "--role", "review", database_url=settings.database_url
    ).stdout.strip()
    sign_in(page, token)
    page.goto(f"/desk/runs/{run}")
    (cookie,) = page.context.cookies()
    assert token not in cookie["value"]
    page.locator(".who summary").click()
    click(page, "Sign out")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in")
    verdict = {"run": run, "job": 0, "answer": "unclear"}
    old = {"cookie": f"{cookie['name']}={cookie['value']}"}
    assert server.http.post("/verdicts", json=verdict, headers=old).status_code == 401


def test_the_report_is_whole_and_agrees_with_the_export_and_a_sample_stays_blind(page, server):
    client = server.client
    unknown = "".join(f"word{number}\ta word{number} here\tunlisted\n" for number in range(205))
    labels = table(uses("bank", "river", 2, "unlisted"), uses("rock", "stone", 2, "rock.stone"), unknown)
    run = client.wait(client.desk.import_labels(request("score"), labels.encode(), "labels.tsv").run).id
    client.desk.judge(run, 2, "rock.music", reviewer="other")
    page.goto(f"/desk/runs/{run}/report")
    expect(page.locator("#unscored")).to_contain_text("205 judged uses got no score")
    expect(page.locator("#report")).to_contain_text("209of 209, 1 left out")
    assert [row["verdict"] for row in records(client.export(run, verdicts=True))].count("conflict") == 1
    click(page, "Next")
    expect(page.locator("tbody tr")).to_have_count(7)

    sample = client.wait(client.desk.sample(request("score"), ["bank", "rock"], 10, 1).id).id
    words = [row["word"] for row in client.rows(sample)]
    assert sorted(words) != words != sorted(words, reverse=True)
    page.goto(f"/desk/runs/{sample}/review")
    press(page, "n")
    click(page, "Sample of")
    expect(page.locator("#blind")).to_contain_text("Judge the other 19")
    expect(page.locator("tbody .gauge")).to_have_count(1)
    click(page, words[0], page.locator("tbody"))
    expect(page.locator(".concordance li")).to_have_count(1)


def test_a_sense_that_is_not_listed_shows_nowhere_on_the_words_page(page, server):
    client = server.client
    client.desk.judge(finished(client, request("mfs", None), "rock"), 0, "rock.music")
    run = finished(client, request("score", listed={"rock": ["rock.stone"]}), table(uses("rock", "music", 6)))
    for path in (f"/desk/word?word=rock&run={run}", f"/desk/runs/{run}/review", f"/desk/runs/{run}"):
        page.goto(path)
        assert "rock.music" not in page.content() and "music guitar drum band song" not in page.content()
