"""A game from a file gets all that the standard ones have, and its races outlast the file."""

import re
import subprocess
import sys

import pytest

from tests.record import logs
from tests.support import ROOT, append

SLED = """title = "Sled race"
roll = "d6 + pace"
finish = 12
stats = { pace = 0 }
spaces.3 = { move = 1 }
choices.mush.roll = "d10"
"""


@pytest.fixture
def sled(league):
    (league / "games").mkdir(parents=True)
    (path := league / "games" / "sled.toml").write_text(SLED)
    return path


def dice(chat, text):
    """Each roll is written as `Wren 4/6`."""
    rolls = (roll.replace("/", " ").split() for roll in text.split(", "))
    return chat(*("{} has rolled {} out of {}".format(*roll) for roll in rolls))


@pytest.fixture
def raced(sled, run, log, chat):
    append(log, chat("<Marshal> !register Tam sled pace 1") + chat.opening('sled "Ice Cup"'))
    append(log, dice(chat, "Wren 3/6, Tam 4/6") + chat("<Wren> !mush"))
    append(log, dice(chat, "Wren 9/10, Tam 6/6"))
    run("import", log, "--host", "Marshal")
    assert result(run) == [("Wren", 1), ("Tam", 2)]


def result(run):
    return [
        (it["racer"], it["place"]) for it in run("races", 1, "--json").json["races"][0]["results"]
    ]


def test_a_host_who_draws_quickly_is_asked_nothing(sled, run, log, chat, league):
    sled.write_text('finish = 3\nrolls = "draw"')
    append(log, chat.opening("sled") + dice(chat, "Marshal 2/2, Marshal 1/2, Marshal 2/2"))
    report = run("audit", log, "--league", league, "--json").json
    assert (len(report["races"][0]["rulings"]), report["questions"]) == (7, [])


@pytest.mark.parametrize("now", [None, 'roll = "d20"\nrounds = 1', 'based_on = "rat"', "roll ="])
def test_a_race_outlasts_its_file(raced, sled, run, log, league, tmp_path, now):
    sled.write_text(now) if now else sled.unlink()

    run("import", log)
    assert len(run("races", "--json").json["races"]) == 1
    assert "Sled race, length 12" in run("races", 1, "--picture", tmp_path / "race.png").out
    audit = run("audit", log, "--league", league, "--report", tmp_path / "audit.html", "--json")
    assert [it["racer"] for it in audit.json["races"][0]["results"]] == ["Wren", "Tam"]

    run("say", "dq Wren in race 1")
    assert run("standings", "--game", "sled", "--json").json["racers"][0]["name"] == "Tam"
    assert "Ice Cup" in run("sheet", "Tam").out
    assert "champion: Tam" in run("say", "season end").out


def test_a_race_is_ruled_on_again_under_its_own_game(raced, sled, run):
    sled.unlink()
    run("say", "strike line 9")
    run("say", "rolled Wren 8 of 10 after line 8")
    assert result(run) == [("Wren", 1), ("Tam", 1)]


def test_a_log_that_came_before_its_games_file_counts_once_that_is_there(sled, run, log, chat):
    sled.unlink()
    append(log, chat.opening("sled length 5") + dice(chat, "Wren 5/6, Tam 6/6"))
    run("import", log, "--host", "Marshal", fails=None, after_notices=True)
    sled.write_text(SLED)
    run("import", log, "--host", "Marshal")
    assert result(run) == [("Tam", 1), ("Wren", 2)]


