"""Tells ZNC's lines from mIRC's. Both put one star before a `/me`, and only mIRC before events."""

import re

from parsers.context import Memory

_ACTION_COLOUR = "\x0306"
_ONLY_MIRC = re.compile(r"Session \w+: |\x03|\S+ \* (?:Joins|Parts|Quits): ")
_THREE_STARS = re.compile(r"\S+ \*\*\* ")
_NO_SECONDS = re.compile(r"\[\d\d?:\d\d\]")


def one_star_may_be_event(line: str, memory: Memory) -> bool:
    """Takes every line, with its colours."""
    if _THREE_STARS.match(line):
        memory.event_stars = 3
    elif _ONLY_MIRC.match(line):
        memory.event_stars = 1
    if not memory.event_stars:  # An excerpt with no heading. ZNC gives seconds.
        return bool(_NO_SECONDS.match(line))
    return memory.event_stars == 1 and not line.startswith(_ACTION_COLOUR)
