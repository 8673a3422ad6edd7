"""Reads the messages out of a log's bytes, block by block, and keeps the date as it goes."""

import re
from calendar import isleap
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import count
from string import digits

from msgspec import Struct

from parsers.chat import cues
from parsers.chat.speech import ChatContext, Conventions, Memory
from parsers.logs import shapes
from parsers.logs.format import Format, Stamp
from parsers.messages import Message, Sighting
from parsers.text import YEARS, decode

LINE_LIMIT = 4096
"""Chat is at most 256 characters, so a longer line is passed over unread."""
LOOK_BACK = 64 * 1024

_NEWLINE = ord("\n")


class Line(Struct, frozen=True):
    """A message, with where and when it was read."""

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
        self.context = ChatContext(log_format.wordings, conventions, memory)
        self.context.earlier_lines = self._earlier_lines
        encoding, own_words = conventions.encoding, (w.keyword for w in conventions.wordings)
        needles = {each for word in own_words for each in cues.spellings(word, encoding)}
        self.dice_cues = (*log_format.cues_for_dice(), *map(cues.word, needles))
        self._always = log_format.cues
        if conventions.line_shapes:
            self._always += shapes.cues_for(conventions.line_shapes)
        self.repeats: Collection[int] = ()
        """The lines that were pasted before."""
        self.clock = Clock(log_format, now)
        self.lines = lines
        self._block, self._top, self._latest = cues.Haystack(), cues.Haystack(), (0, 0)
        self.look_for((cues.every_line,))

    def look_for(self, wanted: Sequence[cues.Cue]) -> None:
        every = (*wanted, *self._always)
        self._all_cues = (cues.every_line,) if cues.every_line in every else every
        self._queue = cues.Queue(self._block, self._all_cues)

    def is_resent(self) -> bool:
        """Whether the latest line only repeats an old message. Too slow to ask of every line."""
        haystack, start, end = self._with_recent()
        return self._format.is_resent(haystack.data, start, end)

    def _with_recent(self) -> tuple[cues.Haystack, int, int]:
        """The latest line among those before it, which near a block's top are in `recent`."""
        start, end = self._latest
        if start >= LOOK_BACK:
            return self._block, start, end
        if not self._top.data:
            self._top.refill(self.recent + self._block.data[: LOOK_BACK + LINE_LIMIT])
        return self._top, len(self.recent) + start, len(self.recent) + end

    def read(self, data: bytes) -> Iterator[Line]:
        haystack, done = self._block, 0
        haystack.refill(data)
        self._top.refill(b"")
        self._queue = cues.Queue(haystack, self._all_cues)
        if len(self.recent) - self.recent.rfind(b"\n") > LINE_LIMIT:  # Its rest is no new line.
            done = data.find(b"\n") + 1 or len(data)
            self.lines += data.endswith(b"\n", 0, done)
        clock, size = self.clock, len(data)
        clock.expect(data)
        timed = self._format.timed and not self.context.conventions.line_shapes
        first_needed = self._format.first_needed
        while True:
            cued = self._queue.first(done)
            if first_needed and cued > done:
                cued = first_needed(haystack, done, cued, self.context)
            if cued == size:
                break
            start = data.rfind(b"\n", done, cued) + 1 or done
            end = data.find(b"\n", cued) + 1 or size
            if start > done:
                pass_over(haystack, done, start, clock, self._format)
                self.lines += cues.count(data, b"\n", done, start)
            number = self.lines + 1
            self.lines += data[end - 1] == _NEWLINE
            done = end
            if not data[start]:  # A log that was emptied or cut off can go on after NULs.
                start = end - len(data[start:end].lstrip(b"\0"))
            if number in self.repeats:
                continue
            if (clock.read(data, start) or not timed) and end - start <= LINE_LIMIT:
                raw, self._latest = data[start:end], (start, end)
                if message := self._read_line(raw):
                    yield Line(number, clock.now, raw, message)
        pass_over(haystack, done, size, clock, self._format)
        self.lines += cues.count(data, b"\n", done, size)
        self.recent = (self.recent + data if size < LOOK_BACK else data)[-LOOK_BACK:]

    def _read_line(self, raw: bytes) -> Message | None:
        context, conventions = self.context, self.context.conventions
        message = self._format.read(line := decode(raw, conventions.encoding), context)
        return (
            shapes.read_in_shapes(line, message, context)
            if message and conventions.line_shapes
            else message
        )

    def _earlier_lines(self, words: Iterable[str]) -> Iterator[str]:
        """As far back as `recent` is sure to reach, so that where a block ends changes nothing."""
        haystack, end, _ = self._with_recent()
        data, encoding = haystack.in_classes(cues.LOWER_CASE), self.context.conventions.encoding
        needles = [each or b"\n" for word in words for each in cues.spellings(word, encoding)]
        top = 0 if end < LOOK_BACK else data.find(b"\n", end - LOOK_BACK, end) + 1 or end
        while (found := max(cues.rfind(data, needle, top, end) for needle in needles)) >= 0:
            line_end = data.find(b"\n", found, end) + 1 or end
            end = data.rfind(b"\n", top, found) + 1 or top
            if line_end - end <= LINE_LIMIT:
                yield decode(haystack.data[end:line_end], encoding)


