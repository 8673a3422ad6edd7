"""What is particular to each source: names, bots, dates, advice and folders."""

import io
import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from adjudicator.settings.model import Settings
from adjudicator.store.league_file import open_league
from adjudicator.watch.logs import TerminalFollower
from parsers.logs.catalogue import named
from scripts.transcribe import ACT
from tests.support import ADJUDICATOR, append, audited, places

HOST = ("--host", "Marshal Grey")
AT = datetime(2026, 3, 7, 20)


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def act(*texts):
    """From "Name: text" for speech, and "Name 14" for a d20."""
    written = []
    for text in texts:
        name, _, said = text.partition(": ")
        if not said:
            name, value = text.rsplit(" ", 1)
            wording = ACT.own_wording if name == "You" else ACT.wording
            said = wording.format(name=name, value=value, sides=20)
        written.append(
            (ACT.speech if ": " in text else ACT.roll).format(at=AT, name=name, text=said)
        )
    return lines(*written)


def opening(*racers, host="Marshal Grey"):
    return (f"{host}: !race snail", *(f"{racer}: !join" for racer in racers), f"{host}: !start")


def irc(*texts):
    spoken = ("<{}> {}".format(*t.split(": ", 1)) if t[0] != "*" else t for t in texts)
    return lines(*(f"[20:00:00] {text}" for text in spoken))


def gameserv(nick, value):
    return f"GameServ: {nick} rolled 1d20: {value}  <Total: {value}>"


@pytest.fixture
def audit(run, log):
    def audit(text, *options):
        log.write_text(text, "utf-8")
        report = run("audit", log, "--json", *options).json
        winner = next((result["racer"] for result in report["races"][0]["results"]), None)
        return winner, [(each["line"], each["reason"]) for each in report["refused"]]

    return audit


def test_a_short_name_counts_unless_it_could_be_two_racers(audit):
    rolls = ("M. Vale 20", "T. H.Odin 20", "Mira V. 3", "Marshal Grey: !finish")
    text = act(*opening("Mira Vale", "Mona Vale", "Tam Holt"), *rolls)
    assert audit(text, *HOST) == ("Tam Holt", [(6, "unclear")])


def test_namesakes_are_told_apart_by_world_and_never_guessed(audit):
    rolls = ("Mira Vale 20", "Mira ValeTitan 20", "Mira ValeOdin 20", "Mira ValeBalmung 3")
    text = act(*opening("Mira ValeBalmung", "Mira ValeOdin"), *rolls, "Marshal Grey: !finish")
    assert audit(text, *HOST) == ("Mira Vale@Odin", [(5, "unclear"), (6, "not-entered")])


def test_neither_a_short_name_nor_a_namesake_is_the_host(audit):
    text = act(*opening("Marshal Grey", "Tam Holt", host="Marshal GreyOdin"))
    text += act("M. Grey: !finish", "Marshal GreyTitan: !finish")
    assert audit(text, *HOST)[1] == [(5, "not-host"), (6, "not-host")]


def test_you_is_whom_the_log_names_then_me_then_the_host(audit, run, log):
    text = act(*opening("Mira Vale", "Tam Holt", "Marshal Grey"), "You 20", "Marshal Grey: !finish")
    owner = lines(ACT.header.format(at=AT, name="Mira Vale"))
    assert audit(owner + text, "--me", "Tam Holt")[0] == "Mira Vale"
    assert audit(text, "--me", "Tam Holt")[0] == "Tam Holt"
    assert audit(text)[0] == "Marshal Grey"
    for command in ("audit", "import"):
        assert "taken to be Marshal Grey" in run(command, log, *HOST).out


def test_party_dice_count_only_where_the_league_allows(audit, run, log):
    text = act(*opening("Mira Vale", "Tam Holt"), "Tam Holt: Random! (1-20) 20")
    text += act("Marshal Grey: !finish")
    assert audit(text, "--set", "party_dice=true") == ("Tam Holt", [])
    assert audit(text)[1] == [(5, "forged")]
    assert "Use /random" in run("audit", log).out


