"""Puts the entries of any number of logs in one order, each act once, each in its channel.

The outcome depends on what the logs hold, and not on the order in which the league was given them.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, count, pairwise, permutations
from operator import attrgetter

from adjudicator.journal.entries import Entry, Log
from adjudicator.journal.passages import (
    WINDOW,
    Clocks,
    CloseCalls,
    Passage,
    agreeing,
    passages,
    usual_lag,
)
from adjudicator.race.acts import SILENCE, StandIn, Throw
from parsers import declarations as d

_EPOCH = datetime(1970, 1, 1)
_OVERLAP = timedelta(seconds=5)
_FOR_WHAT_WAS_SEEN = d.Open | d.Join | d.Start | d.Undo
"""At the terminal, these settle the field or strike an act just as the host's log had it."""
TICK = 0.001
"""How far a floor is above the moment of the entry that it follows."""
LEFT_OUT = -1
"""What an entry is the same as, if it is a guess that a better log has made needless."""


def moment_of(at: datetime, log: Log | None = None) -> float:
    """Seconds by this computer's clock, to sort by. A thread's times are in UTC."""
    if log and log.thread:
        at += datetime.now(UTC).astimezone().utcoffset() or timedelta()
    return (at - _EPOCH).total_seconds()


def place_in_log(entry: Entry) -> tuple[int, int, bool, int]:
    return entry.post, entry.line, entry.via in ("terminal", "deadline"), entry.id


