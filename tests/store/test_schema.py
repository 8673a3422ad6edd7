import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from adjudicator.store import rows, schema
from tests.support import FIXTURES, contains


@pytest.fixture
def stored(league):
    def stored(version):
        shutil.copytree(FIXTURES / "leagues" / version, league)
        return json.loads((league / "expected.json").read_text())

    return stored


@pytest.mark.parametrize("version", schema.VERSIONS)
def test_a_league_of_each_format_version_opens_whole(version, stored, run):
    for command, expected in stored(version).items():
        assert contains(run(*command.split(), "--json").json, expected), command
    assert "strikes" in run("say", "!undo").out


def test_a_newer_league_is_refused(run, league):
    run("say", "status")
    with closing(sqlite3.connect(league / "league.db")) as db, db:
        db.execute("insert into _sqlite_migrations (migration_set, name) values ('league', 'v99')")
    assert "newer" in run("races", fails=True).err


def test_a_league_is_backed_up_before_it_is_migrated(run, league, monkeypatch):
    run("say", "!race snail Kept")
    later = Migrations("league")
    for migration in schema.migrations.pending(schema.Database(memory=True)):
        later(name=migration.name)(migration.fn)
    later(name="next")(lambda db: db.table("races").add_column("weather"))
    monkeypatch.setattr(schema, "migrations", later)
    last = schema.VERSIONS[-1]
    monkeypatch.setattr(schema, "VERSIONS", (*schema.VERSIONS, "next"))

    assert "Kept" in run("say", "status").out
    with closing(sqlite3.connect(league / f"league.{last}.backup")) as backup:
        assert backup.execute("select name from races").fetchall() == [("Kept",)]


def test_the_world_of_an_entry_in_the_first_format_is_kept(stored, league, run):
    stored("version_1")
    first_join = "(select min(id) from rulings where kind = 'Join')"
    with closing(sqlite3.connect(league / "league.db")) as db, db:
        db.execute(
            f"update rulings set act = json_set(act, '$.world', 'Zalera') where id = {first_join}"
        )
    run("say", "status")
    with closing(sqlite3.connect(league / "league.db")) as db:
        assert db.execute("select world from homes").fetchall() == [("Zalera",)]


def test_a_racer_who_is_renamed_keeps_the_rolls_from_before_the_journal(stored, run):
    stored("version_2")
    racer = run("races", "--json").json["races"][-1]["entrants"][0]
    before = run("say", "--race", "By Post", "status", "--json").json["paste"]
    run("say", "--race", "By Post", "alias", racer, "=", "Renamed")
    after = run("say", "--race", "By Post", "status", "--json").json["paste"]
    assert after == before.replace(racer, "Renamed") != before


def test_every_stored_kind_keeps_its_tag():
    """A class may be renamed, if its `stored_as` keeps the tag that leagues have stored."""
    released = (FIXTURES / "leagues" / "tags.txt").read_text().split()
    assert set(released) <= {*rows.ACTS, *rows.DEEDS}