def test_a_log_with_chat_switched_off_says_so(run, log):
    append(log, "03|2026-03-07T20:00:00.0000000-05:00|40000913|Dummy|0123456789abcdef\n" * 600)
    for command in (["check"], ["audit"], ["import", *HOST], ["watch", "--once", *HOST]):
        outcome = run(*command, log)
        assert "Hide Chat Log" in outcome.out + outcome.err


def test_a_first_run_finds_acts_folder_and_follows_it_from_day_to_day(run, tmp_path, monkeypatch):
    (folder := tmp_path / "home" / "Documents" / "IINACT").mkdir(parents=True)
    append(folder / "Network_27001_20260306.log", act(*opening("Old One", "Old Two")))
    today = folder / "Network_27001_20260307.log"
    append(today, lines(ACT.header.format(at=AT, name="Marshal Grey")))
    append(today, act(*opening("Mira Vale", "Marshal Grey")))
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n"))
    run("watch", "--once")
    append(today, act("Mira Vale 3"))
    append(folder / "Network_27002_20260308.log", act("You 20", "Marshal Grey: !finish"))
    out = run("watch", "--once").out
    assert "Mira Vale rolls 3" in out
    assert places(run("races", "--json").json) == [[("Marshal Grey", 1), ("Mira Vale", 2)]]


def test_chat_pasted_into_the_terminal_counts_once_and_is_not_saved(league):
    first = (*opening("Mira Vale", "Tam Holt"), "Tam Holt: swordfish")
    second = (*first[2:], "Random! Tam Holt rolls a 20 (out of 20).", "Marshal Grey: !finish")
    for paste, ruled in ((first, 4), (second, 2)):
        command = [*ADJUDICATOR, "watch", "-", "--json", *HOST]
        out = subprocess.run(command, input=lines(*paste), capture_output=True, text=True).stdout
        assert [json.loads(line).get("reason") for line in out.splitlines()] == [None] * ruled
    assert not any(b"swordfish" in path.read_bytes() for path in league.iterdir())


def test_the_same_rolls_twice_running_are_no_overlap(run, log):
    rolls = [f"Random! {name} rolls a 12 (out of 20)." for name in ("Mira Vale", "Tam Holt")]
    append(log, lines(*opening("Mira Vale", "Tam Holt"), *rolls, *rolls, *rolls[1:] * 6))
    assert run("check", log, "--json").json["logs"][0]["repeats"] == 0


def test_a_racer_keeps_their_place_under_a_new_nick_and_nobody_takes_the_old(audit):
    renames = ("*** tam is now known as tam_afk", "*** mira is now known as Op")
    text = irc("*** op_ is now known as op", *opening("mira", "tam", host="op"))
    text += irc("*** op is now known as op_afk", *renames, gameserv("tam", 2), "Op: !finish")
    text += irc(gameserv("tam_afk", 20), "op_afk: !finish")
    assert audit(text, "--host", "op") == ("tam", [(9, "not-entered"), (10, "not-host")])


def test_a_player_who_takes_the_bots_nick_is_still_a_player(audit):
    text = irc(*opening("mira", "tam", host="op"), "*** tam is now known as GameServ")
    assert audit(text + irc(gameserv("tam", 20)))[1] == [(6, "forged")]


@pytest.mark.parametrize(
    ("asked", "answers", "unasked"),
    [(".roll", "bot: [dice] {}: ({}) = {}", [(9, "unclear")]), ("@dice", "bot: {3}: {2}", [])],
    ids=["Sopel", "Limnoria"],
)
def test_a_bots_answers_are_paired_with_requests(asked, answers, unasked, audit, run, log):
    text = irc(*opening("mira", "tam", host="op"), f"mira: {asked} 1d1+19", f"tam: {asked} 1d20")
    text += irc(answers.format("1d1+19", 1, 20, "mira"), answers.format("1d20", 19, 19, "tam"))
    text += irc(answers.format("1d20", 20, 20, "mira"), "op: !finish")
    assert audit(text, "--set", "dice_bots=bot") == ("tam", [(7, "wrong-die"), *unasked])
    assert audit(text)[1][:2] == [(7, "unclear"), (8, "unclear")]
    assert 'dice_bots = ["bot"]' in run("check", log).out


