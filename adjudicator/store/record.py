"""What is derived from a league's journal and stored: rulings, races, careers and facts."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from itertools import starmap
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlite_utils import Database

from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GameFiles, game_named, game_of
from adjudicator.games.game import Game
from adjudicator.games.play import Result
from adjudicator.journal.entries import Entry
from adjudicator.journal.forgotten import Forgotten, ForgottenName
from adjudicator.journal.journal import SeenPost
from adjudicator.league.league import CareerEntry, League, Past
from adjudicator.league.players import Fact
from adjudicator.league.questions import Question
from adjudicator.league.seasons import FIRST_SEASON, season_key
from adjudicator.league.standings import Standings, standings
from adjudicator.race.acts import Correction
from adjudicator.race.race import Race
from adjudicator.race.replay import Leg, of_result, replay, replay_in_legs
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import SPREADSHEET, Sheet, called, in_order_run
from adjudicator.settings.model import Settings
from adjudicator.store import rows
from parsers.threads.posts import Thread

_LISTED = "races.status != 'skipped'"
_LATEST = "order by opening desc, number desc limit 1"


class Former(Struct):
    """What the league had said, of the part that it is ruling on again."""

    last_serial: int
    numbers: dict[int, int] = {}
    """Each race's, by the entry that opened it."""
    unopened: set[int] = set()
    """The races that are taken back whole, and not only from part of the way through."""
    verdicts: dict[tuple[int, str], int] = {}
    """Each ruling's serial, by its entry and its words."""
    counted: set[int] = set()
    """The entries that were not refused."""
    finished: list[Sheet] = []
    endings: dict[int, int] = {}
    """By its number, the last entry from chat that counted in each race without naming it."""


