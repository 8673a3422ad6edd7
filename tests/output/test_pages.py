"""The live page and the audit's report, in a real browser."""

import hashlib
import re

import httpx2
import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, fits
from tests.support import HOSTILE, PIT, WatchProcess, append, eventually


@pytest.fixture
def url(tmp_path, log):
    with WatchProcess(tmp_path, log, "--host", "Marshal", "--web", "--port", "0") as watcher:
        yield eventually(lambda: re.search(r"http://\S+", watcher.notices()))[0]


def test_the_live_page_follows_a_race_without_a_reload(page, url, log, chat):
    page.goto(url)
    append(log, chat.opening() + chat.rolls(("Wren", 20), ("Pell", 20)))
    expect(page.locator(".rulings")).to_contain_text("Wren rolls 20")
    expect(page.locator(".awaited")).to_contain_text("Tam: d20 to move")
    assert "Pell" not in page.content()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button")).to_have_attribute("data-said", "Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith(
        "[Race] Wren surges ahead. Round 1"
    )

    append(log, chat("<Marshal> !finish") + chat.hostile_race())
    expect(page.get_by_text("After 2 races")).to_be_visible()
    assert set(HOSTILE) <= set(page.locator("td").all_text_contents())
    assert fits(page)


def test_the_overlay_has_only_the_race_on_a_clear_background(page, url, log, chat):
    append(log, chat.opening())
    page.goto(f"{url}?overlay")
    expect(page.locator(".lanes")).to_be_visible()
    expect(page.locator(".paste")).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_the_live_page_is_read_only_and_for_this_computer(url):
    assert httpx2.post(url).status_code == 405
    assert httpx2.get(url, headers={"Host": "elsewhere.example"}).status_code == 400


def test_an_audits_report_stands_alone_and_holds_nothing_private(run, log, chat, page, tmp_path):
    append(log, chat.hostile_race() + chat.opening("snail length 2"))
    append(log, chat("<Pell> my secret", "Tam whispers to you: my secret"))
    append(log, chat.rolls(("Wren", PIT), ("Tam", PIT), ("Wren", 20), ("Tam", 12), ("Tam", 12)))
    report = tmp_path / "report.html"
    run("audit", log, "--report", report, "--announced", "Tam, Wren")
    page.goto(report.as_uri())

    expect(page.locator(".verdict h2")).to_have_text("Verdict: contradicted")
    expect(page.locator("svg").last.locator("polyline")).to_have_count(2)
    page.locator(".verdict a").click()
    expect(page.locator(":target code")).to_contain_text("Wren has rolled 20 out of 20")
    text = page.inner_text("body")
    assert all(name in text for name in (*HOSTILE, hashlib.sha256(log.read_bytes()).hexdigest()))
    assert not any(private in report.read_text() for private in ("secret", str(tmp_path)))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
