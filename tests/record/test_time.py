"""Seasons, silences and deadlines go by when things happened, not by when they were read."""

import itertools
import time
from datetime import datetime, timedelta

import pytest

from tests.record.logs import discord, minecraft, opening, pits, roll, rolls, save, sprint, when
from tests.support import WatchProcess, append, eventually

GP = sprint("GP", "Wren", "Tam")
BEGUN, THE_REST = GP[:6], GP[6:]
TAM_WOULD_WIN = [roll("Tam", 20), *rolls("Wren", 16, 11)]


@pytest.fixture
def evenings(tmp_path):
    """Races A and B were run in Spring, and C in Autumn."""

    def evening(day, *lines):
        return minecraft(tmp_path / "logs" / f"2026-{day}-1.log", when(f"{day} 20:00"), *lines)

    return {
        "A": evening("03-07", "<Marshal> !season Spring", *sprint("A", "Wren", "Tam")),
        "B": evening("03-14", *sprint("B", "Wren", "Tam")),
        "C": evening("09-07", "<Marshal> !season Autumn", *sprint("C", "Tam", "Wren")),
    }


@pytest.mark.parametrize("order", ["".join(each) for each in itertools.permutations("ABC")])
def test_a_race_belongs_to_the_season_in_which_it_was_run(order, club, evenings):
    for name in order:
        club.take(evenings[name])
    assert club.seasons() == {"A": "Spring", "B": "Spring", "C": "Autumn"}
    assert club.points("snail", "--season", "Spring") == {"Wren": 50, "Tam": 36}
    assert club.points() == {"Tam": 25, "Wren": 18}


def test_the_season_option_overrules_the_date_and_leaves_the_current_season(club, evenings):
    club.take(evenings["A"], evenings["C"])
    club.take(evenings["B"], "--season", "Exhibition")
    assert club.seasons() == {"A": "Spring", "B": "Exhibition", "C": "Autumn"}
    assert club.run("standings", "--json").json["season"] == "Autumn"


def test_a_race_with_no_date_takes_todays_season(club, evenings, tmp_path):
    club.take(evenings["A"], evenings["C"])
    results = save(tmp_path / "old.csv", "race,place,racer\nD,1,Bo\nD,2,Tam\n", when("03-10 12:00"))
    club.take(results, "--game", "snail")
    assert club.seasons() == {"A": "Spring", "C": "Autumn", "D": "Autumn"}


def test_this_weeks_dice_do_not_finish_last_weeks_race(club, log):
    minecraft(log.with_name("2026-03-07-1.log"), *sprint("One", "Wren", "Tam")[:6])
    minecraft(log.with_name("2026-03-14-1.log"), when("03-14 20:00"), *sprint("Two", "Tam", "Wren"))
    club.take(log.parent)
    assert club.results() == [("One", []), ("Two", ["Tam", "Wren"])]
    assert club.points() == {"Tam": 25, "Wren": 18}


def test_a_race_goes_on_after_a_silence_of_less_than_six_hours(club, feed, log):
    feed(minecraft(log, when("10:00"), *BEGUN, when("15:59"), *THE_REST))
    assert club.results() == [("GP", ["Wren", "Tam"])]


def test_a_race_that_was_silent_for_six_hours_takes_no_more_dice(club, feed, log):
    feed(minecraft(log, when("10:00"), *BEGUN, when("16:01"), *THE_REST))
    assert club.results() == [("GP", [])]


def test_a_resumed_race_takes_only_the_dice_that_follow(club, feed, log):
    resumed = [*TAM_WOULD_WIN, "<Marshal> !resume", *THE_REST]
    feed(minecraft(log, when("10:00"), *BEGUN, when("16:01"), *resumed))
    assert club.results() == [("GP", ["Wren", "Tam"])]


def test_a_race_can_be_resumed_in_next_weeks_log(club, log, either_order):
    first = minecraft(log.with_name("2026-03-07-1.log"), *BEGUN)
    resumed = [when("03-14 20:00"), *TAM_WOULD_WIN, "<Marshal> !resume", *THE_REST]
    for each in either_order(first, minecraft(log.with_name("2026-03-14-1.log"), *resumed)):
        club.take(each)
    assert club.results() == [("GP", ["Wren", "Tam"])]


def test_only_a_host_resumes_a_race(club, log):
    club.take(minecraft(log, when("10:00"), *BEGUN, when("16:01"), "<Wren> !resume", *THE_REST))
    assert club.results() == [("GP", [])]


def test_a_silent_race_does_not_stop_another_from_opening(club, feed, log):
    feed(minecraft(log, when("10:00"), *BEGUN, when("16:01"), *sprint("Plate", "Tam", "Wren")))
    assert club.results() == [("GP", []), ("Plate", ["Tam", "Wren"])]


