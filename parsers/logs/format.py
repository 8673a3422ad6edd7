"""A log format: the fields that describe one, and helpers for its timestamps and folders."""

import os
import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from parsers.chat.cues import Cue, Haystack, word
from parsers.chat.speech import ChatContext
from parsers.chat.wordings import RollWording
from parsers.messages import Message
from parsers.text import YEARS


class Stamp(Struct, frozen=True):
    """A line's own time. Many logs give no date, and some no year."""

    seconds: int
    day: date | None = None
    has_year: bool = True


class Format(Struct, frozen=True, kw_only=True):
    """One program's kind of log: how to recognise it, and how to read a line of it."""

    name: str
    title: str
    place: str
    """The game or network that its players' names belong to."""
    signature: re.Pattern[bytes]
    """Matches lines that only this format writes."""
    stamp: Callable[[bytes, int], Stamp | None]
    """The time on the line that starts at an offset."""
    read: Callable[[str, ChatContext], Message | None]
    """The public message on a line. Private ones and the program's own notes give None.

    A line that may be chat, in a shape that is not known, gives `Unknown`.
    """
    wordings: tuple[RollWording, ...]
    paired_wordings: tuple[RollWording, ...] = ()
    """Those that are a roll only as the answer to a request."""
    dice_cues: tuple[Cue, ...] = ()
    """Find the rolls in its wordings, where a search for a word of each would be slow."""
    has_bots: bool = False
    """A roll may be the speech of a dice bot."""
    has_chat_shapes: bool = False
    """Servers word its chat as they please, so the league's `chat_shapes` apply."""
    cues: tuple[Cue, ...] = ()
    """Find the lines that are read whatever is being looked for, since later ones need them."""
    first_needed: Callable[[Haystack, int, int, ChatContext], int] | None = None
    """The same for lines that matter only in some contexts: the first between two offsets."""
    timed: bool = True
    """False where a message may have no time."""
    has_times: bool = True
    """False where none has."""
    half_day: re.Pattern[bytes] | None = None
    """Matches a run of lines with no midnight in it, so that none need be sampled for one."""
    all_chat: bool = True
    """False where text with no speaker is mostly the program's own notes."""
    is_resent: Callable[[bytes, int, int], bool] = lambda data, start, end: False
    """Whether the line between two offsets only repeats an old message."""
    is_pasted: bool = False
    """A person writes the file: it may repeat itself, and its last line is whole."""
    chat_mark: bytes = b""
    """Is in any such log unless chat is switched off, which `without_chat` says how to mend."""
    without_chat: str = ""
    when_watched: str = ""
    """What to tell a host who follows it live."""
    is_live: bool = True
    lag: int | None = 0
    """The most seconds for which a line may be held back from the file, if there is a limit."""
    owner: re.Pattern[bytes] | None = None
    """Finds the account of whoever's log it is."""
    usual_logs: Callable[[], list[Path]] = list
    """The live logs, or folders of them, that are in their usual places on this computer."""

    def cues_for_dice(self) -> tuple[Cue, ...]:
        return self.dice_cues or tuple({word(each.keyword): None for each in self.wordings})

    @property
    def kinds(self) -> set[str]:
        return {wording.kind for wording in (*self.wordings, *self.paired_wordings)}


def signature(signs: str) -> re.Pattern[bytes]:
    return re.compile(f"^(?:{signs})".encode(), re.MULTILINE)


# Timestamps

_MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_NUMBERS = {None: 0} | {b"%0*d" % (width, n): n for n in range(100) for width in (1, 2)}
"""Three times as quick as `int`."""
DATE = r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"
TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
TIME_12_OR_24 = rf"{TIME}(?:[^\]\w\n]{{0,3}}(?P<half>[AaPp])\.?[Mm]\.?)?"

_LEAP_YEAR = 2000
_PARTS = ("hour", "minute", "second", "half", "year", "month", "day")


def unnamed(pattern: str) -> str:
    """The same pattern, fit to be a part of another."""
    return re.sub(r"\(\?P<\w+>", "(?:", pattern)


def half_day(before_hour: str) -> re.Pattern[bytes]:
    """For lines that give the time of day after this. Their hours only go up, and by under 12."""
    halves = (range(12), range(12, 24))
    am, pm = ("".join(rf"(?:{before_hour}{hour:02}:.*+\n)*+" for hour in half) for half in halves)
    return re.compile(rf"(?={before_hour}(?:0|1[01])){am}|{pm}".encode())


def stamp_reader(*patterns: str) -> Callable[[bytes, int], Stamp | None]:
    matchers = []
    for pattern in patterns:
        # A part that a pattern lacks is given a group that never matches.
        lacking = "".join(f"(?P<{part}>)" for part in _PARTS if f"(?P<{part}>" not in pattern)
        whole = re.compile(f"{pattern}|(?!){lacking}".encode())
        matchers.append((whole.match, [whole.groupindex[part] for part in _PARTS]))

    def read(data: bytes, start: int) -> Stamp | None:
        for match, parts in matchers:
            if found := match(data, start):
                return _stamp(found.group(*parts))
        return None

    return read


@lru_cache(64)
def _stamp(parts: tuple[bytes, ...]) -> Stamp:
    hour, minute, second, half, year, month, day = parts
    hours = _NUMBERS[hour] % 12 + 12 * (half in b"Pp") if half else _NUMBERS[hour]
    seconds = hours * 3600 + _NUMBERS[minute] * 60 + _NUMBERS[second]
    return Stamp(seconds, _date(year, month, day), bool(year)) if month else Stamp(seconds)


@lru_cache(64)
def _date(year: bytes | None, month: bytes, day: bytes) -> date | None:
    if year and int(year) not in YEARS:
        return None
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
        return date(int(year or _LEAP_YEAR), number, int(day))
    except ValueError:
        return None  # The month may be named in the player's own language.


# The folders in which programs keep their files


def data_folders() -> tuple[Path, ...]:
    home = Path.home()
    return (
        Path(os.environ.get("APPDATA") or home / "AppData/Roaming"),
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share"),
        Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"),
        home / "Library/Application Support",
        *home.glob(".var/app/*/data"),  # Flatpak gives each program its own.
        *home.glob(".var/app/*/config"),
    )


def in_data(*patterns: str) -> list[Path]:
    return [path for folder in data_folders() for p in patterns for path in folder.glob(p)]


def in_home(*patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in Path.home().glob(pattern)]


def in_programs(pattern: str) -> list[Path]:
    folders = (os.environ.get("PROGRAMFILES(X86)"), os.environ.get("PROGRAMFILES"), "/Applications")
    return [path for folder in folders if folder for path in Path(folder).glob(pattern)]
