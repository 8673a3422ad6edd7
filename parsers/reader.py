"""Reads the messages out of a log's bytes, one block after another."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from parsers import cues
from parsers.clock import Clock
from parsers.context import Context, Conventions, Memory
from parsers.formats.base import Format
from parsers.messages import Message, Sighting
from parsers.text import decode

LINE_LIMIT = 4096
"""Chat is at most 256 characters, so a longer line is passed over unread."""
LOOK_BACK = 64 * 1024

_NEWLINE = ord("\n")


class Line(Struct, frozen=True):
    number: int
    at: datetime
    raw: bytes
    message: Message
    posts: tuple[Sighting, ...] = ()
    """In a thread: its own post, and any that it rests on."""


class Reader:
    """Yields the lines on which a cue occurs. What it looks for may change between lines."""

    def __init__(
        self,
        log_format: Format,
        conventions: Conventions,
        now: datetime,
        lines: int = 0,
        recent: bytes = b"",
        memory: Memory | None = None,
    ) -> None:
        """To resume a log, pass the count of `lines` read, their last bytes and their memory."""
        self._format = log_format
        self.recent = recent
        self.context = Context(log_format.wordings, conventions, memory)
        self.dice_words = self.context.wordings.keywords
        self.repeats: Collection[int] = ()
        """The lines that were pasted before."""
        self.clock = Clock(log_format, now)
        self.lines = lines
        self._latest = cues.Haystack(b""), 0, 0
        self.look_for((cues.every_line,))

    def look_for(self, wanted: Sequence[cues.Cue]) -> None:
        every = (*wanted, *self._format.cues)
        self._all_cues = (cues.every_line,) if cues.every_line in every else every

    def is_resent(self) -> bool:
        """Whether the latest line only repeats an old message. Too slow to ask of every line."""
        return self._format.is_resent(*self._latest)

    def read(self, block: bytes) -> Iterator[Line]:
        data = self.recent + block
        haystack = cues.Haystack(data)
        done = len(self.recent)
        read, timed, clock, size = self._format.read, self._format.timed, self.clock, len(data)
        while (cued := haystack.find(self._all_cues, done)) < size:
            start = data.rfind(b"\n", done, cued) + 1 or done
            end = data.find(b"\n", cued) + 1 or size
            if start > done:
                clock.skim(data, done, start)
                self.lines += cues.count(data, b"\n", done, start)
            number = self.lines + 1
            self.lines += data[end - 1] == _NEWLINE
            done = end
            if number in self.repeats:
                continue
            if (clock.read(data, start) or not timed) and end - start <= LINE_LIMIT:
                raw = data[start:end]
                message = read(decode(raw), self.context)
                if message:
                    self._latest = haystack, start, end
                    yield Line(number, clock.now, raw, message)
        clock.finish(data, done)
        self.lines += cues.count(data, b"\n", done, size)
        self.recent = data[-LOOK_BACK:]
