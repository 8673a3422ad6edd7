"""A `!takeback` takes back whatever a host has just done."""

import pytest

from adjudicator.saying import what_undo_takes_back
from adjudicator.settings.model import Settings
from adjudicator.store.league_file import open_league
from tests.record.logs import (
    drag_race,
    drivers,
    long_race,
    minecraft,
    opening,
    pits,
    roll,
    sprint,
    when,
)

FINISHED = [*sprint("Old", "Bo", "Kit"), *long_race("Cup", "Wren", "Tam")]
UNSTARTED = [*FINISHED, *opening('snail "Next" length 9', "Wren", "Tam")[:-1]]
RUNNING = [*UNSTARTED, "<Marshal> !start", roll("Wren", 12)]
ASKED = [*RUNNING, roll("Tam_7", 9)]
DOUBLED = [*RUNNING, roll("Tam", 9), when("20:01:03"), roll("Tam", 4)]

ACTS = [
    (RUNNING, "skip Tam", "the skip for Tam"),
    (RUNNING, "away Tam", "the away for Tam"),
    ([*RUNNING, "<Wren> !away"], "back Wren", "the back for Wren"),
    (RUNNING, "rolled Tam 14 of 20", "Tam's 14"),
    (RUNNING, "for Tam retire", "the retire for Tam"),
    (RUNNING, "move Tam +2 wind", "the move for Tam"),
    (RUNNING, "dq Tam", "the dq for Tam"),
    (RUNNING, "enter Jo", "the join for Jo"),
    (UNSTARTED, "enter Jo", "the join for Jo"),
    (UNSTARTED, "for Jo join", "the join for Jo"),
    (UNSTARTED, "start", "the !start"),
    (RUNNING, "finish", "the !finish"),
    (RUNNING, "abandon", "the !abandon"),
    (RUNNING, "strike 32", "the correction"),
    (FINISHED, "void a test", "the !void"),
    (FINISHED, "result Tam, Wren because I say so", "the !result"),
    (RUNNING, "dq Bo in race 1", "the dq for Bo"),
    (FINISHED, "penalty Wren 5 rude", "the penalty for Wren"),
    (RUNNING, "bonus Wren 5 kind", "the bonus for Wren"),
    (FINISHED, "transfer Wren to Reds", "the transfer for Wren"),
    (FINISHED, "alias Bo = Wren", "the !alias"),
    (ASKED, "alias Tam_7 = Tam", "the !alias"),
    ([*FINISHED, "<Marshal> !alias Bo = Wren"], "unalias Bo", "the !unalias"),
    (RUNNING, "rename Wren = Robin", "the !rename"),
    (FINISHED, "season end", "the !season end"),
    (FINISHED, "season Spring", "the !season"),
    ([*drivers("Wren"), *FINISHED], "credits Wren +500 a sponsor", "the change to a car career"),
    (ASKED, "yes", "the yes to question 1"),
    (ASKED, "no", "the no to question 1"),
    (DOUBLED, "yes", "the !yes"),
]


def state(club):
    status = club.run("say", "status", "--json").json
    careers = [it | {"history": 0} for it in club.run("sheet", "Wren", "--json").json["sheets"]]
    table = club.run("standings", "--json").json
    return (
        club.races(),
        table,
        careers,
        status["paste"],
        [q["message"] for q in status["questions"]],
    )


def label(club):
    with open_league(club.folder, Settings({"hosts": ["Marshal"]})) as file:
        return what_undo_takes_back(file)


def say(club, text):
    ruling = club.run("say", text, "--json").json
    assert ruling["accepted"], ruling["message"]
    return ruling["message"]


@pytest.mark.parametrize(("chat", "act", "words"), ACTS, ids=[act for _, act, _ in ACTS])
def test_it_leaves_the_league_as_it_was(club, other_club, tmp_path, chat, act, words):
    club.take(minecraft(tmp_path / "a" / "latest.log", *chat))
    before, next_to_go = state(club), label(club)
    say(club, act)
    assert label(club) == words
    say(club, "takeback")
    assert (state(club), label(club)) == (before, next_to_go)
    say(club, act)

    typed = f"<Marshal> !{act}", "<Marshal> !takeback"
    other_club.take(minecraft(tmp_path / "b" / "latest.log", *chat, *typed))
    assert state(other_club) == before


