"""Corrections to any race, given at the terminal or in chat."""

import os
import random
import re
import shutil

import pytest

from scripts.simulate import Simulation
from tests.record.logs import (
    discord,
    drag_race,
    drivers,
    long_race,
    minecraft,
    opening,
    pits,
    roll,
    rolls,
    sprint,
    when,
)
from tests.support import FIXTURES

SEEDS = range(4 * int(os.environ.get("FUZZ_SCALE", "1")))
GAMES = ("snail", "rat", "car")


def say(club, text, race=None):
    return club.run("say", text, "--json", *(("--race", race) if race else ())).json


def mend(club, text, race=1):
    ruling = say(club, text, race)
    assert ruling["accepted"], ruling["message"]
    return ruling["message"]


def refusal(club, text, race=1):
    before = club.races()
    ruling = say(club, text, race)
    assert not ruling["accepted"]
    assert club.races() == before
    return ruling["message"]


def placed(club, number=1):
    race = next(race for race in club.races() if race["number"] == number)
    return race["status"], [(it["racer"], it["place"], it["points"]) for it in race["results"]]


WON_BY_WREN = "finished", [("Wren", 1, 25), ("Tam", 2, 18)]
WON_BY_TAM = "finished", [("Tam", 1, 25), ("Wren", 2, 18)]


def from_a_log(club, folder):
    later = when("03-14 20:00"), *sprint("Later", "Bo", "Kit")
    club.take(minecraft(folder / "latest.log", *long_race("Cup", "Wren", "Tam"), *later))


def watched(club, folder):
    log = minecraft(folder / "latest.log", *long_race("Cup", "Wren", "Tam"))
    club.watch(log)
    club.watch(minecraft(log, *long_race("Cup", "Wren", "Tam"), *sprint("Later", "Bo", "Kit")))


def from_discord(club, folder):
    races = *long_race("Cup", "Wren", "Tam"), *sprint("Later", "Bo", "Kit")
    club.take(discord(folder / "track.json", *races), host="marshal")


def reconstructed(club, folder):
    dice = long_race("Cup", "Wren", "Tam")[4:]
    club.take(minecraft(folder / "old.log", *dice), "--race", "snail Cup length 4")


def from_a_spreadsheet(club, folder):
    (sheet := folder / "old.csv").write_text(
        "race,place,racer\nCup,1,Wren\nCup,2,Tam\nLater,1,Bo\n"
    )
    club.take(sheet, "--game", "snail")


@pytest.mark.parametrize(
    "source", [from_a_log, watched, from_discord, reconstructed, from_a_spreadsheet]
)
def test_any_race_takes_each_correction_and_gives_it_back(source, club, tmp_path):
    source(club, tmp_path)

    assert "Reason: salt." in mend(club, "!dq wr because salt", "Cup")
    assert placed(club) == ("finished", [("Tam", 1, 25), ("Wren", None, 0)])
    mend(club, "!reinstate Wren")
    assert placed(club) == WON_BY_WREN

    words = mend(club, "!result Tam because the stewards met")
    assert "Tam 1st (25 points) in place of 2nd (18 points)" in words
    mend(club, "!void it was a test")
    assert placed(club) == ("void", [])
    assert not {"Wren", "Tam"} & club.points().keys()
    mend(club, "!reinstate")
    assert placed(club) == WON_BY_TAM

    source(club, tmp_path)
    assert (placed(club), club.points()["Tam"]) == (WON_BY_TAM, 25)

    mend(club, "!undo")
    assert placed(club) == ("void", [])
    mend(club, "!undo")
    mend(club, "!undo")
    assert placed(club) == WON_BY_WREN


@pytest.mark.parametrize(
    "fixture", sorted((FIXTURES / "leagues").glob("version_*")), ids=lambda it: it.name
)
def test_a_race_of_any_format_can_be_ruled_on_again(fixture, club):
    shutil.copytree(fixture, club.folder)
    before = club.races()
    for race in (race for race in before if race["status"] == "finished"):
        counted = [r for r in club.rulings(race["number"]) if r["accepted"]]
        lines = [ruling["line"] for ruling in counted if ruling["line"]]
        act = lines[-3] if lines else f"entry {counted[-1]['entry']}"
        mend(club, f"!strike {act}", race["number"])
        mend(club, "!undo", race["number"])

    assert club.races() == before


