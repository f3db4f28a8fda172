"""From a corpus through findings, changes and verdicts back into the dictionary."""

import pytest
from playwright.sync_api import expect

from sensemill import compare, discover
from sensemill.runs import Request
from tests.english import GIVEN
from tests.fleet.material import ended
from tests.pages.browsing import press
from tests.pages.helpers import finished, on_both, records
from tests.servers import Fleet, command

DISCOVERY = Request(kind="discover", lexicon=["little"], corpus=["new-text"], options={"min_uses": 5})


pytestmark = pytest.mark.usefixtures("little")


def test_a_comparison_is_started_and_judged_and_a_finding_shows_its_evidence(page, server):
    page.goto("/desk/new")
    page.get_by_text("Changed senses").click()
    page.locator("textarea").fill("bucket\nmouse")
    page.locator("select[name=corpus]").select_option(label="new-text: new.txt (en)")
    page.locator("select[name=against]").select_option(label="old-text: old.txt (en)")
    page.get_by_label("No lexicon").evaluate("box => box.checked = true")
    page.get_by_role("button", name="Start the run").click()
    expect(page.locator("tbody th").first).to_contain_text("mouse")
    page.get_by_role("link", name="Review these").click()
    expect(page.locator("section mark").first).to_contain_text("m")
    press(page, "n")
    [verdict] = records(server.client.desk.export(kind="finding"))
    assert (verdict["word"], verdict["finding"], verdict["answer"]) == ("mouse", "change", "rejected")
    run = finished(server.client, DISCOVERY, "mouse")
    page.goto(f"/desk/runs/{run}/review")
    expect(page.locator("header", has_text="Could replace it")).to_contain_text("keyboard")
    for path in (f"/desk/word?word=mouse&run=1&beside={run}", f"/desk/runs/{run}", "/desk/verdicts"):
        assert page.goto(path).ok


@on_both
def test_a_rejected_finding_stays_away_and_an_accepted_phrase_is_an_entry(desk):
    run = finished(desk.service, DISCOVERY, "mouse\nhand")
    desk.judge(run, 0, "rejected", reviewer="a")
    phrase = desk.judge(run, 1, "accepted", reviewer="a", gloss="however", descriptor="", pos="r")
    assert f'writtenForm="{phrase.word}"' in desk.new_senses().decode() and phrase.word == "on the other hand"
    later = records(desk.service.export(finished(desk.service, DISCOVERY, "mouse\nhand"), verdicts=True))
    assert [(row["word"], row["status"], row["verdict"]) for row in later] == [
        ("hand", "ok", "accepted"),
        ("mouse", "no_finding", ""),
    ]


def test_the_command_orders_a_dictionary_by_a_corpus_and_by_verdicts(desk, settings, texts, tmp_path):
    added = (
        "mouse.device\tmouse\tn\ta device that moves the cursor on a computer screen\ncat.2\tcat\tn\ta whip\n"
    )
    (tmp_path / "in.tsv").write_text((texts / "dictionary.tsv").read_text() + added)
    (tmp_path / "text.txt").write_text("Click the icon with your mouse. Move the mouse. The cat purred.")
    given = {"cwd": tmp_path, "database_url": settings.database_url}
    command("mfs", "--all-words", "--corpus", "text.txt", "--lexicon", "in.tsv", **given)
    desk.judge(1, 1, "cat.2", reviewer="a")
    command("resources", "export", "in.tsv", "out.tsv", "--order", 1, **given)
    rows = records([(tmp_path / "out.tsv").read_bytes()])
    assert [(row["sense"], row["count"]) for row in rows if row["word"] in ("mouse", "cat", "rat")] == [
        ("mouse.device", "2"),
        ("rat.1", ""),
        ("cat.2", "0"),
        ("mouse.animal", "0"),
        ("cat.1", "1"),
    ]


def test_a_fleet_gives_the_laptops_rows(postgres, home, tmp_path):
    both = {"lexicon": "little", "corpus": "new-text"}
    expected = {
        "discover": (discover(["mouse"], **both, **GIVEN), {"options": {"min_uses": 5}}),
        "compare": (compare(["mouse"], **both, against="old-text"), {"against": ["old-text"]}),
    }
    with Fleet(postgres, tmp_path, home=home) as fleet:
        fleet.add_worker()
        for kind, (rows, more) in expected.items():
            run = ended(fleet.client, fleet.client.submit(["mouse"], kind=kind, **both, **more).id)
            stored = [[row.get(name, "") for name in rows[0]._fields] for row in fleet.client.rows(run.id)]
            assert stored == [pytest.approx(list(row), abs=1e-4) for row in rows]
