"""Every job can be finished in the browser, and whatever goes wrong is said in a reader's words."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from api.pages.wording import for_people
from sensemill import load_lexicon
from sensemill.runs import InputFile
from tests import world
from tests.pages.browsing import choose, click, download, press
from tests.pages.helpers import about, finished, records, request, table, uses
from workers.backend import Backend
from workers.service.service import Service


def test_each_language_gets_its_lexicon_and_a_resources_page_uses_that_resource(
    page, server, store, tmp_path, little
):
    (tmp_path / "de.tsv").write_text("word\tgloss\nBank\tein Sitz\n")
    (tmp_path / "vectors.txt").write_text("2 2\nbank 1 0\nsitz 0 1\n")
    store.name("german", load_lexicon(tmp_path / "de.tsv", language="de").resource)
    vectors = server.client.add_resource("vectors", [server.client.reference(str(tmp_path / "vectors.txt"))])
    page.goto(f"/desk/resources/{vectors.id}")
    click(page, "Use it in a run")
    page.locator("textarea").fill("word\tlanguage\nbank\ten\nBank\tde")
    choose(page, "lexicon_de", "german")
    choose(page, "lexicon_en", "desk-lexicon")
    click(page, "Start the run")
    expect(page.locator("tbody .wide")).to_contain_text(["bank.money", "ein Sitz"])
    page.goto(f"/desk/resources/{load_lexicon('wordnet').resource.id}")
    click(page, "Use it in a run")
    expect(page.locator("[name=lexicon] option:checked")).to_contain_text("WordNet 3.0")
    page.goto("/desk/resources/old-text")
    page.locator("#train").get_by_label("Name").fill("of-old-text")
    click(page, "Train a model")
    assert server.client.wait(2).languages[0].resources["corpus"] == [store.id_of("old-text")]


def test_a_form_starts_one_run_keeps_its_errors_and_takes_a_long_paste(page, server):
    page.goto("/desk/new")
    choose(page, "lexicon", "desk-lexicon")
    start = page.get_by_role("button", name="Start the run")
    start.click()
    expect(page.get_by_role("alert")).to_contain_text("Paste a list")
    page.locator("textarea").fill("rock")
    expect(page.locator("#preview h2")).to_have_text("1 word")
    long = "\n".join(["b" * 400] * 3000)
    page.locator("textarea").evaluate(
        "(field, text) => { field.value = text; field.dispatchEvent(new Event('input', {bubbles: true})) }",
        long,
    )
    expect(page.locator("#preview h2")).to_have_text("3,000 words")
    with page.expect_navigation():
        start.dblclick()
    assert [run.total for run in server.client.runs()] == [3000]


def test_a_report_is_downloaded_and_an_export_keeps_the_filter_and_the_order(page, server):
    client = server.client
    run = finished(client, request("mfs", None, all_senses=True), "rock\nbank\nriver\nreed")
    page.goto(f"/desk/runs/{run}?q=r&sort=word")
    click(page, "Export and sources")
    page.get_by_label("TSV").check()
    rows = records([download(page, "Download").read_bytes()])
    assert [row["word"] for row in rows] == ["reed", "river", "rock", "rock"]
    labels = table(uses("bank", "river", 3, "unlisted"), uses("bank", "money", 3, "bank.money"))
    scored = client.wait(client.desk.import_labels(request("score"), labels.encode(), "labels.tsv").run).id
    page.goto(f"/desk/runs/{scored}/report")
    assert "<svg" in download(page, "Download the report").read_text()


def test_parquet_is_offered_only_where_it_works(monkeypatch):
    from sensemill.files import writing

    assert "parquet" in writing.usable_formats()
    monkeypatch.setattr(writing, "find_spec", lambda name: None)
    assert "parquet" not in writing.usable_formats()


def test_pages_outlive_runs_and_models_and_every_verdict_can_be_settled(page, server, store, tmp_path):
    client = server.client
    model = store.stored("desk-retrained")
    copy = store.receive(
        "0" * 24, lambda id, folder: [(folder / f.name).write_bytes(f.read_bytes()) for f in model.files]
    )
    links, findings = (finished(client, request(kind, copy.id), "bank") for kind in ("link", "discover"))
    for _ in range(21):
        last = finished(client, request("mfs", None), "rock")
    client.desk.judge(findings, 0, "rejected")
    client.delete(findings)
    client.delete_resource(copy.id)
    page.goto(f"/desk/word?word=bank&run={findings}&beside={links}")
    expect(page.locator(".notice")).to_contain_text([f"Run {findings} is gone", "model has been deleted"])
    page.goto("/desk/word?word=bank")
    expect(page.locator(".from")).to_contain_text(f"Run {links}:")
    expect(page.locator("[name=beside] option")).to_have_count(23)
    assert page.goto(f"/desk/runs/{links}/review").ok
    page.goto("/desk/verdicts?answer=rejected")
    click(page, "Take back")
    assert not records(client.desk.export())

    client.desk.judge(last, 0, "rock.stone", reviewer="other")
    page.goto(f"/desk/runs/{last}/review")
    press(page, "n")
    page.goto(f"/desk/runs/{last}/review?judged=conflict")
    press(page, "s")
    expect(page.get_by_role("heading", level=1)).to_have_text("1 conflict left")
    client.desk.judge(last, 0, "rock.stone", reviewer="third")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("No conflict is left")
    assert client.desk.conflicts() == []


def test_a_page_says_what_has_become_of_its_run_and_its_server(page, server, settings):
    service = Service(Backend.open(settings), own=True)
    first, second = (service.start(request("mfs", None), InputFile(b"bank", "words.txt")).id for _ in range(2))
    page.goto(f"/desk/runs/{first}")
    service.delete(first)
    expect(page.get_by_role("alert")).to_have_text(f"There is no run {first}")
    empty = finished(server.client, request("score"), table("xyzzy\ta xyzzy\t\n"))
    page.goto(f"/desk/runs/{empty}/review")
    expect(page.locator("#finished")).to_contain_text("Not in the lexicon: 1")
    failed = server.client.wait(
        server.client.start(
            request("score", listed={"bank": ["no.1"]}),
            InputFile(table(uses("bank", "river", 1)).encode(), "uses.tsv"),
        ).id
    ).id
    page.goto(f"/desk/runs/{failed}")
    expect(page.locator("#progress .tag.bad")).to_have_text("failed")
    page.goto(f"/desk/runs/{failed}/review")
    expect(page.locator("#finished .problem")).to_contain_text("no sense 'no.1'")
    for path, message in [("/desk/nowhere", "no page at this address"), ("/verdicts/senses", "No new sense")]:
        page.goto(path)
        expect(page.get_by_role("alert")).to_contain_text(message)
    page.goto(f"/desk/runs/{second}")
    server.kill()
    expect(page.locator("#offline")).to_be_visible()


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "/srv/home/uploads/ab12/a.tsv, line 3: it mixes de and en; choose one with --lang",
            "A.tsv, line 3: it mixes de and en; choose one with the field Language",
        ),
        (
            "this job needs --model for en; `sensemill train` makes one",
            "This job needs the field “model” for en",
        ),
        (
            "BabelNet needs a key in SENSEMILL_BABELNET_KEY; see https://babelnet.org/a/b",
            "BabelNet needs a key in the server's settings; see https://babelnet.org/a/b",
        ),
        (
            "no X (HTTP 404); get https://x.org elsewhere and save it as /a/b, or pass it with --lexicon PATH",
            "No X (HTTP 404); try again later, or upload the file under Resources",
        ),
    ],
)
def test_a_page_names_no_flag_variable_or_path(message, shown):
    assert for_people(message).casefold() == shown.casefold()


def test_a_links_page_has_every_sense_under_the_queues_number_and_a_correction_leads_to_a_rerun(
    page, server, tmp_path
):
    client = server.client
    header, *rows = world.dictionary().splitlines(keepends=True)
    (tmp_path / "more.tsv").write_text("".join([header, "rock.sweet\trock\tn\ta hard sweet\t\n", *rows]))
    lexicon = load_lexicon(tmp_path / "more.tsv").resource.id
    run = finished(client, replace(request("link"), lexicon=[lexicon], encoder=["none"]), "rock")
    page.goto(f"/desk/word?word=rock&run={run}")
    expect(page.locator(".shares li", has_text="a hard sweet").locator(".badge")).to_have_text("Sense 1")
    page.goto(f"/desk/runs/{run}/review?at=0.{about(list(client.rows(run)), 'stone')[0]}")
    press(page, "1")
    page.goto(f"/desk/runs/{run}")
    expect(page.locator(".corrected")).to_have_text("a hard sweet")
    expect(page.locator("#rerun")).to_contain_text("Run again")
    click(page, "Run again")
    expect(page.locator("#differences td")).to_contain_text(["rock.stone", "a hard sweet"])
