"""From a word or a corpus to a better dictionary, alone and with others behind an HTTPS proxy."""

import asyncio
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

from tests.english import ANIMAL, DEVICE, DICTIONARY
from tests.pages.browsing import choose, click, file, press, read, sign_in
from tests.pages.helpers import finished, request
from tests.servers import Fleet, command, program

SENTENCE = "Double-click the file with the mouse."


def upload(page, kind, name, text):
    page.goto("/desk/resources")
    form = page.locator("#upload")
    form.get_by_label("Files").set_input_files(file(f"{name}.txt", text))
    form.get_by_label("Kind").select_option(kind)
    form.get_by_label("Name").fill(name)
    click(page, "Upload", form)


def sense_of_mouse(page):
    page.goto("/")
    form = page.locator("#tag")
    form.get_by_label("Text").fill(SENTENCE)
    choose(form, "lexicon", "growing")
    click(page, "Show the senses")
    return page.locator(".tagged a", has_text="mouse").locator("small").inner_text()


def test_a_missing_sense_is_found_accepted_added_and_tagged(page):
    upload(page, "lexicon", "growing", DICTIONARY + "oar.1\toar\tn\ta paddle\n")
    assert sense_of_mouse(page) == "perhaps none of its senses"
    upload(page, "corpus", "mice", "\n".join(ANIMAL + DEVICE))
    choose(page.locator("#discover"), "lexicon", "growing")
    click(page, "Find what is missing")
    expect(page.locator("tbody tr").first).to_contain_text("missing sense")
    click(page, "Review these")
    read(page)
    page.get_by_label("Gloss", exact=True).fill("a device that moves a computer's cursor")
    click(page, "Accept the new sense")
    page.goto("/desk/verdicts")
    click(page, "Add to the lexicon and run again")
    expect(page.locator("#differences tr", has_text="mouse").locator("td")).to_contain_text(
        ["missing sense", "Nothing was found"]
    )
    assert sense_of_mouse(page) == "a device that moves a computer's cursor"

    form = page.locator("#look-up")
    page.goto("/")
    form.get_by_label("Word", exact=True).fill("mice")
    choose(form, "corpus", "mice")
    click(page, "Look up", form)
    expect(page.locator(".shares > li")).to_have_count(2)
    expect(page.locator(".shares > li", has_text="moves a computer").locator("mark").first).to_have_text(
        "mouse"
    )
    expect(page.locator(".map circle")).not_to_have_count(0)


def test_a_corpus_leads_to_its_usual_senses_and_to_a_comparison_with_a_chart(page, little):
    page.goto("/desk/resources/new-text")
    choose(page.locator("#mfs"), "lexicon", "little")
    click(page, "Count the senses")
    expect(page.locator("tbody th").first).to_contain_text("mouse")
    expect(page.locator(".legend")).to_contain_text("The lexicon has one sense")
    page.goto("/desk/resources/new-text")
    choose(page.locator("#compare"), "lexicon", "little")
    choose(page.locator("#compare"), "against", "old-text")
    click(page, "Compare")
    page.locator("tbody").wait_for()
    click(page, "mouse")
    expect(page.locator(".chart .paired", has_text="commoner in the corpus").locator(".gauge")).to_have_text(
        ["50%", "0%"]
    )
    expect(page.locator(".chart .quotes mark").first).to_have_css("display", "inline")


@contextmanager
def https_proxy(port, folder):
    """Ends TLS, and passes the requests on."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    openssl = program("openssl", apt="openssl", brew="openssl")
    arguments = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout {key} -out {certificate}"
    subprocess.run([openssl, *arguments.split()], check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data.replace(b" HTTP/1.1\r\n", b" HTTP/1.1\r\nX-Forwarded-Proto: https\r\n", 1))
        writer.close()

    async def relay(reader, writer):
        behind = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, behind[1]), copy(behind[0], writer))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(
        asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls), loop
    ).result()
    yield f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    loop.call_soon_threadsafe(server.close)


def test_two_reviewers_work_at_once_on_a_fleet_behind_https(browser, postgres, home, folder, tmp_path):
    with Fleet(postgres, tmp_path, home=home) as fleet:
        fleet.add_worker(home=home)
        run = finished(fleet.client, request("mfs", None), "rock\nbank")
        with https_proxy(int(fleet.server.url.rpartition(":")[2]), tmp_path) as address:
            pages = []
            for name in ("one", "two"):
                token = command("tokens", "create", name, "--role", "review", **fleet.settings).stdout.strip()
                pages.append(page := browser.new_context(base_url=address, ignore_https_errors=True).new_page())
                sign_in(page, token)
                page.goto(f"/desk/runs/{run}/review")
                read(page)
            assert pages[0].context.cookies()[0]["secure"]
            for page, key in zip(pages, "12", strict=True):
                page.keyboard.press(key)
            for page in pages:
                expect(page.get_by_role("heading", level=1)).to_have_text("bank noun")
                press(page, "y")
            expect(page.locator("#finished")).to_contain_text("tied on 1 result")
            page.goto("/desk/verdicts")
            expect(page.locator("#agreement tbody")).to_contain_text("50%")
            for page in pages:
                page.context.close()
        assert len(fleet.sql("SELECT id FROM verdicts WHERE standing")) == 4
