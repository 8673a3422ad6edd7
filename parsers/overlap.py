"""Chat that is pasted again and again repeats the end of what was pasted before."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from zlib import crc32

REACH = 2000
"""More lines than a chat window holds."""
# Two racers often roll the same two numbers twice running, so two lines prove nothing.
_LEAST = 3
_CLOCK = re.compile(rb"\[\d\d?:\d\d[^\]]*\]")
# Two races can have the same sign-up, so only a long run counts wherever it was seen.
_LEAST_ANYWHERE = 20


def repeats(text: bytes, before: Sequence[int]) -> tuple[set[int], list[int]]:
    """The numbers of the lines that are repeats, and checksums of the last lines that are not."""
    stripped = enumerate(map(bytes.strip, text.split(b"\n")), 1)
    lines = {number: line for number, line in stripped if line}
    numbers, sums = list(lines), list(map(crc32, lines.values()))
    clocks = [found[0] if (found := _CLOCK.match(line)) else None for line in lines.values()]
    kept: list[int] = []
    starts: dict[tuple[int, ...], list[int]] = defaultdict(list)

    def keep(checksum: int) -> None:
        kept.append(checksum)
        starts[tuple(kept[-2:])].append(len(kept) - 2)

    for checksum in before:
        keep(checksum)
    repeated: set[int] = set()
    at = 0
    while at < len(sums):
        candidates = starts.get(tuple(sums[at : at + 2]), [])[-REACH:]
        ticks = len(set(filter(None, clocks[at : at + 2]))) == 2  # Then no chance can repeat them.
        length = _to_the_end(kept, candidates, sums, at, 2 if ticks else _LEAST)
        if length := length or _anywhere(kept, candidates, sums, at):
            repeated.update(numbers[at : at + length])
        else:
            keep(sums[at])
        at += length or 1
    return repeated, kept[-REACH:]


def _to_the_end(kept: list[int], starts: list[int], sums: list[int], at: int, least: int) -> int:
    """A paste that begins on the last line of the one before spoils that line, so it may differ."""
    for end in (len(kept), len(kept) - 1):
        for start in starts:
            length = end - start
            if least <= length <= len(sums) - at and sums[at + length - 1] == kept[end - 1]:
                run = kept[start:end]
                if run == sums[at : at + length] and len(set(run)) > 1:
                    return length
    return 0


def _anywhere(kept: list[int], starts: list[int], sums: list[int], at: int) -> int:
    """For a paste that was scrolled further back than the one before."""
    run = sums[at : at + _LEAST_ANYWHERE]
    if len(run) < _LEAST_ANYWHERE or len(set(run)) < _LEAST_ANYWHERE // 2:
        return 0
    for start in starts:
        if kept[start : start + _LEAST_ANYWHERE] == run:
            return sum(takewhile(bool, map(eq, kept[start:], sums[at : at + REACH])))
    return 0
