"""The site of a league of every game, in a real browser."""

import os
import subprocess
from urllib.parse import urldefrag

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE, cut_off, fits, unreadable
from tests.output.all_games import LONG, SLED, log_of
from tests.support import ADJUDICATOR, HOSTILE, append

KINDS = (
    *("The Racing League", "Seasons", "Racers", "Teams", "Champions and records"),
    *("Snailula One, Summer 2026", "Rat racing, Summer 2026", "The rules of Snailula One"),
    *("Karosgrad Grand Prix", "Grand Prix 1", "Grand Prix 2", "Washout", "Frost Run"),
    *("Bram", f"{LONG} I", "Red Shells"),
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("all-games")
    (folder / "games").mkdir()
    (folder / "games" / "sled.toml").write_text(SLED)
    log = append(folder / "latest.log", log_of())
    clean = {key: it for key, it in os.environ.items() if not key.startswith("ADJUDICATOR_")}
    for command in (("import", log, "--host", "Marshal"), ("publish", folder / "site")):
        subprocess.run([*ADJUDICATOR, *command, "--league", folder], check=True, env=clean)
    return {
        path: BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for path in sorted((folder / "site").glob("*.html"))
    }


def titled(site, title):
    found = site.items()
    return [p.as_uri() for p, soup in found if soup.find(property="og:title")["content"] == title]


def test_every_link_leads_somewhere_and_every_page_is_linked_and_has_a_summary(site):
    ids = {path.name: [it["id"] for it in soup.select("[id]")] for path, soup in site.items()}
    reached = set()
    for path, soup in site.items():
        assert soup.find(property="og:description")["content"].endswith(".")
        for link in soup.select("a[href]"):
            name, part = urldefrag(link["href"])
            assert not part or ids[name or path.name].count(part) == 1, (path.name, link)
            reached.add(name or path.name)
    assert reached == ids.keys()


def test_the_points_by_round_and_the_penalties_add_up_to_each_total(site):
    rows = [row for soup in site.values() for row in soup.select(".standings tbody tr")]
    assert len(rows) > 50
    for row in rows:
        figures = (cell.text.strip() for cell in row.select(".round"))
        total = sum(int(it) for it in figures if it.lstrip("+-").isdecimal())
        assert total == int(row.select_one(".points").contents[0])


def cut_figures(page):
    """What is cut off, but for the rounds that lie wholly beyond the edge, to be scrolled to."""
    page.evaluate(
        """[...document.querySelectorAll(".round, .trails tr > * + *")]
          .filter((cell) => cell.getBoundingClientRect().left + 1
            >= cell.closest(".scrolls").getBoundingClientRect().right)
          .forEach((cell) => cell.replaceChildren())"""
    )
    return cut_off(page)


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_no_page_has_a_figure_cut_off_or_too_faint_on_screen_or_paper(site, page, size, scheme):
    page.set_viewport_size(size)
    for address in (address for title in KINDS for address in titled(site, title) or [title]):
        page.emulate_media(media="screen", color_scheme=scheme)
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach((it) => it.open = true)")
        assert (fits(page), unreadable(page), cut_figures(page)) == (True, [], []), page.title()
        if size is DESKTOP:
            page.emulate_media(media="print")
            assert unreadable(page, on_paper=True) == [], page.title()


def test_a_season_gives_the_reason_for_every_penalty_and_correction(site, page):
    page.goto(*titled(site, "Snailula One, Summer 2026"))
    for reason in ("Cutting the lettuce", "Helping a rival", "a salted track", "the rain came"):
        expect(page.locator("#decisions")).to_contain_text(reason)
    expect(page.locator(".contenders")).to_contain_text("Can still win, with 1 race to go")


def test_a_replay_steps_through_the_rounds(site, page):
    page.goto(*titled(site, "Frost Run"))
    expect(page.locator(".ending")).to_have_text(["Round 2", "Round 2", "3 of 8"])
    expect(page.locator(".lanes output")).to_have_text(["3", "5", "2"])
    page.get_by_role("button", name="A round on").click()
    expect(page.locator(".lanes output")).to_have_text(["8", "8", "3"])
    expect(page.locator(".lanes .place")).to_have_text(["1", "1", "3"])
    expect(page.locator(".stage .told")).to_contain_text("Tam crosses the line")


def test_without_scripts_a_race_reads_and_its_rulings_narrow_to_one_racer(site, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(*titled(site, "Frost Run"))
        assert page.locator(".trails tbody tr").first.inner_text().split()[:3] == [
            "Wren_7",
            "3",
            "8",
        ]
        page.get_by_role("radio", name="Isolde").check()
        told = page.locator(".rulings li:visible").all_inner_texts()
        assert len(told) == 3
        assert all(words.startswith("Isolde") for words in told)
        page.locator(".rulings li:visible").last.get_by_role("link").last.click()
        assert "roll d6, and move that far" in page.inner_text(":target")


def test_names_stay_text(page, run, log, chat, tmp_path):
    run("import", append(log, chat.hostile_race()), "--host", "Marshal")
    run("publish", tmp_path / "site")
    for path in (tmp_path / "site").glob("*.html"):
        page.goto(path.as_uri())
        assert fits(page)
    page.goto((tmp_path / "site" / "race-1.html").as_uri())
    assert set(HOSTILE) <= set(page.locator(".result a").all_text_contents())
