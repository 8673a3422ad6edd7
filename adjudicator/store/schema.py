"""The file's format, as migrations. One that has been released is never edited: add another."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database, Migrations

from adjudicator.errors import BadInput

migrations = Migrations("league")


@migrations()
def version_1(db: Database) -> None:
    db.table("logs").create(
        {
            "id": int,
            "name": str,
            "format": str,
            "channel": str,
            "series": str,
            "first_digest": int,
            "offset": int,
            "lines": int,
            "last_digest": int,
            "seal": int,
            "clock": str,
            "written_at": float,
            "torn_digest": int,
            "torn_counted": int,
            "memory": str,
        },
        pk="id",
    )
    db.table("sources").create(
        {"path": str, "channel": str, "archives": str, "log": int},
        pk="path",
        foreign_keys=[("log", "logs", "id")],
    )
    db.table("races").create(
        {
            "number": int,
            "name": str,
            "game": str,
            "season": str,
            "status": str,
            "course": str,
            "division": str,
            "host": str,
            "opened_at": str,
            "switches": str,
            "stats": str,
            "dormant_teams": str,
            "rules_version": int,
            "duplicate_of": int,
            "channel": str,
            "log": int,
            "series": str,
        },
        pk="number",
        foreign_keys=[("log", "logs", "id")],
    )
    db.table("races").create_index(["game", "season"])
    db.table("races").create_index(["channel"])
    db.table("races").create_index(["opened_at"])
    db.execute("create index idx_races_name on races (name collate nocase)")
    db.table("results").create(
        {
            "race": int,
            "position": int,
            "racer": str,
            "place": int,
            "status": str,
            "points": int,
            "mount": str,
            "team": str,
            "extras": str,
        },
        pk=("race", "position"),
        foreign_keys=[("race", "races", "number")],
    )
    db.table("rulings").create(
        {
            "id": int,
            "race": int,
            "at": str,
            "who": str,
            "rule": str,
            "message": str,
            "reason": str,
            "struck_by": int,
            "kind": str,
            "act": str,
            "via": str,
            "log": int,
            "line": int,
            "digest": int,
            "imported": int,
        },
        pk="id",
        foreign_keys=[("race", "races", "number"), ("log", "logs", "id")],
    )
    db.table("rulings").create_index(["race"])
    db.table("rulings").create_index(["log"])
    db.execute("create index idx_rulings_paperwork on rulings (who, kind) where race is null")
    db.table("links").create({"entry": int, "name": str, "player": str})
    db.table("seasons").create({"entry": int, "name": str, "races": int})
    db.table("profiles").create(
        {"entry": int, "game": str, "season": str, "racer": str, "mount": str, "team": str}
    )
    db.table("adjustments").create(
        {
            "entry": int,
            "game": str,
            "season": str,
            "racer": str,
            "team": str,
            "points": int,
            "reason": str,
        }
    )
    db.table("careers").create(
        {
            "game": str,
            "number": int,
            "entry": int,
            "racer": str,
            "at": str,
            "race": int,
            "kind": str,
            "deed": str,
            "struck_by": int,
        },
        pk=("game", "number"),
        foreign_keys=[("entry", "rulings", "id"), ("race", "races", "number")],
    )
    db.table("services").create({"name": str, "posted_to": int}, pk="name")
    db.table("owed_races").create(
        {"service": str, "race": int},
        pk=("service", "race"),
        foreign_keys=[("race", "races", "number")],
    )
    db.table("pauses").create({"destination": str, "until": float}, pk="destination")
    db.table("messages").create(
        {"destination": str, "key": str, "message_id": str, "digest": str, "created": float},
        pk=("destination", "key"),
    )
    db.table("revision").insert({"number": 0})
    db.create_view(
        "finished_results",
        """
        select game, season, division, number as race, name, opened_at,
               place, racer, results.status, points, team, mount, extras
        from races join results on results.race = races.number
        where races.status = 'finished'
        order by number, position
        """,
    )


@migrations()
def version_2(db: Database) -> None:
    db.table("rulings").add_column("link", str, not_null_default="")
    db.table("homes").create({"entry": int, "name": str, "world": str})
    db.execute(
        "insert into homes select min(id), who, json_extract(act, '$.world') as world from rulings "
        "where kind = 'Join' and reason is null and world != '' group by who"
    )
    db.table("accounts").create({"entry": int, "site": str, "id": str, "name": str, "player": str})
    db.table("threads").create(
        {
            "log": int,
            "platform": str,
            "id": str,
            "site": str,
            "first_post": int,
            "last_post": int,
            "first_act": int,
            "page": int,
            "address": str,
            "requests": str,
        },
        pk="log",
        foreign_keys=[("log", "logs", "id")],
    )
    db.table("posts").create(
        {
            "log": int,
            "id": int,
            "line": int,
            "at": str,
            "who": str,
            "race": int,
            "link": str,
            "digest": int,
            "change": str,
            "said": str,
        },
        pk=("log", "id"),
        foreign_keys=[("log", "logs", "id"), ("race", "races", "number")],
    )


@migrations()
def version_3(db: Database) -> None:
    """Adds the journal, with an entry for each act that the league had ruled on."""
    from adjudicator.store import first_journal

    first_journal.add(db)


@migrations()
def version_4(db: Database) -> None:
    """Adds what mending needs: each entry's race, replaced rulings, renames and seasons' ends."""
    db.execute("alter table rulings add replaced_by integer")
    db.execute("alter table races add uncorrected text default '[]'")
    db.execute("alter table races add game_file text default ''")
    db.execute("create index idx_races_game_file on races (game, opening) where game_file != ''")
    db.execute("alter table careers add slot integer")
    db.execute("update careers set slot = number")
    db.execute("alter table entries add race integer")
    db.execute("create temp table made as select entry, max(race) as race from rulings group by 1")
    db.execute("update entries set race = made.race from made where made.entry = id")
    db.execute("drop table made")
    db.execute(
        """
        update entries set race = latest.race from (
            select id, max(race) over (partition by channel, opened) as race from (
                select id, channel, iif(kind = 'Open' and verdict = 'counted', race, null) as race,
                    max(iif(kind = 'Open' and verdict = 'counted', position, 0))
                        over (partition by channel order by position) as opened
                from entries where not same_as
            )
        ) as latest
        where latest.id = entries.id and entries.race is null
            and verdict != 'counted' and via != 'terminal'
        """
    )
    db.execute(
        """
        update entries set more = json_set(more, '$.about', coalesce(
            (select number from races where entry = json_extract(more, '$.about')), -1
        )) where json_extract(more, '$.about')
        """
    )
    # What ended by `!finish` then was placed by distance alone, and is to be replayed so.
    db.execute("update settings set snapshot = json_set(snapshot, '$.early_finish', 'distance')")
    db.execute(
        "update races set switches = json_set(switches, '$.early_finish', 'distance') "
        "where game = 'snail' and status != 'open'"
    )
    db.execute("create index idx_entries_race on entries (race)")
    db.execute("create index idx_entries_terminal on entries (via) where via = 'terminal'")
    db.execute("drop index idx_races_entry")
    db.execute(
        "create table questions (race integer, number integer, position integer, kind text, "
        "state text, who text, origin text, act_kind text, act text, round integer, racers text, "
        "since integer)"
    )
    db.execute("create index idx_questions_race on questions (race)")
    db.execute("create table season_ends (entry integer, name text)")
    db.execute("create table forgotten (salt text, checksum text, size integer, placeholder text)")
    db.execute(
        "create table renames (entry integer, kind text, owner text, name text, new_name text)"
    )


@migrations()
def version_5(db: Database) -> None:
    """Changes no table. Its new kinds of act would look like damage to an older release."""


VERSIONS = ("version_1", "version_2", "version_3", "version_4", "version_5")


def migrate(db: Database, path: Path, *, back_up: bool) -> None:
    """Brings a file up to date, keeping a copy of how it was. Refuses one that is newer."""
    applied = [migration.name for migration in migrations.applied(db)]
    if set(applied) - set(VERSIONS):
        raise BadInput(f"{path}: a newer adjudicator wrote this league. Upgrade to open it.")
    if not migrations.pending(db):
        return
    if applied and back_up:
        with closing(sqlite3.connect(path.with_suffix(f".{applied[-1]}.backup"))) as backup:
            db.conn.backup(backup)
    db.execute("begin immediate")  # Two first runs may get here together.
    migrations.apply(db)
    db.commit()
