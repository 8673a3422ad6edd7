"""Findings, verdicts, other switches and the server's log."""

import pytest

from tests.support import PIT, append


@pytest.fixture
def race(log, chat):
    """Wren wins on line 10, Bo retires on line 14, and Tam is second on line 16."""
    opening = chat.opening("snail length 2", ("Wren", "Tam", "Bo"))
    first = chat.rolls(("Wren", PIT), ("Tam", PIT), ("Bo", 4))
    second = chat.rolls(("Wren", 15), ("Wren", 12), ("Tam", 5), ("Tam", 5), ("Tam", 12))
    rest = chat("<Bo> !retire", "<Pell> hi") + chat.rolls(("Tam", 12))
    return append(log, opening + first + second + rest)


def test_findings_come_most_serious_first(run, log, chat):
    append(log, chat.opening(racers=("Wren", "Tam", "Bo")))
    append(log, chat.rolls(("Pell", 3), ("Wren", 2), ("Wren", 19)))
    append(log, chat("Tam has rolled 50 out of 100", "<Tam> Tam has rolled 20 out of 20"))
    append(log, chat("<Marshal> !rolled Tam 14 of 20", "<Marshal> !skip Bo"))
    append(log, chat.rolls(("Tam", 3), ("Bo", 3), ("Wren", 3), ("Wren", 18)))
    findings = run("audit", log, "--json").json["findings"]
    assert [(f["kind"], f["who"], f["line"], f["rule"]) for f in findings] == [
        ("typed imitation", "Tam", 10, "G2"),
        ("re-roll", "Wren", 8, "G3"),
        ("wrong die", "Tam", 9, "G2"),
        ("likely double roll", "Wren", 16, "G5"),
        ("missed turn", "Bo", 12, "G10"),
        ("roll entered by a host", "Tam", 11, "G9"),
        ("unverified rolls", "", 7, "G2"),
        ("bystander's roll", "Pell", 6, "G2"),
    ]
    assert {(f["file"], f["time"][11:16]) for f in findings} == {(str(log), "20:00")}


def test_a_skipped_pit_stop_is_found_once(run, log, chat):
    append(log, chat.opening("snail length 10"))
    append(log, chat("Tam has rolled 1 out of 3", "Wren has rolled 20 out of 20"))
    for _ in range(5):
        append(log, chat.rolls(("Wren", 20)) + chat("<Marshal> !skip Tam"))
    findings = run("audit", log, "--json").json["findings"]
    assert [f["who"] for f in findings if f["kind"] == "skipped pit stop"] == ["Wren"]


@pytest.mark.parametrize(
    ("announced", "answer", "line"),
    [
        ("Wren, Tam, Bo dnf", "supported", None),
        ("1st wren; 2nd TAM", "supported", None),
        ("2nd Tam, 1st Wren", "supported", None),
        ("2. Wren, 1. Tam", "contradicted", 10),
        ("Tam", "contradicted", 10),
        ("Wren = Tam", "contradicted", 16),
        ("Wren, Tam, Bo", "contradicted", 14),
        ("Pell", "cannot tell", None),
    ],
)
def test_a_verdict_names_the_first_line_where_they_part(run, race, announced, answer, line):
    verdict = run("audit", race, "--announced", announced, "--json").json["verdict"]
    assert (verdict["answer"], (verdict["parts_at"] or {}).get("line")) == (answer, line)


def test_a_log_that_stops_short_cannot_tell(run, log, chat):
    append(log, chat.opening() + chat.rolls(("Wren", 12)))
    assert run("audit", log, "--announced", "Tam").out.startswith("Verdict: cannot tell")


def test_other_switches_show_how_the_result_differs(run, race):
    (difference,) = run("audit", race, "--set", "points=[3, 1]", "--json").json["what_if"]
    assert difference["changes"][0] == "Wren: 1st (3 points), not 1st (25 points)"


def test_other_switches_show_where_the_dice_stop_fitting(run, log, chat):
    """Wren crashes after a 3 on the shortcut. Under the other switch, she would owe a roll."""
    append(log, chat.opening("snail length 6 shortcut 1-4 in 2"))
    append(log, chat.rolls(("Wren", 12), ("Tam", 5)) + chat("<Wren> !shortcut"))
    append(log, chat.rolls(("Wren", 3), ("Tam", 5), ("Wren", 5), *[("Tam", 5)] * 3))
    (difference,) = run("audit", log, "--set", "shortcut_three=harmless", "--json").json["what_if"]
    assert (difference["differs_from"]["line"], difference["stops_fitting_at"]["line"]) == (8, 12)


ALL_COMMANDS = {6: "Wren 3", 7: "Tam 3", 8: "Bo 20", 9: "Wren d20", 10: "Wren 1 20"}
ALL_COMMANDS |= dict.fromkeys((11, 12, 13, 16), "Tam 20")


@pytest.mark.parametrize(
    ("changes", "exposed"),
    [
        ({}, []),
        ({10: None}, [("Wren", 10)]),
        ({10: "Wren 3"}, [("Wren", 10)]),
        ({6: "Pell 3", 9: None, 10: None}, [("Wren", 6)]),
        (dict.fromkeys((11, 12, 13, 16)), []),
    ],
    ids=["honest", "an emote", "another die", "no command at all", "the server's log ends early"],
)
def test_the_servers_log_exposes_a_roll_with_no_command(run, race, tmp_path, changes, exposed):
    """By the second of each command. The server keeps another time zone."""
    server = tmp_path / "server.log"
    for second, typed in sorted((ALL_COMMANDS | changes).items()):
        if typed:
            command = typed.replace(" ", " issued server command: /roll ", 1)
            append(server, f"[01:00:{second:02}] [Server thread/INFO]: {command}\n")
    for options in (("--server-log", server), (server,)):
        report = run("audit", race, *options, "--announced", "Wren", "--json").json
        found = [f for f in report["findings"] if f["kind"] == "roll with no command"]
        assert [(finding["who"], finding["line"]) for finding in found] == exposed
        assert report["verdict"]["answer"] == ("cannot tell" if exposed else "supported")
