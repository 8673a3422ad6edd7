"""Backups of a league. Each is a zip file that holds its record, settings and games."""

import re
import sqlite3
import time
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from adjudicator.errors import BadInput
from adjudicator.journal.forgotten import Forgotten
from adjudicator.settings.file import FILE_NAME as SETTINGS_NAME
from adjudicator.settings.file import masked_text
from adjudicator.settings.game_files import FOLDER as GAMES_FOLDER
from adjudicator.settings.game_files import paths_in
from adjudicator.settings.whole_file import replacing, write_whole
from adjudicator.store import database
from adjudicator.store.damage import AUTOMATIC, BY_HAND, Damaged, backups_in, check, has_record
from adjudicator.store.database import FILE_NAME, DatabaseFile, LeagueDatabase
from adjudicator.store.erasure import erase
from adjudicator.store.outbox import Outbox
from adjudicator.store.record import Record
from adjudicator.windows import delete
from parsers.text import decode

KEPT = 5
INTERVAL_SECONDS = 3600

_REPLACED = "replaced"
_TIME = "%Y-%m-%d-%H%M%S"
_SQLITE = b"SQLite format 3"
_HEADER = 30 + len(FILE_NAME)
"""A zip file has the name of its first member at the end of so many bytes."""
_OWN_NAME = re.compile(rf"(?:{AUTOMATIC}|{BY_HAND}|{_REPLACED})-[-\d]+\.zip|league\.\w+\.backup")
_DRAFT = re.compile(r".*\.\d+\.(?:new|first)")
"""What a kill has left of a file that was being written."""
_SETTINGS_FILE = re.compile(rf"{SETTINGS_NAME}|{GAMES_FOLDER}/\w[\w ().-]*")
_SettingsFiles = dict[str, bytes]
"""league.toml and the game files, by their paths in the league's folder."""


def back_up(folder: Path, file: Path | None = None) -> Path:
    """Writes a backup as that file, or in that folder, or in the league's. Gives its path."""
    path, file = folder / FILE_NAME, file or folder
    if not has_record(path):
        raise BadInput(f"{folder}: there is no league here to back up.")
    if file.is_dir():
        file = _new_name(file, BY_HAND)
    elif file.exists() and file.stat().st_size and not _is_backup(file):
        raise BadInput(f"{file}: it is there already, and is no backup. Give another name.")
    with database.explained(path), database.copy_of(path) as copy:
        check(copy, path)
        _write(file, copy.conn.serialize(), folder)
    return file


def what_follows(kept: str) -> str:
    """What a host is told of a restore that has replaced a league."""
    return (
        "The watcher reads any later chat again, but not what was done from race control or the "
        f"terminal since, so check those races. What it replaced is kept in {kept}"
    )


def restore(folder: Path, file: Path) -> Path | None:
    """Puts a backup in the league's place. Gives the file that keeps what it replaced, if any."""
    kept = _new_name(folder, _REPLACED)
    forgotten = _forgotten_in(folder)
    record, settings = _read(file, forgotten)
    with (
        suppress(BadInput, sqlite3.Error),
        database.copy_of(folder / FILE_NAME) as later,
        record.writing(),
    ):
        Outbox(record).owe_edits_since(later)
    with database.explained(folder / FILE_NAME), record:
        folder.mkdir(parents=True, exist_ok=True)
        database.overwrite(folder / FILE_NAME, record, lambda old: _write(kept, old, folder))
    if not kept.exists() and any((folder / name).exists() for name in settings):
        _write(kept, b"", folder)
    for name, content in settings.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_whole(folder / name, content)
    return kept if kept.exists() else None


def all_in(folder: Path) -> list[Path]:
    """The backups that a league has kept in its folder, of every kind."""
    return [path for path in folder.glob("*") if _OWN_NAME.fullmatch(path.name)]


def _forgotten_in(folder: Path) -> Forgotten:
    """Whom a league has forgotten. If it is damaged or missing, its backups say."""
    with suppress(BadInput, sqlite3.Error), database.copy_of(folder / FILE_NAME) as copy:
        return Record(copy).forgotten()
    for backup in backups_in(folder):
        with suppress(BadInput), _read(backup, Forgotten())[0] as copy:
            return Record(copy).forgotten()
    return Forgotten()


def erase_from_all(folder: Path, forgotten: Forgotten) -> list[Path]:
    """Rewrites every backup in a league's folder. Deletes, and gives, those that it cannot read."""
    lost = []
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        if file.parent == folder and _DRAFT.fullmatch(file.name):
            delete(file)
        elif _holds_a_copy(file, folder):
            try:
                record, settings = _read(file, forgotten)
            except FileNotFoundError:  # A watcher has made a newer one.
                continue
            except BadInput:
                delete(file)
                lost.append(file)
            else:
                with record:
                    whole = record.conn.serialize()
                if _is_bare(file):
                    write_whole(file, whole)
                else:
                    _pack(file, whole, settings)
    return lost


