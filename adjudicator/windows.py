"""What Windows forbids of files, and other systems allow."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

IS_WINDOWS = os.name == "nt"

_TRIES, _PAUSE_SECONDS = 40, 0.05
_DEVICE = re.compile(r"(?:aux|con|conin\$|conout\$|nul|prn|(?:com|lpt)[1-9¹²³]) *(?:\..*)?", re.I)


def patiently(action: Callable[[], T]) -> T:
    """Waits a moment for a file that is in use, by the watcher, a virus scanner or OneDrive.

    A file cannot be replaced or deleted while it is open, or opened while it is being replaced.
    """
    for _ in range(_TRIES if IS_WINDOWS else 0):
        try:
            return action()
        except PermissionError:
            time.sleep(_PAUSE_SECONDS)
    return action()


def delete(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def is_device(file_name: str) -> bool:
    """Such a name means a device in every folder, so that con.toml is the keyboard."""
    return _DEVICE.fullmatch(file_name) is not None