def test_a_threads_race_never_lapses(club, tmp_path):
    club.take(discord(tmp_path / "track.json", *BEGUN, when("06-01 09:00"), *THE_REST))
    assert club.results() == [("GP", ["Wren", "Tam"])]


def deadline_rulings(club):
    return [ruling["message"] for ruling in club.rulings("GP") if ruling["via"] == "deadline"]


def test_a_racer_who_was_certainly_late_is_skipped(club, feed, log):
    race = sprint("GP", "Wren", "Tam", options="deadline 90s")
    feed(minecraft(log, *race[:5], when("20:02:30"), roll("Wren", 20), "<Marshal> !finish"))
    (skip,) = deadline_rulings(club)
    assert "Tam" in skip


@pytest.fixture
def british_clocks(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("The time zone cannot be set here.")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


def test_nobody_is_late_because_the_clocks_went_forward(club, feed, log, british_clocks):
    race = sprint("GP", "Wren", "Tam", options="deadline 90s")
    lines = [when("03-29 00:59:48"), *race[:5], when("03-29 02:00:02"), *race[5:]]
    feed(minecraft(log.with_name("2026-03-29-1.log"), *lines))
    assert deadline_rulings(club) == []
    assert club.results() == [("GP", ["Wren", "Tam"])]


def irssi(path, minute):
    """A race that starts at 20:00, with a minute for each turn. Wren rolls in the given minute."""
    lines = [
        "--- Log opened Sat Mar 07 19:59:00 2026",
        "20:00 < marshal> !race snail GP length 9 deadline 60s",
        "20:00 < wren> !join",
        "20:00 < tam> !join",
        "20:00 < marshal> !start",
        f"{minute} < wren> !roll 1d20",
        f"{minute} < GameServ> wren rolled 1d20: 20  <Total: 20>",
        f"{minute} < marshal> !finish",
    ]
    return save(path, "\n".join(lines) + "\n", when(minute))


def test_the_next_minute_is_not_late_in_a_log_with_no_seconds(club, feed, tmp_path):
    feed(irssi(tmp_path / "#races.log", "20:01"), host="marshal")
    assert deadline_rulings(club) == []
    assert [ruling["line"] for ruling in club.rulings("GP")] == [2, 3, 4, 5, 7, 8]


def test_minutes_later_is_late_even_in_a_log_with_no_seconds(club, feed, tmp_path):
    feed(irssi(tmp_path / "#races.log", "20:03"), host="marshal")
    skips = " ".join(deadline_rulings(club))
    assert "wren" in skips
    assert "tam" in skips


def test_rolls_that_the_game_wrote_late_are_not_late(club, tmp_path):
    """World of Warcraft may hold its lines back until the player logs out."""

    def wow(at, *texts):
        return "".join(f"{at.month}/{at.day} {at:%H:%M:%S}.000  {text}\n" for text in texts)

    log = tmp_path / "WoWChatLog.txt"
    entries = ['Marshal says: !race snail "GP" length 2 deadline 2s', "Wren says: !join"]
    append(log, wow(datetime.now(), *entries, "Tam says: !join"))
    with WatchProcess(tmp_path, log, "--host", "Marshal") as watcher:
        eventually(lambda: len(watcher.rulings()) == 3)
        append(log, wow(start := datetime.now(), "Marshal says: !start"))
        time.sleep(5)
        stops = ["Wren rolls 1 (1-3)", "Tam rolls 1 (1-3)"]
        bursts = ["Wren rolls 20 (1-20)", "Tam rolls 15 (1-20)", "Tam rolls 12 (1-20)"]
        append(log, wow(start + timedelta(seconds=1), *stops, *bursts))
        eventually(lambda: any(ruling["line"] == 9 for ruling in watcher.rulings()))
        assert [each for each in watcher.rulings() if each["via"] == "deadline"] == []
    assert deadline_rulings(club) == []
    assert club.results() == [("GP", ["Wren", "Tam"])]


@pytest.mark.parametrize("length", [3, 9], ids=["it wins", "it does not"])
@pytest.mark.parametrize("tams_time", ["20:01:05", "20:01:10"], ids=["apart", "in one second"])
def test_a_double_roll_is_asked_about(club, tmp_path, length, tams_time):
    start = [*opening(f'snail "GP" length {length}', "Tam", "Bo"), *pits("Tam", "Bo")]
    start += [*rolls("Tam", 10, 10, 5), *rolls("Bo", 10, 10, 5)]
    at_once = [when("20:01:10"), roll("Bo", 5), when("20:01:10"), roll("Bo", 20)]
    log = minecraft(tmp_path / "latest.log", *start, when(tams_time), roll("Tam", 5), *at_once)
    assert "Bo rolled again at once, and the 20 counted" in club.take(log).out
    assert ("Bo crosses the line" in club.rulings(1)[-1]["message"]) == (length == 3)
    assert "No longer counted: Bo's 20" in club.run("say", "--race", 1, "yes").out
