"""A league's folder, and the transactions by which its record grows."""

import errno
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from adjudicator.errors import BadInput
from adjudicator.intake.desk import Desk
from adjudicator.referee.events import Struck
from adjudicator.referee.league import League
from adjudicator.referee.rulings import Ruling
from adjudicator.referee.sheet import Sheet
from adjudicator.settings import file as settings_file
from adjudicator.settings.model import Settings
from adjudicator.store import disk, rows
from adjudicator.store.outbox import Outbox
from adjudicator.store.record import Record
from adjudicator.store.schema import migrate

FILE_NAME = "league.db"

_WAIT_FOR_WRITER_SECONDS = 600


class LeagueFile:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._desk: Desk | None = None
        self._revision = 0
        self.settings = settings
        self.record = Record(db)
        self.outbox = Outbox(db)

    @property
    def is_stale(self) -> bool:
        """Whether another process has written since the desk was laid."""
        return self._stored_revision() != self._revision

    def _stored_revision(self) -> int:
        return int(self._db.execute("select number from revision").fetchone()[0])

    @contextmanager
    def reading(self) -> Iterator[Desk]:
        with self._db.atomic():
            yield self._current_desk()

    @contextmanager
    def writing(self) -> Iterator[Desk]:
        """Rulings and the places read to are committed together, or not at all."""
        self._db.execute("begin immediate")
        changes = self._db.conn.total_changes
        try:
            yield (desk := self._current_desk())
            self.save(desk)
            if self._db.conn.total_changes != changes:
                self._db.execute("update revision set number = number + 1")
                self._revision += 1
            self._db.commit()
        except BaseException:
            self._desk = None
            self._db.rollback()
            raise

    def _current_desk(self) -> Desk:
        if self._desk is None or self.is_stale:
            record = self.record
            league = League(self.settings, record, record.facts())
            self._desk = Desk(league, record.logbook(), record.sources(), record.threadbook())
            self._revision = self._stored_revision()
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
def open_league(folder: Path, settings: Settings) -> Iterator[LeagueFile]:
    """Makes the league on first use."""
    path = folder / FILE_NAME
    with _explained(path):
        folder.mkdir(parents=True, exist_ok=True)
        settings_file.write(folder)
        with closing(sqlite3.connect(path, timeout=_WAIT_FOR_WRITER_SECONDS)) as connection:
            db = Database(connection, execute_plugins=False)
            migrate(db, path, back_up=True)
            db.enable_wal()
            # A power cut may lose the last commits, but their lines are then simply read again.
            db.execute("pragma synchronous = normal")
            yield LeagueFile(db, settings)


@contextmanager
def open_copy(folder: Path, settings: Settings) -> Iterator[LeagueFile]:
    """The league in memory, so that not even a migration touches its file."""
    path = folder / FILE_NAME
    with _explained(path), Database(memory=True, execute_plugins=False) as db:
        if path.exists():
            with closing(sqlite3.connect(path)) as connection:
                connection.backup(db.conn)
        migrate(db, path, back_up=False)
        yield LeagueFile(db, settings)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        if disk.is_full(error):
            raise OSError(errno.ENOSPC, "the disk is full, or takes no more writes", path) from None
        raise BadInput(f"{path}: the league cannot be read or written ({error}).") from None
