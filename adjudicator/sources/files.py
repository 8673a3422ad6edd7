"""A log on disk, plain, gzipped or packed by the game, and what its name says."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from adjudicator.errors import BadInput
from adjudicator.race.acts import SILENCE
from adjudicator.settings.model import Settings
from adjudicator.sources import unread
from parsers.chat.speech import Conventions
from parsers.logs import catalogue, ffxiv_binary, overlap
from parsers.logs.format import Format
from parsers.logs.reader import first_day, first_stamp, on_day
from parsers.text import YEARS
from parsers.threads import catalogue as threads

BLOCK = 128 * 1024
"""The memory of a larger one goes back to the system when it is freed, and is slow to regain."""
PASTE_LIMIT = 4_000_000
UNPACKED_LIMIT, GAME_FILE_LIMIT = 2000 * 10**6, 32 * 10**6
TERMINAL = Path("-")

_GZIP = b"\x1f\x8b"
_NULS = bytes(BLOCK)
_BLOCKS_TO_SUGGEST_BY = 80


class LogFile:
    """An open log. Offsets are into its decompressed content."""

    def __init__(self, path: Path, stream: BinaryIO, on_disk: BinaryIO, modified: float) -> None:
        self.path = path
        self.stream = stream
        self.on_disk = on_disk
        self.modified = max(0.0, modified)  # Windows can stamp a file 1601, but not convert it.
        self.paste_starts = [1]
        self.top = _top(stream)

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
        return self.read(0, self.top + BLOCK // 2)

    @property
    def series(self) -> str:
        return series_of(self.path)

    def is_thread(self, own: Format | None = None) -> bool:
        is_own = own and own.signature.search(self.opening)
        return not is_own and threads.is_thread(self.opening, self.path.name)

    def recognise(self, settings: Settings) -> Format | None:
        """None while the log has no line to decide by. Raises BadInput if it is no log at all."""
        if b"\r" in self.opening.rstrip() and b"\n" not in self.opening:
            raise BadInput(
                f"{self.path}: its lines end in CR alone. Save it with Windows line ends."
            )
        if log_format := catalogue.recognise(self.opening, settings.own_format):
            return log_format
        alike = catalogue.resembling(self.opening, settings.own_format)
        if log_format := catalogue.first_signed(self.blocks() if alike else (), alike):
            return log_format
        # A log that is being written may have gained lines that no format has been tried on.
        is_short = len(self.opening) < BLOCK // 2
        tried = [self.opening] if is_short else islice(self.blocks(), _BLOCKS_TO_SUGGEST_BY)
        if misses := unread.in_unknown_log(tried, settings):
            raise BadInput(
                f"{self.path}: its format is not known. If it is public chat, put this in "
                f"league.toml: {' and '.join(str(miss.setting) for miss in misses)}"
            )
        if not alike and (b"\0" in self.opening or b"\n" in self.opening.lstrip()):
            raise self.not_a_log()
        return None

    def not_a_log(self) -> BadInput:
        if b"\0" in self.opening:
            return BadInput(f"{self.path}: this is a binary file, not a chat log.")
        if not self.opening.strip():
            return BadInput(f"{self.path}: the file is empty.")
        return BadInput(
            f"{self.path}: its format is not known. Give a chat log from Minecraft, Final Fantasy "
            "XIV, World of Warcraft or IRC, a Discord export or a forum's page, or describe its "
            "lines with line_shapes in league.toml."
        )

    def format_when_finished(self, forced: Format | None, settings: Settings) -> Format:
        """A `forced` format overrules any guess, so long as one line has its kind of time."""
        if forced and self.opening.strip() and self.has_begun(forced, finished=True):
            return forced
        log_format = self.recognise(settings) or next(
            iter(catalogue.resembling(self.opening, settings.own_format)), None
        )
        if not log_format:
            raise self.not_a_log()
        if forced:
            raise BadInput(
                f"{self.path}: no line of it is in --format {forced.name}. "
                f"It reads as --format {log_format.name}."
            )
        return log_format

    def likelier_than(self, log_format: Format) -> Format | None:
        """The format that it shows the signs of, if it shows none of this one's."""
        is_signed = log_format.signature.search(self.opening)
        return None if is_signed else catalogue.recognise(self.opening)

    def has_begun(self, log_format: Format, *, finished: bool = False) -> bool:
        """Whether a whole line of chat is written yet. Until then, the log has no identity."""
        lines = self.opening.split(b"\n")[: None if finished else -1]
        if not log_format.timed:
            return b"\0" not in self.opening and any(map(bytes.strip, lines))
        return any(log_format.stamp(line, 0) for line in lines)

    def lacks_chat(self, log_format: Format) -> bool:
        mark = log_format.chat_mark
        return bool(mark) and not any(mark in b"\n" + block for block in self.blocks())

    def first_time(self, log_format: Format) -> datetime:
        """The date is the line's own, or the one in the name, or counted back from the file's."""
        stamp = first_stamp(log_format, self.opening)
        if stamp is None:
            return self.saved_at
        named = date_in(self.path.name)
        if stamp.day and not stamp.has_year and named:
            return on_day(first_day(log_format, stamp, (), named), stamp)
        day = (stamp.day if stamp.has_year else None) or named
        if day is None:
            self.stream.seek(self.top)
            pieces = iter(partial(self.stream.read, BLOCK), b"")
            if log_format.is_pasted:  # Each overlap steps back in time, and is no new day.
                pieces = iter(())
            day = first_day(log_format, stamp, pieces, self.saved_at.date())
        return on_day(day, stamp)

    def first_time_after(self, log_format: Format, end: datetime) -> datetime:
        """For a log that has soon taken the place of one which ended at `end`.

        The file's own time can be a day out, if a server's midnight is not this computer's.
        """
        first, stamp = self.first_time(log_format), first_stamp(log_format, self.opening)
        if not stamp or stamp.day or date_in(self.path.name):
            return first
        sequel = end + (first - end) % timedelta(days=1)
        return sequel if sequel - end <= SILENCE else first

    @property
    def saved_at(self) -> datetime:
        return datetime.fromtimestamp(int(self.modified))

    def pasted_again(
        self, log_format: Format, conventions: Conventions, before: Sequence[int] = ()
    ) -> overlap.Overlap:
        text = self.read(0, self.top + PASTE_LIMIT + 1)
        if len(text) > PASTE_LIMIT:
            remedy = "Start watch again" if self.path == TERMINAL else "Go on in another file"
            raise BadInput(
                f"{self.path}: pasted chat is limited to {PASTE_LIMIT // 10**6} MB. {remedy}."
            )
        finder = _overlap_finder(self.path, log_format, conventions, tuple(before))
        return finder.find(text, self.paste_starts)


