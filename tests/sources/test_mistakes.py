"""A wrong setting loses nothing, and what is handed on holds no chatter."""

import shlex

import pytest

from adjudicator.reconstruction.card import read_announcement
from scripts.simulate_past import past_race
from tests.support import append, places

UNKNOWN_WORDING = ("Wren throws 4 on a d20 SECRET", "Tam throws 19 on a d20 SECRET")


@pytest.mark.parametrize("again", [("watch", "--once"), ("import",)])
def test_a_log_watched_under_a_mistyped_host_is_read_again(again, run, log, chat):
    append(log, chat.race())
    assert "hosts are: marshall" in run("watch", log, "--host", "marshall", "--once").err
    for _ in range(2):
        run(*again, log, "--host", "Marshal")
    assert places(run("races", "--json").json) == [[("Wren", 1), ("Tam", 2)]]


def test_an_import_names_a_second_host_whose_race_it_leaves_out(run, log, chat):
    append(log, chat.race() + chat("<Isolde> !race snail"))
    assert "Isolde tried to open a race" in run("import", log, "--host", "Marshal").out


def test_a_bystanders_roll_does_not_hide_an_unknown_wording(run, log, chat):
    rolls = chat(*UNKNOWN_WORDING) + chat.rolls(("Pell", 3))
    append(log, chat.opening() + rolls + chat("<Marshal> !finish"))
    assert "Nothing was imported" in run("import", log, "--host", "Marshal").out
    verdict = run("audit", log, "--announced", "Tam, Wren", "--json").json["verdict"]
    assert verdict["answer"] == "cannot tell"


def test_a_you_who_is_not_the_host_is_asked_for(run, log):
    said = ("Op Grey: !race snail", "Op Grey: !join", "Mira Vale: !join", "Op Grey: !start")
    rolls = ("Random! You roll a 20 (out of 20).", "Random! Op Grey rolls a 3 (out of 20).")
    append(log, "\n".join((*said, *rolls, "Op Grey: !finish\n")))
    verdict = run("audit", log, "--announced", "Op Grey", "--json").json["verdict"]
    assert verdict["answer"] == "cannot tell"
    assert "Nothing was imported" in run("import", log, "--host", "Op Grey").out
    run("import", log, "--host", "Op Grey", "--me", "Mira Vale")
    assert places(run("races", "--json").json) == [[("Mira Vale", 1), ("Op Grey", 2)]]


def ffxiv_log(path, owner, rival):
    """Of a race that Op Grey hosts, and that Mira Vale wins."""
    said = ["Op Grey: !race snail Cup length 2", f"{rival}: !join", "Mira Vale: !join"]
    rolls = [(rival, 1, 3), ("Mira Vale", 1, 3), *((rival, it, 20) for it in (14, 3, 6))]
    rolls += [*(("Mira Vale", it, 20) for it in (7, 18, 12)), (rival, 11, 20)]
    dice = [
        f"Random! {'You roll' if who == owner else f'{who} rolls'} a {value} (out of {sides})."
        for who, value, sides in rolls
    ]
    return append(path, "\n".join([*said, "Op Grey: !start", *dice, ""]))


@pytest.mark.parametrize("rival", ["Op Grey", "Tam Holt"])
def test_you_in_a_second_persons_log_is_known_by_their_rolls(run, tmp_path, rival):
    hosts, hers = (ffxiv_log(tmp_path / f"{it}.txt", it, rival) for it in ("Op Grey", "Mira Vale"))
    result = [[("Mira Vale", 1), (rival, 2)]]
    for logs in ((hosts, hers), (hers, hosts)):
        assert places(run("audit", *logs, "--host", "Op Grey", "--json").json) == result
    assert "--me NAME" in run("import", hers, "--host", "Op Grey").out
    for log in (hosts, hers, hers, hosts):
        assert "Nothing was imported" not in run("import", log, "--host", "Op Grey").out
        assert places(run("races", "--json").json) == result


def test_a_report_quotes_no_chatter_and_names_no_folder(run, log, chat, tmp_path):
    said = ("<Pell> !start SECRET", "<Tam> !retire SECRET, I joke", *UNKNOWN_WORDING)
    append(log, chat.opening() + chat(*said))
    append(other := log.with_name("Network.log"), "01|2026-03-07T20:00:00.0000000-05:00|1|x|0\n")
    report = tmp_path / "report.html"
    assert str(other) in run("audit", log, other, "--report", report).out
    page = report.read_text("utf-8")
    assert "SECRET" not in page and str(tmp_path) not in page


def test_a_listed_command_keeps_the_options_that_reading_needs(run, log, chat, league):
    league.mkdir()
    append(league / "league.toml", 'roll_wordings = ["{name} threw {value} of {sides}"]')
    append(log, chat(*(f"{name} threw 12 of 20" for name in ("Wren", "Tam") * 5)))
    (lead,) = run("audit", log, "--league", league, "--json").json["stretches"]
    assert run(*shlex.split(lead["command"].replace("\\", "/"))[1:], "--json").json["races"]


def test_a_passers_by_die_does_not_change_the_game(run, log):
    lines = past_race("rat", 1).lines
    stray = lines[len(lines) // 2].partition("[CHAT]")[0] + "[CHAT] Nell rolled 2 (from 1 to 6)"
    append(log, "\n".join([*lines[: len(lines) // 2], stray, *lines[len(lines) // 2 :]]))
    assert [lead["game"] for lead in run("audit", log, "--json").json["stretches"]] == ["rat"]


def test_an_announcement_counts_on_from_a_given_place():
    assert read_announcement("2nd Tam, Bo = Kit, Al") == {"Tam": 2, "Bo": 3, "Kit": 3, "Al": 5}


def test_a_latecomers_join_does_not_block_an_older_rat_race(run, log, chat):
    later = chat.opening("rat", ("Tam", "Bo")).replace("!join", "!join Brie")
    earlier = chat.opening("rat", ("Wren", "Kit")).replace("!join", "!join Feta")
    for day, text in (("08", later), ("01", earlier + chat("<Tam> !join Brie"))):
        path = append(log.with_name(f"2026-03-{day}-1.log"), text + chat("<Marshal> !abandon"))
        run("import", path, "--host", "Marshal")
    assert len(run("races", "--json").json["races"]) == 2