def arrange(
    entries: Iterable[Entry],
    logs: Mapping[int, Log],
    changed: Collection[int | None],
    first: int,
    calls: CloseCalls | None = None,
) -> list[Entry]:
    """The entries to rule on, in order. It sets the place of each, from position `first`.

    Only the logs that have `changed` are lined up with the others again.
    """
    by_log: dict[int | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_log[entry.log].append(entry)
    for in_log in by_log.values():
        in_log.sort(key=place_in_log)
    cut = {log: passages(logs[log], in_log) for log, in_log in by_log.items() if log}
    calls = calls or CloseCalls()
    twins = _twins(cut, changed, calls)
    witnesses = _witnesses(twins)
    _set_channels(cut, witnesses, logs)
    _set_times(cut, twins)
    for entry in by_log.get(None, ()):
        entry.moment, entry.time = entry.floor, entry.at
    ordered: list[Entry] = []
    for own in _merged(by_log.values(), twins, calls):
        if group := twins.get(own.id):  # The first that the league had is the one that is cited.
            own = min(group, key=lambda entry: (bool(entry.dismissal), entry.id))
            for entry in group:
                entry.position, entry.same_as = first + len(ordered), own.id
        own.position = first + len(ordered)
        if own.same_as != LEFT_OUT:
            own.same_as = 0
            ordered.append(own)
    _set_what_hosts_saw(ordered, twins, witnesses)
    return ordered


class _Sets:
    """Logs that have been found to belong together, each set known by its least."""

    def __init__(self) -> None:
        self._above: dict[int, int] = {}

    def of(self, thing: int) -> int:
        while thing in self._above:
            thing = self._above[thing]
        return thing

    def join(self, one: int, other: int) -> None:
        least, most = sorted((self.of(one), self.of(other)))
        if least != most:
            self._above[most] = least


Cut = Mapping[int, Sequence[Passage]]
Twins = dict[int, list[Entry]]
"""For each entry that several logs have, all the logs' entries for it."""


def _twins(cut: Cut, changed: Collection[int | None], calls: CloseCalls) -> Twins:
    every = [passage for each in cut.values() for passage in each]
    if len(cut) < 2:
        return {}
    unsettled = {passage for log in cut.keys() & set(changed) for passage in cut[log]}
    # A log's first passage here may be only the end of one that was lined up whole.
    unsettled -= {first for first, *_ in cut.values() if _is_cut_short(first)}
    by_id = {entry.id: entry for passage in every for entry in passage.entries}
    clock_of = {entry.id: passage.clock for passage in every for entry in passage.entries}
    open_again = {entry.id for passage in unsettled for entry in passage.entries}
    settled = [
        (entry, by_id[entry.same_as])
        for entry in by_id.values()
        if entry.same_as in by_id and open_again.isdisjoint((entry.id, entry.same_as))
    ]
    known = Clocks()
    for one, other in (pair for pair in settled if isinstance(pair[0].act, Throw)):
        known.tie(clock_of[one.id], clock_of[other.id], (one.at - other.at).total_seconds())
    twins: Twins = {}
    for one, other in chain(settled, agreeing(every, unsettled, known, calls)):
        mine, theirs = twins.get(one.id, [one]), twins.get(other.id, [other])
        # No computer has logged one act twice, though two files of one folder may be copies.
        computers = [{clock_of[entry.id][0] for entry in side} for side in (mine, theirs)]
        is_copy = clock_of[one.id][0] == clock_of[other.id][0]
        logs = [{entry.log for entry in side} for side in (mine, theirs)]
        if set.isdisjoint(*(logs if is_copy else computers)):
            group = sorted(mine + theirs, key=attrgetter("id"))
            twins |= {entry.id: group for entry in group}
    _leave_out_supposed(every, twins)
    for *_, last in cut.values():
        _leave_out_torn(last, twins)
    return twins


def _is_cut_short(passage: Passage) -> bool:
    first = passage.entries[0]
    return not passage.opening and first.position > 0 and first.at != passage.log.first_at


def _leave_out_supposed(every: Sequence[Passage], twins: Twins) -> None:
    """A race that was rebuilt from its dice gives way to its commands, or to an earlier such."""
    rebuilt: dict[object, list[Entry]] = defaultdict(list)
    for passage in (passage for passage in every if passage.is_rebuilt):
        rebuilt[passage.log.series or passage.entries[0].id] += passage.entries
    opened = (p for p in every if rebuilt and (p.opening or p.is_rebuilt))
    rank = {e.id: (p.is_rebuilt, p.entries[0].id) for p in opened for e in p.entries}
    for entries in rebuilt.values():
        others = (twin.id for entry in entries for twin in twins.get(entry.id, ()))
        own = min(rank[entry.id] for entry in entries)
        has_better = any(rank.get(other, own) < own for other in others)
        for entry in entries:
            entry.same_as = LEFT_OUT if has_better and entry.id not in twins else 0


def _leave_out_torn(last: Passage, twins: Twins) -> None:
    """A command on a line that is cut short gives way to another log of the same evening."""
    *before, end = last.heard or last.entries
    if before and not (end.digest or last.is_rebuilt or isinstance(end.act, Throw)):
        others = (twin.log for twin in twins.get(before[-1].id, ()) if twin.log != end.log)
        end.same_as = LEFT_OUT if any(others) and end.id not in twins else 0


Witnesses = Mapping[int, set[int]]
"""For each log, the others that have some of its acts."""


def _witnesses(twins: Twins) -> Witnesses:
    witnesses: dict[int, set[int]] = defaultdict(set)
    for together in {tuple(entry.log or 0 for entry in group) for group in twins.values()}:
        for one, other in permutations(together, 2):
            witnesses[one].add(other)
    return witnesses


def _set_what_hosts_saw(ordered: Sequence[Entry], twins: Twins, witnesses: Witnesses) -> None:
    """A host in chat goes by their own log, which may be any that has their words."""

    def copies(entry: Entry) -> list[Entry]:
        return twins.get(entry.id, [entry])

    def is_lacked(entry: Entry, by: Entry) -> bool:
        """A log has not missed an act that is in one of its own earlier files."""
        return all(it.log in witnesses[by.log or 0] for it in copies(entry))

    def is_on(entry: Entry, line: int, of: Entry) -> bool:
        return any((it.log, it.line) == (of.log, line) for it in copies(entry))

    so_far: dict[str, list[Entry]] = defaultdict(list)
    for entry in (entry for entry in ordered if entry.is_heard) if twins else ():
        act, earlier, own = entry.act, so_far[entry.channel], copies(entry)
        if type(act) is d.Open:
            earlier.clear()
        if isinstance(act, StandIn | d.Answer):
            entry.unheard = tuple(it.id for it in earlier if any(is_lacked(it, by) for by in own))
        if isinstance(act, d.AboutLine) and act.line:
            entry.aims = tuple(it.id for of in own for it in earlier if is_on(it, act.line, of))
        earlier.append(entry)


def _set_channels(cut: Cut, witnesses: Witnesses, logs: Mapping[int, Log]) -> None:
    """Logs share a channel if they are of one series or one evening, or one follows another."""
    for first, *_ in cut.values():
        if not first.is_mid_race and _overlaps_its_series(first.log, logs.values()):
            first.log.home = first.log.channel = f"log {first.log.id}"
    firsts = {log.home: log.id for log in sorted(logs.values(), key=lambda log: -log.id)}
    sets = _Sets()
    for one, other in ((logs[a], logs[b]) for a, each in witnesses.items() for b in each):
        if not (one.thread or other.thread):
            sets.join(firsts[one.home], firsts[other.home])

    def channel_of(log: Log) -> int:
        return sets.of(firsts[log.home if log.id in cut else log.channel])

    # Only one log can go on from another, so a series' own files have the first claim.
    files = Counter(log.series for log in logs.values() if log.series)
    claims = sorted(
        (first for first, *_ in cut.values()),
        key=lambda first: (files[first.log.series] < 2, first.entries[0].at),
    )
    for first in claims:
        if before := _prequel(first, logs.values(), witnesses, channel_of):
            sets.join(channel_of(first.log), channel_of(before))
    for log_id, each in cut.items():
        log = logs[log_id]
        log.channel = logs[channel_of(log)].home
        for passage in each:
            for entry in passage.entries:
                entry.channel = log.channel


def _overlaps_its_series(log: Log, logs: Collection[Log]) -> bool:
    """Whether it runs beside an earlier file of its series, as in a folder of two people's."""
    kin = (other for other in logs if other.home == log.home and other.id < log.id)
    return any(
        log.first_at < other.last_at and other.first_at < log.last_at
        for other in kin
        if log.first_at and log.last_at and other.first_at and other.last_at
    )


def _prequel(
    first: Passage,
    logs: Collection[Log],
    witnesses: Witnesses,
    channel_of: Callable[[Log], int],
) -> Log | None:
    """The log that one goes on from, unless some other is already going on from that."""
    log = first.log
    if first.opening or not (log.first_digest and log.first_at and log.last_at):
        return None
    ended, busy = [], set[int]()
    for other in logs:
        is_alike = other is not log and other.place == log.place and other.first_digest
        if not (is_alike and other.first_at and other.last_at):
            continue
        is_kin = not (log.series and other.series) or log.series == other.series
        is_soon = first.is_mid_race and log.first_at - other.last_at <= SILENCE
        if other.last_at > log.first_at + _OVERLAP:
            is_rival = other.first_at < log.last_at and other.id not in witnesses[log.id]
            busy |= {channel_of(other)} if is_rival else set()
        # Pastes with no times can all seem to be of one moment.
        elif (other.first_at, other.id) < (log.first_at, log.id) and (is_kin or is_soon):
            ended.append(other)
    free = [other for other in ended if channel_of(other) not in busy]
    free.sort(key=attrgetter("last_at", "id"), reverse=True)
    since = log.first_at - SILENCE
    own = (o for o in free if o.series == log.series != "" and o.last_at and o.last_at >= since)
    return next(chain(own, free), None)


def _set_times(cut: Cut, twins: Twins) -> None:
    """Puts the logs of one evening on one clock."""
    every = [passage for each in cut.values() for passage in each]
    shifts = _shifts(every, twins) if twins else {}
    reached: dict[object, tuple[Log, float]] = {}
    for each in sorted(cut.values(), key=lambda each: each[0].log.first_at or each[0].log.clock):
        log = each[0].log
        moment, zone = _start_of(log, *reached.get(log.series, (log, 0.0))), moment_of(_EPOCH, log)
        by_own_clock = moment
        for passage in each:
            to_sort, to_show = shifts.get(passage.sitting, (0.0, 0.0))
            shift = timedelta(seconds=to_show)
            for entry in passage.entries:
                if entry.via != "terminal":  # That has its place by its line.
                    own = (entry.at - _EPOCH).total_seconds() + zone
                    by_own_clock = own if own > by_own_clock else by_own_clock
                    moment = own + to_sort if own + to_sort > moment else moment
                if floor := entry.floor:  # One that only follows its own log moves with it.
                    moment = max(moment, floor + to_sort * (abs(floor - by_own_clock) < 2 * TICK))
                    by_own_clock = max(by_own_clock, floor)
                entry.moment, entry.time = moment, entry.at + shift if to_show else entry.at
        reached[log.series or log.id] = log, moment


def _start_of(log: Log, before: Log, reached: float) -> float:
    """A floor holds back the rest of its log, and so the evening's next file must wait too."""
    began, ended = log.first_at or log.clock, before.last_at or before.clock
    is_sequel = log.home == before.home and timedelta() <= began - ended <= SILENCE
    # A season that was begun on a later day does not take in the rest of an old evening.
    return reached if is_sequel and reached - moment_of(began) < WINDOW.total_seconds() else 0.0


def _shifts(every: Sequence[Passage], twins: Twins) -> dict[int, tuple[float, float]]:
    """For each sitting, what puts it on the earliest clock of its evening, and on the first."""
    sittings: dict[int, list[Passage]] = defaultdict(list)
    for passage in every:
        sittings[passage.sitting].append(passage)
    sitting_of = {entry.id: passage.sitting for passage in every for entry in passage.heard}
    gaps = defaultdict(list)
    for _, (first, *others) in sorted(twins.items()):
        for twin in others:
            seconds = (first.at - twin.at).total_seconds()
            gaps[sitting_of[first.id], sitting_of[twin.id]].append(seconds)
    surest = sorted(gaps.items(), key=lambda tie: -len(tie[1]))
    ties = [(*sittings, sorted(each)[len(each) // 2]) for sittings, each in surest]
    # A log that takes up soon after another ends is on the same clock, unless dice say otherwise.
    sequels = sorted(
        (earlier[0].clock[0] != later[0].clock[0], gap, one, other)
        for one, earlier in sittings.items()
        for other, later in sittings.items()
        if earlier[0].log.channel == later[0].log.channel and one != other
        if timedelta() <= (gap := later[0].entries[0].at - earlier[-1].entries[-1].at) <= SILENCE
    )
    ties += [(one, other, 0.0) for *_, one, other in sequels]
    clocks = Clocks()
    for tie in ties:
        clocks.tie(*tie)
    return {
        sitting: (own[sitting] - max(own.values()), own[sitting] - own[min(own)])
        for sitting in sittings
        for own in [clocks.tied_to(sitting)]
    }


def _merged(by_log: Collection[list[Entry]], twins: Twins, calls: CloseCalls) -> list[Entry]:
    """An entry for each act, by its moment, but never out of the order of any log that has it."""
    if len(by_log) == 1:
        return next(iter(by_log))
    following = {one.id: other for in_log in by_log for one, other in pairwise(in_log)}
    starts = {in_log[0].log: in_log[0].moment for in_log in by_log}
    ready: list[tuple[tuple[float, float, int], list[Entry]]] = []
    waiting: dict[int, list[Entry]] = defaultdict(list)
    merged: dict[int, Entry] = {}
    turns, latest = _Turns(twins, calls), 0.0

    def reach(entry: Entry | None) -> None:
        """An act is ready once every log that has it has come to it."""
        if entry:
            group = twins.get(entry.id, [entry])
            waiting[group[0].id].append(entry)
            if len(waiting[group[0].id]) == len(group) or group[0].id in merged:
                reached = waiting.pop(group[0].id)
                heapq.heappush(
                    ready, (max((e.moment, starts[e.log], e.id) for e in reached), reached)
                )

    for in_log in by_log:
        reach(in_log[0])
    while ready or waiting:
        if ready:
            first = heapq.heappop(ready)
            if ready and turns.yields(first[1][0], ready[0][1][0]):
                first = heapq.heapreplace(ready, first)
            reached = first[1]
        else:  # Two logs have some acts in different orders.
            reached = waiting.pop(next(iter(waiting)))
        group = twins.get(reached[0].id, reached)
        if group[0].id not in merged:
            latest = max(latest, min(entry.moment for entry in group))
            merged[group[0].id] = group[0]
            turns.take(group[0])
        for entry in reached:
            entry.moment = latest
            reach(following.get(entry.id))
    return list(merged.values())


class _Turns:
    """Which of two acts came first, when no log has both and the clocks cannot tell."""

    def __init__(self, twins: Twins, calls: CloseCalls) -> None:
        self._calls, self._clock = calls, count(1)
        self._last_acted: dict[str, int] = defaultdict(int)
        errors = defaultdict(list)
        for group in {group[0].id: group for group in twins.values()}.values():
            for one, other in permutations(group, 2):
                errors[one.log, other.log].append(abs(one.moment - other.moment))
        self._lags = {logs: usual_lag(each) for logs, each in errors.items()}

    def take(self, entry: Entry) -> None:
        self._last_acted[entry.speaker.name] = next(self._clock)

    def yields(self, one: Entry, other: Entry) -> bool:
        """Players take turns, so it is likelier that whoever has waited longer went first."""
        lag = self._lags.get((one.log, other.log), -1)
        if one.via == "terminal" and lag >= 0:  # A witness may have more from before it was given.
            is_earlier = other.time <= one.time and type(other.act) is not d.Open
            return other.is_heard and is_earlier and not isinstance(one.act, _FOR_WHAT_WAS_SEEN)
        if abs(one.moment - other.moment) > lag or not (one.is_heard and other.is_heard):
            return False
        mine, theirs = (self._last_acted[entry.speaker.name] for entry in (one, other))
        return self._calls.decide(("order", one.id, other.id), theirs < mine)
