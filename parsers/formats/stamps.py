"""Reads the time off a line, given a pattern that names its parts."""

import re
from collections.abc import Callable
from datetime import date

from parsers.formats.base import Stamp

MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
DATE = r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"
TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
TIME_12_OR_24 = rf"{TIME}(?:[^\]\w\n]{{0,3}}(?P<half>[AaPp])\.?[Mm]\.?)?"

_LEAP_YEAR = 2000


def unnamed(pattern: str) -> str:
    """The same pattern, fit to be a part of another."""
    return re.sub(r"\(\?P<\w+>", "(?:", pattern)


def stamp_reader(*patterns: str) -> Callable[[bytes, int], Stamp | None]:
    matchers = [re.compile(pattern.encode()).match for pattern in patterns]

    def read(data: bytes, start: int) -> Stamp | None:
        for match in matchers:
            if found := match(data, start):
                return _stamp(found.groupdict())
        return None

    return read


def _stamp(parts: dict[str, bytes]) -> Stamp:
    hour = int(parts.get("hour") or 0)
    if half := parts.get("half"):
        hour = hour % 12 + 12 * (half in b"Pp")
    seconds = hour * 3600 + int(parts.get("minute") or 0) * 60 + int(parts.get("second") or 0)
    if not (month := parts.get("month")):
        return Stamp(seconds)
    year = parts.get("year")
    try:
        number = int(month) if month.isdigit() else MONTHS.index(month) + 1
        return Stamp(seconds, date(int(year or _LEAP_YEAR), number, int(parts["day"])), bool(year))
    except ValueError:
        return Stamp(seconds)  # The month may be named in the player's own language.
