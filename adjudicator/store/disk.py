"""Knows a full disk by its errors, and waits for room."""

import errno
import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

RETRY_SECONDS = 0.5

_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# To SQLite, a quota that is reached is only a write that failed.
_NO_ROOM_FOR_SQLITE = {
    "SQLITE_FULL",
    "SQLITE_IOERR_WRITE",
    "SQLITE_IOERR_SHMOPEN",
    "SQLITE_IOERR_SHMSIZE",
}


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