class AutomaticBackups:
    """The few backups that a league keeps in its own folder without being asked."""

    def __init__(self, file: DatabaseFile) -> None:
        self._file, self._folder = file, file.path.parent
        self._is_new = Record(file).is_empty()
        latest = backups_in(self._folder, (AUTOMATIC,))[:1]
        self._made = latest[0].stat().st_mtime if latest else 0.0

    def after_commit(self) -> None:
        """Makes the first one. A new league has only just been written, so it needs no check."""
        if self._is_new and not Record(self._file).is_empty():
            self._is_new = False
            self._make(checked=bool(backups_in(self._folder)))

    def when_due(self) -> None:
        """Makes one if the league has changed, and the last is old. Raises Damaged if it is."""
        if abs(time.time() - self._made) < INTERVAL_SECONDS or self._is_new:
            return
        with suppress(FileNotFoundError):  # It is being replaced.
            if self._file.path.stat().st_mtime > self._made:
                self._make(checked=True)

    def _make(self, *, checked: bool) -> None:
        self._made = time.time()
        # A disk with no room for a backup may still have room for the race.
        with self._file.copy() as copy, suppress(OSError):
            if checked:
                check(copy, self._file.path)
            _write(_new_name(self._folder, AUTOMATIC), copy.conn.serialize(), self._folder)
            for old in backups_in(self._folder, (AUTOMATIC,))[KEPT:]:
                old.unlink()


def _new_name(folder: Path, kind: str) -> Path:
    now = datetime.now(UTC)
    names = (folder / f"{kind}-{now + timedelta(seconds=n):{_TIME}}.zip" for n in count())
    return next(name for name in names if not name.exists())


def _write(file: Path, record: bytes, folder: Path) -> None:
    paths = (path for path in (folder / SETTINGS_NAME, *paths_in(folder)) if path.is_file())
    settings = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    _pack(file, record, settings)


def _pack(file: Path, record: bytes, settings: _SettingsFiles) -> None:
    """Nothing is compressed, since that would take longer than an import."""
    with replacing(file) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(FILE_NAME, record)
        for name, content in settings.items():
            archive.writestr(name, content)


def _is_backup(file: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return FILE_NAME in archive.namelist()
    return False


def _is_bare(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(_SQLITE)) == _SQLITE


def _holds_a_copy(file: Path, folder: Path) -> bool:
    """Whether a file is a backup of this league's, damaged or not, or a copy of its record."""
    if file.name == FILE_NAME or (file.parent != folder and file.with_name(FILE_NAME).exists()):
        return False
    with suppress(FileNotFoundError), file.open("rb") as opened:
        start = opened.read(_HEADER)
        is_bare = start.startswith(_SQLITE) and file.name.startswith("league")
        is_zip = start.startswith(b"PK") and start.endswith(FILE_NAME.encode())
        return is_bare or is_zip or bool(_OWN_NAME.fullmatch(file.name)) or _is_backup(file)
    return False


def _read(file: Path, forgotten: Forgotten) -> tuple[LeagueDatabase, _SettingsFiles]:
    """The record and settings of a backup, without the names that are forgotten.

    A bare copy of a league's file has only a record.
    """
    is_bare = _is_bare(file)
    refusal = BadInput(f"{file}: this is not a backup of a league, or it is damaged.")
    with TemporaryDirectory() as scratch:
        path, settings = file if is_bare else Path(scratch, FILE_NAME), {}
        try:
            if not is_bare:
                with zipfile.ZipFile(file) as archive:
                    archive.extract(FILE_NAME, scratch)
                    names = filter(_SETTINGS_FILE.fullmatch, archive.namelist())
                    settings = {name: archive.read(name) for name in names}
        except Exception as error:  # A flipped byte can raise nearly anything.
            raise (error if database.is_full(error) else refusal) from None
        try:
            check(record := database.copy_of(path), path)
        except Damaged:
            raise refusal from None
        except BadInput as newer:
            raise BadInput(str(newer).replace(str(path), str(file))) from None
    if forgotten.names:
        with record.writing():
            erase(record, forgotten.names)
        record.execute("vacuum")
        if text := decode(settings.get(SETTINGS_NAME, b"")):
            settings[SETTINGS_NAME] = masked_text(text, forgotten.masked).encode()
    return record, settings