def _top(stream: BinaryIO) -> int:
    """Where the text starts: after a byte-order mark, or the NULs that emptying a log can leave."""
    first = stream.read(len(codecs.BOM_UTF8))
    if any(first):
        return len(first) if first == codecs.BOM_UTF8 else 0
    while (block := stream.read(BLOCK)) == _NULS:
        pass
    text = block.lstrip(b"\0")
    return stream.tell() - len(text) if text and b"\0" not in text[:40] else 0


@lru_cache(4)
def _overlap_finder(
    path: Path, log_format: Format, conventions: Conventions, before: tuple[int, ...]
) -> overlap.Finder:
    """One for each path, since a watched log is opened anew after each paste."""
    return overlap.Finder(log_format, conventions, before)


class _TooLarge(Exception):
    def __init__(self, kind: str, limit: int) -> None:
        super().__init__(f"it is over {limit // 10**6} MB, which is too much for {kind}")


class _Archive(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        if self.tell() > UNPACKED_LIMIT:
            raise _TooLarge("an archive to unpack to", UNPACKED_LIMIT)
        return super().read(size)


@contextmanager
def open_log(path: Path) -> Iterator[LogFile]:
    with _explained(path), path.open("rb") as raw:
        stream = cast(BinaryIO, _Archive(fileobj=raw) if raw.peek(2)[:2] == _GZIP else raw)
        if stream.read(2) in BOMS:
            stream = io.BufferedReader(AsUtf8(stream))
        stream.seek(0)
        if ffxiv_binary.is_game_log(stream.read(ffxiv_binary.HEAD)):
            stream.seek(0)
            if len(entries := stream.read(GAME_FILE_LIMIT + 1)) > GAME_FILE_LIMIT:
                raise _TooLarge("one of the game's own files", GAME_FILE_LIMIT)
            stream = io.BytesIO(b"".join(ffxiv_binary.as_lines(entries)))
        stream.seek(0)
        # Windows gives a file with no date one in 1601, and then cannot convert it.
        yield LogFile(path, stream, raw, max(0.0, os.fstat(raw.fileno()).st_mtime))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadInput(f"{path}: the archive is cut off or damaged. Get a whole copy.") from None
    except ffxiv_binary.CutOff:
        raise BadInput(f"{path}: the game's log is cut off or damaged. Get a whole copy.") from None
    except _TooLarge as problem:
        raise BadInput(f"{path}: {problem}.") from None
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file.") from None
    except OSError as error:
        raise BadInput(f"{path}: it cannot be read ({error.strerror or error}).") from None


if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PIECE = 128 * 1024


class AsUtf8(io.RawIOBase):
    """Holds one piece at a time. As with gzip, seeking back past it starts again from the top."""

    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._position = 0
        self._rewind()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        self._reach(self._position)
        view, start = memoryview(buffer), self._position - self._piece_start
        part = self._piece[start : start + len(view)]
        view[: len(part)] = part
        self._position += len(part)
        return len(part)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            self._reach(sys.maxsize)
            offset += self._piece_start + len(self._piece)
        self._position = offset + self._position * (whence == os.SEEK_CUR)
        return self._position

    def _rewind(self) -> None:
        self._source.seek(0)
        self._decoder = codecs.getincrementaldecoder("utf-16")("ignore")
        self._piece, self._piece_start = b"", 0

    def _reach(self, position: int) -> None:
        if position < self._piece_start:
            self._rewind()
        while position >= self._piece_start + len(self._piece) and (
            more := self._source.read(_PIECE)
        ):
            self._piece_start += len(self._piece)
            self._piece = self._decoder.decode(more).encode()


LIVE_NAME = "latest.log"
ARCHIVE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d+)\.log(?:\.gz)?", re.IGNORECASE)

