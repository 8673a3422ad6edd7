"""Whether two stretches of two logs are records of the same thing, and which entries agree."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from datetime import timedelta
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, groupby, pairwise, product
from operator import itemgetter
from typing import Any, Literal

from adjudicator.journal.entries import Entry, Log
from adjudicator.race.acts import SILENCE, Throw
from parsers import declarations as d
from parsers.declarations import dice_in

WINDOW = timedelta(days=1)
"""With too few dice to tell by, two records are of one thing only if their times are this near."""
_RUN = 4
"""So many rolls in a row that two logs share are a reason to compare them."""

# Evidence is in bits. Eight d20 that agree settle it, whatever the clocks say.
_SURE, _SOME, _COST_OF_A_GAP = 34, 12, 4
_FEWEST_ACTS = 3
_GAPS = ("insert", "delete")
_CLOCK_ERROR, _MOST_DRIFT, _NEARLY_AT_ONCE, _AT_ONCE, _TIME_ZONE_STEP = 120, 60, 4, 2, 1800

Pair = tuple[Entry, Entry]
CloseCall = tuple[Literal["same", "order"], int, int]
"""Whether the entries with these ids are one act, or else which of them came first."""


class CloseCalls:
    """What logs with gaps leave open. Each goes the likelier way, unless it has been overruled."""

    def __init__(self, overruled: Collection[CloseCall] = ()) -> None:
        self.overruled = overruled
        self.met: list[CloseCall] = []

    def decide(self, call: CloseCall, likelier: bool) -> bool:
        self.met.append(call)
        return likelier != (call in self.overruled)


class Passage:
    """A stretch of one log, from a `!race` or a long silence up to the next."""

    def __init__(self, log: Log, sitting: int, entries: Sequence[Entry]) -> None:
        self.log = log
        self.sitting = sitting
        """The id of the log's first entry since it was last silent for long."""
        self.clock = log.series or log.id, entries[0].at.date()
        """What is the same for all that one computer logged on one day."""
        self.entries = entries
        self.is_rebuilt = not (log.first_digest or log.thread)
        first = entries[0]
        self.opening = first.key if isinstance(first.act, d.Open) and first.is_heard else 0

    @cached_property
    def heard(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_heard]

    @cached_property
    def runs_on(self) -> bool:
        """Whether its log may have missed the `!race` of the next race."""
        sign_up = [type(e.act) for e in self.heard if type(e.act) in (d.Join, d.Start)]
        return d.Start in sign_up[:-1]

    @property
    def is_mid_race(self) -> bool:
        """Whether it seems to be of a race that was opened before its log began."""
        acts = (entry.act for entry in self.heard)
        return not self.opening and any(isinstance(act, Throw | d.Join) for act in acts)

    @property
    def has_seconds(self) -> bool:
        seconds = {entry.at.second for entry in self.heard}
        return len(seconds) > 1 or (len(self.heard) == 1 and seconds != {0})

    def runs(self) -> set[tuple[int, ...]]:
        return set(runs_in([entry.key for entry in self.heard if isinstance(entry.act, Throw)]))


class Clocks:
    """Clocks, and what has been found of how they differ. The first finding stands."""

    def __init__(self) -> None:
        self._tied: dict[Hashable, dict[Any, float]] = {}

    def tied_to(self, clock: Hashable) -> dict[Any, float]:
        """The clocks that it can be compared with, each with the seconds that it is behind by."""
        return self._tied.setdefault(clock, {clock: 0.0})

    def ahead(self, one: Hashable, other: Hashable) -> float | None:
        behind = self.tied_to(one)
        return behind[other] - behind[one] if other in behind else None

    def tie(self, one: Hashable, other: Hashable, ahead: float) -> None:
        if (kept := self.tied_to(one)) is not (joined := self.tied_to(other)):
            step = kept[one] + ahead - joined[other]
            for clock, behind in joined.items():
                kept[clock], self._tied[clock] = behind + step, kept


def runs_in(keys: Sequence[int], length: int = _RUN) -> Iterator[tuple[int, ...]]:
    return zip(*(keys[at:] for at in range(length)), strict=False)


