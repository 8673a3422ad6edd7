"""The audit's report, in a real browser, and the numbers that an audit gives its races."""

import hashlib
import json

import pytest
from playwright.sync_api import expect

from scripts.simulate_posts import ADD_ON, Story, discord_export
from tests.browser import DESKTOP, cut_off, dead_anchors, fits, unreadable
from tests.support import FIXTURES, HOSTILE, PIT, Chat, append

DISPUTE = FIXTURES / "cases" / "dispute"
SPRINT = ("--race", "snail length 3")


@pytest.fixture
def report(run, page, tmp_path):
    """Opens the report of an audit, and gives the same audit's findings."""

    def report(*arguments):
        path = tmp_path / "report.html"
        findings = run("audit", *arguments, "--report", path, "--json").json["findings"]
        page.goto(path.as_uri())
        return findings

    return report


@pytest.fixture
def plain(log, chat):
    append(log, chat.hostile_race() + chat.opening("snail length 2"))
    append(log, chat("<Pell> my secret", "Tam whispers to you: my secret"))
    append(log, chat.rolls(("Wren", PIT), ("Tam", PIT), ("Wren", 20), ("Tam", 12), ("Tam", 12)))
    append(log, chat.rolls(("Pell", 4), ("Wren", 3)))
    return log, "--announced", "Tam, Wren"


@pytest.fixture
def reconstructed(log, chat):
    """Cy misses round 2."""
    rounds = (("Ann Bo Cy", 5), ("Ann Bo", 12), ("Ann Bo Cy", PIT), ("Ann Ann Bo Bo Cy Cy Cy", 12))
    append(log, chat.rolls(*((name, die) for names, die in rounds for name in names.split())))
    return log, *SPRINT, "--announced", "Ann = Bo = Cy"


@pytest.fixture
def witnessed():
    return DISPUTE / "host", DISPUTE / "tam", "--race", "snail length 5", "--announced", "Wren"


@pytest.fixture
def thread(tmp_path, league):
    """The `!race` post is marked as edited."""
    league.mkdir()
    append(league / "league.toml", "".join(f"{k} = {json.dumps(v)}\n" for k, v in ADD_ON.items()))
    story = Story()
    story.open()
    story.posts[0].edited = True
    story.roll("Wren", 14)
    story.roll("Wren", 20)
    return (append(tmp_path / "thread.json", discord_export(story.posts)),)


@pytest.fixture
def cars():
    return FIXTURES / "logs" / "car.log", "--set", "control_penalty=0"


@pytest.mark.parametrize("audit", ["plain", "reconstructed", "witnessed", "thread", "cars"])
def test_it_can_be_read_and_followed_on_a_phone_a_desktop_and_paper(audit, request, report, page):
    findings = report(*request.getfixturevalue(audit))
    assert page.locator(".findings .own").count() == len(findings) > 0
    assert dead_anchors(page) == []
    for size in ({"width": 375, "height": 700}, DESKTOP):
        page.set_viewport_size(size)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert (fits(page), cut_off(page), unreadable(page)) == (True, [], [])
    page.set_viewport_size({"width": 718, "height": 1000})
    page.emulate_media(media="print")
    assert (cut_off(page), unreadable(page, on_paper=True)) == ([], [])


def test_it_leads_with_the_verdict_and_holds_nothing_private(plain, report, page, log, tmp_path):
    report(*plain)
    expect(page.locator("main > :first-child h1")).to_contain_text("The logs contradict")
    claims = page.locator(".claims td").all_inner_texts()
    assert claims == ["Tam", "1st", "2nd", "Wren", "2nd", "1st"]
    page.get_by_role("link", name="See where they first differ").click()
    expect(page.locator(":target code")).to_contain_text("Wren has rolled 20 out of 20")
    page.locator(":target").get_by_role("link", name="Rule S15").click()
    expect(page.locator(":target")).to_contain_text("a burst of 3 rolls")
    text = page.inner_text("body")
    assert all(name in text for name in (*HOSTILE, hashlib.sha256(log.read_bytes()).hexdigest()))
    assert not any(private in page.content() for private in ("secret", str(tmp_path)))
    assert not any(switch in text for switch in ("unpitted", "drop_worst", "stopped_first"))


def test_an_inferred_finding_leads_to_its_own_ruling(reconstructed, report, page):
    report(*reconstructed)
    page.locator(".findings li", has_text="Cy seems to have missed").locator(".own").click()
    expect(page.locator(":target p")).to_contain_text("Cy")
    expect(page.locator(":target small")).to_contain_text("inferred from the rolls")


def test_a_finding_on_the_opening_post_leads_to_the_opening(thread, report, page):
    report(*thread)
    page.locator(".findings li", has_text="marked as edited").locator(".own").click()
    expect(page.locator(":target p")).to_contain_text("Marshal opens")


def test_a_finding_on_a_spare_die_leads_to_that_die(report, page, log, chat):
    append(log, chat.opening() + chat.rolls(("Wren", 5), ("Wren", 19), ("Tam", 5)))
    report(log)
    page.locator(".findings li", has_text="Wren rolled a 19").locator(".own").click()
    expect(page.locator(":target p")).to_contain_text("Wren rolled a 19 after their roll")


def test_other_switches_are_told_as_rules(plain, report, page):
    report(*plain, "--set", "points=[3, 1]")
    expect(page.locator(".supposed .callout")).to_have_text(
        "From first place down, the points are 3, 1."
    )


def test_a_log_with_no_race_has_a_report_too(report, page, log, chat):
    report(append(log, chat("<Pell> hello")))
    expect(page.locator("h1")).to_have_text("No race was found in these logs")
    assert dead_anchors(page) == []


@pytest.mark.parametrize("has_commands", [True, False])
def test_with_a_league_races_have_its_numbers(has_commands, run, report, page, league, log, chat):
    earlier = append(log.with_name("2026-03-01-1.log"), Chat().race("A") + chat.race("B", "Bo"))
    run("import", earlier, "--host", "Marshal")
    log = append(log.with_name("2026-03-08-1.log"), chat.opening("snail length 3") * has_commands)
    append(log, chat.rolls(("Wren", 12), ("Tam", 11), ("Tam", PIT), ("Wren", PIT), ("Wren", 15)))
    append(log, chat.rolls(("Tam", 4), ("Wren", 13), ("Tam", 14), ("Tam", 5), ("Tam", 17)))
    options = () if has_commands else SPRINT
    audit = (log, *options, "--league", league, "--only", "3")
    report(*audit)
    expect(page.locator("article .kicker")).to_contain_text("Not yet in the league")

    run("import", log, *options)
    run("import", append(log.with_name("2026-03-09-1.log"), chat.race("C", "Cy")))
    assert "Race 3: finished" in run("audit", *audit).out
    document = run("audit", *audit, "--json").json
    assert [race["number"] for race in document["races"]] == [3]
    assert {finding["race"] for finding in document["findings"]} == {3}
    report(log, "--league", league)
    expect(page.locator("article .kicker")).to_contain_text("Race 3 of the league")
    assert page.locator(".witnesses").count() == 0


@pytest.mark.parametrize(
    ("only", "numbers"), [("karosgrad", [1]), ("cup", [3]), ("GP", [1, 2]), ("2", [2])]
)
def test_a_race_is_chosen_by_number_then_name_then_part_of_one(run, log, chat, only, numbers):
    append(log, "".join(map(chat.race, ("Karosgrad GP 2", "Cup GP", "Cup"))))
    document = run("audit", log, "--host", "Marshal", "--only", only, "--json").json
    assert [race["number"] for race in document["races"]] == numbers
