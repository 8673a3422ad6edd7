"""Race control as a real process, with a host's browser on it."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import unreadable
from tests.support import WatchProcess, append, eventually

HALF_A_LAPTOP = {"width": 683, "height": 640}
expect.set_options(timeout=15_000)


class Host:
    """A host at race control. They click and fill in forms, and type no command."""

    def __init__(self, page, process):
        self.page, self.process = page, process
        self.url = eventually(lambda: re.search(r"http://\S+", process.notices()))[0]
        page.set_viewport_size(HALF_A_LAPTOP)
        self.go()

    def go(self, address=""):
        self.page.goto(self.url + address)

    def click(self, name, within="body"):
        """Waits for whatever the click sends to be answered."""
        self.button(name, within).click()
        expect(self.page.locator("[aria-busy]")).to_have_count(0)

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name, exact=True)

    def fill(self, within, **values):
        for label, value in values.items():
            fields = self.page.locator(within).get_by_label(re.compile(f"^{label}"))
            field = fields.filter(visible=True).first
            is_list = field.evaluate("field => field.tagName") == "SELECT"
            field.select_option(label=value) if is_list else field.fill(value)

    def unfold(self, words, within="body"):
        self.page.locator(within).locator("summary", has_text=words).click()

    def open_race(self, game="Snailula One", racers=(), **values):
        self.page.get_by_role("radio", name=game).check()
        self.fill("#new-race form:visible", **values)
        self.click("Open the race")
        for racer in racers:
            self.enter(racer)

    def enter(self, racer):
        self.fill("#enter", Name=racer)
        self.click("Enter", "#enter")
        self.sees(racer, "#entered")

    def choose(self, racer):
        self.page.locator("button.racer", has_text=racer[:18]).click()
        self.sees(racer, "#sheet h2")

    def sees(self, words, within="body"):
        expect(self.page.locator(within)).to_contain_text(words)

    def look(self, name):
        """Checks the page narrow and wide, and saves it in the folder that SCREENSHOTS names."""
        self.page.evaluate("scrollTo(0, 0)")
        for width, scheme in ((400, "dark"), (1280, "light"), (683, "light")):
            self.page.set_viewport_size({**HALF_A_LAPTOP, "width": width})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            self.page.emulate_media(color_scheme=scheme)
            assert unreadable(self.page) == [], name
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)


@pytest.fixture
def start(page, tmp_path):
    processes = []

    def start(*arguments):
        options = "--no-browser", "--port", "0"
        processes.append(WatchProcess(tmp_path, *arguments, *options, command="app"))
        return Host(page, processes[-1])

    yield start
    for process in processes:
        process.__exit__()
        assert "Traceback" not in process.notices(), process.notices()[-900:]


@pytest.fixture
def host(start, log, chat):
    return start(append(log, chat("<Marshal> Good evening")), "--host", "Marshal")
