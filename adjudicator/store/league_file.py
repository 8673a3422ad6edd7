"""A league's folder, and the transactions by which its record grows."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from adjudicator.sources.desk import Desk
from adjudicator.referee.events import Struck
from adjudicator.league.league import League
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.store import rows
from adjudicator.store.backups import AutomaticBackups
from adjudicator.store.database import FILE_NAME, DatabaseFile, LeagueDatabase, copy_of, explained
from adjudicator.store.outbox import Outbox
from adjudicator.store.record import Record


class LeagueFile:
    def __init__(
        self, db: LeagueDatabase, settings: Settings, backups: AutomaticBackups | None = None
    ) -> None:
        self._db = db
        self._backups = backups
        self._desk: Desk | None = None
        self.settings = settings
        self.record = Record(db)
        self.outbox = Outbox(db)
        self.unless_replaced = db.unless_replaced

    @property
    def is_stale(self) -> bool:
        """Whether another program has changed or replaced the record since the desk was laid."""
        return self._db.is_stale

    @contextmanager
    def reading(self) -> Iterator[Desk]:
        with self._db.reading() as was_stale:
            yield self._current_desk(was_stale)

    @contextmanager
    def writing(self) -> Iterator[Desk]:
        """Rulings and the places read to are committed together, or not at all."""
        with self._db.writing() as was_stale:
            yield (desk := self._current_desk(was_stale))
            self.save(desk)
        if self._backups:
            self._backups.after_commit()

    def back_up_if_due(self) -> None:
        if self._backups:
            self._backups.when_due()

    @contextmanager
    def for_posting(self) -> Iterator[tuple["LeagueFile", Outbox]]:
        """For another thread: a copy to read, which holds up no commit, and the file's outbox."""
        assert isinstance(self._db, DatabaseFile)
        with DatabaseFile(self._db.path, self._db.stop) as own, own.copy() as copy:
            yield LeagueFile(copy, self.settings), Outbox(own)

    def _current_desk(self, was_stale: bool) -> Desk:
        if was_stale or self._desk is None:
            self._desk, record = None, self.record
            league = League(self.settings, record, record.facts())
            self._desk = Desk(league, record.logbook(), record.sources(), record.threadbook())
        self._desk.league.settings = self.settings
        return self._desk

    def forget_misread_logs(self, desk: Desk) -> None:
        """A log from which nothing counted is read again, once it would be read in another way."""
        for log in (desk.logs.logs[log_id] for log_id in self.record.idle_logs()):
            if log.first_digest and log.memory.read_with != self.settings.reading_checksum:
                desk.logs.forget(log.id)

    def save(self, desk: Desk, *, imported: bool = False) -> list[Sheet]:
        """Moves what is new from memory into the open transaction. Gives the races among it."""
        league = desk.league
        self._put("logs", map(rows.log_row, desk.logs.changed.values()))
        self._put(
            "sources",
            (
                rows.row_of(source) | {"archives": rows.to_json(source.archives)}
                for source in desk.changed_sources.values()
            ),
        )
        self._put("threads", map(rows.place_row, desk.threads.changed_places.values()))
        self._put("posts", map(rows.post_row, desk.threads.changed_posts.values()))
        self.put_sheets(sheets := [race.sheet() for race in league.changed_races.values()])
        self._put_rulings(league.new_rulings, imported)
        self._put("careers", map(rows.career_row, league.changed_career_entries))
        for kind, table in rows.FACT_TABLES.items():
            self._put(table, (rows.row_of(f) for f in league.new_facts if type(f) is kind))
        for saved in (
            desk.logs.changed,
            desk.changed_sources,
            desk.threads.changed_places,
            desk.threads.changed_posts,
            league.changed_races,
            league.new_races,
            league.new_rulings,
            league.new_facts,
            league.changed_career_entries,
            league.new_paperwork,
        ):
            saved.clear()
        return sheets

    def _put_rulings(self, rulings: list[Ruling], imported: bool) -> None:
        values = [rows.ruling_values(ruling, imported) for ruling in rulings]
        self._insert("rulings", rows.RULING_COLUMNS.split(), values)
        strikes = (
            (ruling.id, struck_id)
            for ruling in rulings
            if ruling.events and isinstance(struck := ruling.events[0], Struck)
            for struck_id in (struck.target, *struck.later)
        )
        self._db.conn.executemany("update rulings set struck_by = ? where id = ?", strikes)

    def put_sheets(self, sheets: list[Sheet]) -> None:
        self._put("races", map(rows.race_row, sheets))
        numbers = ((sheet.number,) for sheet in sheets)
        self._db.conn.executemany("delete from results where race = ?", numbers)
        self._put("results", (row for sheet in sheets for row in rows.result_rows(sheet)))

    def _put(self, table: str, new_rows: Iterable[rows.Row]) -> None:
        if batch := list(new_rows):
            self._insert(table, batch[0], [tuple(row.values()) for row in batch])

    def _insert(
        self, table: str, columns: Collection[str], values: list[tuple[object, ...]]
    ) -> None:
        """`insert_all` would inspect every value, and take a fifth of an import's time."""
        names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
        sql = f"insert or replace into {table} ({names}) values ({marks})"
        self._db.conn.executemany(sql, values)


@contextmanager
def open_league(
    folder: Path, settings: Settings, stop: Event | None = None
) -> Iterator[LeagueFile]:
    """The league, to change. It is made on first use. Setting `stop` ends a wait for its file."""
    with explained(path := folder / FILE_NAME):
        folder.mkdir(parents=True, exist_ok=True)
        with DatabaseFile(path, stop or Event()) as db:
            settings_file.write(folder)
            backups = AutomaticBackups(db)
            backups.when_due()
            yield LeagueFile(db, settings, backups)
            backups.when_due()


@contextmanager
def open_copy(folder: Path, settings: Settings) -> Iterator[LeagueFile]:
    """The league in memory, so that not even a migration touches its folder."""
    with explained(path := folder / FILE_NAME), copy_of(path) as db:
        yield LeagueFile(db, settings)