class Record(Past):
    """The derived tables of a league's file."""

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
            msgspec.convert(sheet.terms.switches, sheet.played.switches)
        for row in self._db.query("select * from rulings"):
            rows.ruling_from(row)
        for (game,) in self._db.execute("select distinct game from careers").fetchall():
            self.career_entries(game)
        self.facts()
        list(map(rows.question_from, self._db.query("select * from questions")))

    def last_race_number(self) -> int:
        return self._value("select max(number) from races") or 0

    def last_ruling_id(self) -> int:
        return self._value("select max(id) from rulings") or 0

    def last_serial(self) -> int:
        return self._value("select number from last_serial") or 0

    def live_channels(self) -> list[str]:
        sql = "select distinct channel from races where status in ('open', 'running')"
        return [channel for (channel,) in self._db.execute(sql)]

    def latest_channel(self) -> str | None:
        where = f"{_LISTED} and channel != ?"
        sql = f"select channel from races where {where} {_LATEST}"
        channel: str | None = self._value(sql, SPREADSHEET)
        return channel

    def latest_game(self) -> str | None:
        sheet = self.latest_sheet("finished")
        return sheet.game if sheet else None

    def games(self) -> dict[str, Game]:
        sql = "select game, game_file, max(opening) from races where game_file != '' group by game"
        return {name: game_of(name, file) for name, file, _ in self._db.execute(sql)}

    def game_files(self) -> GameFiles:
        """Every version of a game's file that a race has kept."""
        sql = "select distinct game, game_file from races where game_file != '' order by 1, 2"
        return tuple((name, file) for name, file in self._db.execute(sql))

    def next_run(self, sheet: Sheet, last_number: int) -> tuple[int, str] | None:
        """The number and game file of a game's next race with dice, of those up to a number."""
        sql = f"""
            select number, game_file from races
            where opening > ? and +game = ? and +number <= ? and channel != ? and {_LISTED}
            order by opening limit 1
        """
        found = self._db.execute(sql, [sheet.opening, sheet.game, last_number, SPREADSHEET])
        return next(((number, file) for number, file in found.fetchall()), None)

    def has_several_games(self) -> bool:
        return bool(self._value(f"select count(distinct game) > 1 from races where {_LISTED}"))

    def seasons(self, game: str | None = None) -> list[str]:
        """Those with a finished race, the latest last."""
        sql = """
            select season from races where status = 'finished' and game = coalesce(?, game)
            group by season order by max(opening), max(number)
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
        races = self._db.query(
            f"select * from races where {where} order by opening, number", parameters
        )
        return [rows.sheet_from(row, entrants[row["number"]]) for row in races]

    def sheets(self) -> list[Sheet]:
        return self._sheets(_LISTED)

    def sheet(self, number: int) -> Sheet | None:
        return next(iter(self._sheets("number = ?", number)), None)

    def latest_sheet(self, status: str | None = None, channel: str | None = None) -> Sheet | None:
        where = f"{_LISTED} and status = coalesce(?, status) and channel = coalesce(?, channel)"
        sql = f"select number from races where {where} {_LATEST}"
        return self.sheet(self._value(sql, status, channel))

    def sheets_of(self, game: str, season: str) -> list[Sheet]:
        return self._sheets("game = ? and season = ?", game, season)

    def results_named(self, game: str, name: str) -> list[Sheet]:
        where = "name = ? collate nocase and +game = ? and races.status in ('finished', 'void')"
        return self._sheets(where, name, game)

    def latest_race(self, channel: str) -> Race | None:
        sql = f"select number from races where channel = ? and {_LISTED} {_LATEST}"
        sheet = self.sheet(self._value(sql, channel))
        return self.race(sheet) if sheet else None

    def race_numbered(self, number: int) -> Race | None:
        sheet = self.sheet(number) if 0 < number <= self.last_race_number() else None
        return self._replayed(sheet) if sheet and sheet.status != "skipped" else None

    def race(self, sheet: Sheet) -> Race | None:
        """None if it has no dice, or ended under other rules and so is never replayed."""
        return self._replayed(sheet) if _has_dice(sheet) else None

    def race_in_legs(self, sheet: Sheet) -> tuple[Race, list[Leg]] | None:
        if not _has_dice(sheet):
            return None
        rulings = self.rulings_in(sheet.number)
        return replay_in_legs(sheet.number, sheet.channel, sheet.terms, rulings)

    def _replayed(self, sheet: Sheet) -> Race:
        rulings = self.rulings_in(sheet.number)
        if not _has_dice(sheet):
            return of_result(sheet, rulings)
        race = replay(sheet.number, sheet.channel, sheet.terms, rulings)
        race.uncorrected = sheet.uncorrected
        return race

    # Rulings

    def _rulings(self, where: str, *parameters: object) -> list[Ruling]:
        sql = f"select * from rulings where {where} and replaced_by is null order by id"
        found = self._db.execute(sql, parameters)
        found.row_factory = sqlite3.Row  # A dict for each would take longer than the ruling.
        return list(map(rows.ruling_from, found))

    def rulings_in(self, race: int) -> list[Ruling]:
        return self._rulings("race = ?", race)

    def ruling_on(self, entry: Entry) -> Ruling:
        sql = "select * from rulings where id >= ? and entry = ? and via != 'deadline' limit 1"
        return rows.ruling_from(next(self._db.query(sql, [entry.ruling, entry.id])))

    def race_of(self, entry: int) -> int | None:
        number: int | None = self._value(
            "select race from rulings where entry = ? order by id desc limit 1", entry
        )
        return number

    def throws_of(self, season: str) -> list[Ruling]:
        where = "kind = 'Throw' and race in (select number from races where season = ?)"
        return self._rulings(where, season)

    def corrections(self) -> list[Ruling]:
        """Those that stand, but for each `!undo` after which its race simply went on."""
        went_on = """
            select 1 from rulings later where later.race = rulings.race and later.id > rulings.id
            and later.kind in ('Throw', 'Rolled') and later.reason is null
        """
        kinds = [tag for tag, kind in rows.ACTS.items() if issubclass(kind, Correction)]
        where = f"""
            kind in (select value from json_each(?)) and race and reason is null
            and struck_by is null and not (kind = 'Undo' and exists ({went_on}))
        """
        return self._rulings(where, rows.to_json(kinds))

    def has_lasting_news(self, serial: int) -> bool:
        """Whether anything since a serial is more than a step in a race that is under way."""
        sql = """
            select 1 from rulings left join races on number = race
            where serial > ? and reason is null and kind != 'Ask'
            and (race is null or status not in ('open', 'running') or uncorrected != '[]')
        """
        return bool(self._value(f"{sql} limit 1", serial))

    def rulings_since(self, serial: int) -> list[Ruling]:
        return self._rulings("id in (select id from rulings where serial > ?)", serial)

    # Careers, facts and threads

    def career_entries(self, game: str) -> list[CareerEntry]:
        found = self._db.query("select * from careers where game = ? order by number", [game])
        return list(map(rows.career_entry_from, found))

    def questions(self, race: int) -> list[Question]:
        found = self._db.query("select * from questions where race = ? order by rowid", [race])
        return list(map(rows.question_from, found))

    def facts(self) -> list[Fact]:
        return [
            rows.fact_from(row, kind)
            for kind, table in rows.FACT_TABLES.items()
            for row in self._db.query(f"select * from {table} order by rowid")
        ]

    def forgotten(self) -> Forgotten:
        names = [ForgottenName(**row) for row in self._db.query("select * from forgotten")]
        sql = "select ? union select racer from profiles union select player from claims"
        others = self._db.execute(sql, [FIRST_SEASON]) if names else ()
        return Forgotten(names, [name for (name,) in others])

    def changed_posts(self, sheet: Sheet) -> list[SeenPost]:
        sql = """
            select posts.* from posts join (
                select entries.log, min(post) as first, max(post) as last from rulings
                join entries on entries.id = entry where rulings.race = ? and post
                group by entries.log
            ) using (log) where change != '' and acted_in >= first and (acted_in <= last or ?)
            order by id
        """
        return list(map(rows.post_from, self._db.query(sql, [sheet.number, sheet.is_live])))

    def thread_of(self, channel: str) -> Thread | None:
        sql = "select * from logs where channel = ? and thread != 'null'"
        logs = map(rows.log_from, self._db.query(sql, [channel]))
        return next((log.thread.thread for log in logs if log.thread), None)

    # What a user asks for

    def find_race(self, wanted: str) -> Sheet:
        """By its number, its name, or a part of a name that no other has."""
        if wanted.isdecimal() and len(wanted) < 10 and (sheet := self.sheet(int(wanted))):
            return sheet
        found = called(wanted, sheets := self.sheets())
        if not found:
            latest = f"The latest are {_choices(sheets[-5:])}. " * bool(sheets)
            advice = f"{latest}`adjudicator races` lists them."
            raise BadInput(f'The league has no race "{wanted}". {advice}')
        if len(found) > 1:
            choices = _choices(found[-10:])
            raise BadInput(f'Several races match "{wanted}". Give the number of one: {choices}.')
        return found[0]

    def find_standings(
        self,
        league: League,
        game: str | None = None,
        season: str | None = None,
        division: str = "",
    ) -> Standings:
        game = game and game_named(game, league.games, league.settings.game_files).name
        if division:
            games = [game.name for game in league.games.values() if division in game.divisions]
            if not games:
                raise BadInput(f'No game has a "{division}" cup.')
            if game and game not in games:
                raise BadInput(f"{league.games[game].title} has no {division} cup.")
            game = game or games[0]
        sql = f"select game from races where status = 'finished' and season = ? {_LATEST}"
        game = (
            game
            or self._value(sql, league.season)
            or self.latest_game()
            or next(iter(league.games))
        )
        raced = self.seasons(game)
        if season is None:
            # A game that has sat out the others' new season still shows its own last one.
            is_begun = league.season in self.seasons() or league.season == FIRST_SEASON
            sat_out = raced and league.season not in raced and is_begun
            season = self._last_season_of(game) if sat_out else league.season
        known = {
            season_key(name): name
            for name in (*raced, *(s.name for s in league.seasons.known.values()))
        }
        known.setdefault(season_key(league.season), league.season)
        if season_key(season) not in known:
            names = ", ".join(f'"{name}"' for name in known.values())
            raise BadInput(f'The league has no season "{season}". It has {names}.')
        season = known[season_key(season)]
        return standings(league, game, season, self.sheets_of(game, season), division)

    def _last_season_of(self, game: str) -> str:
        finished = self._sheets("game = ? and races.status = 'finished'", game)
        return in_order_run(finished)[-1].terms.season

    # Changing it

    def add(self, league: League) -> list[Sheet]:
        """Takes all that has been ruled, and gives the races among it."""
        db, changes = self._db, league.changes
        sheets = [*changes.results, *(race.sheet() for race in changes.races.values())]
        rows.put(db, "questions", starmap(rows.question_row, league.questions.changes))
        league.questions.changes.clear()
        self._put_sheets(sheets)
        rows.insert(db, "rulings", rows.RULING_COLUMNS, map(rows.ruling_values, changes.rulings))
        if changes.rulings:
            last = max([ruling.serial for ruling in changes.rulings])
            db.execute("update last_serial set number = max(number, ?)", [last])
        amended = ((r.struck_by, r.replaced_by, r.id) for r in changes.amended)
        db.conn.executemany(
            "update rulings set struck_by = ?, replaced_by = ? where id = ?", amended
        )
        rows.put(db, "careers", map(rows.career_row, changes.career_entries))
        for kind, table in rows.FACT_TABLES.items() if changes.facts else ():
            rows.put(db, table, (rows.row_of(fact) for fact in changes.facts if type(fact) is kind))
        self._skip_repeated_results([sheet for sheet in sheets if not sheet.is_live and sheet.name])
        for saved in msgspec.structs.astuple(changes):
            saved.clear()
        return sheets

    def _put_sheets(self, sheets: Sequence[Sheet]) -> None:
        rows.put(self._db, "races", map(rows.race_row, sheets))
        numbers = ((sheet.number,) for sheet in sheets)
        self._db.conn.executemany("delete from results where race = ?", numbers)
        rows.put(self._db, "results", (row for sheet in sheets for row in rows.result_rows(sheet)))

    def _skip_repeated_results(self, sheets: Sequence[Sheet]) -> None:
        """A spreadsheet's race gives way to the logged race that has its name and result."""
        if not (sheets and self._value("select 1 from races where channel = ?", SPREADSHEET)):
            return
        league = League(Settings(), self)
        for game, name in {(sheet.game, sheet.name) for sheet in sheets}:
            alike = self._sheets("name = ? collate nocase and +game = ?", name, game)
            logged = [sheet for sheet in alike if sheet.channel != SPREADSHEET]
            for sheet in (s for s in alike if s.channel == SPREADSHEET and s.status != "void"):
                is_repeat = any(is_same_result(sheet, other, league) for other in logged)
                status = "skipped" if is_repeat else "finished"
                self._db.execute(
                    "update races set status = ? where number = ?", [status, sheet.number]
                )

    def rewind(self, first: int, position: int) -> Former:
        """Takes back every ruling from one on, and all that was derived from them."""
        db, touched = (
            self._db,
            "(opening >= ?1 or number in (select race from rulings where id >= ?1))",
        )
        sheets = self._sheets(f"(entry or uncorrected != '[]') and {touched}", first)
        sql = "select entry, message, serial, reason from rulings where id >= ?"
        told = db.execute(sql, [first]).fetchall()
        former = Former(
            self.last_serial(),
            {sheet.entry: sheet.number for sheet in sheets if sheet.entry},
            {sheet.number for sheet in sheets if sheet.entry and sheet.opening >= first},
            {(entry, message): serial for entry, message, serial, _ in told},
            {entry for entry, *_, reason in told if not reason},
            [s for s in sheets if s.status == "finished" and s.channel != SPREADSHEET],
        )
        last = """
            select race, entry, max(id) from rulings
            where id >= ? and race and via = 'chat' and reason is null and not exists (
                select 1 from entries where id = rulings.entry and json_extract(more, '$.about')
            ) group by race
        """
        former.endings = {race: entry for race, entry, _ in db.execute(last, [first])}
        db.execute("delete from rulings where id >= ?", [first])
        db.execute("delete from questions where position >= ?", [position])
        for table in ("careers", *rows.FACT_TABLES.values()):
            db.execute(f"delete from {table} where entry >= ?", [first])
        db.execute("update careers set struck_by = null where struck_by >= ?", [first])
        gone = [(number,) for number in former.unopened]
        db.conn.executemany("delete from results where race = ?", gone)
        db.conn.executemany("delete from races where number = ?", gone)
        for sheet in (sheet for sheet in sheets if sheet.opening < first or not sheet.entry):
            for column in ("struck_by", "replaced_by"):
                sql = f"update rulings set {column} = null where race = ? and {column} >= ?"
                db.execute(sql, [sheet.number, first])
            race = self._replayed(sheet)
            is_corrected = any(isinstance(ruling.act, Correction) for ruling in race.record)
            self._put_sheets([replace(race.sheet(), uncorrected=sheet.uncorrected * is_corrected)])
        return former


def _choices(sheets: Sequence[Sheet]) -> str:
    return ", ".join(f"{it.number} ({it.title}, {it.opened_at:%Y-%m-%d})" for it in sheets)


def is_same_result(typed: Sheet, other: Sheet, league: League) -> bool:
    """Whether a spreadsheet's race is another race that has its name."""
    if typed.has_own_season and season_key(typed.terms.season) != season_key(other.terms.season):
        return False
    return any(has_had(other, results, league) for results in (typed.entrants, typed.uncorrected))


def has_had(sheet: Sheet, results: Sequence[Result], league: League) -> bool:
    """Whether a result is a race's, or was before the race was corrected."""
    placings = league.players.placings
    own = (placings(each) for each in (sheet.entrants, sheet.uncorrected))
    return any(result.status != "entered" for result in results) and placings(results) in own


def _has_dice(sheet: Sheet) -> bool:
    is_current = sheet.terms.rules_version == sheet.played.rules_version
    return sheet.channel != SPREADSHEET and (is_current or sheet.is_live)
