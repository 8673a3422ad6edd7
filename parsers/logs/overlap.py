"""Finds the lines of pasted chat that repeat an earlier paste.

Real rolls repeat too, so lines are passed over only when chance cannot well explain them.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct

from parsers.chat.speech import ChatContext, Conventions, Memory
from parsers.logs.format import Format
from parsers.messages import Message, Roll
from parsers.text import decode

REACH = 2000
"""More lines than a chat window holds."""
# Two racers often roll the same two numbers twice running, so two lines prove nothing.
_LEAST = 3
_CLOCK = re.compile(rb"\[\d\d?:\d\d[^\]]*\]")
# Two races can have the same sign-up, so only a long run counts whatever is in it.
_LEAST_ANYWHERE = 20
# The odds against chance that settle a shorter run, or make it worth a word to the host. Chance
# has one try at the start of a paste, and one at every line of a file.
_SURE_AT_START, _SURE_ANYWHERE = 20**6, 20**9
_SUSPECT_AT_START, _SUSPECT_ANYWHERE = 20**3, 20**4
_ODDS_OF_A_MINUTE = 2000
# Of the earlier places with the same two lines, so that a text that never varies is not slow.
_MOST_TRIED, _MOST_COMPARED = 100, 20


class Overlap(Struct):
    repeats: set[int] = set()
    """The numbers of the lines that were pasted before."""
    doubtful: set[int] = set()
    """Those that may have been, and are read all the same."""
    kept: list[int] = []
    """Checksums of the last lines that are no repeats."""


class _Place(NamedTuple):
    """How far a search had got, as the length of each list that it adds to."""

    at: int
    kept: int
    repeats: int
    doubtful: int
    next_old: list[int]


class Finder:
    """Searches a text that grows. Nothing looks further ahead than `REACH`, so the rest stands."""

    def __init__(
        self, log_format: Format, conventions: Conventions, before: Sequence[int] = ()
    ) -> None:
        """`before` is what the last text kept."""
        self._new_search = partial(_Search, log_format, conventions, before)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._search, self._text, self._lines = self._new_search(), b"", 0
        self._settled = self._search.place(0)
        self._paste_starts: list[int] = []

    def find(self, text: bytes, paste_starts: Sequence[int] = (1,)) -> Overlap:
        """A paste is known to start at each of the lines `paste_starts`."""
        old_starts = [start for start in paste_starts if start <= self._lines]
        if not text.startswith(self._text) or old_starts != self._paste_starts:
            self._start_afresh()
        search, at = self._search, self._settled.at
        search.go_back(self._settled)
        new_lines = text[len(self._text) :].split(b"\n")
        search.replace_from(self._lines + 1, new_lines)
        self._text, self._lines = text[: text.rfind(b"\n") + 1], self._lines + len(new_lines) - 1
        self._paste_starts = [start for start in paste_starts if start <= self._lines]
        starts, count = map(partial(bisect_left, search.numbers), paste_starts), len(search.numbers)
        unsettled = count - 2 * REACH
        for start, end in pairwise(sorted({0, *starts, count})):
            while at < end:
                if unsettled <= at < count - REACH - 1:
                    self._settled, unsettled = search.place(at), count
                at += search.step(at, end, is_start=at == start)
        return search.found()


class _Search:
    def __init__(self, log_format: Format, conventions: Conventions, before: Sequence[int]) -> None:
        self.numbers: list[int] = []
        """Of the lines that are not blank."""
        self._lines: list[bytes] = []
        self._sums: list[int] = []
        self._kept: list[int] = []
        self._same_since: list[int] = []
        """For each kept line, where its run of identical lines starts."""
        self._repeats: list[int] = []
        self._doubtful: list[int] = []
        self._pairs: dict[tuple[int, ...], list[int]] = defaultdict(list)
        self._next_old: list[int] = []
        self._format, self._context = log_format, ChatContext(log_format.wordings, conventions)
        self._read = cache(self._read_alone)
        for checksum in before:
            self._keep(checksum)

    def replace_from(self, first: int, lines: list[bytes]) -> None:
        new = {number: line for number, line in enumerate(map(bytes.strip, lines), first) if line}
        at = bisect_left(self.numbers, first)
        self.numbers[at:], self._lines[at:] = new, new.values()
        self._sums[at:] = map(crc32, new.values())

    def place(self, at: int) -> _Place:
        return _Place(at, len(self._kept), len(self._repeats), len(self._doubtful), self._next_old)

    def go_back(self, place: _Place) -> None:
        while len(self._kept) > place.kept:
            self._pairs[tuple(self._kept[-2:])].pop()
            del self._kept[-1], self._same_since[-1]
        del self._repeats[place.repeats :], self._doubtful[place.doubtful :]
        self._next_old = place.next_old

    def found(self) -> Overlap:
        return Overlap(set(self._repeats), set(self._doubtful), self._kept[-REACH:])

    def step(self, at: int, end: int, *, is_start: bool) -> int:
        """Decides on the line at an index, in a paste that runs to `end`. Gives how many it did."""
        starts = self._pairs.get(tuple(self._sums[at : at + 2]), [])[-_MOST_TRIED:]
        next_old, self._next_old = self._next_old, []
        length = starts and (
            self._to_the_end(starts, at)
            or (self._last_words(at) if is_start else 0)
            or self._long_run(starts, at)
            or self._short_run(starts, at, end, is_start)
        )
        if length:
            self._repeats += self.numbers[at : at + length]
            return length
        # A terminal holds back a paste's last line until Enter, so it comes as one of its own.
        if self._sums[at : at + 1] in (self._kept[-1:], next_old):
            self._doubt(at, 1)
        if self._sums[at : at + 2] == self._kept[-2:]:
            self._doubt(at, 2)
        self._keep(self._sums[at])
        return 1

    def _read_alone(self, line: bytes) -> Message | None:
        self._context.memory = Memory()
        return self._format.read(decode(line, self._context.conventions.encoding), self._context)

    def _keep(self, checksum: int) -> None:
        is_same = self._kept[-1:] == [checksum]
        self._same_since.append(self._same_since[-1] if is_same else len(self._kept))
        self._kept.append(checksum)
        self._pairs[tuple(self._kept[-2:])].append(len(self._kept) - 2)

    def _doubt(self, at: int, length: int) -> None:
        self._doubtful += self.numbers[at : at + length]

    def _last_words(self, at: int) -> int:
        """Two lines will do where they open a paste, if no roll can be lost by it."""
        pair = self._sums[at : at + 2]
        has_roll = any(isinstance(self._read(line), Roll) for line in self._lines[at : at + 2])
        return 2 if pair == self._kept[-2:] and len(set(pair)) == 2 and not has_roll else 0

    def _to_the_end(self, starts: list[int], at: int) -> int:
        """A paste that begins on the last line of the one before spoils it, so that may differ."""
        kept, sums = self._kept, self._sums
        least = 2 if _minutes(self._lines[at : at + 2]) == 2 else _LEAST
        for end in (len(kept), len(kept) - 1):
            varied = bisect_left(starts, self._same_since[end - 1])
            for start in starts[bisect_left(starts, end - REACH) : varied]:
                length = end - start
                fits = least <= length <= len(sums) - at and sums[at + length - 1] == kept[end - 1]
                if fits and kept[start:end] == sums[at : at + length]:
                    return length
        return 0

    def _long_run(self, starts: list[int], at: int) -> int:
        """For a paste that was scrolled further back than the one before."""
        run = self._sums[at : at + _LEAST_ANYWHERE]
        if len(run) < _LEAST_ANYWHERE or len(set(run)) < _LEAST_ANYWHERE // 2:
            return 0
        for start in starts:
            if self._kept[start : start + _LEAST_ANYWHERE] == run:
                return self._alike(start, at, at + REACH)
        return 0

    def _short_run(self, starts: list[int], at: int, end: int, is_start: bool) -> int:
        """For a few old lines that stop short of the last."""
        stop = min(end, at + _LEAST_ANYWHERE)
        length, start = max((self._alike(s, at, stop), s) for s in starts[-_MOST_COMPARED:])
        odds = self._odds(self._lines[at : at + length])
        if odds >= (_SURE_AT_START if is_start else _SURE_ANYWHERE):
            self._next_old = self._kept[start + length : start + length + 1]
            return length
        is_whole_paste = is_start and at + length == end
        if is_whole_paste or odds >= (_SUSPECT_AT_START if is_start else _SUSPECT_ANYWHERE):
            self._doubt(at, length)
        return 0

    def _alike(self, start: int, at: int, stop: int) -> int:
        old = self._kept[start : start + stop - at]
        return sum(takewhile(bool, map(eq, old, self._sums[at:stop])))

    def _odds(self, lines: list[bytes]) -> int:
        """Against the same lines coming again by chance. Players do repeat their words."""
        rolls = (roll for roll in map(self._read, set(lines)) if isinstance(roll, Roll))
        sides = (int(roll.dice[1:]) for roll in rolls if re.fullmatch(r"d\d+", roll.dice))
        return math.prod(sides) * int(_ODDS_OF_A_MINUTE ** _minutes(lines))


def _minutes(lines: list[bytes]) -> int:
    return len({found[0] for line in lines if (found := _CLOCK.match(line))})