def test_each_one_goes_further_back_and_an_older_log_changes_none(club, tmp_path):
    club.take(minecraft(tmp_path / "a" / "latest.log", *ASKED))
    for act in ("penalty Wren 5 rude", "skip Tam", "no", "alias Jo_7 = Jo", "penalty Tam 2 late"):
        say(club, act)
    taken_back = []
    while words := label(club):
        taken_back.append(words)
        say(club, "takeback")
    assert taken_back == [
        "the penalty for Tam",
        "the !alias",
        "the no to question 1",
        "the skip for Tam",
        "the penalty for Wren",
        "Wren's 12 (line 32)",
    ]
    older = when("03-01 20:00"), *sprint("Older", "Jo", "Al")
    club.take(minecraft(tmp_path / "b" / "old.log", *older))
    assert club.points() == {"Wren": 25, "Bo": 25, "Jo": 25, "Tam": 18, "Kit": 18, "Al": 18}


@pytest.mark.parametrize("act", ["start", "enter Jo"])
def test_a_command_that_was_given_twice_is_taken_back_at_once(club, tmp_path, act):
    club.take(minecraft(tmp_path / "latest.log", *UNSTARTED))
    before = state(club)
    say(club, act)
    assert "Refused" in club.run("say", act).out
    say(club, "takeback")
    assert state(club) == before


def test_a_roll_that_came_after_a_penalty_goes_first(club, tmp_path):
    chat = *RUNNING, "<Marshal> !penalty Wren 5 rude", roll("Tam", 9)
    club.take(minecraft(tmp_path / "latest.log", *chat))
    assert label(club) == "Tam's 9 (line 34)"


def test_one_that_was_refused_strikes_nothing_when_its_race_is_ruled_on_again(club, tmp_path):
    chat = (
        *drivers("Wren", "Tam"),
        *opening("car track corner 18, corner 18", "Wren", "Tam"),
        "<Wren> !slow",
        "<Marshal> !credits Wren +500 a sponsor",
        "<Marshal> !takeback",
    )
    club.take(minecraft(tmp_path / "latest.log", *chat))
    assert "cannot take back" in club.run("say", "takeback", "--json", fails=None).json["message"]
    say(club, "alias Tam_7 = Tam")
    assert label(club) == "the !alias"
    say(club, "takeback")
    assert "Wren's slow call" in club.run("say", "takeback", "--race", 1).out


def test_taking_back_the_start_lets_in_a_racer_who_was_too_late(club, tmp_path):
    late = "<Jo> !join", "<Marshal> !takeback", "<Marshal> !start", *pits("Jo"), "<Marshal> !finish"
    club.take(minecraft(tmp_path / "latest.log", *opening("snail", "Wren", "Tam"), *late))
    assert sorted(club.finishes()[0]) == ["Jo", "Tam", "Wren"]


def test_a_start_that_is_struck_and_restored_has_the_stats_that_it_had(club, tmp_path):
    club.take(minecraft(tmp_path / "latest.log", *drivers("Wren", "Tam"), *drag_race()))
    before = club.results(), club.garage("Wren")
    (start,) = (it for it in club.rulings(1) if " starts " in it["message"])
    say(club, "register Tam car TamCar accel 1 top 900 corner 4 grip 4 control 5")
    assert "for want of a !start" in say(club, f"strike {start['line']}")
    say(club, "takeback")
    assert (club.results(), club.garage("Wren")) == before


def test_a_roll_that_did_not_enter_its_roller_does_not_when_ruled_on_again(club, tmp_path):
    entries = "<Marshal> !entrants roll", *pits("Bo", "Kit", "Bo_2"), "<Marshal> !no"
    racing = "<Marshal> !start", roll("Bo", 12), roll("Kit", 20), roll("Bo", 3), "<Marshal> !finish"
    club.take(minecraft(tmp_path / "latest.log", "<Marshal> !race snail", *entries, *racing))
    (idle,) = (it for it in club.rulings(1) if "rolls 3" in it["message"])
    say(club, f"strike {idle['line']}")
    assert club.finishes() == [["Kit", "Bo"]]