def test_a_date_with_no_year_is_counted_back_from_the_files_time(log):
    said = "{} 20:00:00.000  Marshal-MoonGuard says: !{}"
    days = (("12/31", "race snail"), ("12/31", "abandon"), ("1/2", "race snail"))
    append(log, lines(*(said.format(*day) for day in days)))
    os.utime(log, (datetime(2026, 1, 20).timestamp(),) * 2)
    opened = [race.origin.at for race in audited(log).races]
    assert opened == [datetime(2025, 12, 31, 20), datetime(2026, 1, 2, 20)]


def test_irssi_says_when_the_day_changes(log):
    text = ("--- Log opened Sat Mar 07 20:00:00 2026", "--- Day changed Mon Mar 09 2026")
    append(log, lines(*text, "21:30 <@Marshal> !race snail"))
    assert audited(log).races[0].origin.at == datetime(2026, 3, 9, 21, 30)


def test_a_league_describes_its_own_lines(run, log, league):
    said = [f"20:00 | {text.replace(':', ' |')}" for text in opening("Mira", "Tam", host="Op")]
    rolls = ("20:01 | Mira | Mira threw 20 on a d20", "20:01 | Tam threw 20 on a d20")
    append(log, lines(*said, *rolls, "20:02 | Op | !finish"))
    league.mkdir()
    settings = append(league / "league.toml", 'line_shapes = ["{time} | {name}"]\n')
    assert "it has no {text}" in run("check", log, fails=True).err
    settings.write_text('line_shapes = ["{time} | {text}", "{time} | {name} | {text}"]\n')
    out = run("check", log).out
    assert 'Shape "{time} | {text}": 1 line' in out
    assert "{name} threw {value} on a d{sides}" in out
    append(settings, 'roll_wordings = ["{name} threw {value} on a d{sides}"]\n')
    assert "was typed" in run("watch", log, "--host", "Op", "--once").out
    assert places(run("races", "--json").json) == [[("Tam", 1), ("Mira", 2)]]


def test_an_action_cannot_pass_for_taking_a_nick_that_is_in_use(audit):
    actions = (f"* tam is now known as {nick}" for nick in ("op", "mira", "GameServ"))
    text = irc(*opening("mira", "tam", host="op"), *actions, gameserv("mira", 20), "op: !finish")
    assert audit(text, "--host", "op") == ("mira", [])


def test_a_paste_from_further_back_counts_once(run, log):
    chat = [f"Tam Holt: line {number}" for number in range(60)]
    append(log, lines(*chat[10:40], *chat))
    assert run("check", log, "--json").json["logs"][0]["repeats"] == 30


def test_one_channels_dated_log_is_never_left_for_anothers(run, tmp_path):
    append(tmp_path / "#other_20260306.log", irc("op: hello"))
    log = append(tmp_path / "#race_20260307.log", irc(*opening("mira", "tam", host="op")))
    assert f"Following {log}" in run("watch", log, "--host", "op", "--once").err


def test_asking_a_bot_to_roll_is_no_slip_of_a_command(audit):
    asked = (f"tam: !{word} 1d20" for word in ("roll", "dice", "d"))
    text = irc(*opening("mira", "tam", host="op"), *asked, gameserv("tam", 20), "op: !finish")
    assert audit(text) == ("tam", [])


def test_a_spoken_call_is_found_before_a_long_checksum(run, log):
    text = act(*opening("Mira Vale", "Tam Holt"), "Mira Vale 3", "Tam Holt: I'm pitting" + "!" * 30)
    append(log, text.replace("abcdef\n", "abcdef0123456789abcdef\n"))
    assert "line 6" in run("audit", log, "--full").out


def test_private_conversations_in_an_irc_folder_are_not_read(run, log, league):
    append(log.with_name("#race.log"), irc(*opening("mira", "tam", host="op")))
    append(log.with_name("tam.log"), irc("op: !penalty mira 5 swordfish"))
    run("import", log.parent, "--host", "op")
    assert run("watch", log.parent, "--once").out == ""
    assert not any(b"swordfish" in path.read_bytes() for path in league.iterdir())


