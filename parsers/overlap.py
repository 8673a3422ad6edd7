"""Chat that is pasted again and again repeats what was pasted before.

So do real rolls, by chance. Lines are passed over only when chance cannot well explain them.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise, takewhile
from operator import eq
from zlib import crc32

from msgspec import Struct

from parsers.context import Context, Conventions
from parsers.formats.base import Format
from parsers.messages import Roll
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
_MOST_COMPARED = 20


class Overlap(Struct):
    repeats: set[int] = set()
    """The numbers of the lines that were pasted before."""
    doubtful: set[int] = set()
    """Those that may have been, and are read all the same."""
    kept: list[int] = []
    """Checksums of the last lines that are no repeats."""


def find(
    text: bytes,
    log_format: Format,
    conventions: Conventions,
    before: Sequence[int] = (),
    paste_starts: Sequence[int] = (1,),
) -> Overlap:
    """`before` is what the last text kept. A paste is known to start at each of `paste_starts`."""
    stripped = enumerate(map(bytes.strip, text.split(b"\n")), 1)
    lines = {number: line for number, line in stripped if line}
    search = _Search(lines, log_format, conventions, before)
    starts = set(map(partial(bisect_left, list(lines)), paste_starts))
    at = 0
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        while at < end:
            at += search.step(at, end, is_start=at == start)
    del search.found.kept[:-REACH]
    return search.found


class _Search:
    def __init__(
        self,
        lines: dict[int, bytes],
        log_format: Format,
        conventions: Conventions,
        before: Sequence[int],
    ) -> None:
        self.found = Overlap()
        self._numbers, self._lines = list(lines), list(lines.values())
        self._sums = list(map(crc32, self._lines))
        self._kept = self.found.kept
        self._pairs: dict[tuple[int, ...], list[int]] = defaultdict(list)
        self._next_old: list[int] = []
        context = Context(log_format.wordings, conventions)
        self._read = cache(lambda line: log_format.read(decode(line), context))
        for checksum in before:
            self._keep(checksum)

    def step(self, at: int, end: int, *, is_start: bool) -> int:
        """Decides on the line at an index, in a paste that runs to `end`. Gives how many it did."""
        starts = self._pairs.get(tuple(self._sums[at : at + 2]), [])[-REACH:]
        next_old, self._next_old = self._next_old, []
        length = starts and (
            self._to_the_end(starts, at)
            or (self._last_words(at) if is_start else 0)
            or self._long_run(starts, at)
            or self._short_run(starts, at, end, is_start)
        )
        if length:
            self.found.repeats.update(self._numbers[at : at + length])
            return length
        # A terminal holds back a paste's last line until Enter, so it comes as one of its own.
        if self._sums[at : at + 1] in (self._kept[-1:], next_old):
            self._doubt(at, 1)
        if self._sums[at : at + 2] == self._kept[-2:]:
            self._doubt(at, 2)
        self._keep(self._sums[at])
        return 1

    def _keep(self, checksum: int) -> None:
        self._kept.append(checksum)
        self._pairs[tuple(self._kept[-2:])].append(len(self._kept) - 2)

    def _doubt(self, at: int, length: int) -> None:
        self.found.doubtful.update(self._numbers[at : at + length])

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
            for start in starts:
                length = end - start
                if least <= length <= len(sums) - at and sums[at + length - 1] == kept[end - 1]:
                    run = kept[start:end]
                    if run == sums[at : at + length] and len(set(run)) > 1:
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
