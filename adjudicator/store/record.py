"""Questions put to the stored league."""

from collections import defaultdict
from datetime import datetime
from typing import Any

import msgspec
from sqlite_utils import Database

from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import Result
from adjudicator.intake.desk import Source
from adjudicator.intake.logbook import LogBook, Mark
from adjudicator.intake.threadbook import Seen, ThreadBook
from adjudicator.referee.acts import Origin
from adjudicator.referee.careers import CareerEntry
from adjudicator.referee.facts import Fact
from adjudicator.referee.league import Past
from adjudicator.referee.race import Race
from adjudicator.referee.replay import replay
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.store import rows
from parsers.threads.posts import Thread

SPREADSHEET = "spreadsheet"
"""The channel of races that have a result and no rulings."""

_LISTED = "races.status != 'skipped'"


class Record(Past):
    def __init__(self, db: Database) -> None:
        self._db = db

    def _value(self, sql: str, *parameters: object) -> Any:
        found = self._db.execute(sql, parameters).fetchone()
        return found[0] if found else None

    def is_empty(self) -> bool:
        return not (self.last_ruling_id() or self.last_race_number())

    def read_all(self) -> None:
        """Decodes every row, so that it raises if any is damaged."""
        for sheet in self._sheets("true"):
            GAMES[sheet.game]
        for row in self._db.query("select *, '' as series from rulings"):
            rows.ruling_from(row)
        for game in GAMES:
            self.career_entries(game)
        for row in self._db.query("select * from posts"):
            rows.post_from(row)
        self.facts(), self.logbook(), self.sources(), self.threadbook()

    def last_race_number(self) -> int:
        return self._value("select max(number) from races") or 0

    def last_ruling_id(self) -> int:
        return self._value("select max(id) from rulings") or 0

    def latest_opening(self) -> Origin | None:
        sql = "select number from races where channel != ? order by opened_at desc limit 1"
        sheet = self.sheet(self._value(sql, SPREADSHEET))
        return sheet.opening if sheet else None

    def latest_channel(self) -> str | None:
        where = f"{_LISTED} and channel != ?"
        sql = f"select channel from races where {where} order by number desc limit 1"
        channel: str | None = self._value(sql, SPREADSHEET)
        return channel

    def latest_game(self) -> str | None:
        sheet = self.latest_sheet("finished")
        return sheet.game if sheet else None

    def seasons(self, game: str | None = None) -> list[str]:
        """Those with a finished race, the latest last."""
        sql = """
            select season from races where status = 'finished' and game = coalesce(?, game)
            group by season order by max(number)
        """
        return [season for (season,) in self._db.execute(sql, [game])]

    # Races

    def _sheets(self, where: str, *parameters: object) -> list[Sheet]:
        entrants = defaultdict(list)
        results = self._db.execute(
            f"""
            select race, racer, place, results.status, points, mount, team, extras
            from races join results on race = number where {where} order by race, position
            """,
            parameters,
        )
        for race, racer, place, status, points, mount, team, extras in results:
            extras = msgspec.json.decode(extras) if extras else {}
            entrants[race].append(Result(racer, place, status, points, mount, team, extras))
        races = self._db.query(f"select * from races where {where} order by number", parameters)
        return [rows.sheet_from(row, entrants[row["number"]]) for row in races]

    def sheets(self) -> list[Sheet]:
        return self._sheets(_LISTED)

    def sheet(self, number: int) -> Sheet | None:
        return next(iter(self._sheets("number = ?", number)), None)

    def latest_sheet(self, status: str | None = None) -> Sheet | None:
        where = f"{_LISTED} and status = coalesce(?, status)"
        sql = f"select number from races where {where} order by number desc limit 1"
        return self.sheet(self._value(sql, status))

    def sheets_of(self, game: str, season: str) -> list[Sheet]:
        return self._sheets("game = ? and season = ?", game, season)

    def races_named(self, game: str, name: str, other_than_log: int | None) -> list[Sheet]:
        where = "name = ? collate nocase and +game = ? and log is not ?"
        return self._sheets(where, name, game, other_than_log)

    def results_named(self, game: str, season: str, name: str) -> list[Sheet]:
        where = "name = ? collate nocase and +game = ? and +season = ?"
        return [s for s in self._sheets(where, name, game, season) if s.status == "finished"]

    def latest_sheet_in(self, channel: str) -> Sheet | None:
        return self.sheet(self._value("select max(number) from races where channel = ?", channel))

    def latest_race(self, channel: str) -> Race | None:
        sheet = self.latest_sheet_in(channel)
        return self.race(sheet) if sheet else None

    def race(self, sheet: Sheet) -> Race | None:
        """None for one that ended under other rules: it is never replayed, so never rewritten."""
        is_outdated = sheet.terms.rules_version != GAMES[sheet.game].rules_version
        if sheet.channel == SPREADSHEET or (is_outdated and not sheet.is_live):
            return None
        return replay(sheet.number, sheet.channel, sheet.terms, self.rulings_in(sheet.number))[0]

    # Rulings

    def _rulings(self, where: str, *parameters: object) -> list[Ruling]:
        sql = f"""
            select rulings.*, series from rulings left join logs on logs.id = log
            where {where} order by rulings.id
        """
        return [rows.ruling_from(row) for row in self._db.query(sql, parameters)]

    def rulings_in(self, race: int) -> list[Ruling]:
        return self._rulings("race = ?", race)

    def throws_of(self, season: str) -> list[Ruling]:
        where = "kind = 'Throw' and race in (select number from races where season = ?)"
        return self._rulings(where, season)

    def rulings_after(self, ruling_id: int) -> list[Ruling]:
        return self._rulings("rulings.id > ?", ruling_id)

    def rulings_around(self, log: int) -> list[Ruling]:
        """Those made on a log's lines or while it was read, and all others of the same races."""
        return self._rulings(
            "log = ? or race in (select race from rulings where log = ?)", log, log
        )

    def paperwork_by(self, who: str, kind: str, other_than_log: int | None) -> list[Ruling]:
        where = "race is null and who = ? and kind = ? and reason is null and log is not ?"
        return self._rulings(where, who, kind, other_than_log)

    # Careers

    def career_entries(self, game: str) -> list[CareerEntry]:
        found = self._db.table("careers").rows_where("game = ?", [game], order_by="number")
        return list(map(rows.career_entry_from, found))

    def last_career_times(self) -> list[tuple[str, str, datetime]]:
        """For each game and racer, when chat last changed their career."""
        sql = """
            select game, racer, max(careers.at) from careers join rulings on rulings.id = entry
            where via = 'chat' and careers.struck_by is null group by game, racer
        """
        found = self._db.execute(sql)
        return [(game, racer, datetime.fromisoformat(at)) for game, racer, at in found]

    # Threads

    def threadbook(self) -> ThreadBook:
        return ThreadBook(
            map(rows.place_from, self._db.query("select * from threads")), self._posts
        )

    def _posts(self, log: int, first: float, last: float) -> list[Seen]:
        sql = "select * from posts where log = ? and id between ? and ? order by id"
        return list(map(rows.post_from, self._db.query(sql, [log, first, last])))

    def changed_posts(self, race: int) -> list[Seen]:
        sql = "select * from posts where race = ? and change != '' order by id"
        return list(map(rows.post_from, self._db.query(sql, [race])))

    def thread_of(self, channel: str) -> Thread | None:
        sql = "select threads.* from threads join logs on logs.id = log where channel = ?"
        return next((rows.place_from(row).thread for row in self._db.query(sql, [channel])), None)

    # What a desk starts from

    def facts(self) -> list[Fact]:
        return [
            msgspec.convert(row, kind)
            for kind, table in rows.FACT_TABLES.items()
            for row in self._db.table(table).rows_where(order_by="rowid")
        ]

    def idle_logs(self) -> list[int]:
        """The logs from which nothing has counted, but for a question."""
        sql = """
            select id from logs where not exists (
                select 1 from rulings where log = logs.id and reason is null and kind != 'Ask'
            )
        """
        return [log for (log,) in self._db.execute(sql)]

    def logbook(self) -> LogBook:
        logs = map(rows.log_from, self._db.table("logs").rows)
        return LogBook(logs, self._marks)

    def _marks(self, log: int) -> list[Mark]:
        sql = (
            "select line, digest, kind = 'Throw' from rulings where log = ? and digest order by id"
        )
        return [Mark(*row) for row in self._db.execute(sql, [log])]

    def sources(self) -> list[Source]:
        return [
            Source(**row | {"archives": msgspec.json.decode(row["archives"])})
            for row in self._db.table("sources").rows
        ]
