"""Knows each log by its content, so that it counts once under any name, and how far it is read."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct, field

from adjudicator.intake.files import LogFile
from parsers.chat.speech import Conventions, Memory
from parsers.logs.format import Format
from parsers.logs.reader import LOOK_BACK, Reader

_SEAL_BYTES = 4096
_RIVAL_SPAN = timedelta(days=1)


class Log(Struct, kw_only=True):
    id: int
    name: str
    format: str
    channel: str = ""
    series: str = ""
    first_digest: int = 0
    offset: int = 0
    lines: int = 0
    last_digest: int = 0
    seal: int = 0
    """A checksum of the first and last few KB before `offset`."""
    clock: datetime
    """The time on the last line read."""
    written_at: float = 0
    """When that line was written, by this computer's clock."""
    torn_digest: int = 0
    """Set when a copy ended in the middle of the next line, and that much was ruled on."""
    torn_counted: bool = False
    memory: Memory = field(default_factory=Memory)


class Mark(Struct, order=True, gc=False):
    """A line that was ruled on."""

    line: int
    digest: int
    is_roll: bool = False


class Match(NamedTuple):
    log: Log
    offset: int | None
    """Where its unread lines start in this copy. None if the copy is a shorter one."""
    shared_lines: int | None = None
    """Set when the copy parts from the log after so many lines, at `offset`."""


def digest(line: bytes) -> int:
    return crc32(line.strip()) or 1


def first_digest(file: LogFile) -> int:
    return digest(file.opening.partition(b"\n")[0])


def seal(file: LogFile, offset: int, recent: bytes) -> int:
    return crc32(recent[-_SEAL_BYTES:], crc32(file.opening[: min(offset - file.top, _SEAL_BYTES)]))


def resumed_reader(file: LogFile, log: Log, log_format: Format, conventions: Conventions) -> Reader:
    """It goes on from where the log was left, and changes the log's memory as it reads."""
    recent = file.read(log.offset - LOOK_BACK, log.offset)
    return Reader(log_format, conventions, log.clock, log.lines, recent, log.memory)


class LogBook:
    def __init__(
        self, logs: Iterable[Log] = (), stored_marks: Callable[[int], list[Mark]] = lambda _: []
    ) -> None:
        self.logs = {log.id: log for log in logs}
        self.changed: dict[int, Log] = {}
        self._stored_marks = stored_marks
        self._marks: dict[int, list[Mark]] = {}

    def has_rival(self, log: Log) -> bool:
        """Whether somebody else's log could be of the same days."""
        return any(
            other.clock > log.clock - _RIVAL_SPAN
            and not (log.series and log.series == other.series)
            for other in self.logs.values()
            if other is not log
        )

    def forget(self, log_id: int) -> None:
        """Its rulings stay, but no file is taken for it again."""
        self.changed[log_id] = log = self.logs[log_id]
        log.first_digest = log.seal = 0

    def name_of(self, log_id: int | None) -> str | None:
        return self.logs[log_id].name if log_id else None

    def marks(self, log: Log) -> list[Mark]:
        if log.id not in self._marks:
            self._marks[log.id] = self._stored_marks(log.id)
        return self._marks[log.id]

    def identify(self, file: LogFile, likely: Log | None = None) -> Match | None:
        """The known log that a file is a copy of."""
        # The top of a log with no acts may be the top of any other, so it proves nothing.
        if likely and (likely.offset > 16 * _SEAL_BYTES or self.marks(likely)):
            recent = file.read(likely.offset - _SEAL_BYTES, likely.offset)
            if seal(file, likely.offset, recent) == likely.seal:
                return Match(likely, likely.offset)
        first = first_digest(file)
        return self._compare(file, [log for log in self.logs.values() if log.first_digest == first])

    def _compare(self, file: LogFile, suspects: list[Log]) -> Match | None:
        """Checks, in one pass, that the file has each suspect's marks as far as it goes."""
        unchecked = {log.id: self._checks(log) for log in suspects}
        queue = [(next(marks), log_id) for log_id, marks in unchecked.items()]
        heapq.heapify(queue)
        agreed: Counter[int] = Counter()
        whole: list[Match] = []
        parted: dict[int, Match] = {}
        number, line = 0, b"\n"
        file.stream.seek(file.top)
        while queue:
            mark, log_id = queue[0]
            if mark.line > number:
                line = next(islice(file.stream, mark.line - number - 1, None), b"")
                number = mark.line
            if not line.endswith(b"\n"):
                break
            heapq.heappop(queue)
            if number and digest(line) != mark.digest:
                continue
            log, offset = self.logs[log_id], file.stream.tell()
            if (following := next(unchecked[log_id], None)) is None:
                whole.append(Match(log, offset))
                continue
            heapq.heappush(queue, (following, log_id))
            agreed[log_id] += 1
            if mark.is_roll or log_id in parted:
                parted[log_id] = Match(log, offset, number)
        shorter = [Match(self.logs[log_id], None) for _, log_id in queue if agreed[log_id]]
        certain = [match for match in whole if agreed[match.log.id]] + shorter
        matches = certain or list(parted.values()) or whole
        return max(matches, key=lambda match: agreed[match.log.id], default=None)

    def _checks(self, log: Log) -> Iterator[Mark]:
        yield from self.marks(log)
        yield Mark(log.lines, log.last_digest)