_DATE_IN_NAME = re.compile(r"(?<!\d)(?:\d{4}-\d\d-\d\d|20\d\d[01]\d[0-3]\d)(?!\d)")
_NUMBERED_BY_FFXIV = re.compile(r"[0-9a-f]{8}\.log")


def series_of(path: Path) -> str:
    """Files that the game named itself follow one another, if they share a folder."""
    name, folder = path.name, path.resolve().parent
    if name == LIVE_NAME or ARCHIVE_NAME.fullmatch(name) or _NUMBERED_BY_FFXIV.fullmatch(name):
        return str(folder)
    return str(folder / kin) if (kin := dated_kin(name)) else ""


def dated_kin(name: str) -> str | None:
    """What is the same in the names of one program's daily logs. None for a name with no date."""
    return re.sub(r"\d+", "0", name.removesuffix(".gz")) if date_in(name) else None


def archive_order(path: Path) -> tuple[str, int]:
    found = ARCHIVE_NAME.fullmatch(path.name)
    return (found[1], int(found[2])) if found else ("", 0)


def date_in(name: str) -> date | None:
    try:
        found = _DATE_IN_NAME.search(name)
        return date.fromisoformat(found[0]) if found and int(found[0][:4]) in YEARS else None
    except ValueError:
        return None