def test_a_host_corrects_an_old_race_from_chat(feed, club, log):
    corrections = "<Marshal> !dq Wren because salt in race 1", "<Tam> !void sore loser in race 1"
    races = *sprint("Cup", "Wren", "Tam"), *opening("snail", "Bo", "Kit")
    feed(minecraft(log, *races, *corrections, roll("Bo", 12)))

    assert placed(club) == ("finished", [("Tam", 1, 25), ("Wren", None, 0)])
    assert "Bo rolls 12" in club.rulings(2)[-1]["message"]
    assert b"sore loser" not in (club.folder / "league.db").read_bytes()


def test_a_struck_roll_revives_what_was_refused_and_what_came_after_the_finish(club, log):
    race = [*opening("snail length 2", "Wren", "Tam"), *pits("Wren", "Tam")]
    race += [
        roll("Wren", 20),
        *rolls("Wren", 3, 4, 5),
        *rolls("Tam", 15, 12),
        *rolls("Wren", 11, 12),
    ]
    club.take(minecraft(log, *race))

    said = say(club, "!strike 8 because it was typed", 1)

    assert placed(club) == WON_BY_TAM
    assert [ruling["line"] for ruling in said["changed"] if ruling["accepted"]][:3] == [9, 10, 11]
    assert "Now counted: Wren's 3 (line 9)" in said["message"]
    assert [ruling["line"] for ruling in club.rulings(1) if ruling.get("struck")] == [8]


def test_a_race_that_no_longer_finishes_keeps_its_result_until_it_is_settled(club, log):
    race = sprint("Cup", "Wren", "Tam")
    club.watch(minecraft(log, *race))

    assert "for want of a d20 from Tam" in mend(club, "!strike 10")
    club.watch(minecraft(log, *race, roll("Tam", 20), "<Tam> !retire"))
    assert placed(club) == WON_BY_WREN
    assert "is not over" in mend(club, "!rolled Tam 2 of 20")

    assert "is not over" not in mend(club, "!retire Tam")
    assert placed(club) == ("finished", [("Wren", 1, 25), ("Tam", None, 0)])


def test_the_latest_race_can_be_resumed_and_an_older_one_cannot(club, log):
    races = *sprint("Cup", "Wren", "Tam"), *sprint("Later", "Bo", "Kit")
    club.watch(minecraft(log, *races))
    mend(club, "!undo", 1)
    mend(club, "!strike 19", 2)

    assert "a later race has opened" in refusal(club, "!resume", 1)
    mend(club, "!resume", 2)
    assert placed(club, 2) == ("running", [])
    club.watch(minecraft(log, *races, roll("Kit", 14)))
    assert (placed(club), placed(club, 2)[0]) == (WON_BY_WREN, "finished")


def test_nobody_is_late_once_the_race_seemed_to_be_over(club, log):
    race = sprint("Cup", "Wren", "Tam", options="deadline 30s")
    club.take(minecraft(log, *race, when("20:30"), roll("Pell", 3)))

    assert "out of time" not in str(say(club, "!strike 10", 1))


def test_a_correction_that_cannot_be_made_gives_the_choices(club, log):
    club.take(minecraft(log, *sprint("Cup", "Tam", "Tamsin"), *sprint("Cup II", "Bo", "Kit")))

    assert "Tam or Tamsin" in refusal(club, "!dq ta")
    assert "Tam or Tamsin" in refusal(club, "!result am because x")
    assert "twice" in refusal(club, "!result Tam, tam because x")
    assert "line 9 and line 10" in refusal(club, "!strike 99")
    assert "Use !result or !void" in refusal(club, "!strike 2")
    assert "would not have counted" in refusal(club, "!rolled Tam 3 of 20 after 4")
    assert "over by then" in refusal(club, "!rolled Tam 3 of 20 after 10")
    assert "is not void" in refusal(club, "!reinstate")
    assert "2 (Cup II" in club.run("say", "--race", 7, "!void x", fails=True).err
    assert "2 (Cup II" in club.run("say", "!void x in race 7", fails=True).err
    assert "race 2" in club.run("say", "--race", 1, "!void x in race 2", fails=True).err


