"""A lexicographer's day, in headless Chromium."""

import re

import wn
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from sensemill.runs import InputFile
from tests.pages.browsing import choose, click, download, press, read
from tests.pages.helpers import RIVER, finished, records, request, table, uses
from workers.backend import Backend
from workers.service.service import Service

UNNAMED = """[...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])")]
    .filter((each) => !(each.labels?.length || each.ariaLabel || each.matches("a, button") && each.textContent))
    .map((each) => each.outerHTML)"""


def test_from_an_upload_through_verdicts_by_keyboard_to_a_spreadsheet(page, folder):
    page.goto("/desk/resources")
    page.get_by_text("local").click()
    page.get_by_label("Sign verdicts as").fill("reviewer 1")
    press(page, "Enter")
    upload = page.locator("#upload")
    upload.get_by_label("Files").set_input_files(folder / "corpus.txt")
    upload.get_by_role("button", name="Upload").click()
    expect(upload.get_by_role("alert")).to_contain_text("corpus.txt")
    content = (folder / "dictionary.tsv").read_text().replace("\t", ";").encode("utf-16")
    upload.get_by_label("Files").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    )
    upload.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("heading", name="How it was read")).to_be_visible()

    page.get_by_role("link", name="Use it in a run").click()
    words = b"Lemma;Part of speech\r\nrock;noun\r\n<script>;noun\r\n=1+1;noun\r\n"
    page.get_by_label("Or a file").set_input_files(
        {"name": "words.csv", "mimeType": "text/csv", "buffer": words}
    )
    expect(page.locator("#preview .word")).to_have_text(["rock", "<script>", "=1+1"])
    click(page, "Start the run")
    expect(page.locator("tbody .word")).to_have_text(["rock", "<script>", "=1+1"])
    results = page.url
    page.get_by_role("link", name="<script>", exact=True).click()
    expect(page.locator(".shares .gloss")).to_have_text("<img src=x onerror=alert(1)>")

    page.goto(f"{results}/review")
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_have_text("rock noun")
    corrected = page.locator(".choices button").nth(1).get_attribute("value")
    for key, following in [("y", "<script>"), ("z", "rock"), ("2", "<script>"), ("s", "=1+1"), ("n", "End of")]:
        press(page, key)
        expect(heading).to_contain_text(following)
    page.get_by_role("link", name="Go to the first of them").click()
    expect(heading).to_have_text("<script> noun")
    press(page, "u")
    expect(page.locator("#count")).to_have_text("3 of 3 judged by reviewer 1")

    page.get_by_role("link", name="Export with verdicts").click()
    page.get_by_label("The resources and their licences").check()
    with download(page, "Download").open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [(row[header.index("word")], row[header.index("reviewers")]) for row in rows] == [
        ("rock", f"reviewer 1: {corrected}"),
        ("<script>", "reviewer 1: unclear"),
        ("=1+1", "reviewer 1: unlisted"),
    ]
    assert "mine.csv" in book.get_sheet_by_name("credits", load_merged_cells=False).to_python()[0][0]


def test_progress_is_live_and_a_sample_judged_blind_fills_in_the_report(page, settings):
    service = Service(Backend.open(settings), own=True)
    run = service.start(request("mfs", None), InputFile(b"bank\n" * 1500, "words.txt"))
    page.goto(f"/desk/runs/{run.id}")
    expect(page.locator("#progress")).to_contain_text("0 of 1,500")

    def watch(seen):
        expect(page.locator("#progress")).to_contain_text(f"{seen.done:,} of 1,500")

    service.wait(run.id, watch)
    expect(page.locator("tbody tr")).to_have_count(50)

    page.goto("/desk/evaluate")
    sample = page.locator("#sample")
    sample.get_by_label("Words, one a line").fill("bank")
    sample.get_by_label("Uses of each word").fill("24")
    choose(sample, "model", "desk-model")
    choose(sample, "lexicon", "desk-lexicon")
    sample.get_by_role("button", name="Draw the sample").click()
    expect(page.locator("blockquote mark")).to_have_text("bank")
    report = page.context.new_page()
    report.goto(page.url.replace("review", "report"))
    expect(report.get_by_text("No use has a clear verdict yet")).to_be_visible()
    press(page, "u")
    for _ in range(23):
        press(page, "n" if page.locator("blockquote").inner_text().split()[0] in RIVER else "1")
    expect(report.locator("#report")).to_contain_text("24of 24, 1 left out")
    assert float(report.locator("#auc").inner_text()) > 0.9
    expect(report.get_by_role("img", name="ROC curve of bank")).to_be_visible()


def test_links_and_findings_are_judged_and_every_page_fits_a_phone(page, server, tmp_path, monkeypatch):
    client = server.client
    links, findings = (finished(client, request(kind), "bank\nrock") for kind in ("link", "discover"))
    page.goto(f"/desk/word?language=en&word=bank&run={links}")
    unlinked = page.locator(".node.none:not(.target)").first
    expect(unlinked).to_contain_text(re.compile("|".join(RIVER)))
    with page.expect_navigation():
        unlinked.get_by_role("link").click()
    press(page, "1")
    [moved] = records(client.desk.export(kind="link"))
    assert (moved["proposed"], moved["answer"]) == ("unlisted", "bank.money")

    page.goto(f"/desk/runs/{findings}/review")
    read(page)
    page.keyboard.press("y")
    page.keyboard.type("sunny <land> by a river")  # letters that are commands outside the field
    page.get_by_label("Hypernym or descriptor").fill("nonsense")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no sense or word")
    page.get_by_label("Hypernym or descriptor").fill("shore")
    press(page, "Enter")
    client.desk.judge(findings, 0, "rejected", reviewer="reviewer 2")
    page.goto("/desk/verdicts")
    expect(page.locator("#conflicts")).to_contain_text("sunny <land> by a river")
    page.locator("#conflicts").get_by_role("link", name="Revisit").click()
    expect(page.locator("#given")).to_contain_text("reviewer 2: rejected")
    client.desk.judge(findings, 0, "accepted", reviewer="reviewer 2", gloss="a shore")
    page.goto("/desk/verdicts")
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(download(page, "Download WN-LMF"), progress_handler=None)
    assert [synset.definition() for synset in wn.synsets("bank")] == ["sunny <land> by a river"]

    scores = finished(client, request("score"), table(uses("bank", "river", 2)))
    client.desk.judge(scores, 0, "unlisted")
    paths = [
        "/",
        "/desk/runs",
        "/desk/lookup?word=bank&lexicon=desk-lexicon",
        "/desk/new",
        "/desk/evaluate",
        "/desk/verdicts",
        "/desk/resources",
        "/desk/resources/desk-lexicon",
    ]
    paths += [f"/desk/runs/{run}{tab}" for run in (links, findings, scores) for tab in ("", "/review?at=0.0")]
    paths += [f"/desk/runs/{scores}/{tab}" for tab in ("report", "export")]
    page.set_viewport_size({"width": 360, "height": 700})
    for path in [*paths, f"/desk/word?word=bank&run={findings}&beside={scores}"]:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert (page.locator("h1").count(), page.evaluate(UNNAMED)) == (1, []), path
