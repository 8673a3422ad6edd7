"""What a log format has to say about itself."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path

from msgspec import Struct

from parsers.context import Context
from parsers.cues import Cue, Haystack, word
from parsers.messages import Message
from parsers.wordings import Wording


class Stamp(Struct, frozen=True):
    """A line's own time. Many logs give no date, and some no year."""

    seconds: int
    day: date | None = None
    has_year: bool = True


class Format(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    place: str
    """The game or network that its players' names belong to."""
    signature: re.Pattern[bytes]
    """Matches lines that only this format writes."""
    stamp: Callable[[bytes, int], Stamp | None]
    """The time on the line that starts at an offset."""
    read: Callable[[str, Context], Message | None]
    """The public message on a line. Private ones and the program's own notes give None.

    A line that may be chat, in a shape that is not known, gives `Unknown`.
    """
    wordings: tuple[Wording, ...]
    paired_wordings: tuple[Wording, ...] = ()
    """Those that are a roll only as the answer to a request."""
    dice_cues: tuple[Cue, ...] = ()
    """Find the rolls in its wordings, where a search for a word of each would be slow."""
    has_bots: bool = False
    """A roll may be the speech of a dice bot."""
    has_chat_shapes: bool = False
    """Servers word its chat as they please, so the league's `chat_shapes` apply."""
    cues: tuple[Cue, ...] = ()
    """Find the lines that are read whatever is being looked for, since later ones need them."""
    first_needed: Callable[[Haystack, int, int, Context], int] | None = None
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
    """The most seconds for which a line may be held back from the file. None if there is no limit."""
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