def test_it_is_published_and_takes_results_from_a_spreadsheet(raced, run, tmp_path):
    (sheet := tmp_path / "old.csv").write_text("race,racer,place\nOld Cup,Tam,1\nOld Cup,Bo,2\n")
    run("import", sheet, "--game", "sled")
    assert run("standings", "--game", "Sled", "--json").json["racers"][0]["points"] == 43
    assert "They are: snail, rat, car, sled" in run("standings", "--game", "x", fails=True).err
    run("publish", tmp_path / "site")
    assert "Sled race" in (tmp_path / "site" / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("game", "rolls", "options"),
    [
        (SLED, "Wren 1/6, Tam 2/6, " * 4 + "Wren 1/6, Tam 6/6, Wren 6/6, Wren 1/6", ""),
        ('roll = "2d6"\nrounds = 2', "Wren 1/6, Wren 2/6, Tam 6/6, Tam 1/6, " * 2, ""),
        ('roll = "d6"\nrounds = 4\nrolls = "host"', "Marshal 2/6, Marshal 3/6, " * 4, "Wren Tam"),
        (
            'finish = 3\nrolls = "draw"',
            "Marshal 2/2, Marshal 1/2, " * 2 + "Marshal 2/2",
            "Wren Tam",
        ),
    ],
    ids=["plain", "two dice", "host", "draw"],
)
def test_it_is_audited_with_no_commands(sled, run, log, chat, league, game, rolls, options):
    sled.write_text(game)
    append(log, dice(chat, rolls.rstrip(", ")))
    racers = [word for racer in options.split() for word in ("--racer", racer)]
    [race] = run("audit", log, "--league", league, "--race", "sled", *racers, "--json").json[
        "races"
    ]
    assert (race["status"], [it["racer"] for it in race["results"]]) == (
        "finished",
        ["Tam", "Wren"],
    )


def test_an_audit_with_no_game_file_loads_none_of_their_code(log, chat):
    command = [sys.executable, "-v", "-m", "adjudicator", "audit", append(log, chat.race())]
    loaded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "import 'adjudicator.games.snail'" in loaded
    assert not re.search(r"import 'adjudicator.games.(own|house)", loaded)


@pytest.mark.parametrize(
    "now",
    [None, SLED.replace("mush", "dash"), "roll =", 'based_on = "rat"'],
    ids=["gone", "renamed", "broken", "another game"],
)
@pytest.mark.parametrize("call", ["<Wren> !mush", "<Wren> I'll mush", "for Wren mush"])
@pytest.mark.parametrize("command", [("import",), ("watch", "--once")], ids=["import", "watch"])
def test_a_running_race_keeps_its_choices(sled, run, log, chat, league, now, call, command):
    append(log, chat.opening("sled length 6") + dice(chat, "Tam 2/6"))
    run(*command, log, "--host", "Marshal")
    sled.write_text(now) if now else sled.unlink()

    append(log, chat(call)) if call.startswith("<") else run("say", call)
    append(log, dice(chat, "Wren 9/10"))
    run(*command, log)
    append(log, dice(chat, "Tam 6/6"))
    run(*command, log)
    run("import", log)
    assert [race["status"] for race in run("races", "--json").json["races"]] == ["finished"]
    assert result(run) == [("Wren", 1), ("Tam", 2)]
    [audited] = run("audit", log, "--league", league, "--json").json["races"]
    assert [it["racer"] for it in audited["results"]] == ["Wren", "Tam"]


@pytest.mark.parametrize(
    "words", [("say", "race sled"), ("say", "register Tam sled pace 1"), ("simulate", "sled")]
)
def test_a_game_with_a_mistake_is_said_to_have_one(sled, run, words):
    sled.write_text("roll =")
    assert "sled.toml has a mistake" in run(*words, fails=True, after_notices=True).err


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("Tam chocco pace 1", '"chocco" is not a game. They are: snail, rat, car, sled.'),
        ("Wren Ashby Chocco pace -1", '"Chocco" is not a game'),
        ("Tam rta Brie zoomies 4", '"rta" is not a game'),
        ("Tam snail pace 1", "snail has no stats"),
        ("Tam sled grit 1", "A sled racer takes pace"),
    ],
)
def test_registering_for_no_game_says_so(sled, run, typed, told):
    assert told in run("say", f"register {typed}", fails=True).err


