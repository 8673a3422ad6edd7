"""What the name of a log says: its date, and which other logs it follows."""

import re
from datetime import date
from pathlib import Path

from parsers.text import YEARS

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
