"""Untidy evenings, typed as roleplayers type, and the questions that they raise."""

import pytest

from tests.record.logs import discord, minecraft, opening, roll, sprint, when
from tests.support import FIXTURES, append, contains

EVENINGS = FIXTURES / "cases" / "evening"
AT_THE_FORK = [
    *opening("snail length 10 shortcut 1-5 in 2", "Wren", "Tam"),
    *(roll("Wren", 12), roll("Tam", 12)),
]
MUSING = "Hm, that gap in the hedge looks awfully friendly."


@pytest.mark.parametrize(
    ("evening", "order", "refused_rolls"),
    [
        ("snails", ["Tam Kortrevich", "Wren Ashby", "Bo Colborn", "Isolde"], ["Guard Piotr"]),
        ("rats", ["Mira Vale", "Oswin Hale", "Pip Tallow"], ["Mira Vale"]),
        ("cars", ["Rook", "Vex"], ["Vex"]),
    ],
)
def test_an_evening_is_the_same_watched_line_by_line_and_loses_no_roll(
    evening, order, refused_rolls, run, club, log
):
    lines = (EVENINGS / f"{evening}.log").read_bytes().splitlines(keepends=True)
    for line in lines:
        club.watch(append(log, line))
    audit = run("audit", log, "--host", "Marshal", "--json").json
    (race,) = audit["races"]

    assert [result["racer"] for result in race["results"]] == order
    assert [
        r["who"] for r in audit["refused"] if b"rolled" in lines[r["line"] - 1]
    ] == refused_rolls
    assert audit["questions"] == []
    assert contains(club.rulings(1), race["rulings"])


def case(run, name):
    return run("audit", EVENINGS / f"{name}.log", "--host", "host", "--json").json


def test_a_stranger_who_could_be_either_entrant_is_taken_for_neither(run, log):
    append(log, b"".join((EVENINGS / "wrong-alias.log").read_bytes().splitlines(True)[:6]))
    audit = run("audit", log, "--host", "host", "--json").json

    (question,) = audit["questions"]
    assert question | {"message": ""} == question | {
        **{"number": 1, "kind": "name", "line": 5, "who": "Bo Colborn", "message": ""}
    }
    assert "Wren_7 or xXBoXx" in question["message"]
    assert "!alias" not in str(audit["refused"])


def test_an_emote_is_a_call_and_a_cheer_is_only_a_question(run):
    audit = case(run, "shortcut-emote")

    assert audit["races"][0]["entrants"] == ["Wren Ashby", "Tam Kort", "Bo Colborn"]
    assert [r["line"] for r in audit["races"][0]["rulings"] if r["rule"] == "S18"] == [8]
    assert [(it["line"], it["who"]) for it in audit["questions"]] == [(10, "Tam Kort")]
    assert "!for NAME shortcut" in str(audit["refused"])


def test_a_host_is_told_how_to_allocate_for_a_player(run):
    audit = case(run, "rat-point")

    assert [r["line"] for r in audit["refused"] if "!for" in r["message"]] == [2]
    assert audit["races"][0]["cup"] == "beginner"


def test_a_snail_that_never_stopped_does_not_win(run):
    assert case(run, "finish-unpitted")["races"][0]["results"][0]["racer"] == "Tam"


def test_a_question_outlasts_a_restart_and_an_older_log_and_keeps_no_speech(club, log, tmp_path):
    club.watch(minecraft(log, *AT_THE_FORK, f"<Wren> {MUSING}", roll("Wren", 19)))
    club.take(
        minecraft(tmp_path / "old" / "a.log", when("03-01 20:00"), *sprint("Old", "Bo", "Kit"))
    )

    said = club.run("say", "yes", "--json").json

    assert [ruling["message"][:47] for ruling in said["changed"]] == [
        "[Confirmed after the roll] Wren takes the short",
        "Wren rolls 19 on the shortcut: two spots, 3 + 2",
    ]
    assert not any(b"hedge" in file.read_bytes() for file in club.folder.iterdir())
    findings = club.run("audit", log, "--json").json["findings"]
    assert [it["line"] for it in findings if it["kind"] == "call confirmed late"] == [8]


def test_a_question_about_a_finished_race_can_be_answered_during_the_next(club, log):
    first = *AT_THE_FORK, f"<Tam> {MUSING}", roll("Wren", 12), "<Marshal> !finish"
    answer = "<Marshal> !yes 1 in race 1"
    club.take(minecraft(log, *first, *opening("snail", "Bo", "Kit"), answer))

    assert club.table() == [("Tam", 25), ("Wren", 18)]


def test_a_call_is_read_inside_a_long_post(run, tmp_path):
    scenery = "The rain has not let up all morning, and the crowd huddles under the awnings. " * 20
    post = f"<Wren> {scenery}Wren would steer her snail into the shortcut. {scenery}"
    export = discord(tmp_path / "track.json", *AT_THE_FORK, post, f"<Tam> {MUSING}")
    audit = run("audit", export, "--host", "marshal", "--json").json

    assert "shortcut" in audit["races"][0]["rulings"][-1]["message"]
    assert [it["who"] for it in audit["questions"]] == audit["races"][0]["entrants"][1:]
    assert "rain" not in str(audit)


def test_a_newcomer_with_a_known_name_is_asked_about(club, log, tmp_path):
    club.take(minecraft(log, *sprint("Cup", "Wren", "Tam")))
    later = when("03-14 20:00"), *opening("snail", "Wren", "Bo")
    club.take(discord(tmp_path / "track.json", *later), host="marshal")

    assert "links two names" in club.run("say", "yes 1 in race 2").out
    assert club.races()[1]["entrants"][0] == "Wren"


def test_a_forgotten_name_leaves_questions_and_commands_given_for_them(club, log):
    lines = "<Marshal> !for wre pit", f"<Wren> {MUSING}", "<Marshal> !strike 6 because Wren lagged"
    club.take(minecraft(log, *AT_THE_FORK, *lines))
    club.run("forget", "Wren", "--yes")
    before = club.rulings(1)
    club.take(
        minecraft(log.parent / "old" / "a.log", when("03-01 20:00"), *sprint("Old", "Bo", "Kit"))
    )

    assert b"wre" not in (club.folder / "league.db").read_bytes().lower()
    assert [r["accepted"] for r in club.rulings(1)] == [r["accepted"] for r in before]


def test_the_emote_of_a_player_who_was_named_only_at_the_terminal_is_heard(club, tmp_path):
    club.watch(log := minecraft(tmp_path / "latest.log", "<Marshal> Evening, all"))
    club.run("say", 'register "Mira Vale" rat Brie plus 1')
    club.watch(minecraft(log, "<Marshal> Evening, all", "Mira Vale puts her point in Guts."))
    assert "Guts 2" in club.run("sheet", "Brie").out


def test_an_import_lists_the_questions_that_nobody_answered(club, tmp_path):
    out = club.take(minecraft(tmp_path / "a.log", *AT_THE_FORK, f"<Wren> {MUSING}")).out
    assert 'shortcut call from Wren? If so, run: adjudicator say --race 1 "yes 1"' in out


def test_a_refusal_names_its_racer(club, tmp_path):
    club.take(minecraft(tmp_path / "a.log", *opening("snail", "Wren", "Tam")[:-1], roll("Tam", 9)))
    assert club.run("races", 1, "--json").json["refused"][0]["message"].startswith("Tam: ")
