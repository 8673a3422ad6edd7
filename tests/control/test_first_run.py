"""Setting race control up, a practice, and what it says when the watcher cannot work."""

import re
import sqlite3

from playwright.sync_api import expect

from adjudicator.windows import IS_WINDOWS
from tests.support import append


def test_the_log_that_was_found_is_confirmed_and_heard(start, tmp_path, chat, league):
    (logs := tmp_path / "home" / ".minecraft" / "logs").mkdir(parents=True)
    log = append(logs / "latest.log", "[19:59:00] [Render thread/INFO]: Setting user: Marshal\n")
    host = start()
    expect(host.page.get_by_role("checkbox", name="latest.log")).to_be_checked()
    expect(host.page.get_by_label("Who is hosting?")).to_have_value("Marshal")
    host.look("welcome")
    host.click("Start watching")
    host.sees("Say something in the game")
    append(log, chat("<Wren> my secret", "Pell whispers to you: hello") + chat.rolls(("Tam", 14)))
    host.sees("Tam rolled 14 on a d20")
    host.sees("Wren", "#heard")
    assert not re.search("secret|Pell", host.page.content())

    append(log, chat("<Marshal> !race snial", "Marshal threw 12 on a d20 die"))
    host.sees("Refused", "#rulings")
    host.sees("its wording is not known", "#alerts")
    host.look("heard")
    host.click("Use this setting")
    append(log, chat("Marshal threw 7 on a d20 die"))
    host.sees("Marshal rolled 7 on a d20")
    assert "threw {value}" in (league / "league.toml").read_text()


def test_a_log_that_is_not_one_is_named_and_nothing_typed_is_lost(start, tmp_path):
    host = start()
    host.fill("main", A=str(append(tmp_path / "cat.png", b"\0\1\2")), Who="Marshal")
    host.click("Start watching")
    host.sees("Log: ", "output")
    host.sees("binary file", "output")
    expect(host.page.get_by_label("Who is hosting?")).to_have_value("Marshal")


def test_a_practice_leaves_no_trace_in_the_league(host, run, log, chat):
    host.click("Start a practice race")
    host.sees("This is a practice")
    host.open_race("Palladium street racing")
    host.sees("3 entered")
    host.click("Start the race")
    host.sees("rolls", "#rulings")
    host.look("practice")
    append(log, chat.race("Real"))
    host.click("End practice")
    host.sees("Real", "h1")
    assert [race["name"] for race in run("races", "--json").json["races"]] == ["Real"]


def test_the_page_says_when_the_log_is_missing_or_the_watcher_stuck_or_stopped(host, log, league):
    log.rename(log.with_name("elsewhere.old"))
    host.sees("is not there", "#alerts")
    log.with_name("elsewhere.old").rename(log)
    host.sees("Watching", ".pulse")

    holder = sqlite3.connect(league / "league.db", isolation_level=None)
    holder.execute("begin exclusive")
    append(log, "[20:30:00] [Render thread/INFO]: [System] [CHAT] <Wren> !status\n")
    host.sees("The watcher is stuck", "#alerts")
    holder.close()
    host.sees("Watching", ".pulse")

    host.process.process.terminate()
    expect(host.page.get_by_role("alert")).to_contain_text("has stopped")
    expect(host.page.get_by_role("alert")).to_be_visible()
    assert host.process.process.wait(20) == 0 or IS_WINDOWS  # There, it is a kill.


def test_a_damaged_league_is_restored_from_the_page(start, run, log, chat, league):
    run("import", append(log, chat.race("Spring GP")), "--host", "Marshal")
    run("backup")
    (league / "league.db").write_bytes(b"nonsense" * 1000)
    host = start(log)
    host.sees("The watcher has stopped")
    host.look("stopped")
    host.page.get_by_role("link", name="Restore a backup").click()
    host.look("backups")
    host.page.get_by_role("button", name="Restore", exact=True).first.click()
    host.sees("Restored", "#toast")
    host.go()
    host.sees("Spring GP", "h1")


def test_a_second_race_control_is_refused(host, run):
    assert "another watcher" in run("app", "--no-browser", "--port", "0", fails=True).err


def test_a_mistyped_host_is_no_longer_one_when_it_is_mended(start, log, chat):
    host = start(append(log, chat("<Marshal> Good evening")), "--host", "Marshall")
    host.go("log")
    host.fill("main", Who="Marshal")
    host.click("Watch this")
    append(log, chat("<Marshall> !race rat", '<Marshal> !race snail "Cup"'))
    host.sees("Cup", "h1")


def test_a_page_that_is_left_from_a_practice_cannot_change_the_real_league(host, log, chat, run):
    append(log, chat.race("Real GP"))
    host.go("log")
    host.click("Start a practice race")
    host.sees("This is a practice")
    host.open_race(Name="Toy")
    host.go("past?race=1")
    assert "Toy" not in host.page.request.get(host.url.partition("control/")[0]).text()
    assert host.page.request.post(f"{host.url}restart").ok
    host.unfold("Void the race")
    host.fill("#voiding", Reason="it was a toy")
    host.click("Void it")
    host.sees("Reload it", "#voiding")
    assert run("races", "--json").json["races"][0]["status"] == "finished"
