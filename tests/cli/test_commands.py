import io
import json
import sys

import pytest

from tests.support import FIXTURES, append, places, table


def test_the_demo_plays_a_season_and_leaves_no_league(run, league):
    out = run("demo").out
    assert "The Safety Snail is out" in out
    assert out.count("391 E.S.\n  After") == 3
    assert not league.exists()


def test_an_audit_says_whom_it_took_for_the_host_and_changes_nothing(run, league):
    out = run("audit", FIXTURES / "logs" / "snail.log", "--league", league).out
    assert "taken as its host: Marshal." in out
    assert "line 81    G2   Typed imitation" in out
    assert not league.exists()


def test_empty_settings_are_the_defaults_and_draw_no_comment(run, league):
    league.mkdir()
    (league / "league.toml").touch()
    assert run("audit", FIXTURES / "logs" / "snail.log", "--league", league, "--json").err == ""


def test_an_audit_with_a_league_uses_its_set_up_and_corrections(run, league, log, chat):
    run("say", '!alias Wren = "Wren Ashby"')
    settings = league / "league.toml"
    settings.write_text(settings.read_text().replace("[25, 18", "[99, 18"))
    append(log, chat("<Marshal> !race snail", "<Wren> !join", "<Tam> !join"))
    for command, then in (
        ("!start", chat.rolls(("Wren Ashby", 12))),
        ("!skip Tam", chat.rolls(("Wren", 12))),
    ):
        run("watch", log, "--host", "Marshal", "--once")
        run("say", command)
        append(log, then)
    run("watch", "--once")
    run("say", "!finish")
    settings.write_text(settings.read_text().replace("[99, 18", "[25, 18"))

    report = run("audit", log, "--league", league, "--json").json
    assert report["refused"] == []
    assert report["races"][0]["results"] == run("races", "--json").json["races"][0]["results"]
    assert report["races"][0]["results"][0]["points"] == 99
    assert run("audit", log, "--json").json["races"][0]["status"] == "open"


def test_a_whole_race_can_be_run_from_the_terminal(run):
    for command in ("!race snail", "enter Wren", "enter Tam", "start", "rolled Tam 20 of 20"):
        run("say", command)
    assert "d20 to move" in run("races", "1").out
    assert "Refused (not-due)" in run("say", "skip", "Tam").out
    run("say", "finish")
    assert places(run("races", "--json").json) == [[("Tam", 1), ("Wren", 2)]]


@pytest.mark.parametrize("text", ["!jion", "hello", "!race snail length 1", "!join"])
def test_a_malformed_command_is_bad_input_and_is_not_recorded(run, text):
    run("say", "!race snail")
    run("say", "!abandon")
    run("say", text, fails=True)
    assert len(run("races", "1", "--json").json["races"][0]["rulings"]) == 2
    assert len(run("races", "--json").json["races"]) == 1


def test_races_and_seasons_are_found_by_name(run, log, chat):
    append(
        log,
        chat.race("Spring GP")
        + chat("<Marshal> !season Two")
        + chat.race("Autumn GP", "Tam", "Wren"),
    )
    run("import", log, "--host", "Marshal")
    assert "line 5     S3   Wren rolls 20" in run("races", "spring").out
    assert "1 (Spring GP, " in run("races", "GP", fails=True).err
    assert table(run("standings", "--json").json["racers"])[0] == (1, "Tam", 25)
    assert table(run("standings", "--season", "season 1", "--json").json["racers"])[0][1] == "Wren"
    assert '"Two"' in run("standings", "--season", "Three", fails=True).err


def test_check_says_what_was_read_and_what_nearly_was_but_shows_no_chatter(run, log, chat):
    near = (
        "Tam threw 3 on a d20",
        "<Tam> !jion",
        "<Tam> swordfish",
        "[Tam -> me] swordfish threw 1 d2",
    )
    out = run("check", append(log, chat.opening() + chat.rolls(("Wren", 12)) + chat(*near))).out
    assert "Minecraft client log" in out
    assert "Rolls: 1 roleplay" in out
    assert "line 6: A line looks like a roll" in out
    assert '["{name} threw {value} on a d{sides}"]' in out
    assert "line 7: Is !jion meant to be !join?" in out
    assert "swordfish" not in out


def test_a_first_run_finds_the_log_asks_for_the_host_and_remembers_both(
    run, tmp_path, chat, monkeypatch
):
    assert "usual places" in run("watch", fails=True).err
    log = tmp_path / "home" / ".minecraft" / "logs" / "latest.log"
    log.parent.mkdir(parents=True)
    append(log, "[20:00:00] [Render thread/INFO]: Setting user: Marshal\n" + chat.race("First"))
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n"))
    assert "Wren wins" in run("watch", "--once").out
    append(log, chat.race("Second", "Tam", "Wren"))
    assert "Tam wins" in run("watch", "--once").out


def test_watching_needs_a_host_and_a_log_that_is_one(run, log, chat, league):
    assert "--host" in run("watch", append(log, chat.race()), fails=True).err
    log.write_bytes(b"\x89PNG\0\0")
    assert "binary" in run("watch", log, "--host", "Marshal", fails=True).err
    assert not league.exists()


def test_a_mistaken_option_gets_one_line(run):
    assert "--jsn" in run("races", "--jsn", fails=True).err


def test_a_command_comes_after_what_a_stopped_watcher_has_not_read(run, log, chat):
    run("watch", append(log, chat.opening()), "--host", "Marshal", "--once")
    append(log, chat.rolls(("Tam", 20)))
    assert "Tam wins" in run("say", "!finish").out


def test_a_bare_season_name_is_the_same_with_or_without_its_full_stop(run):
    run("say", "!season 391 E.S. races 3")
    assert '"391 E.S.", of 3 races' in run("say", "!season 391 E.S.").out


@pytest.mark.parametrize("command", [("import",), ("watch", "--once")])
def test_a_wrong_format_does_not_use_up_the_log(command, run, log, chat):
    arguments = *command, append(log, chat.race()), "--host", "Marshal"
    assert "reads as" in run(*arguments, "--format", "wow", fails=True).err
    wrongly = run(*arguments, "--format", "znc")
    assert "looks like --format minecraft" in wrongly.out + wrongly.err
    run(*arguments)
    assert len(run("races", "--json").json["races"]) == 1


def test_chatter_after_a_command_word_is_not_stored(run, league, log, chat):
    said = ("<Wren> !away SECRET errand", "<Pell> !season SECRET", "<Pell> !join SECRET friends")
    append(log, chat.opening() + chat(*said, "<Pell> !bonus Tam 5 SECRET address"))
    shown = run("watch", log, "--host", "Marshal", "--once", "--json").out
    reasons = [json.loads(line)["reason"] for line in shown.splitlines()[-4:]]
    assert reasons == ["unclear", "not-host", "not-allowed", "not-host"]
    assert "SECRET" not in shown
    assert not any(b"SECRET" in path.read_bytes() for path in league.iterdir())


def test_say_answers_as_the_watcher_does(run, log, chat):
    assert "No race" in run("say", "!status").out
    run("watch", append(log, chat.race() + chat("<Marshal> !race rat")), "--host=Marshal", "--once")
    assert "no results yet" in run("say", "!standings").out
