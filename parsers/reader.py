"""Reads the messages out of a log's bytes, one block after another."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from parsers import cues
from parsers.clock import Clock
from parsers.formats.base import Format
from parsers.messages import Message
from parsers.text import decode
from parsers.wordings import Wording, Wordings

LINE_LIMIT = 4096
"""Chat is at most 256 characters, so a longer line is passed over unread."""
LOOK_BACK = 64 * 1024


class Line(Struct, frozen=True):
    number: int
    at: datetime
    raw: bytes
    message: Message


class Reader:
    """Yields the lines on which one of `cues` occurs. The cues may change between lines."""

    def __init__(
        self,
        log_format: Format,
        templates: Iterable[Wording],
        now: datetime,
        lines: int = 0,
        recent: bytes = b"",
    ) -> None:
        """To resume a log, pass the count of `lines` read and their last LOOK_BACK bytes."""
        self._format = log_format
        self.recent = recent
        self.wordings = Wordings((*templates, *log_format.wordings))
        self.clock = Clock(log_format, now)
        self.lines = lines
        self._latest = cues.Haystack(b""), 0, 0
        self.cues: Sequence[cues.Cue] = (cues.every_line,)

    def is_resent(self) -> bool:
        """Whether the latest line only repeats an old message. Too slow to ask of every line."""
        return self._format.is_resent(*self._latest)

    def read(self, block: bytes) -> Iterator[Line]:
        data = self.recent + block
        haystack = cues.Haystack(data)
        done = len(self.recent)
        while (cued := haystack.find(self.cues, done)) < len(data):
            start = data.rfind(b"\n", done, cued) + 1 or done
            end = data.find(b"\n", cued) + 1 or len(data)
            if start > done:
                self.clock.skim(data, done, start)
                self.lines += data.count(b"\n", done, start)
            number = self.lines + 1
            self.lines += data[end - 1] == ord("\n")
            done = end
            if self.clock.read(data, start) and end - start <= LINE_LIMIT:
                raw = data[start:end]
                message = self._format.read(decode(raw), self.wordings)
                if message:
                    self._latest = haystack, start, end
                    yield Line(number, self.clock.now, raw, message)
        self.clock.finish(data, done)
        self.lines += data.count(b"\n", done)
        self.recent = data[-LOOK_BACK:]
