"""Reads the messages out of a log's bytes, one block after another."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from parsers import cues, skipping
from parsers.clock import Clock
from parsers.context import Context, Conventions, Memory
from parsers.formats import own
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
        self.context.earlier_lines = self._earlier_lines
        encoding, own_words = conventions.encoding, (w.keyword for w in conventions.wordings)
        needles = {each for word in own_words for each in cues.spellings(word, encoding)}
        self.dice_cues = (*log_format.cues_for_dice(), *map(cues.word, needles))
        self._always = log_format.cues
        if conventions.line_shapes:
            self._always += own.cues_for(conventions.line_shapes)
        self.repeats: Collection[int] = ()
        """The lines that were pasted before."""
        self.clock = Clock(log_format, now)
        self.lines = lines
        self._latest = cues.Haystack(b""), 0, 0
        self.look_for((cues.every_line,))

    def look_for(self, wanted: Sequence[cues.Cue]) -> None:
        every = (*wanted, *self._always)
        self._all_cues = (cues.every_line,) if cues.every_line in every else every

    def is_resent(self) -> bool:
        """Whether the latest line only repeats an old message. Too slow to ask of every line."""
        haystack, start, end = self._latest
        return self._format.is_resent(haystack.data, start, end)

    def read(self, block: bytes) -> Iterator[Line]:
        data = self.recent + block
        haystack = cues.Haystack(data)
        done = len(self.recent)
        if done - data.rfind(b"\n", 0, done) > LINE_LIMIT:  # The rest of a line is no new line.
            done = data.find(b"\n", done) + 1 or len(data)
            self.lines += data[done - 1] == _NEWLINE and bool(block)
        clock, size = self.clock, len(data)
        timed = self._format.timed and not self.context.conventions.line_shapes
        first_needed = self._format.first_needed
        while True:
            cued = haystack.find(self._all_cues, done)
            if first_needed and cued > done:
                cued = first_needed(haystack, done, cued, self.context)
            if cued == size:
                break
            start = data.rfind(b"\n", done, cued) + 1 or done
            end = data.find(b"\n", cued) + 1 or size
            if start > done:
                skipping.pass_over(haystack, done, start, clock, self._format)
                self.lines += cues.count(data, b"\n", done, start)
            number = self.lines + 1
            self.lines += data[end - 1] == _NEWLINE
            done = end
            if not data[start]:  # A log that was emptied or cut off can go on after NULs.
                start = end - len(data[start:end].lstrip(b"\0"))
            if number in self.repeats:
                continue
            if (clock.read(data, start) or not timed) and end - start <= LINE_LIMIT:
                raw, self._latest = data[start:end], (haystack, start, end)
                if message := self._read_line(raw):
                    yield Line(number, clock.now, raw, message)
        skipping.pass_over(haystack, done, size, clock, self._format)
        self.lines += cues.count(data, b"\n", done, size)
        self.recent = data[-LOOK_BACK:]

    def _read_line(self, raw: bytes) -> Message | None:
        context, conventions = self.context, self.context.conventions
        message = self._format.read(line := decode(raw, conventions.encoding), context)
        return own.read(line, message, context) if message and conventions.line_shapes else message

    def _earlier_lines(self, words: Iterable[str]) -> Iterator[str]:
        """As far back as `recent` is sure to reach, so that where a block ends changes nothing."""
        haystack, end, _ = self._latest
        data, encoding = haystack.lower_case, self.context.conventions.encoding
        needles = [each or b"\n" for word in words for each in cues.spellings(word, encoding)]
        top = 0 if end < LOOK_BACK else data.find(b"\n", end - LOOK_BACK, end) + 1 or end
        while (found := max(cues.rfind(data, needle, top, end) for needle in needles)) >= 0:
            line_end = data.find(b"\n", found, end) + 1 or end
            end = data.rfind(b"\n", top, found) + 1 or top
            if line_end - end <= LINE_LIMIT:
                yield decode(haystack.data[end:line_end], encoding)
