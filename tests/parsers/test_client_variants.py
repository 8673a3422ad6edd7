"""Logs from other versions and settings of the programs that we read."""

import re

import pytest

from parsers.chat.speech import ChatContext
from parsers.logs import ffxiv_binary
from parsers.logs.catalogue import named, resembling
from scripts.transcribe import packed
from tests.support import FIXTURES, append, places

CASES = FIXTURES / "cases" / "chat"
LOUNGE = (CASES / "irc-lounge.log").read_text("utf-8")


@pytest.mark.parametrize(
    ("case", "name", "racers"),
    [
        ("irc-lounge.log", "lounge", ("Pemberly", "Quillon")),
        ("xiv-colon-separator", "ffxiv-game", ("Pemberly Ash", "Quillon Reed")),
    ],
)
def test_a_case_is_recognised_and_every_roll_counts(case, name, racers, run):
    (checked,) = run("check", CASES / case, "--json").json["logs"]
    assert (checked["format"], sum(checked["rolls"].values())) == (name, 5)
    report = run("audit", CASES / case, "--json").json
    assert (places(report), report["refused"]) == ([[(racers[0], 1), (racers[1], 2)]], [])


@pytest.mark.parametrize(
    ("name", "stamp", "rename"),
    [
        ("lounge", r"[\1T\2:\3.000Z] ", "*** Pemberly changed nick to Pem"),
        ("irssi", r"\2", "-!- Pemberly is now known as Pem"),
        ("irssi", r"\2:\3", "-!- Pemberly is now known as Pem"),
    ],
)
def test_a_race_and_a_new_nick_are_read_under_other_timestamps(name, stamp, rename, run, log):
    lines = LOUNGE.replace("Pemberly rolled", "Pem rolled").splitlines(keepends=True)
    lines.insert(4, f"[2026-03-02 20:00:22] {rename}\n")
    append(log, re.sub(r"(?m)^\[(\S+) (\d\d:\d\d):(\d\d)\] ", stamp, "".join(lines)))
    assert run("check", log, "--json").json["logs"][0]["format"] == name
    report = run("audit", log, "--json").json
    assert (places(report), report["refused"]) == ([[("Pemberly", 1), ("Quillon", 2)]], [])


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("[2026-03-02T20:00:00.000Z] *** tam (~a@b) joined", "lounge"),
        ("[2026-03-02 20:00:00] * tam (~a@b) join", "lounge"),
        ("[20:00:00] *** Joins: tam (a@b)", "znc"),
        ("[2026-03-02 20:00:00] [main/INFO]: Loading", "minecraft"),
    ],
)
def test_a_log_with_no_speech_yet_is_known_by_its_timestamps(line, name):
    assert resembling(line.encode())[0].name == name


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("[2026-03-02 20:00:00] * tam action waves", "waves"),
        ("[2026-03-02T20:00:00.000Z] * tam action stations", "action stations"),
        ("[2026-03-02T20:00:00.000Z] * tam (a@b) quit", "(a@b) quit"),
    ],
)
def test_only_an_old_lounge_names_the_kind_of_a_line(line, text):
    assert named("lounge").read(line, ChatContext(())).text == text


def test_a_colon_in_the_text_of_an_old_game_file_is_kept():
    entry = "00|2018-03-07T20:15:03|000A|Mira Vale|:) at 8:15: go|"
    (line,) = ffxiv_binary.as_lines(packed([entry], separator=b":"))
    assert line.split(b"|")[3:5] == [b"Mira Vale", b":) at 8:15: go"]


def test_text_with_a_colon_is_no_game_file():
    assert not ffxiv_binary.is_game_log(b"aaaabaaa wrote at 20:15")
