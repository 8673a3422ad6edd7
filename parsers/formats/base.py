"""What a log format has to say about itself."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path

from msgspec import Struct

from parsers.cues import Haystack
from parsers.messages import Message
from parsers.wordings import Wording, Wordings


class Stamp(Struct, frozen=True):
    """A line's own time. Many logs give no date."""

    seconds: int
    day: date | None = None


class Format(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    signature: re.Pattern[bytes]
    """Matches lines that only this format writes. The first such line in a log decides."""
    stamp: Callable[[bytes, int], Stamp | None]
    """The time on the line that starts at an offset."""
    read: Callable[[str, Wordings], Message | None]
    """The public message on a line. Private ones and the program's own notes give None."""
    wordings: tuple[Wording, ...]
    all_chat: bool = True
    """False where text with no speaker is mostly the program's own notes."""
    is_resent: Callable[[Haystack, int, int], bool] = lambda haystack, start, end: False
    """Whether the line between two offsets only repeats an old message."""
    owner: re.Pattern[bytes] | None = None
    """Finds the account of whoever's log it is."""
    usual_logs: Callable[[], list[Path]] = list
    """The live logs that are in their usual places on this computer."""
