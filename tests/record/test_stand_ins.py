"""A host stands in for a roll that their log missed, and then a witness's log brings it (G9)."""

from datetime import timedelta

import pytest
from freezegun import freeze_time

from tests.record.logs import minecraft, opening, pits, roll, rolls, when

START = [
    *opening('snail "GP" length 6', "Wren", "Tam"),
    *pits("Wren", "Tam"),
    *rolls("Wren", 14, 3, 16),
    *rolls("Tam", 7, 18, 2),
    roll("Wren", 11),
]
MISSED = roll("Tam", 13)
REST = [
    when("20:02"),
    *(
        roll(racer, value)
        for racer, value in zip(["Wren", "Tam"] * 3, [4, 17, 12, 15, 5, 19], strict=True)
    ),
]


@pytest.fixture
def hosts_log(tmp_path):
    return lambda *lines: minecraft(tmp_path / "host" / "latest.log", *lines)


@pytest.fixture
def tams_log(tmp_path):
    return lambda *lines: minecraft(tmp_path / "tam" / "latest.log", *lines, user="Tam")


def dice(club):
    """Each roll that counts, with where it left its racer."""
    return [it["message"] for it in club.rulings(1) if "rolls" in it["message"]]


@pytest.fixture
def truth(other_club, tmp_path):
    other_club.take(minecraft(tmp_path / "true" / "latest.log", *START, MISSED, *REST))
    return dice(other_club)


@pytest.mark.parametrize(
    "command", ["rolled Tam 13 of 20", "skip Tam", "rolled Tam 13 of 20 after 14"]
)
def test_what_was_said_at_the_terminal_gives_way_to_the_roll(
    command, club, hosts_log, tams_log, truth
):
    club.watch(hosts_log(*START))
    with freeze_time(when("20:01")):
        club.run("say", command)
    club.watch(hosts_log(*START, *REST))
    club.take(tams_log(*START, MISSED, *REST), "--merge")
    assert dice(club) == truth
    assert any("had not seen Tam's 13" in it["message"] for it in club.rulings(1))


def test_a_roll_that_a_host_made_again_gives_way(club, hosts_log, tams_log, truth):
    again = when("20:01:05"), roll("Marshal", 20)
    club.watch(hosts_log(*START))
    with freeze_time(when("20:01")):
        club.run("say", "proxy Tam")
    club.watch(hosts_log(*START, *again, *REST))
    club.take(tams_log(*START, MISSED, *again, *REST), "--merge")
    assert dice(club) == truth


@pytest.mark.parametrize("clock", ["19:59:20", "15:00", "21:00"])
def test_a_skip_keeps_its_place_whatever_the_witnesss_clock(clock, club, hosts_log, tams_log):
    club.watch(hosts_log(*START))
    with freeze_time(when("20:01")):
        club.run("say", "skip Tam")
    club.watch(hosts_log(*START, when("20:02"), roll("Wren", 4)))
    before = club.rulings(1)
    later = when(clock) + timedelta(seconds=118)
    club.take(tams_log(when(clock), *START, later, MISSED, roll("Wren", 4)))
    skip, tams, _ = (it["message"] for it in club.rulings(1)[-3:])
    assert (skip, tams[:12]) == (before[-2]["message"], "Tam rolls 13")


@pytest.mark.parametrize("is_in_both", [True, False])
def test_a_roll_that_was_entered_in_chat_counts_once(
    is_in_both, club, hosts_log, tams_log, truth, either_order
):
    said = when("20:01"), "<Marshal> !rolled Tam 13 of 20"
    tams = tams_log(*START, MISSED, *said * is_in_both, *REST)
    for log in either_order(hosts_log(*START, *said, *REST), tams):
        club.take(log, "--merge")
    assert dice(club) == truth


def test_a_skip_in_chat_is_asked_about(club, hosts_log, tams_log, truth, either_order):
    said = when("20:01"), "<Marshal> !skip Tam"
    logs = hosts_log(*START, *said, *REST), tams_log(*START, MISSED, *said, *REST)
    for log in either_order(*logs):
        club.take(log, "--merge")
    assert "A host skipped Tam, whose last roll" in club.run("say", "status").out
    club.run("say", "--race", "1", "yes")
    assert dice(club) == truth


@pytest.mark.parametrize("command", ["rolled Tam 13 of 20", "skip Tam"])
def test_a_roll_in_the_hosts_earlier_file_was_not_missed(command, club, tmp_path, either_order):
    old = minecraft(tmp_path / "host" / "2026-03-07-1.log", *START, MISSED)
    new = minecraft(tmp_path / "host" / "latest.log", when("20:01"), f"<Marshal> !{command}")
    for log in either_order(old, new):
        club.take(log)
    assert "had not seen" not in club.rulings(1)[-1]["message"]
    assert club.rulings(1)[-1]["who"] == "Marshal"


def test_a_roll_that_was_entered_days_later_counts_once(club, hosts_log, tams_log, truth):
    club.take(hosts_log(*START, *REST))
    club.run("say", "--race", "1", "rolled Tam 13 of 20 after 14")
    club.take(tams_log(*START, MISSED, *REST))
    assert dice(club) == truth


def test_each_of_several_entered_rolls_stands_for_one(club, hosts_log, tams_log):
    before, burst = START[:9], rolls("Tam", 7, 7)
    club.watch(hosts_log(*before))
    with freeze_time(when("20:01")):
        for value in (7, 7, 2):
            club.run("say", f"rolled Tam {value} of 20")
    club.take(tams_log(*before, *burst))
    tams = [it["message"] for it in club.rulings(1)][len(before) :]
    assert ["had not seen" in it for it in tams] == [False, False, True, True, False]
    assert tams[-1].startswith("[Entered by Marshal]")


def test_a_roll_that_the_host_had_seen_is_not_the_one_that_they_enter(club, hosts_log, tams_log):
    lines = [*START, MISSED, "<Marshal> !rolled Tam 13 of 20"]
    club.take(hosts_log(*lines))
    club.take(tams_log(*lines))
    assert club.rulings(1)[-1]["message"].startswith("[Entered by Marshal]")
