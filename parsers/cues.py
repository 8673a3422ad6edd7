"""Most of a log is noise. Cues find the few lines worth reading, by cheap searches of its bytes."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

_CLOSING_BYTES = 60


class Haystack:
    """A block of a log, which remembers where each cue next occurs."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._next: dict[Cue, int] = {}

    @cached_property
    def lower_case(self) -> bytes:
        return self.data.lower()

    def find(self, cues: Iterable["Cue"], start: int) -> int:
        """The nearest offset at which any cue occurs, or else the end."""
        nearest = end = len(self.data)
        for cue in cues:
            at = self._next.get(cue, -1)
            if at < start:
                at = cue(self, start)
                at = self._next[cue] = end if at < 0 else at
            if at < nearest:
                nearest = at
        return nearest


Cue = Callable[[Haystack, int], int]


def word(text: str) -> Cue:
    """Occurs wherever this text does, in any case of its ASCII letters."""
    needle = text.lower().encode()
    return lambda haystack, start: haystack.lower_case.find(needle, start)


def closing_word(text: str) -> Cue:
    """Occurs where a word starts with this text, near the end of a line that asks nothing."""
    needle = re.escape(text.lower()).encode()
    # A colour code ends in a letter, so it is no sign of being in the middle of a word.
    starts_word = rb"(?:(?<![a-z]%s)|(?<=[\xa7\x7f].%s)|(?<=\dm%s))" % (needle, needle, needle)
    # ACT puts a bar and a checksum after the text.
    ending = rb"[^?\n|]{0,%d}+(?:\|\w*+)?[ \r]*+$" % _CLOSING_BYTES
    search = re.compile(needle + starts_word + ending, re.M).search

    def find(haystack: Haystack, start: int) -> int:
        found = search(haystack.lower_case, start)
        return found.start() if found else -1

    return find


def pattern(regex: bytes, wanted: Callable[[bytes], object] = bool) -> Cue:
    """Occurs at each match that is wanted. It is quick only if it starts with a fixed byte."""
    matches = re.compile(regex).finditer

    def find(haystack: Haystack, start: int) -> int:
        for found in matches(haystack.data, start):
            if wanted(found[0]):
                return found.start()
        return -1

    return find


def line_start(text: str) -> Cue:
    """Occurs at each line that starts with this text."""
    needle = text.encode()

    def find(haystack: Haystack, start: int) -> int:
        if haystack.data.startswith(needle, start):
            return start
        if haystack.data.rfind(b"\n" + needle, start) < 0:  # Twice as quick, as newlines are rare.
            return -1
        return haystack.data.find(b"\n" + needle, start) + 1

    return find


def every_line(haystack: Haystack, start: int) -> int:
    return start


COLOURED_LETTERS = pattern(rb"\xa7(?:(?<=[A-Za-z]\xc2\xa7)|(?<=[A-Za-z]\xa7)).[A-Za-z\xc2\xa7]")
"""A colour code inside a word hides it from every other cue."""