@pytest.mark.parametrize(
    ("choice", "rolls", "calls"),
    [
        ('roll = "d10"', "Wren 10/10, Tam 3/6, Wren 4/6, Tam 3/6, Tam 3/6, Tam 3/6", 1),
        ('roll = "d10"', "Wren 4/6, Tam 3/6, Wren 9/10, Tam 3/6, Tam 3/6, Tam 3/6", 1),
        ('roll = "2d4"', "Wren 4/4, Wren 4/4, Tam 6/6, Tam 5/6, Wren 1/4, Wren 4/4, Tam 1/6", 2),
        (
            'roll = "d10"\nuses = 1',
            "Wren 9/10, Tam 3/6, Wren 9/10, Wren 4/6, Tam 6/6, Tam 3/6",
            1,
        ),
    ],
    ids=["first", "later", "two dice", "used up"],
)
def test_an_audit_infers_a_choice_from_its_die(sled, run, log, chat, league, choice, rolls, calls):
    sled.write_text(f'roll = "d6"\nfinish = 12\n[choices.sprint]\n{choice}')
    append(log, dice(chat, rolls))
    [race] = run("audit", log, "--league", league, "--race", "sled", "--json").json["races"]
    assert [(it["racer"], it["place"]) for it in race["results"]] == [("Wren", 1), ("Tam", 2)]
    called = [it["via"] for it in race["rulings"] if "Wren calls sprint" in it["message"]]
    assert called == ["inferred"] * calls


def test_import_says_why_a_race_did_not_open(run, log, chat):
    append(log, chat("<Wren> hello") + chat.opening("sled"))
    out = run("import", log, "--host", "Marshal").out
    assert re.search(r'line \d: .*"sled" is not a game', out)
    assert "Imported 0 races: 0 acts accepted, 4 refused." in out


@pytest.mark.parametrize("is_changed", [True, False])
def test_import_notes_an_older_race_that_a_newer_file_has_ruled(sled, run, tmp_path, is_changed):
    def imported(day, loser):
        race = ["!race sled length 6", "!enter Wren", "!enter Tam", "!start"]
        rolls = logs.roll("Wren", 6, 6), logs.roll("Tam", loser, 6), logs.roll("Tam", 6, 6)
        lines = logs.when(f"{day} 20:00"), *(f"<Marshal> {it}" for it in race), *rolls
        return run("import", logs.minecraft(tmp_path / f"{day}.log", *lines), "--host", "Marshal")

    imported("03-14", 1)
    sled.write_text(SLED.replace("d10", "d12") if is_changed else SLED)
    assert ("race 1 came later and ran under others" in imported("03-07", 2).out) == is_changed
    assert "ran under others" not in imported("03-21", 4).out


def test_a_merge_rules_on_a_late_import_again_under_the_file_that_it_had(sled, club, tmp_path):
    def evening(day, value):
        race = [f'!race sled "On {day}"', "!enter Wren", "!enter Tam", "!start"]
        rolls = logs.roll("Wren", value, 6), logs.roll("Tam", 6, 6), logs.roll("Wren", 6, 6)
        lines = logs.when(f"{day} 20:00"), *(f"<Marshal> {it}" for it in race), *rolls
        return logs.minecraft(tmp_path / day / "latest.log", *lines)

    then, now = 'roll = "d6"\nfinish = 6', 'roll = "d6"\nfinish = 3'
    older, newer = evening("03-07", 4), evening("03-14", 5)
    sled.write_text(then)
    club.take(newer)
    sled.write_text(now)
    assert "import this again with --merge" in club.take(older).out
    wrong = club.races()
    club.take(older, newer, "--merge")
    assert club.races() == wrong

    sled.write_text(then)
    club.take(older)
    assert club.races() == wrong
    club.take(older, "--merge")
    assert [race["course"] for race in club.races()] == [wrong[1]["course"]] * 2
    assert wrong[0]["course"] != wrong[1]["course"]


def test_stats_name_their_game(sled, run):
    assert "next sled race, Wren has pace 2" in run("say", "register Wren sled pace 2").out
    assert "Wren in sled: pace 2" in run("sheet", "Wren").out


def test_the_standings_line_names_its_game_once_there_are_several(raced, run):
    assert "Sled race" not in run("say", "standings", "--json").json["paste"]
    for command in ("race snail", "abandon", "race sled"):
        run("say", command)
    assert "Sled race, " in run("say", "standings", "--json").json["paste"]
