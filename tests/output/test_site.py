"""The league's site, in a real browser."""

from playwright.sync_api import expect

from tests.browser import fits
from tests.support import HOSTILE, append


def test_the_published_site_opens_from_disk(page, run, log, chat, tmp_path):
    run("import", append(log, chat.race("Spring GP") + chat.hostile_race()), "--host", "Marshal")
    run("publish", tmp_path / "site")
    page.goto((tmp_path / "site" / "index.html").as_uri())
    assert set(HOSTILE) <= set(page.locator("td").all_text_contents())
    assert fits(page)
    page.get_by_role("link", name="Spring GP").click()
    expect(page.locator(".rulings")).to_contain_text("Wren rolls 20")
    expect(page.locator(".lanes li")).to_have_count(2)


def test_publishing_overwrites_only_its_own_site(run, tmp_path):
    run("publish", tmp_path / "site")
    run("publish", tmp_path / "site")
    append(tmp_path / "index.html", "My home page")
    assert "some other site" in run("publish", tmp_path, fails=True).err
