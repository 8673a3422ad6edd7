"""A short soak, and proof that its verdict can go against the product."""

import sqlite3
import sys
from collections import Counter
from contextlib import closing

import pytest

if sys.platform != "linux":
    pytest.skip("Only Linux can limit another process.", allow_module_level=True)

from scripts.simulate_posts import discord_export
from scripts.soak import season
from scripts.soak.host import Decision, Ledger
from scripts.soak.process import Broken
from scripts.soak.run import Soak
from scripts.soak.verdict import Verdict
from tests.support import append


def test_a_soaked_league_is_identical_to_a_clean_import(tmp_path):
    soak = Soak(tmp_path, seed=1, kills=8)
    assert soak.run() == []
    assert (soak.tally["kills"], soak.tally["compared races"]) == (8, 4)
    faults = "full disks", "tears in a line", "turns that ran out", "witnesses' logs imported"
    assert all(soak.tally[fault] for fault in (*faults, "restores", "decisions that survived"))


@pytest.fixture
def verdict(tmp_path, league, log, run):
    lines, posts = season.log_lines(seed=1, races=3), season.thread_posts(seed=1, races=3)
    export = append(tmp_path / "track.json", discord_export(posts))
    run("watch", append(log, b"".join(lines)), export, "--host", "Marshal", "--once")
    return Verdict(league, lines, posts, Counter())


def damage(league, *statements):
    with closing(sqlite3.connect(league / "league.db")) as db, db:
        for sql in statements:
            db.execute(sql)


def test_the_verdict_notices_what_is_lost_or_changed(verdict, league, run):
    lost = Decision("penalty Tam 1 in snail soak 1")
    run("say", "penalty Tam 1 in snail soak 2")
    damage(
        league,
        "update rulings set who = 'Nobody' where id = 9",
        "update results set points = 99 where race = 1",
        "delete from careers where game = 'rat'",
    )
    found = "\n".join(verdict.differences(Ledger(Counter([lost]), Counter()), []))
    for difference in (
        f"{lost} was taken, and is lost",
        "is stored, and should not be",
        "of rulings differs",
        "of results differs",
        "of careers differs",
        "snail standings differ",
        "The result of Großer Preis 3 was not delivered",
    ):
        assert difference in found


def test_the_verdict_notices_a_line_that_was_missed(verdict, league):
    damage(league, "delete from entries where id = 20")
    with pytest.raises(Broken, match="The journal differs"):
        list(verdict.differences(Ledger(Counter(), Counter()), []))
