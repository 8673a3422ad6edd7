"""Cues: cheap searches of a log's bytes, which find the few lines that are worth reading.

StringZilla finds a few bytes some thirty times as fast as `bytes.find` or a regex, so each cue
looks for fixed bytes first, if need be in a copy where like bytes have been made the same.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from heapq import heapreplace
from string import ascii_letters, digits
from typing import cast

from parsers.text import code_page

try:
    import stringzilla as _searcher
except ImportError:  # It is not built for the newest Python. These do the same, more slowly.
    _searcher = bytes

_CLOSING_WORD = (
    # A colour code ends in a letter, so it is no sign of being in the middle of a word.
    rb"(?:(?<![a-z])|(?<=[?\x7f-\xff].)|(?<=\dm))"
    # ACT puts a bar and a checksum after the text.
    rb"(?:[^?\n|]|\?[0-9a-fk-or]){0,70}+(?:\|\w*+)?[ \r]*+(?m:$)"
)
_TIME_OF_DAY = rb".{0,40}?\d:\d\d[-+:.\d]*+"
# A colour code may end in a letter or a digit, which is no part of a word or a number.
_NUMBER = rb"(?:(?<!\w)(?<!\xc2\xa7)|(?<=[\xa7\x7f].)|(?<=\dm))\d{1,9}(?![A-Za-z\d])"
_NO_NUMBERS = rb"(?:(?:%b)?+[^\d\n]*+(?:(?!%b)\d[^\d\n]*+)*+\n)*+" % (_TIME_OF_DAY, _NUMBER)
_FILLED = re.compile(rb"[^\r\n]")
LOWER_CASE = bytes(range(256)).lower()
_SHAPES = bytes.maketrans(ascii_letters.encode(), b"a" * len(ascii_letters))

find: Callable[[bytes, bytes, int], int] = _searcher.find
rfind: Callable[[bytes, bytes, int, int], int] = _searcher.rfind
count: Callable[[bytes, bytes, int, int], int] = _searcher.count


def _translate(data: bytes, table: bytes, room: bytearray) -> bytes:
    if _searcher is bytes:
        return data.translate(table)
    room[len(data) :] = bytes(max(0, len(data) - len(room)))
    memoryview(room)[:] = data  # Assigning to the array itself would copy twice.
    _searcher.translate(room, table, inplace=True)
    return cast(bytes, room)


class Haystack:
    """A block of a log, which remembers where each cue next occurs."""

    def __init__(self, data: bytes = b"") -> None:
        # Fresh memory for each block's copies would cost more than making and searching them.
        self._room: dict[bytes, bytearray] = defaultdict(bytearray)
        self.refill(data)

    def refill(self, data: bytes) -> None:
        self.data = data
        self._next: dict[Cue, int] = {}
        self._copies: dict[bytes, bytes] = {}

    def in_classes(self, table: bytes) -> bytes:
        """Every byte is the name of its class, by a table such as `classes` makes."""
        if table not in self._copies:
            self._copies[table] = _translate(self.data, table, self._room[table])
        return self._copies[table]

    def find(self, cues: Iterable["Cue"], start: int) -> int:
        """The nearest offset at which any cue occurs, or else the end."""
        nearest = end = len(self.data)
        upcoming = self._next
        for cue in cues:
            at = upcoming.get(cue, -1)
            if at < start:
                at = cue(self, start)
                at = upcoming[cue] = end if at < 0 else at
            if at < nearest:
                nearest = at
        return nearest


class Queue:
    """Some cues in the order that they next occur, so that each line costs only those on it."""

    def __init__(self, haystack: Haystack, cues: Iterable["Cue"]) -> None:
        self._haystack = haystack
        self._heap = [(-1, order, (cue,)) for order, cue in enumerate(cues)]

    def first(self, start: int) -> int:
        """An offset in the first line that has a cue, or else the end. `start` never goes back."""
        heap, line_end = self._heap, self._haystack.data.find(b"\n", start)
        while heap[0][0] < start:
            _, order, cue = heap[0]
            if (at := self._haystack.find(cue, start)) <= line_end:
                return at  # No line is sooner, so the other cues can wait, and this one leads.
            heapreplace(heap, (at, order, cue))
        return heap[0][0]


Cue = Callable[[Haystack, int], int]
_Test = Callable[[bytes], object]


@lru_cache(1024)
def spellings(text: str, encoding: str = "") -> set[bytes]:
    """The bytes that some text may be in a log, with its ASCII letters in lower case."""
    local = text.encode(page := code_page(encoding), "ignore")
    return {text.encode().lower(), *([local.lower()] if local.decode(page) == text else [])}


@cache
def word(text: str | bytes) -> Cue:
    """Occurs wherever this text does, in any case of its ASCII letters."""
    needle = text.lower().encode() if isinstance(text, str) else text
    return lambda haystack, start: find(haystack.in_classes(LOWER_CASE), needle, start)


def closing_word(text: str) -> Cue:
    """Occurs where a word starts with this text, near the end of a line that asks nothing."""
    return word_in(text, _CLOSING_WORD)


def pattern(opening: bytes, regex: bytes, wanted: _Test | None = None) -> Cue:
    """Occurs at each match that is wanted. It starts like `opening`, but with any letters."""
    return classed(_SHAPES, opening.translate(_SHAPES), regex, wanted)


def classes(members: dict[bytes, bytes]) -> bytes:
    """A table that turns each byte into the name of its class, or into 0 if it is in none."""
    names = {byte: name[0] for name, each in members.items() for byte in each}
    return bytes(names.get(byte, 0) for byte in range(256))


def classed(table: bytes, needle: bytes, regex: bytes, wanted: _Test | None = None) -> Cue:
    """Occurs where bytes are of the classes that `needle` names, and the regex matches."""

    def search(haystack: Haystack, start: int) -> int:
        data, copy, match = haystack.data, haystack.in_classes(table), None
        while (start := find(copy, needle, start)) >= 0:
            match = match or re.compile(regex).match  # Most logs never need most regexes.
            if (found := match(data, start)) and (not wanted or wanted(found[0])):
                break
            start += 1
        return start

    return search


def word_in(text: str, regex: bytes) -> Cue:
    """Occurs where this text does, if the regex matches from its start. Both ignore case."""
    return classed(LOWER_CASE, text.lower().encode(), b"(?i)" + regex)


def line_start(text: str) -> Cue:
    """Occurs at each line that starts with this text."""
    needle = text.encode()

    def search(haystack: Haystack, start: int) -> int:
        if haystack.data.startswith(needle, start):
            return start
        return find(haystack.data, b"\n" + needle, start) + 1 or -1

    return search


def every_line(haystack: Haystack, start: int) -> int:
    """All but the empty ones."""
    found = _FILLED.search(haystack.data, start)
    return found.start() if found else -1


def numbered_line(haystack: Haystack, start: int) -> int:
    """Occurs at each line with a number after its time of day, as a roll in any wording has."""
    passed = re.compile(_NO_NUMBERS).match(haystack.data, start)
    return passed.end() if passed else start


_IN_CODES = classes({b"a": (ascii_letters + digits).encode(), b"<": b"\xc2", b"s": b"\xa7"})
COLOURED_LETTERS = tuple(
    classed(_IN_CODES, b"a" + sign + b"a" + after, rb"(?<!\xa7)[A-Za-z]")
    for sign in (b"<s", b"s")
    for after in (b"a", sign)
)
"""A colour code inside a word hides it from every other cue."""


# Codes and icons that are dropped from a line can sit inside a word, where they hide a cue.

# What words, numbers and command prefixes are made of.
_WORDY = f"{ascii_letters}{digits}!#$%&+,.;=?@^~-".encode()
_LAST_BYTES_IN_UTF_8 = bytes(range(0x80, 0xC0))
_FIRST_BYTES_OF_CODES = bytes((*range(9), *range(0x0E, 0x20), 0x7F, 0xA7, 0xC2, 0xE2, 0xEE, 0xEF))
_CLASSES = classes({b"a": _WORDY + _LAST_BYTES_IN_UTF_8, b"x": _FIRST_BYTES_OF_CODES})
_CODE = b"|".join(
    (
        rb"\x03\d\d?(?:,\d\d?)?|\x1b\[[0-9;]*[A-Za-z]|\x7f[0-9a-fk-or]",
        rb"(?:\xc2|(?<![\x80-\xbf]))\xa7.[\x80-\xbf]{0,3}",
        rb"[\x00-\x08\x0e-\x1f\x7f]|\xc2[\x80-\x9f]",
        rb"\xe2\x80[\x8b\xaa-\xae]|\xe2\x81[\xa6-\xa9]|\xef\xbb\xbf",
        rb"(?:\xe2[\x96-\x99]|\xee.|\xef[\x80-\xa3]).",  # Final Fantasy XIV's icons.
    )
)
# A long run is taken as it is, so that no line is searched from each code to its end.
_THEN_MORE = rb"(?:%b){1,8}+(?:[%b\xc3-\xed]|%b)" % (_CODE, re.escape(_WORDY), _CODE)

SPLIT_WORDS = (
    classed(_CLASSES, b"ax", b"." + _THEN_MORE),
    # This byte is § in Windows-1252, and can end a letter in UTF-8.
    classed(_CLASSES, b"xx", rb"(?<!\xc2)\xa7" + _THEN_MORE),
)
