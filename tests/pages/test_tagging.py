"""From a pasted text through verdicts to the next run's answers."""

from playwright.sync_api import expect

from sensemill.runs import Request
from tests.pages.helpers import finished, on_both, records

TEXT = "The old bank creaked under the wind. The old bank groaned under the wind."
FUNDS = "13368318-n"


def test_a_pasted_text_is_tagged_judged_and_downloaded(page):
    page.goto("/desk/new")
    page.get_by_text("Tagged text").click()
    page.locator("textarea").fill("We sat on the banks of the river. Use <b> & more.")
    expect(page.locator("#preview li")).to_have_text(["We sat on the banks of the river.", "Use <b> & more."])
    page.get_by_role("button", name="Start the run").click()
    expect(page.locator("tbody tr", has_text="sloping land").locator("mark")).to_have_text("banks")
    results = page.url
    page.get_by_role("link", name="bank", exact=True).click()
    expect(page.locator("mark").first).to_have_text("banks")
    page.goto(f"{results}/review?q=bank")
    expect(page.get_by_role("heading", level=1)).to_contain_text("“bank”")
    page.goto(f"{results}/export")
    with page.expect_download() as started:
        page.get_by_role("link", name="CoNLL-U").click()
    assert "Sense=09213565-n" in started.value.path().read_text()


@on_both
def test_verdicts_on_tagged_words_teach_later_runs(desk):
    first = finished(desk.service, Request(kind="tag"), TEXT)
    for job in (0, 1):
        verdict = desk.judge(first, job, FUNDS, row=1, reviewer="a")
    assert (verdict.word, verdict.text[verdict.start : verdict.end]) == ("bank", "bank")
    rows = records(desk.service.export(first, verdicts=True))
    assert [(row["sense"] == FUNDS, row["verdict"]) for row in rows if row["word"] == "bank"] == [
        (False, FUNDS)
    ] * 2
    later = {
        "tag": "An old bank creaked in the wind.",
        "score": "word\ttext\nbank\tAn old bank creaked in the wind.",
    }
    for kind, text in later.items():
        run = finished(desk.service, Request(kind=kind), text)
        assert [row["sense"] for row in records(desk.service.export(run)) if row["word"] == "bank"] == [FUNDS]
        assert "Judged uses that teach the encoder (en): 2" in desk.service.run(run).notices
