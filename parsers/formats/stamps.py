"""Reads the time off a line, given a pattern that names its parts."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache

from parsers.formats.base import Stamp
from parsers.years import YEARS

MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
NUMBERS = {None: 0} | {b"%0*d" % (width, n): n for n in range(100) for width in (1, 2)}
"""Three times as quick as `int`."""
DATE = r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"
TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
TIME_12_OR_24 = rf"{TIME}(?:[^\]\w\n]{{0,3}}(?P<half>[AaPp])\.?[Mm]\.?)?"

_LEAP_YEAR = 2000
_PARTS = ("hour", "minute", "second", "half", "year", "month", "day")


def unnamed(pattern: str) -> str:
    """The same pattern, fit to be a part of another."""
    return re.sub(r"\(\?P<\w+>", "(?:", pattern)


def stamp_reader(*patterns: str) -> Callable[[bytes, int], Stamp | None]:
    # A part that a pattern lacks is given a group that never matches.
    whole = (
        p + "".join(f"(?P<{n}>(?!))?" for n in _PARTS if f"(?P<{n}>" not in p) for p in patterns
    )
    matchers = [re.compile(pattern.encode()).match for pattern in whole]

    def read(data: bytes, start: int) -> Stamp | None:
        for match in matchers:
            if found := match(data, start):
                hour, minute, second, half, year, month, day = found.group(*_PARTS)
                hours = NUMBERS[hour] % 12 + 12 * (half in b"Pp") if half else NUMBERS[hour]
                seconds = hours * 3600 + NUMBERS[minute] * 60 + NUMBERS[second]
                return (
                    Stamp(seconds, _date(year, month, day), bool(year)) if month else Stamp(seconds)
                )
        return None

    return read


@lru_cache(64)
def _date(year: bytes | None, month: bytes, day: bytes) -> date | None:
    if year and int(year) not in YEARS:
        return None
    try:
        number = int(month) if month.isdigit() else MONTHS.index(month) + 1
        return date(int(year or _LEAP_YEAR), number, int(day))
    except ValueError:
        return None  # The month may be named in the player's own language.
