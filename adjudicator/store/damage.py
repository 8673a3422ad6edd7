"""How a damaged league is recognised, and what its host is told to restore."""

import errno
from collections import deque
from pathlib import Path

from sqlite_utils import Database

from adjudicator.errors import BadInput
from adjudicator.settings.model import Settings
from adjudicator.store.journal import StoredJournal
from adjudicator.store.record import Record

AUTOMATIC, BY_HAND = "automatic", "backup"
"""The first words of the names of backups in a league's folder. The time follows."""

_PAGE = 4096


class Damaged(BadInput):
    """A league's file that cannot be used. The message names the backup to restore."""

    def __init__(self, path: Path, state: str = "damaged") -> None:
        folder = path.parent
        if backup := next(filter(_is_whole, backups_in(folder)), None):
            remedy = f'To put its latest backup back, run: adjudicator restore "{backup}"'
        else:
            remedy = "Its folder has no backup. If you kept one, run: adjudicator restore FILE"
        super().__init__(f'{path}: the league\'s record is {state}. {remedy} --league "{folder}"')


def backups_in(folder: Path, kinds: tuple[str, ...] = (AUTOMATIC, BY_HAND)) -> list[Path]:
    """The backups in a league's folder, latest first, and then the copies made before upgrades."""
    found = [path for kind in kinds for path in folder.glob(f"{kind}-????-??-??-??????*.zip")]
    found.sort(key=lambda path: path.stem.partition("-")[2], reverse=True)
    before_upgrades = folder.glob("league.version_*.backup") if BY_HAND in kinds else ()
    return [*found, *sorted(before_upgrades, reverse=True)]


def _is_whole(backup: Path) -> bool:
    import zipfile

    if backup.suffix != ".zip":
        return True
    try:
        with zipfile.ZipFile(backup) as archive:
            return archive.testzip() is None
    except Exception:  # A flipped byte can raise nearly anything.
        return False


def has_record(path: Path) -> bool:
    """Whether the league has been made. Raises Damaged if its file has gone, or is cut short."""
    if not path.exists():
        # It is looked for again, since another first run may have made it meanwhile.
        if (backups_in(path.parent) or journals_of(path)) and not path.exists():
            raise Damaged(path, "missing")
        return False
    if not (size := path.stat().st_size):
        raise Damaged(path, "empty")
    # SQLite notices only when a whole page has gone. With a journal, it can mend a torn one.
    if size % _PAGE and not journals_of(path):
        raise Damaged(path)
    return True


def journals_of(path: Path) -> list[Path]:
    """The files that SQLite has beside a database in a commit, or that a kill has left there."""
    beside = (path.with_name(path.name + ending) for ending in ("-journal", "-wal", "-shm"))
    return [journal for journal in beside if journal.exists()]


def check(copy: Database, path: Path) -> None:
    """Raises Damaged unless every page and every row of a copy of that file can be read."""
    try:
        is_sound = copy.execute("pragma integrity_check(1)").fetchone()[0] == "ok"
        for table in copy.tables:
            deque(copy.execute(f'select * from "{table.name}"'), maxlen=0)
        Record(copy).read_all()
        StoredJournal(copy, Settings(), {}).read_all()
    except MemoryError:
        raise OSError(errno.ENOMEM, "there is not enough memory to check it", path) from None
    except Exception:  # A flipped byte can raise nearly anything.
        is_sound = False
    if not is_sound:
        raise Damaged(path)