def test_an_act_is_named_by_its_entry_where_its_line_will_not_do(club, tmp_path):
    race = long_race("Cup", "Wren", "Tam")
    club.take(minecraft(tmp_path / "2026-03-07-1.log", *race[:8]))
    club.take(minecraft(tmp_path / "2026-03-07-2.log", when("20:05"), *race[8:]))

    choices = refusal(club, "!strike 8")
    entry = choices.partition(" for Wren's 14")[0].rpartition(" ")[2]
    struck = say(club, f"!strike entry {entry}", 1)
    assert "strikes Wren's 14" in struck["message"]

    mend(club, f"!strike entry {struck['entry']}")
    assert [ruling["via"] for ruling in club.rulings(1) if ruling.get("struck")] == ["terminal"]


def test_a_corrected_race_is_still_the_one_in_a_spreadsheet(club, log, tmp_path):
    (sheet := tmp_path / "old.csv").write_text("race,place,racer\nCup,1,Wren\nCup,2,Tam\n")
    club.take(sheet, "--game", "snail")
    club.take(minecraft(log, *sprint("Cup", "Wren", "Tam")))

    mend(club, "!result Tam because salt", "Cup")
    club.take(sheet, "--game", "snail")

    assert club.points() == {"Tam": 25, "Wren": 18}


def test_prizes_and_stakes_follow_as_far_as_they_can(club, log):
    wager = "<Wren> !wager 500 with Tam", "<Tam> !accept"
    spending = "<Marshal> !credits Wren -3400 a fine"
    club.take(minecraft(log, *drivers("Wren", "Tam"), *drag_race(*wager), spending))
    assert (club.garage("Wren")[0], club.garage("Tam")[0]) == (100, 2100)

    words = mend(club, "!result Tam because nitro")
    assert "cannot be taken back: Wren keeps 1300 credits" in words
    assert (club.garage("Wren")[0], club.garage("Tam")[0]) == (0, 3500)

    mend(club, "!undo")
    assert (club.garage("Wren")[0], club.garage("Tam")[0]) == (100, 2100)


@pytest.mark.parametrize("is_lent", [False, True])
def test_a_car_that_was_won_goes_back_unless_it_has_been_used(is_lent, club, log):
    wager = "<Wren> !wager car with Tam", "<Tam> !accept"
    loan = ("<Wren> !lend TamCar to Bo for 10%", "<Bo> !accept") * is_lent
    club.take(minecraft(log, *drivers("Wren", "Tam", "Bo"), *drag_race(*wager), *loan))

    assert ("Tam goes without TamCar" in mend(club, "!void a test")) == is_lent
    assert club.garage("Tam") == (2000, [] if is_lent else ["TamCar"])


def test_later_races_keep_the_stats_that_they_ran_with(club, log):
    cup = [*opening("rat beginner", "Wren", "Tam"), "<Marshal> !finish"]
    cup[1:3] = "<Wren> !join Brie", "<Tam> !join Feta"
    club.take(minecraft(log, *cup, "<Wren> !allocate guts", "<Tam> !allocate guts", *cup))
    later = club.races()[1]

    mend(club, "!void a test")

    assert club.races()[1] == later
    assert club.sheet("Brie", "rat")["rat"]["plus"] == 1


# For any race


def simulated(path, game, seed, races=1):
    lines = list(Simulation(seed, mishaps=0.15).season(races, 3, game))
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return lines


