"""The limits on logs and threads, and the faults that fuzzing found in them."""

import gzip
import sys
from datetime import date, datetime

import pytest

from adjudicator import importing
from adjudicator.audit import replay
from adjudicator.sources import files, finished
from parsers.chat.speech import ChatContext, Conventions
from parsers.logs import ffxiv_binary
from parsers.logs.catalogue import named
from parsers.logs.reader import Reader
from parsers.messages import Roll
from parsers.threads import catalogue
from parsers.threads.posts import MOST_LINES, in_utc
from scripts.simulate_posts import BOTS, Story, discord_export
from scripts.transcribe import packed
from tests.fuzz.samples import heard
from tests.support import append, places

NOW = datetime(2026, 3, 7)
RESULT = [[("Wren", 1), ("Tam", 2)]]


def test_the_tail_of_an_absurd_line_is_no_line_of_its_own(run, log, chat):
    opening = chat.opening() + chat("<Tam> ").rstrip("\n")
    forged = chat.rolls(("Tam", 20))
    ending = chat.rolls(("Wren", 20), ("Tam", 5)) + chat("<Marshal> !finish", "<Tam> !start")
    append(log, opening.ljust(2 * files.BLOCK, "x") + forged + ending)
    report = run("audit", log, "--json").json
    assert places(report) == RESULT
    assert [ruling["line"] for ruling in report["races"][0]["rulings"]][4:7] == [6, 7, 8]


@pytest.mark.parametrize(
    ("limit", "save"),
    [
        ("UNPACKED_LIMIT", lambda race: gzip.compress(race.encode())),
        ("UNPACKED_LIMIT", lambda race: gzip.compress(race.encode("utf-16"))),
        ("GAME_FILE_LIMIT", lambda _: packed(["00|2026-03-07T20:15:03|000A|Mira Vale|hi"] * 9)),
    ],
)
def test_a_log_past_its_size_is_refused(run, log, chat, monkeypatch, limit, save):
    run("audit", append(log, save(chat.race())))
    monkeypatch.setattr(files, limit, 100)
    assert "latest.log: it is over " in run("import", log, "--host", "Marshal", fails=True).err
    assert run("races", "--json").json["races"] == []


def test_a_flood_of_refused_lines_is_refused_and_nothing_is_stored(run, log, chat, monkeypatch):
    monkeypatch.setattr(importing, "REFUSAL_LIMIT", 3)
    monkeypatch.setattr(replay, "REFUSAL_LIMIT", 3)
    run("audit", append(log, chat.opening() + chat(*["<Pell> !finish"] * 3)))
    append(log, chat("<Pell> !finish"))
    error = run("import", log, "--host", "Marshal", fails=True).err
    assert "latest.log: over 3 of its lines are refused, by line 8" in error
    assert run("races", "--json").json["races"] == []


def test_running_out_of_memory_names_the_file(run, tmp_path, monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr(catalogue, "read", exhaust)
    path = append(tmp_path / "track.json", discord_export([]))
    assert "track.json: it is too large for the memory" in run("audit", path, fails=True).err


def test_blank_lines_are_counted_though_not_read():
    reader = Reader(named("znc"), Conventions(), NOW)
    lines = reader.read(b"\r\n" * 500 + b"[20:15:03] <mira> !join\n" + b"\n" * 500)
    assert ([line.number for line in lines], reader.lines) == ([501], 1001)


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31", "2026-13-01"])
def test_a_date_past_belief_gives_way_to_the_files(run, tmp_path, chat, day):
    race = chat.race().replace('"Cup"', "deadline 30d").replace("[20:", f"[{day} 20:")
    for name in ("2026-03-07-1.log", f"{day}-1.log"):
        assert places(run("audit", append(tmp_path / name, race), "--json").json) == RESULT
    assert finished.survey([tmp_path / "2026-03-07-1.log"])[0].first_time.date() == date(2026, 3, 7)


def test_dates_in_no_order_stay_on_the_calendar():
    lines = b"3/7 20:15:05.000  Mira says: a\n3/1 20:15:05.000  Mira says: b\n" * 8100
    *_, last = Reader(named("wow"), Conventions(), NOW).read(lines)
    assert last.at.year == 2999


def test_a_posts_date_past_belief_is_brought_into_range():
    moments = ("0001-01-01T00:00+23:59", "9999-12-31T23:59-23:59")
    assert [in_utc(datetime.fromisoformat(moment)).year for moment in moments] == [1970, 2999]


def test_an_absurd_entry_of_the_games_file_is_left_blank():
    entries = [f"00|2026-03-07T20:15:03|000A|Mira Vale|{text}" for text in ("x" * 20_000, "hi")]
    assert [line.split(b"|")[4] for line in ffxiv_binary.as_lines(packed(entries))] == [b"", b"hi"]


@pytest.mark.parametrize("way", ["avrae", "fancydice"])
def test_only_the_top_of_an_absurd_post_is_read(way):
    story = Story(way)
    story.say("Pell", "hi\n" * MOST_LINES + "!join")
    assert [message.text for message in heard(story)] == ["hi"] * MOST_LINES


def test_an_absurd_post_by_a_bot_is_no_roll():
    story = Story()
    story.post(BOTS["avrae"], story.roll("Wren", 20).body.replace("Result", "**: " * 2000))
    assert [message.value for message in heard(story) if isinstance(message, Roll)] == [20]


def test_a_blank_message_out_of_character_is_its_speakers():
    line = "[20:15:03] [Render thread/INFO]: [CHAT] [LOOC] Tam: "
    assert named("minecraft").read(line, ChatContext(())).name == "Tam"


@pytest.mark.skipif(sys.platform != "linux", reason="others have no such names")
def test_a_file_whose_name_cannot_be_stored_is_refused(run, tmp_path, chat):
    path = append(tmp_path / "zo\udceb.log", chat.race())
    assert "zo\\udceb.log" in run("import", path, "--host", "Marshal", fails=True).err
    assert run("races", "--json").json["races"] == []