def passages(log: Log, entries: Sequence[Entry]) -> list[Passage]:
    found, start, sitting, last = [], 0, entries[0].id, entries[0].at
    for at, entry in enumerate(entries):
        if entry.via in ("chat", "inferred"):
            is_later = abs(entry.at - last) > SILENCE and bool(log.place)
            if at > start and (is_later or (type(entry.act) is d.Open and entry.is_heard)):
                found.append(Passage(log, sitting, entries[start:at]))
                start, sitting = at, entry.id if is_later else sitting
            last = entry.at
    return [*found, Passage(log, sitting, entries[start:])]


def agreeing(
    every: Sequence[Passage], unsettled: set[Passage], clocks: Clocks, calls: CloseCalls
) -> Iterator[Pair]:
    """The entries that seem to be one act in two logs, the surest first. It adds to `clocks`."""
    candidates = _worth_comparing([each for each in every if each.heard], unsettled)
    comparisons = [Comparison(one, other) for one, other in candidates]
    likely: list[tuple[float, Pair]] = []
    unplaced = []
    comparisons.sort(key=lambda each: (not each.dice_agree, -each.size, each.drift))
    for each in (each for each in comparisons if each.dice_agree):
        clocks.tie(each.clocks[0], each.clocks[1], each.offset)
    _tie_across_midnight(every, clocks)
    for each in comparisons:
        known = clocks.ahead(*each.clocks)
        fits_clocks = known is None or abs(known - each.offset) <= _MOST_DRIFT
        if each.dice_agree or (fits_clocks and each.seems_same()):
            clocks.tie(each.clocks[0], each.clocks[1], each.offset)
            likely += each.pairs(calls)
        else:
            unplaced.append(each)
    # The rest may be placed by how a race has shown the clocks to differ.
    likely += (it for each in unplaced for it in each.at_one_time(clocks.ahead(*each.clocks)))
    return (pair for _, pair in sorted(likely, key=itemgetter(0)))


def _tie_across_midnight(every: Sequence[Passage], clocks: Clocks) -> None:
    """A computer keeps its time through an evening, unless dice have shown otherwise."""
    in_turn = sorted(every, key=lambda each: (str(each.clock[0]), each.entries[0].at))
    for one, other in pairwise(in_turn):
        if one.clock[0] == other.clock[0] and other.entries[0].at - one.entries[-1].at <= SILENCE:
            clocks.tie(one.clock, other.clock, 0)


