"""What was missed the first time is added when a log is given again, or a late one turns up."""

import json
import re
import sqlite3
from contextlib import closing

from tests.record.logs import discord, long_race, minecraft, opening, roll, save, sprint, when


def test_naming_a_second_host_adds_their_race_from_a_log_already_imported(club, tmp_path):
    races = [*sprint("One", "Wren", "Tam"), *sprint("Two", "Tam", "Wren", host="Deputy")]
    club.take(log := minecraft(tmp_path / "2026-03-07-1.log", *races))
    assert club.results() == [("One", ["Wren", "Tam"])]
    club.take(log, "--host", "Deputy")
    assert club.results() == [("One", ["Wren", "Tam"]), ("Two", ["Tam", "Wren"])]


def test_a_log_watched_under_a_mistyped_host_counts_once_the_host_is_right(club, log):
    minecraft(log, *sprint("GP", "Wren", "Tam"), "<Wren> !status")
    club.watch(log, host="Marshl")
    assert club.results() == []
    club.watch()
    club.take(log, host=None)
    assert club.results() == [("GP", ["Wren", "Tam"])]


def test_a_new_wording_adds_the_rolls_that_could_not_be_read(club, tmp_path):
    reworded = [
        re.sub(r"rolled (\d+) \(from 1 to (\d+)\)", r"flung \1 upon a d\2", line)
        for line in sprint("Two", "Tam", "Wren")
    ]
    log = minecraft(tmp_path / "2026-03-07-1.log", *sprint("One", "Wren", "Tam"), *reworded)
    club.take(log)
    assert club.results() == [("One", ["Wren", "Tam"]), ("Two", [])]

    settings = club.folder / "league.toml"
    wording = 'roll_wordings = ["{name} flung {value} upon a d{sides}"]'
    settings.write_bytes(settings.read_bytes().replace(b"roll_wordings = []", wording.encode()))
    club.take(log)
    assert club.results() == [("One", ["Wren", "Tam"]), ("Two", ["Tam", "Wren"])]


def test_an_archive_imported_after_its_sequel_was_watched_makes_the_race_whole(club, log):
    race = sprint("GP", "Wren", "Tam")
    minecraft(log.with_name("2026-03-07-1.log"), *race[:6])
    club.watch(minecraft(log, when("20:03"), *race[6:]))
    club.take(log.parent)
    assert club.results() == [("GP", ["Wren", "Tam"])]
    club.take(log.parent)
    assert club.points() == {"Wren": 25, "Tam": 18}


def test_a_missing_file_fills_the_gap_in_the_middle_of_a_race(club, log):
    race = long_race("GP", "Wren", "Tam")
    minecraft(log.with_name("2026-03-07-1.log"), *race[:6])
    minecraft(log.with_name("2026-03-07-3.log"), when("20:06"), *race[12:])
    club.take(log.parent)
    assert club.results() == [("GP", [])]

    minecraft(log.with_name("2026-03-07-2.log"), when("20:03"), *race[6:12])
    club.take(log.parent)
    assert club.results() == [("GP", ["Wren", "Tam"])]
    assert len(club.rulings("GP")) == len(race)


def test_a_post_that_turns_up_late_takes_its_place(club, tmp_path):
    whole = discord(tmp_path / "whole.json", *sprint("GP", "Wren", "Tam"))
    export = json.loads(whole.read_text())
    del export["messages"][5]  # Tam's pit stop.
    club.take(save(tmp_path / "gap.json", json.dumps(export, indent=1), when("21:00")))
    assert club.results() == [("GP", [])]
    club.take(whole)
    assert club.results() == [("GP", ["Wren", "Tam"])]


def test_careers_are_built_in_the_order_that_races_were_run(club, tmp_path, either_order):
    def cup(day, *before):
        entries = ["<Wren> !join Brie", "<Tam> !join Feta", "<Marshal> !start", "<Marshal> !finish"]
        race = [f'<Marshal> !race rat "Cup {day}" beginner', *entries]
        log = tmp_path / f"2026-03-{day}-1.log"
        return minecraft(log, when(f"03-{day} 20:00"), *before, *race)

    for log in either_order(cup("07"), cup("14", "<Wren> !allocate guts", "<Tam> !allocate guts")):
        club.take(log)
    assert [race["status"] for race in club.races()] == ["finished"] * 2
    brie = club.sheet("Brie", "rat")["rat"]
    assert (brie["guts"], brie["plus"]) == (2, 2)


def test_a_league_can_be_read_while_another_program_holds_its_write_lock(club, log):
    club.take(minecraft(log, *sprint("GP", "Wren", "Tam")))
    with closing(sqlite3.connect(club.folder / "league.db")) as other:
        other.execute("begin immediate")
        assert club.points() == {"Wren": 25, "Tam": 18}


def test_a_missing_file_takes_its_place_in_a_race_that_had_ended_across_the_gap(
    feed, club, tmp_path
):
    pieces = (
        [when("20:00"), *opening('snail "GP"', "Wren", "Tam"), roll("Wren", 12), roll("Tam", 5)],
        [when("20:05"), roll("Wren", 5), roll("Tam", 20)],
        [when("20:10"), "<Marshal> !finish"],
    )
    first, missing, last = (
        minecraft(tmp_path / f"2026-03-07-{number}.log", *lines)
        for number, lines in enumerate(pieces, 1)
    )
    club.take(first, last)
    assert club.results() == [("GP", ["Wren", "Tam"])]
    feed(missing)
    assert club.results() == [("GP", ["Tam", "Wren"])]