# Dates for lines that carry only the time of day

_DAY = 24 * 3600
_LONGEST_COUNT = 100 * 365 * _DAY  # Times in no order would count midnights without end.
# Summer time ends, and threads write out of order. A longer step back is a new day.
_LONGEST_STEP_BACK = 3600 + 300
_FEWEST_LOOKS, _WIDEST_GAP = 16, 16 * 1024
_LOOKS_AT_THE_END = 200


class Clock:
    """Counts midnights, by the lines that are read and by a few looks at those in between."""

    def __init__(self, log_format: Format, now: datetime) -> None:
        self._stamp = log_format.stamp
        self._midnight = datetime.combine(now, time())
        self._seconds = (now - self._midnight).seconds
        self._day: date | None = None
        """The last line's, if it had a whole date. Such lines need no counting of midnights."""
        self._gap = 0

    @property
    def now(self) -> datetime:
        return self._midnight + timedelta(0, self._seconds)

    def read(self, data: bytes, start: int) -> bool:
        """Move to the time on the line at `start`, if it has one."""
        stamp = self._stamp(data, start)
        if stamp is None:
            return False
        if stamp.day is None:
            step = (stamp.seconds - self._seconds + _LONGEST_STEP_BACK) % _DAY - _LONGEST_STEP_BACK
            self._seconds, self._day = min(self._seconds + step, _LONGEST_COUNT), None
        elif stamp.day == self._day:
            self._seconds = stamp.seconds
        else:
            day = stamp.day if stamp.has_year else _next(stamp.day, self._midnight.date())
            self._midnight, self._seconds = datetime.combine(day, time()), stamp.seconds
            self._day = day if stamp.has_year else None
        return True

    def expect(self, block: bytes) -> None:
        """Space the looks out, as the log turns out to be longer."""
        self._gap = min(self._gap + len(block) // _FEWEST_LOOKS, _WIDEST_GAP)

    def skim(self, data: bytes, start: int, end: int) -> None:
        """Pass over the lines between two offsets."""
        while not self._day and 0 < (start := data.find(b"\n", start + self._gap, end) + 1) < end:
            self.read(data, start)

    def finish(self, data: bytes, start: int) -> None:
        """Pass over the rest of a block, to the last time in it."""
        self.skim(data, start, end := len(data))
        for _ in range(_LOOKS_AT_THE_END):
            if end <= start:
                return
            end = data.rfind(b"\n", 0, end - 1) + 1
            if self.read(data, end):
                return


def _next(day: date, since: date) -> date:
    """The first date with this day and month, allowing for lines a little out of order."""
    since = min(since - timedelta(days=2), date(YEARS[-1], 1, 1))
    return next(each for each in _in_years(day, since.year, 1) if each >= since)


def _in_years(day: date, year: int, step: int) -> Iterator[date]:
    years = count(year, step)
    return (day.replace(year=y) for y in years if isleap(y) or (day.month, day.day) != (2, 29))


def first_stamp(log_format: Format, block: bytes) -> Stamp | None:
    lines = block.split(b"\n", 1000)
    return next(filter(None, (log_format.stamp(line, 0) for line in lines)), None)


def on_day(day: date, stamp: Stamp) -> datetime:
    return datetime.combine(day, time()) + timedelta(seconds=stamp.seconds)


def first_day(log_format: Format, first: Stamp, blocks: Iterable[bytes], last_day: date) -> date:
    """Counts back from the day on which a log was last written."""
    any_day = first.day or date(2000, 1, 1)
    clock = Clock(log_format, on_day(any_day, first))
    for block in blocks:
        clock.expect(block)
        clock.finish(block, 0)
    day = last_day - (clock.now.date() - any_day)
    if first.day is None:
        return day
    day += timedelta(days=2)  # For time zones and leap days.
    return next(each for each in _in_years(first.day, day.year, -1) if each <= day)


# Keeping the clock right over lines that are not read

_DIGITS = cues.classes({b"0": digits.encode(), b":": b":"})


def pass_over(
    haystack: cues.Haystack, start: int, end: int, clock: Clock, log_format: Format
) -> None:
    data = haystack.data
    if log_format.half_day:
        _by_half_days(data, start, end, clock, log_format.half_day)
    elif log_format.timed and end == len(data):
        clock.finish(data, start)
    elif log_format.has_times:
        clock.skim(data, start, end)
        if not log_format.timed:
            _to_last_time(haystack, start, end, clock)


def _by_half_days(data: bytes, start: int, end: int, clock: Clock, run: re.Pattern[bytes]) -> None:
    while start < end:
        clock.read(data, start)
        found = run.match(data, start, end)
        if found and found.end() > start:
            start = found.end()
            clock.read(data, data.rfind(b"\n", found.start(), start - 1) + 1 or found.start())
        else:
            start = data.find(b"\n", start, end) + 1 or end


def _to_last_time(haystack: cues.Haystack, start: int, end: int, clock: Clock) -> None:
    """The next line may have no time of its own."""
    data, shapes = haystack.data, haystack.in_classes(_DIGITS)
    while (time := cues.rfind(shapes, b"0:00", start, end)) >= 0:
        end = data.rfind(b"\n", start, time) + 1 or start
        if clock.read(data, end):
            return