def verdicts(club, but):
    own = (ruling for ruling in club.rulings(1) if ruling["line"] not in (None, but))
    return [(r["line"], r["accepted"], r["rule"], r.get("struck")) for r in own]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_a_strike_gives_what_the_log_would_have_without_that_line(
    game, seed, club, other_club, tmp_path
):
    lines = simulated(log := tmp_path / "2026-03-07-1.log", game, seed)
    club.take(log)
    before, rulings = placed(club), club.rulings(1)
    start = next(at for at, ruling in enumerate(rulings) if " starts " in ruling["message"])
    line = random.Random(seed).choice([r for r in rulings[start + 1 :] if not r.get("struck")])[
        "line"
    ]
    lines[line - 1] = lines[line - 1].partition("[CHAT]")[0] + "[CHAT] <Pell> lol"
    log.write_text("\n".join(lines) + "\n", "utf-8")
    other_club.take(log)

    mend(club, f"!strike {line}")

    assert verdicts(club, line) == verdicts(other_club, line)
    assert placed(club) == (placed(other_club) if placed(other_club)[1] else before)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_a_roll_that_the_log_missed_can_be_put_back(game, seed, club, other_club, tmp_path):
    lines = simulated(log := tmp_path / "2026-03-07-1.log", game, seed)
    other_club.take(log)
    rulings = other_club.rulings(1)
    is_plain = [r["accepted"] and " has rolled " in lines[r["line"] - 1] for r in rulings]
    options = [at for at, r in enumerate(rulings) if is_plain[at] and r["who"] != "Marshal"]
    at = random.Random(seed).choice(options)
    line, words = rulings[at]["line"], lines[rulings[at]["line"] - 1].partition("[CHAT] ")[2]
    lines[line - 1] = lines[line - 1].partition("[CHAT]")[0] + "[CHAT] <Pell> lol"
    log.write_text("\n".join(lines) + "\n", "utf-8")
    club.take(log)

    mend(club, f"!rolled {words.replace('has rolled ', '')} after {rulings[at - 1]['line']}")

    assert verdicts(club, line) == verdicts(other_club, line)
    assert placed(club) == placed(other_club)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_corrections_stand_when_an_older_log_has_the_league_ruled_on_again(
    game, seed, club, tmp_path
):
    simulated(log := tmp_path / "2026-03-07-1.log", game, seed, races=3)
    club.take(log)
    chance = random.Random(seed)
    commands = "strike {line}", "rolled {racer} 9 of 20 after {line}", "undo", "undo {racer}"
    commands += "dq {racer}", "reinstate {racer}", "void a test", "reinstate", "finish", "resume"
    commands += "result {racer} because x", "result {racer} dnf because x", "skip {racer}"
    for _ in range(15):
        race = chance.randint(1, 3)
        line = chance.choice([ruling["line"] for ruling in club.rulings(race) if ruling["line"]])
        racer = chance.choice(("Wren", "Tam", "Isolde"))
        say(club, chance.choice(commands).format(line=line, racer=racer), race)

    def state():
        rulings = [[r["message"] for r in club.rulings(race)] for race in (1, 2, 3)]
        sheets = [club.sheet(name, game) for name in ("Wren_7", "Tam") if game != "snail"]
        return [race for race in club.races() if race["number"] <= 3], rulings, sheets

    before = state()
    older = when("02-01 20:00"), *sprint("Old", "Bo", "Kit")
    club.take(minecraft(tmp_path / "old" / "2026-02-01-1.log", *older))

    assert len(club.races()) == 4
    assert state() == before


def test_a_join_that_a_career_refused_stays_refused_whatever_it_is_today(club, tmp_path):
    before = "<Marshal> !register Bo driver skill 40", *drivers("Wren", "Tam")
    club.take(minecraft(tmp_path / "a.log", *before, *drag_race("<Bo> !join"), "<Bo> !buy hatch"))
    assert say(club, "garage Bo")["message"].count("hatch")
    mend(club, "dq Tam")
    assert "No other ruling changes" in mend(club, "reinstate Tam")
    assert placed(club) == WON_BY_WREN


@pytest.mark.parametrize("correction", ["void it was a test", "dq Wren"])
def test_a_reconstructed_race_keeps_its_number_and_corrections_when_its_log_turns_up(
    correction, club, tmp_path
):
    reconstructed(club, tmp_path)
    mend(club, correction)
    corrected = placed(club)
    club.take(minecraft(tmp_path / "host" / "latest.log", *long_race("Cup", "Wren", "Tam")))
    assert [race["number"] for race in club.races()] == [1]
    assert placed(club) == corrected


