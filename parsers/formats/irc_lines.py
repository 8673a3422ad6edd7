"""What kind of line an IRC client wrote, and whom it names."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec import Struct

from parsers.context import Context, Memory
from parsers.formats.base import Stamp
from parsers.formats.irc_stars import one_star_may_be_event

Kind = Literal[
    "said", "acted", "opened", "joined", "counted", "left", "quit", "renamed", "owner renamed"
]
Stars = Literal["one", "one or three", "unlike an action"]
"""What a client puts before an event."""

STYLE = r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x11\x16\x1d-\x1f]"
_STYLES = re.compile(STYLE)


class Entry(Struct, frozen=True):
    kind: Kind
    nick: str
    new: str
    text: str
    seconds: int
    is_certain: bool
    """No `/me` could print it."""


@dataclass(frozen=True)
class Client:
    """Its patterns are compiled on first use, since a log needs only one client's."""

    said: tuple[str, ...]
    action: str
    events: dict[str, Kind]
    stamp: Callable[[bytes, int], Stamp | None]
    stars: Stars
    opening_words: str
    """In lower case, from the line with which it opens a log, if there is one."""
    renaming: str
    """Its words between an old nick and a new one."""

    def entry(self, styled: str, memory: Memory) -> Entry | None:
        line, (said, action_shape, events) = unstyled(styled), self._compiled
        may_be_event = self.stars != "one or three" or one_star_may_be_event(styled, memory)
        if found := _first(said, line):
            return self._entry("said", found)
        action = action_shape.fullmatch(line)
        if (may_be_event or not action) and (found := _first(events, line)):
            return self._entry(self.events[found.re.pattern], found, is_certain=not action)
        return action and self._entry("acted", action)

    def lets_actions_pose(self, memory: Memory) -> bool:
        """Whether a `/me` can pass for an event."""
        return self.stars != "unlike an action" and memory.event_stars != 3

    def earlier(self, word: str, context: Context) -> Iterator[Entry]:
        """Those that hold a word, latest first, back to where the log was last opened."""
        stars = context.memory.event_stars
        for line in context.earlier_lines({word, self.opening_words or word}):
            if entry := self.entry(line, Memory(event_stars=stars)):
                if entry.kind == "opened":
                    return
                yield entry

    @cached_property
    def _compiled(self) -> tuple[list[re.Pattern[str]], re.Pattern[str], list[re.Pattern[str]]]:
        said, events = ([re.compile(shape) for shape in each] for each in (self.said, self.events))
        return said, re.compile(self.action), events

    def _entry(self, kind: Kind, found: re.Match[str], *, is_certain: bool = True) -> Entry:
        part, at = found.groupdict().get, self.stamp(found.string.encode(), 0)
        seconds = at.seconds if at else 0
        return Entry(kind, part("nick", ""), part("new", ""), part("text", ""), seconds, is_certain)


def unstyled(line: str) -> str:
    return _STYLES.sub("", line).rstrip()


def _first(shapes: Iterable[re.Pattern[str]], line: str) -> re.Match[str] | None:
    return next(filter(None, (shape.fullmatch(line) for shape in shapes)), None)