def usual_lag(errors: Iterable[float]) -> float:
    """How far apart two logs put one act, at most, leaving aside a stray or two."""
    rising = sorted(errors) or [0]
    return min(rising[-1 - min(len(rising) // 10, 2)], _MOST_DRIFT)


def _worth_comparing(
    every: Sequence[Passage], unsettled: set[Passage]
) -> list[tuple[Passage, Passage]]:
    if len({passage.log.id for passage in every}) < 2:
        return []
    holders = defaultdict(list)
    for at, passage in enumerate(every):
        for run in passage.runs():
            holders[run].append(at)
    pairs = {pair for each in holders.values() for pair in combinations(each, 2)}
    by_time = sorted(range(len(every)), key=lambda at: every[at].heard[0].at)
    for place, at in enumerate(by_time):
        for later in (by_time[index] for index in range(place + 1, len(every))):
            if every[later].heard[0].at - every[at].heard[-1].at > WINDOW:
                break
            if _may_be_witnesses(every[at], every[later]):
                pairs.add((min(at, later), max(at, later)))
    return [
        (one, other)
        for one, other in ((every[a], every[b]) for a, b in sorted(pairs))
        if (one in unsettled or other in unsettled) and one.log is not other.log
        if not (one.log.thread and other.log.thread)
    ]


def _open_differently(one: Passage, other: Passage) -> bool:
    return bool(one.opening and other.opening) and one.opening != other.opening


def _may_be_witnesses(one: Passage, other: Passage) -> bool:
    """Whether so much as one game and one day are common to them, and nothing sets them apart."""
    logs = one.log, other.log
    if logs[0] is logs[1] or logs[0].place != logs[1].place or not logs[0].place:
        return False
    if _open_differently(one, other) and not (one.runs_on or other.runs_on):
        return False
    # The files of one series follow each other, unless two people's were put in one folder.
    first, last = (
        max(one.heard[0].at, other.heard[0].at),
        min(one.heard[-1].at, other.heard[-1].at),
    )
    return not (logs[0].series and logs[0].series == logs[1].series) or first < last


class Comparison:
    """Two passages, lined up."""

    def __init__(self, one: Passage, other: Passage) -> None:
        self._one, self._other = one, other
        mine, theirs = ([entry.key for entry in passage.heard] for passage in (one, other))
        steps = SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes()
        self._steps = [(tag, one.heard[a:b], other.heard[c:e]) for tag, a, b, c, e in steps]
        agreed = (zip(a, b, strict=True) for tag, a, b in self._steps if tag == "equal")
        self._agreed = [pair for pairs in agreed for pair in pairs]
        self._offsets = [(a.at - b.at).total_seconds() for a, b in self._agreed]
        self.offset = sorted(self._offsets)[len(self._offsets) // 2] if self._agreed else 0.0
        """How many seconds the first log's clock is ahead."""
        self.size = len(self._agreed)
        self.drift = max(self._offsets, default=0) - min(self._offsets, default=0)
        is_one_clock = one.clock == other.clock  # Two people's logs have been put in one folder.
        self.clocks = (one.sitting, other.sitting) if is_one_clock else (one.clock, other.clock)
        self._is_timed = all(each.heard[0].at != each.heard[-1].at for each in (one, other))
        self._is_exact = one.has_seconds and other.has_seconds
        self.dice_agree = self._dice_say_so()

    def at_one_time(self, offset: float | None) -> Iterator[tuple[float, Pair]]:
        """The like acts that are at one time if the clocks differ so, each with its doubt."""
        one, other = self._one, self._other
        if offset is None and any(
            len(p.heard) < _FEWEST_ACTS and p.is_mid_race for p in (one, other)
        ):
            offset = 0  # Only a clock can place so few.
        if offset is None or not (self._agreed and _may_be_witnesses(one, other)):
            return
        if self._is_exact or self._could_be_same():
            yield from self._alike(offset, _NEARLY_AT_ONCE if self._is_exact else _MOST_DRIFT)

    def _alike(self, offset: float, lag: float) -> Iterator[tuple[float, Pair]]:
        """Like acts that are at one time, in whatever order. Only rolls come again so soon."""
        alike = defaultdict(list)
        for entry in self._other.heard:
            alike[entry.key].append(entry)
        for mine in self._one.heard:
            for theirs in alike[mine.key]:
                error = abs((mine.at - theirs.at).total_seconds() - offset)
                if error <= (lag if _are_rolls([mine]) else max(lag, _NEARLY_AT_ONCE)):
                    yield 1 + error, (mine, theirs)

    def pairs(self, calls: CloseCalls) -> Iterator[tuple[float, Pair]]:
        """The acts that agree, and any roll that both have at one moment with different values.

        Each comes with its doubt, since a run with few dice can agree by chance at another time.
        """
        lag = usual_lag(map(self._error, self._agreed)) if self._is_exact else _MOST_DRIFT
        # If rolls go unheard, each log may have caught only one of two that a player made at once.
        has_gaps = any(_bits(one + other) for tag, one, other in self._steps[1:-1] if tag in _GAPS)

        def is_one(pair: Pair, likelier: bool) -> bool:
            may_be_two = has_gaps and _are_rolls(pair)
            return not may_be_two or calls.decide(("same", pair[0].id, pair[1].id), likelier)

        for tag, one, other in self._steps:
            is_sure = tag == "equal" and (_bits(one) >= 2 * _SOME or not self._is_timed)
            for pair in zip(one, other, strict=True) if tag == "equal" else ():
                if (error := self._error(pair)) <= lag or not self._is_timed:
                    yield 0, pair
                elif (is_sure or error <= _MOST_DRIFT) and is_one(pair, error <= 2 * lag + 1):
                    yield 1 + error, pair
            for pair in _rival_rolls(one, other) if tag == "replace" else ():
                if (error := self._error(pair)) <= max(lag, 1) and is_one(pair, error <= lag):
                    yield _MOST_DRIFT + error, pair
        if self._is_exact:
            yield from self._alike(self.offset, min(lag, _NEARLY_AT_ONCE))

    def _error(self, pair: Pair) -> float:
        return abs((pair[0].at - pair[1].at).total_seconds() - self.offset)

    def seems_same(self) -> bool:
        """Where the dice are too few to tell, by the commands and the clocks."""
        if not self._could_be_same():
            return False
        acts = [entry for entry, _ in self._agreed]
        has_rolls = any(isinstance(entry.act, Throw) for entry in acts)
        is_told_by_dice = has_rolls and not (self._one.opening and self._other.opening)
        if len(acts) >= _FEWEST_ACTS and (not is_told_by_dice or _bits(acts) >= _SOME):
            return True
        if len(acts) == 1 and any(each.is_mid_race for each in (self._one, self._other)):
            return False
        logs = self._one.log, self._other.log
        if not (logs[0].series and logs[1].series):  # One may be the sequel of the other.
            return abs(self.offset) <= _AT_ONCE and not is_told_by_dice
        error = _AT_ONCE if is_told_by_dice else _CLOCK_ERROR
        return (self.offset + error) % _TIME_ZONE_STEP <= 2 * error

    def _could_be_same(self) -> bool:
        """Whether nothing in either contradicts the other."""
        both = self._one, self._other
        if _open_differently(*both) or not (self._agreed and _may_be_witnesses(*both)):
            return False
        has_drifted = self._is_timed and self.drift > _MOST_DRIFT
        is_near = abs(self.offset) <= WINDOW.total_seconds()
        return is_near and not has_drifted and not self._differs()

    def _differs(self) -> bool:
        """Each may end in a roll that the other has yet to be read up to, if both are live."""
        *before, (last, mine, theirs) = self._steps
        rollers = [{entry.speaker.name for entry in side} for side in (mine, theirs)]
        is_lag = (
            len(mine + theirs) <= _FEWEST_ACTS
            and _are_rolls(mine + theirs)
            and set.isdisjoint(*rollers)
        )
        clashes = [(one, other) for tag, one, other in before if tag == "replace"]
        clashes += [(mine, theirs)] if last == "replace" and not is_lag else []
        if not clashes:
            return False
        # A roll or two may have been misheard or doctored, if far more agree and keep time.
        disputed = sum(max(_bits(one), _bits(other)) for one, other in clashes)
        agreed = _bits(entry for entry, _ in self._agreed)
        keeps_time = self.drift <= (_NEARLY_AT_ONCE if self._is_exact else _MOST_DRIFT)
        is_outweighed = keeps_time and agreed >= max(_SOME, 2 * disputed)
        return not (is_outweighed and all(_are_rolls(one + other) for one, other in clashes))

    def _dice_say_so(self) -> bool:
        with_rolls = [
            at for at, (tag, one, _) in enumerate(self._steps) if tag == "equal" and _bits(one)
        ]
        if not with_rolls:
            return False
        one, other, first = self._one, self._other, with_rolls[0]
        # Two `!race` that differ are two races, unless one log missed the second and ran on.
        if _open_differently(one, other):
            before = ([e for _, *sides in self._steps[:first] for e in sides[at]] for at in (0, 1))
            if not any(map(_bits, before)):
                return False
        shared = self._steps[first : with_rolls[-1] + 1]
        agreed = sum(_bits(mine) for tag, mine, _ in shared if tag == "equal")
        apart = [(_bits(mine), _bits(theirs)) for tag, mine, theirs in shared if tag != "equal"]
        gaps, disputed = sum(map(any, apart)), min(map(sum, zip(*apart, strict=True)), default=0.0)
        # Rolls that each has beyond the other's, at the same end, are of two different races.
        ends = (self._steps[:first], self._steps[with_rolls[-1] + 1 :])
        disputed += sum(min(_bits(mine), _bits(theirs)) for end in ends for _, mine, theirs in end)
        return agreed - _COST_OF_A_GAP * gaps >= _SURE and agreed >= 2 * disputed


def _rival_rolls(one: Sequence[Entry], other: Sequence[Entry]) -> Iterator[Pair]:
    """Each two rolls, one from either side, that one player made with one die."""
    sides: dict[tuple[str, str], tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((one, other)):
        for entry in entries:
            if isinstance(entry.act, Throw):
                sides[entry.speaker.name, entry.act.dice][side].append(entry)
    return (pair for mine, theirs in sides.values() for pair in product(mine, theirs))


def _are_rolls(entries: Iterable[Entry]) -> bool:
    return all(isinstance(entry.act, Throw) for entry in entries)


def _bits(entries: Iterable[Entry]) -> float:
    """How unlikely the rolls among some entries are to come again by chance."""
    dice = (entry.act.dice for entry in entries if isinstance(entry.act, Throw))
    return sum(math.log2(dice_in(die)[1] or 2) * len(list(run)) for die, run in groupby(dice))
