"""The main job, with real processes."""

import gzip
import random
from itertools import pairwise

from adjudicator.watch.watcher import Watcher
from scripts.simulate import Simulation
from tests.support import WatchProcess, append, eventually, places, table


def test_a_three_race_season_with_teams(tmp_path, log, chat, run):
    teams = {"Wren": "Red Shells", "Tam": "Red Shells", "Bo": "Slime Trail"}
    with WatchProcess(tmp_path, log, "--host", "Marshal") as watcher:
        append(log, chat('<Marshal> !season "391 E.S." races 3'))
        for first, second, third in (
            ("Wren", "Tam", "Bo"),
            ("Bo", "Wren", "Tam"),
            ("Bo", "Tam", "Wren"),
        ):
            append(log, chat("<Marshal> !race snail length 2"))
            append(log, chat(*(f'<{racer}> !join team "{team}"' for racer, team in teams.items())))
            append(log, chat("<Marshal> !start"))
            for pit, racer in enumerate((first, second, third), 1):
                append(log, chat(f"{racer} has rolled {pit} out of 3"))
            append(log, chat.rolls((first, 20), (second, 20), (third, 20)))
        eventually(lambda: len(watcher.rulings()) == 34)
        assert "another watcher" in run("watch", fails=True).err
        assert [ruling["line"] for ruling in watcher.rulings()] == list(range(1, 35))
        watcher.process.terminate()
        watcher.process.wait()

    standings = run("standings", "--json").json
    assert table(standings["racers"]) == [(1, "Bo", 65), (2, "Wren", 58), (3, "Tam", 51)]
    assert table(standings["teams"]) == [(1, "Red Shells", 109), (2, "Slime Trail", 65)]


def test_kills_tears_and_rotations_lose_nothing_and_count_nothing_twice(tmp_path, log, run):
    chance = random.Random(7)
    text = "".join(f"{line}\n" for line in Simulation(7).season(3)).encode()
    cuts = [0, *sorted(chance.sample(range(len(text)), 39)), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    run("watch", append(log, ""), "--host", "Marshal", "--once")

    for life in range(5):
        with WatchProcess(tmp_path) as watcher:
            for number, piece in enumerate(pieces[8 * life : 8 * life + 8]):
                append(log, piece)
                if number == 3:
                    eventually(watcher.rulings)
        whole, newline, torn = log.read_bytes().rpartition(b"\n")
        append(log.with_name(f"2026-03-07-{life + 1}.log.gz"), gzip.compress(whole + newline))
        log.write_bytes(torn)
    run("watch", "--once")

    clean = run("audit", append(tmp_path / "clean.log", text), "--json").json
    assert places(run("races", "--json").json) == places(clean)
    for race in clean["races"]:
        stored = run("races", race["number"], "--json").json["races"][0]
        assert [r["rule"] for r in stored["rulings"]] == [r["rule"] for r in race["rulings"]]


def test_a_watcher_can_start_while_say_is_catching_up(run, log, chat, monkeypatch):
    run("watch", append(log, chat.opening()), "--host", "Marshal", "--once")
    append(log, chat.rolls(("Wren", 20), ("Tam", 5)))
    catch_up = Watcher.catch_up

    def with_another_starting(watcher):
        monkeypatch.setattr(Watcher, "catch_up", catch_up)
        run("watch", "--once")
        catch_up(watcher)

    monkeypatch.setattr(Watcher, "catch_up", with_another_starting)
    run("say", "!finish")
    (race,) = run("races", 1, "--json").json["races"]
    assert (race["status"], len(race["rulings"])) == ("finished", 7)
