"""Replaces a file so that a kill, a full disk or a power cut leaves either the old or the new."""

import os
import stat
from functools import partial
from pathlib import Path


def write_whole(path: Path, text: str, *, mode: int | None = None) -> None:
    """With no `mode`, the file keeps the one that it has."""
    target = path.resolve()  # A link stays a link.
    if mode is None:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666
    draft = target.with_suffix(f".{os.getpid()}.new")  # Two commands may be writing at once.
    try:
        with open(draft, "w", encoding="utf-8", opener=partial(os.open, mode=mode)) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
