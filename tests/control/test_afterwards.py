"""Mending an old race, the tables, players, settings and dropped logs, from race control."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.support import PIT, Chat, append, places, table


@pytest.fixture
def raced(host, log, chat):
    append(log, chat.opening('snail "Spring GP"', ("Wren", "Tam", "Bo")))
    append(log, chat.rolls(("Wren", 20), ("Tam", 12), ("Bo", 5)) + chat("<Marshal> !finish"))
    append(log, chat.race("Summer GP", "Tam", "Wren"))
    host.sees("Summer GP result", "#paste")
    return host


def result(run, race=1):
    return places(run("races", race, "--json").json)[0]


def test_an_old_race_is_mended_in_every_way(raced, run):
    host, page = raced, raced.page
    page.get_by_role("link", name="Past races").click()
    host.look("races")
    page.get_by_role("link", name="Spring GP").click()

    wrens = page.locator("#rulings li", has_text="Wren rolls 20")
    wrens.get_by_role("button", name="Strike").click()
    host.sees("Struck", "#rulings")
    assert result(run)[0] == ("Tam", 1)
    page.locator("#rulings li", has_text="Tam rolls 12").get_by_text("+ Roll").click()
    host.fill("#sheet", Racer="Wren", Rolled="19")
    host.click("Enter the roll")
    assert result(run)[0] == ("Wren", 1)

    host.unfold("Disqualify a racer")
    host.fill("#disqualifying", Racer="Wren", Reason="the same as in race 2")
    host.click("Disqualify")
    assert result(run)[-1] == ("Wren", None)
    host.click("Reinstate Wren")

    host.unfold("Set the places")
    host.fill("#placing", Bo="1", Tam="1", Wren="dnf", Reason="a photo finish")
    host.click("Set the places")
    assert dict(result(run)) == {"Bo": 1, "Tam": 1, "Wren": None}
    host.sees("a photo finish", "#corrections")
    host.look("past")

    host.unfold("Void the race")
    host.fill("#voiding", Reason="rain")
    host.click("Void it")
    host.sees("counts for nothing")
    page.keyboard.press("Control+Z")
    host.sees("finished", "h1")
    assert result(run, 2)[0] == ("Tam", 1)


def test_tables_are_copied_in_each_markup_and_a_season_is_ended(raced, run):
    host, page = raced, raced.page
    page.get_by_role("link", name="Tables", exact=True).click()
    host.look("tables")
    for markup, words in (("markdown", "Markdown"), ("bbcode", "BBCode"), ("csv", "CSV")):
        page.get_by_role("radio", name=words).check()
        host.click("Copy")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied.strip() == run("standings", "--format", markup).out.strip()
    picture = page.request.get(
        host.url + page.get_by_role("link", name="Picture").get_attribute("href")
    )
    assert picture.body().startswith(b"\x89PNG")
    host.click("End this season")
    host.sees("Season 2", "#seasons")


def test_a_player_is_linked_renamed_and_given_a_penalty(raced, run):
    host = raced
    host.go("players")
    host.page.get_by_role("link", name="Wren").click()
    host.unfold("Link another name")
    host.fill("#names", Their="Wren_7")
    host.click("Link them")
    host.sees("Also Wren_7", "#names")
    host.unfold("Give a penalty")
    host.fill("#points", Points="5", Reason="in rat costume")
    host.click("Give a penalty")
    host.unfold("Rename")
    host.fill("#names details[open]", New="Wren Ashby")
    host.click("Rename")
    host.sees("Wren Ashby", "h1")
    assert (2, "Wren Ashby", 38) in table(run("standings", "--json").json["racers"])
    host.go("players")
    host.sees("Wren_7")
    host.look("players")


def test_a_setting_is_checked_and_then_used(host, log, chat, league):
    host.go("settings")
    host.unfold("Rules of every game")
    host.unfold("Palladium")
    host.fill("#setting-points", Points="9, six")
    host.click("Save", "#setting-points")
    host.sees("points must be", "#setting-points")
    host.look("settings")
    host.fill("#setting-points", Points="9, 6")
    host.click("Save", "#setting-points")
    host.fill("#setting-hosts", Hosts="Kit, Marshal")
    host.click("Save", "#setting-hosts")
    host.fill("#setting-tracks", Tracks="ring = straight, curve +1")
    host.click("Save", "#setting-tracks")
    host.go()
    host.page.get_by_role("radio", name="Palladium").check()
    host.fill("#open-car", Track="ring")
    append(log, chat.race())
    host.sees("9 pts", "#result")


def test_every_setting_can_be_saved_as_it_is_shown(host, league, run):
    before = run("simulate", "car", "--seed", 1, "--races", 5).out
    host.go("settings")
    for form in host.page.locator("form.setting").all():
        data = {"value": form.locator("[name=value]").input_value()}
        reply = host.page.request.post(host.url + form.get_attribute("action"), form=data)
        assert reply.ok, reply.text()
    assert run("simulate", "car", "--seed", 1, "--races", 5).out == before


def test_dropped_logs_are_imported_once_and_audited(host, run, tmp_path):
    text = Chat().race("Old Cup", "Isolde", "Pell").encode()
    old = append(tmp_path / "2024-05-06-1.log.gz", gzip.compress(text))
    host.go("logs")
    host.page.locator("[type=file]").set_input_files(old)
    host.click("Import")
    host.sees("Imported 1 race")
    host.sees("2024-05-06")
    host.click("Import")
    host.sees("Nothing new")

    host.fill("main", The="Pell, Isolde")
    host.click("Audit")
    host.sees("Verdict: contradicted")
    host.look("logs")
    report = host.page.request.get(f"{host.url}report").text()
    assert "Isolde" in report and str(tmp_path) not in report

    host.page.locator("[type=file]").set_input_files(append(tmp_path / "cat.png", b"\0\1"))
    host.click("Import")
    expect(host.page.locator("#logs > output")).to_have_text(
        "Logs: cat.png: this is a binary file, not a chat log."
    )


def test_an_audit_gives_the_league_the_true_result_with_a_click(host, run, log, chat, tmp_path):
    opening = chat.opening('snail "GP"', ("Wren", "Tam", "Bo"))
    rolls, bos = chat.rolls(("Wren", 20), ("Tam", 5)), chat.rolls(("Bo", 12))
    end = chat("<Marshal> !finish")
    append(log, opening + rolls + end)
    host.sees("GP result", "#paste")
    host.go("logs")
    other = append(tmp_path / "bo.log", Chat()("<Bo> Hello") + opening + rolls + bos + end)
    host.page.locator("[type=file]").set_input_files(other)
    host.fill("main", The="Tam, Wren")
    host.click("Audit")
    host.click("Give the league the true result")
    assert result(run) == [("Wren", 1), ("Bo", 2), ("Tam", 3)]


def test_a_players_log_of_a_race_that_had_no_commands_is_audited(host, log, chat, tmp_path):
    host.open_race(racers=["Wren", "Tam", "Bo", "Kit"])
    host.click("Start the race")
    values = [20, 12, 5, 9, 17, 14, 3, 8, 19, 7, 11, 2]
    append(log, rolls := chat.rolls(*zip(["Wren", "Tam", "Bo", "Kit"] * 3, values, strict=True)))
    host.sees("round 4")
    host.click("More")
    host.click("Finish now")
    host.go("logs")
    own = append(tmp_path / "latest.log", Chat()("<Tam> Hello") + rolls)
    host.page.locator("[type=file]").set_input_files(own)
    host.fill("main", The="Wren, Tam")
    host.click("Audit")
    host.sees("Verdict: supported")


def test_a_race_that_was_run_by_hand_is_found_and_audited(host, tmp_path):
    racers = "Wren", "Tam", "Bo"
    values = [PIT, PIT, PIT, *[20, 12, 5] * 8]
    old = append(tmp_path / "old.log", Chat().rolls(*zip(racers * 9, values, strict=True)))
    host.go("logs")
    host.page.locator("[type=file]").set_input_files(old)
    host.click("Audit")
    host.click("Choose this race")
    expect(host.page.get_by_label("What was raced")).to_have_value("snail")
    host.click("Audit")
    host.sees("Audited 1 race")