@pytest.mark.parametrize(
    "said",
    [
        ("tam: .roll 1d20", "tam: @calc 10+10"),
        ("tam: @d 1d20", "bot: tam: Error: that is no command."),
    ],
)
def test_a_bots_answer_to_anything_else_is_no_roll(run, log, said):
    append(log, irc(*opening("mira", "tam", host="op"), *said, "bot: tam: 20"))
    assert "tam rolls" not in run("audit", log, "--full", "--set", "dice_bots=bot").out


@pytest.mark.parametrize(
    "typed",
    [
        "Tam Holt hat mit dem 20-seitigen Würfel eine 20 gewürfelt!",
        "Tam Holt: Random! Tam Holt rolls a 20 (out of 20).",
    ],
)
@pytest.mark.parametrize("label", ["", "[Say]"], ids=["pasted", "XIVLogger"])
def test_an_emote_in_another_clients_language_is_an_imitation(audit, label, typed):
    said = (label + text for text in opening("Mira Vale", "Tam Holt"))
    assert audit(lines(*said, "Random! Mira Vale rolls a 3 (out of 20).", typed))[1] == [
        (6, "forged")
    ]


def test_no_tell_is_offered_as_a_wording(run, log):
    append(log, lines(*opening("Mira Vale"), "Tam Holt (Odin) >> swordfish rolls a 5 out of 20"))
    assert "swordfish" not in run("check", log).out


def test_an_overlap_is_known_after_a_cut_line_or_by_its_clock(run, log):
    chat = [f"Tam Holt: line {number}" for number in range(4)]
    timed = [f"[20:1{number}] {text}" for number, text in enumerate(chat)]
    for text, repeats in ((lines(*chat[:3], "Tam H", *chat), 3), (lines(*timed, *timed[2:]), 2)):
        log.write_text(text)
        assert run("check", log, "--json").json["logs"][0]["repeats"] == repeats


def test_me_names_the_owner_of_an_irc_log(audit):
    text = irc(*opening("mira", "tam", host="op"))
    text += irc("*** Your nick is now afk", gameserv("tam", 20), "afk: !finish")
    assert audit(text, "--host", "op", "--me", "op") == ("tam", [])
    assert audit(text, "--host", "op") == (None, [(7, "not-host")])


def test_a_host_links_the_nicks_of_a_change_that_is_not_followed(audit):
    text = irc(*opening("mira", "tam", host="op"), "* tam is now known as bob", gameserv("bob", 20))
    text += irc("op: !alias bob = tam", gameserv("bob", 3), "op: !finish")
    assert audit(text, "--host", "op") == ("tam", [(8, "not-due")])


def test_the_host_is_told_which_lines_may_have_counted_again(run, log, tmp_path):
    rolls = [f"Random! {name} rolls a 12 (out of 20)." for name in ("Mira Vale", "Tam Holt")]
    append(log, lines(*opening("Mira Vale", "Tam Holt"), *rolls, *rolls))
    for command in (["audit"], ["import"], ["watch", "--once", "--league", tmp_path / "other"]):
        outcome = run(*command, log, *HOST)
        told = " ".join((outcome.out + outcome.err).split())
        assert "line 7 (Mira Vale), line 8 (Tam Holt)" in told


def test_each_paste_into_the_terminal_is_a_known_start(league):
    talk = lines("Marshal Grey: !race snail", "Mira Vale: !join").encode()
    pastes = SimpleNamespace(settled=iter((talk, talk * 2)).__next__)
    follower = TerminalFollower(pastes, named("pasted"), print, Path())
    ruled = []
    with open_league(league, Settings()) as file, file.writing() as journal:
        follower.register(journal, file.settings)
        for _ in range(2):
            assert follower.has_news()
            follower.catch_up(journal)
            ruled.append(len(file.rule(lambda ruling: ruling)))
    assert ruled == [2, 0]
