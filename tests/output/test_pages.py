"""The live page and the audit's report, in a real browser."""

import hashlib

from playwright.sync_api import expect

from tests.browser import PHONE
from tests.support import HOSTILE, PIT, append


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
