"""What a person does in the browser."""

READING_TIME = 360  # ms; the queue takes no answer sooner


def read(page):
    """Look at an item for as long as a person needs."""
    page.wait_for_load_state()
    if page.locator("#verdict").count():
        page.wait_for_timeout(READING_TIME)


def press(page, key):
    read(page)
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name, within=None):
    place = within or page
    with page.expect_navigation():
        place.get_by_role("button", name=name).or_(place.get_by_role("link", name=name)).first.click()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()
    return started.value.path()


def choose(form, kind, name):
    menu = form.locator(f"select[name={kind}]")
    menu.select_option(menu.locator("option", has_text=f"{name}:").get_attribute("value"))


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def sign_in(page, token):
    page.goto("/sign-in")
    page.get_by_label("Token").fill(token)
    press(page, "Enter")
