"""Replaces a file so that a kill, a full disk or a power cut leaves either the old or the new."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from adjudicator.windows import patiently


def write_whole(path: Path, content: str | bytes, *, mode: int | None = None) -> None:
    if isinstance(content, str):
        content = content.replace("\n", os.linesep).encode()
    with replacing(path, mode) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """A draft that then takes a file's place. With no `mode`, it keeps the one that it has."""
    target = path.resolve()  # A link stays a link.
    if mode is None and target.exists():
        mode = stat.S_IMODE(target.stat().st_mode)
    opener = partial(os.open, mode=0o666 if mode is None else mode)
    draft = target.with_suffix(f".{os.getpid()}.new")  # Two commands may be writing at once.
    try:
        with open(draft, "wb", opener=opener) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)  # The umask may have taken some of it away.
        patiently(partial(draft.replace, target))
    except OSError as error:
        with suppress(OSError):
            draft.chmod(0o600)  # Windows deletes no file that is read-only.
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
