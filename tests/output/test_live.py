"""The spectators' pages, in a real browser."""

import re
import shutil

import httpx2
import pytest
from playwright.sync_api import expect

from adjudicator.output.web import STATIC
from tests.browser import DESKTOP, cut_off, fits, unreadable
from tests.support import FIXTURES, HOSTILE, PIT, ROOT, WatchProcess, append, eventually

ALIKE = [f"Sir Reginald Featherstonehaugh the {it}" for it in ("Elder", "Younger")]


@pytest.fixture
def url(tmp_path, log, league):
    (league / "games").mkdir(parents=True)
    for game in ("steeplechase", "horses"):
        shutil.copy(ROOT / f"adjudicator/games/own/examples/{game}.toml", league / "games")
    with WatchProcess(tmp_path, log, "--host", "Marshal", "--web", "--port", "0") as watcher:
        yield eventually(lambda: re.search(r"http://\S+", watcher.notices()))[0]


@pytest.fixture
def overlay(page, url):
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto(f"{url}?overlay")
    return page


def lane(page, racer):
    return page.locator(".lane", has=page.locator(".name").get_by_text(racer, exact=True))


def drawn(part, name):
    return part.locator(f'use[href="#art-{name}"]')


def is_over_the_line(part):
    """Once it has come to rest."""
    return part.evaluate(
        """async (lane) => {
          const racer = lane.querySelector(".racer"), box = (it) => it.getBoundingClientRect();
          await Promise.all(racer.getAnimations().map((it) => it.finished));
          return box(racer).right > box(lane.querySelector(".course")).right - 1;
        }"""
    )


def entering(chat, racers):
    entries = (f'<Marshal> !enter "{racer}"' for racer in racers)
    return chat("<Marshal> !race snail", *entries, "<Marshal> !start")


def test_the_live_page_follows_a_race_without_a_reload(page, url, log, chat):
    page.goto(url)
    append(log, chat.opening() + chat.rolls(("Wren", 20), ("Pell", 20)))
    expect(page.locator(".rulings")).to_contain_text("Wren rolls 20")
    expect(page.locator(".awaited")).to_contain_text("Tam: d20 to move")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button")).to_have_attribute("data-said", "Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("[Race] Wren surges ahead. Round 1")

    append(log, chat("<Marshal> !finish") + chat.hostile_race())
    expect(page.get_by_text("After 2 races")).to_be_visible()
    assert set(HOSTILE) <= set(page.locator(".standings bdi").all_text_contents())
    for size in ({"width": 400, "height": 800}, DESKTOP):
        for scheme in ("light", "dark"):
            page.set_viewport_size(size)
            page.emulate_media(color_scheme=scheme)
            assert (fits(page), cut_off(page), unreadable(page)) == (True, [], [])


def test_nothing_for_the_host_alone_is_on_either_page(url, log, chat, tmp_path):
    append(log, chat.opening() + chat.rolls(("Pell", 20), ("Wren_Ashby", 19)))
    append(log, chat("<Pell> !finish", "<Tam> my secret") + chat.rolls(("Tam", 20)))
    eventually(lambda: "Tam surges ahead" in httpx2.get(url).text)
    pages = "".join(httpx2.get(url + it).text for it in ("", "?overlay", "now", "now?overlay"))
    private = ("Pell", "Ashby", "Question", "secret", log.name, str(tmp_path))
    assert [it for it in private if it in pages] == []


def test_the_live_page_is_read_only_and_for_this_computer(url):
    assert httpx2.post(url).status_code == 405
    assert httpx2.get(url, headers={"Host": "elsewhere.example"}).status_code == 400


