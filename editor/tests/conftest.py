"""A real server on a file of its own, and a browser on its page."""

import os
import shutil
import subprocess

import pytest

COMMAND = os.environ.get("TCSAT", "tcsat")


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if "CI" not in os.environ:
        pytest.importorskip("playwright")
        if not chromium or not shutil.which(COMMAND):
            pytest.skip("there is no chromium, or no tcsat")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


class Editor:
    def __init__(self, browser, path):
        self.path = path
        self.complaints = []
        command = [COMMAND, "edit", path, "--no-open"]
        self.server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.server.stdout.readline().strip()
        self.context = browser.new_context()
        self.context.set_default_timeout(20_000)
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.on("console", self._heard)
        page.goto(self.address)
        return page

    def _heard(self, message):
        if "Failed to load resource" not in message.text:
            self.complaints.append(message.text)

    def go(self, screen):
        self.page.get_by_role("link", name=screen).click()

    def click(self, name):
        scope = (
            self.page.locator("dialog[open]")
            if self.page.locator("dialog[open]").count()
            else self.page
        )
        scope.get_by_role("button", name=name, exact=True).click()

    def submit(self, verb="Save", **fields):
        """Fills in the open dialog, whose fields go by their names."""
        for name, value in fields.items():
            field = self.page.locator(f"dialog[open] [name={name}]")
            if isinstance(value, bool):
                field.set_checked(value)
            else:
                field.fill(value)
        self.page.locator("dialog[open]").get_by_role("button", name=verb, exact=True).click()
        self.page.locator("dialog[open]").wait_for(state="detached")

    def pick(self, side, *names):
        for name in names:
            self.page.get_by_role("group", name=side).get_by_role("button", name=name).click()

    def text(self):
        """On disk, once the page says that all is saved."""
        self.page.get_by_text("Saved", exact=True).wait_for()
        return self.path.read_text()


@pytest.fixture
def open_editor(browser, tmp_path):
    opened = []

    def start(text=None):
        if text is not None:
            (tmp_path / "m.tcsat").write_text(text)
        opened.append(Editor(browser, tmp_path / "m.tcsat"))
        return opened[-1]

    yield start
    for editor in opened:
        editor.context.close()
        editor.server.kill()
        editor.server.communicate()
        assert not editor.complaints
