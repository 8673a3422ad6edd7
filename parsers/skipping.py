"""Keeps the clock right over lines that are not read."""

import re
from string import digits

from parsers import cues
from parsers.clock import Clock
from parsers.formats.base import Format

_DIGITS = cues.classes({b"0": digits.encode(), b":": b":"})


def half_day(before_hour: str) -> re.Pattern[bytes]:
    """For lines that give the time of day after this. Their hours only go up, and by under 12."""
    halves = (range(12), range(12, 24))
    am, pm = ("".join(rf"(?:{before_hour}{hour:02}:.*+\n)*+" for hour in half) for half in halves)
    return re.compile(rf"(?={before_hour}(?:0|1[01])){am}|{pm}".encode())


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
