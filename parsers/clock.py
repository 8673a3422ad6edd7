"""Gives dates to lines that carry only the time of day."""

from calendar import isleap
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import count

from parsers.formats.base import Format, Stamp
from parsers.years import YEARS

_DAY = 24 * 3600
_LONGEST_COUNT = 100 * 365 * _DAY  # Times in no order would count midnights without end.
# Summer time ends, and threads write out of order. A longer step back is a new day.
_LONGEST_STEP_BACK = 3600 + 300
_LOOKS_PER_BLOCK = 16
_LOOKS_AT_THE_END = 200


class Clock:
    """Counts midnights, by the lines that are read and by a few looks at those in between."""

    def __init__(self, log_format: Format, now: datetime) -> None:
        self._stamp = log_format.stamp
        self._midnight = datetime.combine(now, time())
        self._seconds = (now - self._midnight).seconds
        self._day: date | None = None
        """The last line's, if it had a whole date. Such lines need no counting of midnights."""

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

    def skim(self, data: bytes, start: int, end: int) -> None:
        """Pass over the lines between two offsets."""
        stride = len(data) // _LOOKS_PER_BLOCK
        while not self._day and 0 < (start := data.find(b"\n", start + stride, end) + 1) < end:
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
        clock.finish(block, 0)
    day = last_day - (clock.now.date() - any_day)
    if first.day is None:
        return day
    day += timedelta(days=2)  # For time zones and leap days.
    return next(each for each in _in_years(first.day, day.year, -1) if each <= day)
