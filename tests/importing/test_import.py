import gzip
import os
from datetime import datetime

import pytest

from tests.support import FIXTURES, Chat, append, places, table

SNAILS = (FIXTURES / "logs" / "snail.log").read_bytes()
WREN_WINS = [("Wren", 1), ("Tam", 2)]


@pytest.fixture
def add(run, tmp_path):
    def add(name, content, *options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        return run("import", append(path, content), "--host", "Marshal", *options)

    return add


def names(run):
    return [(race["name"], race["status"]) for race in run("races", "--json").json["races"]]


def test_a_log_counts_once_under_any_name_length_or_compression(add, run):
    add("first.log", SNAILS)
    before = run("races", "2", "--json").json["races"][0]["rulings"]
    for copy in (SNAILS, gzip.compress(SNAILS), SNAILS[:9000], SNAILS.replace(b"\n", b"\r\n")):
        assert "Nothing new" in add("first.log", copy).out
    assert len(names(run)) == 4
    assert run("races", "2", "--json").json["races"][0]["rulings"] == before


@pytest.mark.parametrize("cut", [700, 5003, 9000, 20011, SNAILS.index(b"\n", 3000), 38000])
def test_a_longer_copy_adds_only_its_new_lines(add, run, cut):
    add("short.log", SNAILS[:cut])
    add("long.log", SNAILS)
    whole = run("audit", FIXTURES / "logs" / "snail.log", "--json").json
    assert places(run("races", "--json").json) == places(whole)


def test_different_logs_may_share_all_but_a_name(add, run):
    padding = Chat()(*["<Pell> lol"] * 200)
    for name in ("GP 1", "GP 2"):
        add("latest.log", padding + Chat().race(name) + padding)
    assert names(run) == [("GP 1", "finished"), ("GP 2", "finished")]


def test_logs_that_share_an_opening_are_both_read_whole(add, run):
    add("a.log", Chat().race("Cup", "Wren", "Bo"))
    add("b.log", Chat().race("Cup", "Tam", "Bo"))
    assert [race[0] for race in places(run("races", "--json").json)] == [("Wren", 1), ("Tam", 1)]


@pytest.mark.parametrize("name", ['"Cup"', ""])
def test_a_second_persons_log_of_a_race_counts_once(add, run, name):
    def witness(hour):
        chat = Chat(datetime(2026, 3, 7, hour))
        race = chat.opening(f"snail {name}") + chat.rolls(("Wren", 20))
        return race + chat("<Marshal> !finish", "<Marshal> !penalty Tam 3 rude")

    add("mine/latest.log", witness(20))
    assert "Nothing new" in add("theirs/latest.log", witness(14)).out
    assert table(run("standings", "--json").json["racers"]) == [(1, "Wren", 25), (2, "Tam", 15)]


def test_a_second_persons_log_finishes_a_race_that_the_first_left_unfinished(add, run):
    add("mine.log", Chat().opening())
    add("theirs.log", Chat(datetime(2026, 3, 7, 22)).race())
    assert names(run) == [("Cup", "finished")]


def test_a_race_runs_on_across_a_folders_files_oldest_first(run, log, chat):
    append(log.with_name("2026-03-07-9.log.gz"), gzip.compress(chat.opening().encode()))
    append(log.with_name("2026-03-07-10.log.gz"), gzip.compress(chat.rolls(("Wren", 20)).encode()))
    append(log, chat("<Marshal> !race snail", "<Marshal> !finish"))
    os.utime(log, (chat.at.timestamp(),) * 2)
    append(log.with_name("debug.log"), chat.race("Repeated"))
    run("import", log.parent, "--host", "Marshal")
    assert places(run("races", "--json").json) == [WREN_WINS]


def test_an_unfinished_race_does_not_swallow_an_unrelated_log(add, run):
    add("a.log", Chat().opening('snail "Stalled"'))
    add("b.log", Chat(datetime(2026, 3, 7, 9)).race("Whole"))
    assert names(run) == [("Whole", "finished"), ("Stalled", "running")]


def test_an_old_season_disturbs_neither_todays_race_nor_its_table(add, run, chat):
    add("today.log", chat.race("Today") + chat.opening('snail "Live"'))
    add("2020-01-01-1.log", Chat().race("Long ago", "Tam", "Wren"), "--season", "2020")
    assert names(run) == [("Long ago", "finished"), ("Today", "finished"), ("Live", "running")]
    assert run("standings", "--json").json["racers"][0]["name"] == "Wren"
    assert run("standings", "--season", "2020", "--json").json["racers"][0]["name"] == "Tam"
    assert "abandons Live" in run("say", "!abandon").out


def test_a_changed_setting_never_rewrites_a_stored_race(add, run, league, chat):
    add("a.log", chat.race())
    settings = league / "league.toml"
    settings.write_text(settings.read_text().replace("[25, 18", "[99, 18"))
    run("say", "!undo")
    run("say", "!finish")
    assert run("standings", "--json").json["racers"][0]["points"] == 25


def test_chatter_and_private_messages_are_never_stored(add, league, chat):
    secrets = ("<Wren> swordfish", "Tam whispers to you: !pit swordfish", "<Wren> !swordfish")
    forgery = "<Tam> swordfish Tam has rolled 20 out of 20"
    add("a.log", chat.opening() + chat(*secrets, forgery, "Wren eats a swordfish."))
    assert not any(b"swordfish" in path.read_bytes() for path in league.iterdir())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (b"Dear diary,\nit rained.\n", "not known"),
        (SNAILS.replace(b"\n", b"\r"), "CR alone"),
        (gzip.compress(SNAILS * 40)[:-200], "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_leaves_the_league_unchanged(add, run, tmp_path, chat, league, content, cause):
    add("a.log", chat.race("Stored"))
    before = {path.name: path.read_bytes() for path in league.iterdir()}
    good, bad = append(tmp_path / "good.log", chat.race("New")), tmp_path / "2030-01-01-1.log.gz"
    if content is not None:
        append(bad, content)
    for command in ("import", "audit"):
        error = run(command, good, bad, "--host", "Other", fails=True).err
        assert bad.name in error
        assert cause in error
    assert {path.name: path.read_bytes() for path in league.iterdir()} == before


def test_an_import_needs_a_host_and_remembers_it(run, log, chat, league):
    assert "--host" in run("import", append(log, chat.race()), fails=True).err
    assert not league.exists()
    run("import", log, "--host", "marshal")
    run("import", append(log, chat.race("Second")))
    assert len(names(run)) == 2


def test_a_friends_log_of_the_evening_adds_only_what_the_hosts_lacks(add, run):
    def evening(hour):
        chat = Chat(datetime(2026, 3, 7, hour))
        return chat.race("GP") + chat.opening('snail "B"'), chat

    add("host.log", evening(20)[0])
    start, chat = evening(21)
    add("friend.log", start + chat.rolls(("Tam", 20)) + chat("<Marshal> !finish"))
    assert names(run) == [("GP", "finished"), ("B", "finished")]


def test_a_second_witness_leaves_the_season_and_the_undo_alone(add, run):
    def evening(hour):
        chat = Chat(datetime(2026, 3, 7, hour, hour))
        return chat("<Marshal> !season A") + chat.race()

    add("host.log", evening(20))
    run("say", "!season B")
    add("friend.log", evening(21))
    assert run("standings", "--json").json["season"] == "B"
    assert "strikes" in run("say", "!undo").out


def test_two_peoples_folders_each_keep_their_own_race_across_midnight(run, tmp_path):
    for folder, minute in (("a", 50), ("b", 51)):
        (tmp_path / folder).mkdir()
        chat = Chat(datetime(2026, 3, 7, 23, minute))
        append(tmp_path / folder / "2026-03-07-1.log", chat.opening())
        chat.at = datetime(2026, 3, 8, 0, minute)
        rest = chat.rolls(("Wren", 20)) + chat("<Marshal> !finish")
        append(tmp_path / folder / "2026-03-08-1.log", rest)
    run("import", tmp_path / "a", tmp_path / "b", "--host", "Marshal")
    assert places(run("races", "--json").json) == [WREN_WINS]


def test_importing_the_games_folder_after_watching_it_leaves_today_alone(run, log, chat):
    def race(name, team):
        return chat.race(name).replace("<Wren> !join", f"<Wren> !join {team}")

    old = chat("<Marshal> !season 390") + race("Old", "team Red") + chat.opening()
    append(log.with_name("2026-01-01-1.log"), old)
    append(log, chat("<Marshal> !season 391") + race("New", "team Blue"))
    run("watch", log, "--host", "Marshal", "--once")
    run("import", log.parent)
    append(log, race("Next", ""))
    run("watch", "--once")
    assert table(run("standings", "--json").json["teams"]) == [(1, "Blue", 50)]
    assert table(run("standings", "--season", "390", "--json").json["teams"]) == [(1, "Red", 25)]


def test_the_same_penalty_in_a_later_heat_counts_again(add, run, chat):
    for heat in ("A", "B"):
        add(f"{heat}.log", chat.race(heat) + chat("<Marshal> !penalty Wren 5 late"))
    assert table(run("standings", "--json").json["racers"])[0] == (1, "Wren", 40)


def test_an_import_that_a_wrong_setting_spoils_can_be_tried_again(run, log, chat, league):
    append(log, chat.opening() + chat("Wren threw 20 on a d20", "<Marshal> !finish"))
    assert "Check the --host" in run("import", log, "--host", "Marshall").out
    advice = run("import", log, "--host", "Marshal").out
    (league / "league.toml").write_text(advice[advice.index("roll_wordings") :])
    run("import", log, "--host", "Marshal")
    assert places(run("races", "--json").json) == [WREN_WINS]