def test_snails_pit_crash_and_win(overlay, log, chat):
    wren, tam, bo = (lane(overlay, racer) for racer in ("Wren", "Tam", "Bo"))
    append(log, chat.opening("snail length 3", ("Wren", "Tam", "Bo")))
    expect(drawn(overlay.locator(".figure"), "snail")).to_have_count(3)
    assert overlay.locator(".rank").all_text_contents() == ["", "", ""]
    expect(overlay.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")

    wren.locator(".racer").evaluate("(it) => (it.isTheSame = true)")
    append(log, chat.rolls(("Wren", PIT), ("Tam", 1)))
    expect(drawn(wren, "pit")).to_have_count(1)
    expect(tam).to_contain_text("at risk")
    append(log, chat.rolls(("Bo", 12), ("Tam", 2), ("Bo", 5), *[("Wren", 5)] * 3))
    expect(drawn(tam, "crashed")).to_have_count(1)
    expect(overlay.locator(".headline")).to_have_text("Safety Snail")
    expect(bo.locator(".pacer")).to_have_count(1)
    assert not re.search(r"\b[SG]\d", overlay.inner_text("body"))
    assert overlay.locator("[class*=medal]").count() == 0

    append(log, chat.rolls(("Tam", 20), ("Wren", 5), ("Wren", 20), ("Bo", 5), ("Wren", 20)))
    expect(wren.locator(".medal-1")).to_have_text("1")
    append(log, chat("<Marshal> !finish"))
    expect(overlay.locator(".headline")).to_have_text("Wren wins")
    assert (is_over_the_line(wren), is_over_the_line(bo)) == (True, False)
    assert wren.locator(".racer").evaluate("(it) => it.isTheSame"), "It would have jumped."

    append(log, chat("<Marshal> !void a test"))
    expect(overlay.locator(".stage")).to_have_text("Void")
    assert overlay.locator("[class*=medal], .winner, .headline").count() == 0


def test_rats_stop_at_obstacles(overlay, log, chat):
    append(log, chat("<Marshal> !race rat beginner", "<Wren> !join Brie", "<Tam> !join Feta"))
    expect(drawn(overlay.locator(".figure"), "rat")).to_have_count(2)
    obstacles = (f"Marshal has rolled {it} out of 4" for it in (1, 2, 4))
    append(log, chat("<Marshal> !start", *obstacles) + chat.rolls(("Wren", 20), ("Tam", 1)))
    append(log, chat.rolls(*[("Wren", 20), ("Tam", 1)] * 3))
    expect(lane(overlay, "Wren").locator(".note")).to_have_text("water")
    scenery = lane(overlay, "Tam").locator(".scenery")
    assert [drawn(scenery, it).count() for it in ("water", "rocks", "cheese")] == [1, 1, 1]


def test_a_leading_car_is_over_the_line_only_when_it_has_won(overlay, log):
    lines = (FIXTURES / "logs/car.log").read_text().splitlines(keepends=True)
    leader = lane(overlay, "Balunhal")
    append(log, "".join(lines[:34]))
    expect(drawn(lane(overlay, "Sollunis"), "shaky")).to_have_count(1)
    expect(leader.locator(".rank")).to_have_text("1")
    assert drawn(leader, "car").count() == 1
    assert not is_over_the_line(leader)
    assert overlay.locator("[class*=medal]").count() == 0
    append(log, lines[34])
    expect(overlay.locator(".headline")).to_have_text("Balunhal wins")
    assert is_over_the_line(leader)


def test_a_hosts_own_game_has_runners(overlay, log, chat):
    wren = lane(overlay, "Wren")
    append(log, chat.opening("steeplechase"))
    append(log, chat(*(f"{name} has rolled 12 out of 12" for name in ("Wren", "Tam", "Wren"))))
    expect(wren.locator(".note")).to_have_text("at the hedge")
    assert (drawn(wren, "runner").count(), drawn(wren, "hurdle").count()) == (1, 3)

    append(log, chat("<Marshal> !abandon") + chat.opening("horses"))
    expect(overlay.locator(".stage")).to_contain_text("Round 1 of")
    assert not is_over_the_line(wren)


def test_the_overlay_fits_any_field_in_any_window(overlay, log, chat):
    for field in (2, 12, 20, 40, 64):
        racers = [*ALIKE, *(f"Racer {number}" for number in range(2, field))]
        append(log, entering(chat, racers))
        expect(overlay.locator(".turn svg")).to_have_count(field)
        for width, height in ((800, 600), (1920, 1080), (1920, 200)):
            overlay.set_viewport_size({"width": width, "height": height})
            lost = overlay.evaluate(
                """async () => {
                  await new Promise(requestAnimationFrame);
                  return [...document.querySelectorAll(".lane")].filter((it) => {
                    const lane = it.getBoundingClientRect(), who = it.querySelector(".who");
                    const isInside = lane.right <= innerWidth && lane.bottom <= innerHeight;
                    return !isInside || lane.height < 13 || who.offsetHeight > lane.height;
                  }).length;
                }"""
            )
            assert lost == 0, (field, width, height)
            assert not set(racers) & set(cut_off(overlay))
        assert set(overlay.locator(".name").all_inner_texts()) == set(racers)
        append(log, chat("<Marshal> !abandon"))


def test_right_to_left_names_keep_their_own_numbers(page, url, log, chat):
    page.set_viewport_size(DESKTOP)
    page.goto(url)
    append(log, entering(chat, ["שרה", "محمد"]) + chat("<Marshal> !move שרה to 7 a test"))
    expect(page.locator("output")).to_contain_text("שרה 7, محمد 0")
    lefts = page.locator("output").evaluate(
        """(line) => [...line.childNodes].map((node) => {
          const range = new Range();
          range.selectNode(node);
          return range.getBoundingClientRect().left;
        })"""
    )
    assert len(lefts) > 4 and lefts == sorted(lefts)


def test_the_overlay_uses_nothing_too_new_for_obs():
    """OBS 28 to 30 have Chromium 103."""
    too_new = r"light-dark|color-mix|:has\(|@container|subgrid|&|\d[dsl]v[hw]|\dcq"
    too_new += r"|[{;]\s*(?:translate|rotate|scale):|\bround\("
    for sheet in ("track.css", "overlay.css"):
        assert re.findall(too_new, (STATIC / sheet).read_text("utf-8")) == []
