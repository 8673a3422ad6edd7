"""The league's SQLite file, shared with other programs that may lock, copy or replace it.

It has a rollback journal, so it is whole between commits. A reader holds up a commit for as long as
it has the file locked, so anything that reads at length does so from a copy in memory.
"""

import errno
import os
import re
import shutil
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, TypeVar

from sqlite_utils import Database

from adjudicator.errors import BadInput, Stopped
from adjudicator.settings.whole_file import write_whole
from adjudicator.store.damage import Damaged, check, has_record, journals_of
from adjudicator.store.schema import VERSIONS, migrate, migrations
from adjudicator.windows import delete

T = TypeVar("T")

FILE_NAME = "league.db"
RETRY_SECONDS = 0.5

_QUIET_SECONDS = 1.0
_WORTH_COPYING = 20 * 10**6
_PAGES_PER_LOCK = 256
_MAY_BE_DAMAGE = {0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
"""SQLite's codes, with 0 for an error that is not SQLite's."""
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# To SQLite, a quota that is reached is only a write that failed.
_NO_ROOM_FOR_SQLITE = {"SQLITE_FULL", "SQLITE_IOERR_WRITE"}


class _Wait:
    """One wait for another program. After a second it says why, and can be stopped."""

    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
        self._has_spoken = False

    def pause(self, why: str, seconds: float = 0.001) -> None:
        if time.monotonic() > self._quiet_until:
            if not self._has_spoken:
                print(f"Waiting, until Ctrl+C: {why}", file=sys.stderr, flush=True)
            if self._stop.is_set():
                raise Stopped
            self._has_spoken, seconds = True, max(seconds, 0.05)
        time.sleep(seconds)


class Connection(sqlite3.Connection):
    """A connection that waits for locks in Python, since SQLite's own wait ignores Ctrl+C."""

    def __init__(self, path: Path, mode: str, stop: Event | None = None) -> None:
        # SQLite takes the server of a Windows share only as part of the path.
        uri = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
        super().__init__(f"{uri}?mode={mode}", timeout=0, uri=True)
        self._why = f"{path}: another program has the league locked."
        self._stop = stop or Event()

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        wait = _Wait(self._stop)
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY:
                    raise
            wait.pause(self._why)

    def copy_to(self, target: sqlite3.Connection) -> None:
        """Copies a megabyte at a time, and lets a commit in between, after which it starts over."""
        wait = _Wait(self._stop)

        def after_step(status: int, _left: int, _total: int) -> None:
            if status == sqlite3.SQLITE_BUSY:
                wait.pause(self._why)
            elif time.monotonic() > hurry_at and not self.in_transaction:
                # Commits are coming faster than it copies, so it keeps the lock from here on.
                self.execute("begin")
                self.execute("pragma user_version")

        hurry_at = time.monotonic() + _QUIET_SECONDS
        try:
            self.backup(target, pages=_PAGES_PER_LOCK, progress=after_step, sleep=0)
        finally:
            self.rollback()


class LeagueDatabase(Database):
    """A league's database in memory, and the transactions that it shares with one on disk.

    Each commit of `writing` leaves a random stamp in the file's header. A count would not do, as a
    copy of the league that has gone another way may have reached the same one.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection, recursive_triggers=False, execute_plugins=False)
        self._seen: int | None = None

    @property
    def is_stale(self) -> bool:
        """Whether the record may differ from how the last transaction left it."""
        self._follow_file()
        return self._stamp() != self._seen

    @contextmanager
    def reading(self) -> Iterator[bool]:
        """A transaction that reads. It gives whether the record was stale when it began."""
        self._follow_file()
        with self.atomic():
            before, self._seen = self._seen, self._stamp()
            yield self._seen != before

    @contextmanager
    def writing(self) -> Iterator[bool]:
        """A transaction that writes. It gives whether the record was stale when it began."""
        try:
            with self._locked():
                changes, before, self._seen = self.conn.total_changes, self._seen, self._stamp()
                yield self._seen != before
                if self.conn.total_changes != changes:
                    self._seen = self.restamp()
            self.commit()
        except BaseException:
            self._seen = None
            self.rollback()
            raise

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.execute("begin immediate")
        yield

    @contextmanager
    def unless_replaced(self) -> Iterator[None]:
        """Abandons a step that fails because the file was replaced under it, to be taken again."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            is_torn = _code(error) in (*_MAY_BE_DAMAGE, sqlite3.SQLITE_READONLY)
            if not (is_torn and self._is_replaced()):
                raise
            self._seen = None

    def _stamp(self) -> int:
        return int(self.execute("pragma user_version").fetchone()[0])

    def restamp(self) -> int:
        stamp = int.from_bytes(os.urandom(4), signed=True) or 1
        self.execute(f"pragma user_version = {stamp}")
        return stamp

    def _follow_file(self) -> None:
        """Nothing can replace a database in memory."""

    def _is_replaced(self) -> bool:
        return False


class DatabaseFile(LeagueDatabase):
    """A league's database on disk. It is made if need be, and brought up to today's format."""

    def __init__(self, path: Path, stop: Event) -> None:
        super().__init__(sqlite3.connect(":memory:"))
        self.path, self.stop = path, stop
        self._opened: tuple[int, ...] = ()
        if not has_record(path):
            _create(path)
        try:
            self._connect()
        except BaseException:
            self.close()
            raise

    def _disconnect(self) -> None:
        self.close()
        self.conn, self._opened = sqlite3.connect(":memory:"), ()

    def _connect(self) -> None:
        self._disconnect()
        signature = self._signature()
        has_record(self.path)
        with _as_damage(self.path):
            self.conn = Connection(self.path, "rw", self.stop)
            self.execute("pragma journal_mode = delete")
            self.execute("pragma synchronous = full")
            self.execute("pragma cache_spill = off")  # Nothing reaches the file before the commit.
            if (stamp := self._stamp()) != self._seen:
                _upgrade(self, self.path, back_up=True)
            if not stamp:
                self.restamp()
        self._opened = signature

    def _follow_file(self) -> None:
        """Connects anew after any write, since SQLite's cache can outlive the file's contents.

        A file that is not whole is waited for: it is being copied over, or is to be restored.
        """
        if self.conn.in_transaction or not self._is_replaced():
            return
        wait = _Wait(self.stop)
        while True:
            try:
                self._connect()
                return
            except Damaged as damage:
                self._disconnect()  # Or else Windows would not let it be replaced.
                wait.pause(str(damage), 0.1)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Takes the write lock, which a copy or a rename ignores, so it watches for those too."""
        while True:
            self._follow_file()
            self.execute("begin immediate")
            if not self._is_replaced():
                break
            self.rollback()
        try:
            yield
        finally:
            if self._is_replaced():
                raise BadInput(
                    f"{self.path}: it was replaced while in use, so nothing was written."
                )

    def _is_replaced(self) -> bool:
        """Whether it may be: the file has been written to since this connection was made."""
        return self._signature() != self._opened

    def _signature(self) -> tuple[int, ...]:
        try:
            found = self.path.stat()
        except FileNotFoundError:
            return (0,)
        return found.st_ino, found.st_size, found.st_mtime_ns

    def copy(self) -> LeagueDatabase:
        """The league in memory, to read at length."""
        self._follow_file()
        assert isinstance(self.conn, Connection)
        copy = LeagueDatabase(sqlite3.connect(":memory:"))
        self.conn.copy_to(copy.conn)
        return copy


def _create(path: Path) -> None:
    """The file gets its name only when it is whole, so a kill leaves a league or none."""
    draft = path.with_suffix(f".{os.getpid()}.first")
    with _blank(path) as blank:
        blank.restamp()
        write_whole(draft, blank.conn.serialize())
    try:
        path.hardlink_to(draft)  # Unlike a rename, it fails if another first run has won.
    except OSError:
        if not path.exists():  # FAT has no links.
            draft.rename(path)
    finally:
        delete(draft)


def _blank(path: Path) -> LeagueDatabase:
    blank = LeagueDatabase(sqlite3.connect(":memory:"))
    migrate(blank, path, back_up=False)
    return blank


def _upgrade(database: Database, path: Path, *, back_up: bool) -> None:
    if not migrations.applied(database):  # Migrating it would make a fresh league.
        raise Damaged(path)
    migrate(database, path, back_up=back_up)


def copy_of(path: Path) -> LeagueDatabase:
    """A league's file in memory, in today's format. Nothing is written in its folder."""
    if not has_record(path):
        return _blank(path)
    with path.open("rb") as file:
        has_wal = file.read(20)[18:] == b"\2\2"  # Asking SQLite would make files beside it.
    copy = LeagueDatabase(sqlite3.connect(":memory:"))
    with _as_damage(path):
        if has_wal or not _copy_as_it_is(path, copy):
            _copy_recovered(path, copy)
        _upgrade(copy, path, back_up=False)
    return copy


def glance_at(path: Path) -> LeagueDatabase:
    """A league to read for a moment. Copying a large one would hold its lock for longer."""
    if has_record(path) and path.stat().st_size > _WORTH_COPYING and not journals_of(path):
        with path.open("rb") as file, _as_damage(path):
            if file.read(20)[18:] == b"\1\1":
                database = LeagueDatabase(Connection(path, "ro"))
                if [each.name for each in migrations.applied(database)] == list(VERSIONS):
                    return database
                database.close()
    return copy_of(path)


def _copy_as_it_is(path: Path, copy: Database) -> bool:
    """False if a kill has left half a commit, which SQLite would have to write to undo."""
    try:
        with closing(Connection(path, "ro")) as connection:
            connection.copy_to(copy.conn)
    except sqlite3.OperationalError as error:
        if _code(error) != sqlite3.SQLITE_READONLY:
            raise
        return False
    return True


def _copy_recovered(path: Path, copy: Database) -> None:
    with TemporaryDirectory() as scratch:
        for part in (path, *journals_of(path)):
            shutil.copyfile(part, Path(scratch, part.name))
        with closing(Connection(Path(scratch, path.name), "rw")) as connection:
            connection.execute("pragma journal_mode = delete")
            connection.copy_to(copy.conn)


def overwrite(path: Path, new: LeagueDatabase, keep: Callable[[bytes], None]) -> None:
    """Puts a database in place of a league's, whatever its state, after giving `keep` the old one.

    One that SQLite can open is written under its lock, so that no watcher's commit is lost.
    """
    new.restamp()
    try:
        if has_record(path):
            with closing(Connection(path, "rw")) as connection, _as_damage(path):
                connection.execute("pragma journal_mode = delete")
                connection.execute("begin exclusive")
                connection.execute("pragma locking_mode = exclusive")  # Until it is closed.
                connection.commit()
                keep(connection.serialize())
                new.conn.backup(connection)
                return
    except Damaged:
        if path.exists():
            keep(path.read_bytes())
    for journal in journals_of(path):
        delete(journal)
    write_whole(path, new.conn.serialize())


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    """For SQL that any league can answer, so that only the system can be to blame instead."""
    try:
        yield
    except (sqlite3.DatabaseError, ValueError, LookupError) as error:
        if _code(error) in _MAY_BE_DAMAGE:
            raise Damaged(path) from None
        raise


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns a failure of a league's file into one line. Any other is a bug, and is left as one."""
    try:
        yield
    except (BadInput, Stopped, OSError, MemoryError):
        raise
    except Exception as error:
        if is_full(error):
            raise OSError(errno.ENOSPC, "the disk is full, or takes no more writes", path) from None
        if _code(error) in _MAY_BE_DAMAGE:
            with copy_of(path) as copy:
                check(copy, path)
        if _code(error):
            raise BadInput(f"{path}: the league cannot be read or written ({error}).") from None
        raise


def is_full(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorname", None) in _NO_ROOM_FOR_SQLITE
    return isinstance(error, OSError) and error.errno in _NO_ROOM


def when_there_is_room(
    action: Callable[[], T], notify: Callable[[str], None], stopped: Callable[[], bool]
) -> T:
    """Tries again for as long as the disk is full, so a failed `action` must leave no trace."""
    has_waited = False
    while True:
        try:
            result = action()
        except (OSError, sqlite3.Error) as error:
            if not is_full(error) or stopped():
                raise
            if not has_waited:
                notify(
                    "The league's disk is full, or takes no more writes. Free some space, and "
                    "the watcher will carry on by itself from where it was in the log."
                )
            has_waited = True
            time.sleep(RETRY_SECONDS)
        else:
            if has_waited:
                notify("The league's disk has room again.")
            return result
