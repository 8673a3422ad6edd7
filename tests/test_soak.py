"""A short soak, and proof that its verdict can go against the product."""

import sqlite3
import sys
from collections import Counter
from contextlib import closing

import pytest

if sys.platform != "linux":
    pytest.skip("Only Linux can limit another process.", allow_module_level=True)

from scripts.soak.log import season
from scripts.soak.run import Soak
from scripts.soak.verdict import Verdict
from tests.support import append


def test_a_soaked_league_is_identical_to_a_clean_audit(tmp_path):
    soak = Soak(tmp_path, seed=1, kills=10)
    assert soak.run() == []
    assert (soak.tally["kills"], soak.tally["compared races"]) == (10, 3)
    for fault in ("full disks", "tears in a character", "rotations by copying and truncating"):
        assert soak.tally[fault]


def test_the_verdict_notices_what_is_lost_or_changed(tmp_path, league, log, run):
    lines = season(seed=1, races=3)
    run("watch", append(log, b"".join(lines)), "--host", "Marshal", "--once")
    says = {"!penalty Tam 1 soak 1": False, "!penalty Tam 1 soak 2": True}
    run("say", "!penalty Tam 1 soak 1")
    with closing(sqlite3.connect(league / "league.db")) as db, db:
        db.execute("update rulings set who = 'Nobody' where id = 9")
        db.execute("update results set points = 99 where race = 1")
        db.execute("delete from careers where game = 'rat'")
    found = "\n".join(Verdict(tmp_path, lines, Counter()).differences(says, messages=[]))
    for difference in (
        "reported failure, and is stored 1 times",
        "reported success, and is stored 0 times",
        "Row 9 of rulings",
        "of results differs",
        "of careers differs",
        "snail standings differ",
        "The result of Großer Preis 3 was not delivered",
    ):
        assert difference in found