def test_an_undo_does_not_reopen_a_race_of_a_season_that_has_ended(club, tmp_path):
    club.take(minecraft(tmp_path / "latest.log", *long_race("Cup", "Wren", "Tam")))
    say(club, "season end")
    assert "keeps its result" in say(club, "undo")["message"]
    assert placed(club) == WON_BY_WREN


def test_a_reason_does_not_bring_a_forgotten_name_back(club, tmp_path):
    from_a_log(club, tmp_path)
    club.run("forget", "Wren", "--yes")
    assert "Anonymous1 asked" in mend(club, "void Wren asked to go")
    assert b"Wren" not in (club.folder / "league.db").read_bytes()


@pytest.mark.parametrize("text", ["dq Wren", "void a test", "penalty Wren 10 rude"])
def test_a_correction_says_when_an_ended_seasons_champion_changes(club, tmp_path, text):
    club.take(minecraft(tmp_path / "latest.log", *long_race("Cup", "Wren", "Tam")))
    say(club, "season end")
    assert "champion" not in mend(club, "penalty Tam 1 late") + mend(club, "takeback")
    heir = "nobody" if "void" in text else "Tam"
    assert f"champion of Season 1 is now {heir}, in place of Wren" in mend(club, text)
    assert f"champion of Season 1 is now Wren, in place of {heir}" in mend(club, "takeback")


def test_a_turn_that_was_lost_to_a_deadline_can_be_given_back(club, tmp_path):
    late = roll("Wren", 12), when("20:05"), roll("Tam", 15), roll("Wren", 14)
    club.take(
        minecraft(tmp_path / "latest.log", *opening("snail deadline 4m", "Wren", "Tam"), *late)
    )
    before = say(club, "status")["paste"]
    (pointer,) = re.findall(r"deadline \d+(?=  )", club.run("races", 1).out)
    assert pointer in refusal(club, "strike deadline 1")
    assert "strikes the skip for Tam" in mend(club, f"strike {pointer}")
    mend(club, "alias Tam_7 = Tam")
    assert re.search(r"deadline .*\[Struck\] Tam is out of time", club.run("races", 1).out)
    assert say(club, "status")["paste"] != before
    mend(club, "takeback")
    mend(club, "undo")
    assert say(club, "status")["paste"] == before


def test_skips_are_cited_from_the_line_that_had_the_yes(club, tmp_path):
    called = roll("Wren", 12), "<Marshal> Next round!", "<Marshal> !yes"
    club.take(minecraft(tmp_path / "latest.log", *opening("snail", "Wren", "Tam"), *called))
    (skip,) = (it for it in club.rulings(1) if "skips Tam" in it["message"])
    assert (skip["via"], skip["line"]) == ("chat", 8)


@pytest.mark.parametrize("text", ["dq Tam for cheating", "dq tam, cheating"])
def test_a_reason_without_because_is_shown_how(club, tmp_path, text):
    from_a_log(club, tmp_path)
    assert 'am because cheating"' in club.run("say", "--race", 1, text, fails=None).out


def test_a_sheet_is_asked_for_by_part_of_a_name(club):
    for owner, rat in (("Mira Vale", "Brie"), ("Kira Vale", "Feta")):
        say(club, f'register "{owner}" rat {rat}')
    say(club, 'register "Mira Vale" driver skill 60')
    assert "Brie" in say(club, "rats Mira")["message"]
    assert "could be Mira Vale or Kira Vale" in say(club, "rats vale")["message"]
    assert say(club, "garage vale")["accepted"]


def test_a_refused_correction_strikes_nothing_that_comes_after_it(feed, club, log):
    """It is tried out with the race's `!undo`, on rulings whose ids then go to later ones."""
    race = long_race("Cup", "Wren", "Tam")
    undone = roll("Wren", 20), "<Marshal> !undo"
    refused = "<Marshal> !rolled Tam 14 of 20 after 2"
    feed(minecraft(log, *race[:6], *undone, refused, *race[6:]))
    rulings = club.run("races", 1, "--json").json["races"][0]["rulings"]
    assert [it["line"] for it in rulings if not it["accepted"]] == [10]
    assert [it["line"] for it in rulings if it.get("struck")] == [8]
