"""A log on disk, plain or gzipped."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, cast

from adjudicator.errors import BadInput
from parsers import clock
from parsers.formats.base import Format
from parsers.formats.catalogue import recognise, resembles

BLOCK = 256 * 1024
LIVE_NAME = "latest.log"
ARCHIVE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d+)\.log(?:\.gz)?", re.IGNORECASE)

_GZIP = b"\x1f\x8b"
_DATE_IN_NAME = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
# Forge's debug logs repeat the chat of the main one.
_LOG_IN_FOLDER = re.compile(r"(?!debug[-.\d]*log).*\.(?:log|txt)(?:\.\d+)?(?:\.gz)?", re.IGNORECASE)


class LogFile:
    """An open log. Offsets are into its decompressed content."""

    def __init__(self, path: Path, stream: BinaryIO, on_disk: BinaryIO) -> None:
        self.path = path
        self.stream = stream
        self.on_disk = on_disk
        self.modified = os.fstat(on_disk.fileno()).st_mtime
        self.top = len(codecs.BOM_UTF8) if stream.read(3) == codecs.BOM_UTF8 else 0

    def read(self, start: int, end: int) -> bytes:
        with _explained(self.path):
            start = self.stream.seek(max(self.top, start))
            return self.stream.read(max(0, end - start))

    def blocks(self, offset: int = 0) -> Iterator[bytes]:
        """Whole lines, except at the very end, or where one line is longer than a block."""
        with _explained(self.path):
            self.stream.seek(max(self.top, offset))
            while block := self.stream.read(BLOCK):
                yield block if block.endswith(b"\n") else block + self.stream.readline(BLOCK)

    @cached_property
    def opening(self) -> bytes:
        return self.read(0, BLOCK // 4)

    @property
    def series(self) -> str:
        """Files that the game named itself follow one another, if they share a folder."""
        named_by_game = self.path.name == LIVE_NAME or ARCHIVE_NAME.fullmatch(self.path.name)
        return str(self.path.resolve().parent) if named_by_game else ""

    def recognise(self) -> Format | None:
        """None while the log has no line to decide by. Raises BadInput if it is no log at all."""
        if b"\r[" in self.opening and b"\n" not in self.opening:
            raise BadInput(
                f"{self.path}: its lines end in CR alone. Save it with Windows line ends."
            )
        if not resembles(self.opening):
            if b"\0" in self.opening or b"\n" in self.opening.lstrip():
                raise self.not_a_log()
            return None
        return recognise(self.blocks())

    def not_a_log(self) -> BadInput:
        if b"\0" in self.opening:
            return BadInput(f"{self.path}: this is a binary file, not a chat log.")
        if not self.opening.strip():
            return BadInput(f"{self.path}: the file is empty.")
        return BadInput(f"{self.path}: its format is not known. Give a Minecraft log (latest.log).")

    def format_when_finished(self, forced: Format | None) -> Format:
        log_format = forced or self.recognise() or resembles(self.opening)
        if log_format is None or not resembles(self.opening):
            raise self.not_a_log()
        return log_format

    def has_timed_line(self, log_format: Format) -> bool:
        """Whether a whole line with a time is written yet. Until then, the log has no identity."""
        return any(log_format.stamp(line, 0) for line in self.opening.split(b"\n")[:-1])

    def first_time(self, log_format: Format) -> datetime:
        """The date is the line's own, or the one in the name, or counted back from the file's."""
        stamp = clock.first_stamp(log_format, self.opening)
        day = stamp.day or _date_in(self.path.name)
        if day is None:
            self.stream.seek(self.top)
            pieces = iter(partial(self.stream.read, BLOCK), b"")
            day = date.fromtimestamp(self.modified) - clock.midnights(log_format, stamp, pieces)
        return clock.on_day(day, stamp)


@contextmanager
def open_log(path: Path) -> Iterator[LogFile]:
    with _explained(path), path.open("rb") as raw:
        stream = cast(BinaryIO, gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == _GZIP else raw)
        if stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            stream.seek(0)  # Cues search bytes, and need them to be ASCII's.
            stream = io.BytesIO(stream.read().decode("utf-16", "ignore").encode())
        stream.seek(0)
        yield LogFile(path, stream, raw)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadInput(f"{path}: the archive is cut off or damaged. Get a whole copy.") from None
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file.") from None
    except OSError as error:
        raise BadInput(f"{path}: it cannot be read ({error.strerror or error}).") from None


def logs_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif logs := sorted(p for p in path.iterdir() if _LOG_IN_FOLDER.fullmatch(p.name)):
            yield from (log for log in logs if log.is_file())
        elif (path / "logs").is_dir():
            yield from logs_in([path / "logs"])
        else:
            raise BadInput(f"{path}: this folder holds no logs.")


def archive_order(path: Path) -> tuple[str, int]:
    found = ARCHIVE_NAME.fullmatch(path.name)
    return (found[1], int(found[2])) if found else ("", 0)


def _date_in(name: str) -> date | None:
    try:
        return date.fromisoformat(found[0]) if (found := _DATE_IN_NAME.search(name)) else None
    except ValueError:
        return None
