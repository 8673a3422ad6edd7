"""Rules on a race again, once a host has struck one of its acts or entered a roll in it (G17).

A correction takes effect when it is given, so no other race is ruled on again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from adjudicator.games.play import Event, Result
from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.race import events, refusals, replay, wording
from adjudicator.race.acts import Act, Correction, Kept, Mend, Origin, TakenBack, Throw, Waited
from adjudicator.race.race import Race, ResultOnly
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.referee import listener
from parsers import declarations as d

_NEAREST = 3
_JUDGED_AGAIN = d.AboutRacer | d.Start | d.Next | d.Resume | d.Finish | d.Abandon | Correction

Judge = Callable[[Entry, Race], Race]
"""Rules on an entry in a race, and gives the race as that leaves it."""


def resolved(act: Act, race: Race, league: League, *, is_retrial: bool) -> tuple[Act, list[Event]]:
    """A correction with the racers and the act that it names worked out, and words for that."""
    named = partial(listener.named, league=league, race=race)
    match act:
        case d.StewardsResult(placings):
            placings = tuple(replace(it, racer=named(it.racer)) for it in placings)
            racer, times = Counter(it.racer for it in placings).most_common(1)[0]
            if times > 1:
                raise refusals.named_twice(racer)
            return d.StewardsResult(placings), []
        case d.Undo(racer):
            racer = racer and named(racer, or_host=True)
            target = replay.undoable(race, racer, or_mend=not is_retrial)
            if isinstance(target.act, Mend):
                return TakenBack(0, target.origin.entry), [events.Struck("G8", target, ())]
            return d.Undo(racer), []
        case d.Reinstate(racer):
            target = _to_reinstate(race, racer and named(racer))
            return d.Strike(0, target.origin.entry), [events.Reinstated("G19", target)]
        case d.Strike():
            target = _to_strike(race, act)
            return d.Strike(0, target.origin.entry), [events.Struck("G17", target, ())]
        case d.RolledAfter():
            if isinstance(race, ResultOnly):
                raise refusals.no_dice(race.title)
            _check_not_void(race)
            after = _pointed_at(race, act)
            return replace(act, line=0, entry=after.origin.entry), [events.Entered("G17", after)]
        case d.Resume() if not (is_retrial or league.is_latest(race)):
            raise refusals.later_race(race.title)
    return act, []


def undo(race: Race, racer: str, league: League) -> tuple[Race, Event]:
    """G8: it rules on nothing again, so it revives nothing."""
    target = replay.undoable(race, racer, or_mend=False)
    race, struck = replay.undo(race, target)
    for ruling in struck:
        ruling.struck_by = league.next_ruling_id
    league.changes.amended += struck
    return race, events.Struck("G8", target, tuple(struck[1:]))


def consequences(rule: str, before: Sequence[Result], race: Race) -> Iterator[Event]:
    """What a correction has done to a race's result."""
    after = race.results
    if race.unsettled and after:
        yield events.Unfinished("G17")
    if after != before or (after and not race.unsettled):
        yield events.Placed(rule, tuple(before), tuple(after))


def _check_not_void(race: Race) -> None:
    if race.status == "void":
        raise refusals.is_over(race.title, race.status)


def _pointed_at(race: Race, act: d.AboutLine) -> Ruling:
    """The ruling that a correction names, by its line or its entry."""
    own = _by_entry(race.record).values()
    found = [r for r in own if r.origin.entry == act.entry or r.line == act.line]
    if len(found) > 1:
        choices = [f"entry {r.origin.entry} for {wording.name_of(r)}" for r in found]
        raise refusals.which_act(act.line, choices)
    if not found:
        lines = {ruling.line for ruling in own if ruling.line and act.line}
        nearest = sorted(sorted(lines, key=lambda line: abs(line - act.line))[:_NEAREST])
        pointer = f"entry {act.entry}" if act.entry else f"line {act.line}"
        raise refusals.no_such_act(race.title, race.number, pointer, nearest)
    return found[0]


def _by_entry(record: Sequence[Ruling]) -> dict[int, Ruling]:
    """Each entry's own ruling. It may have others, for a deadline or a result that is kept."""
    own = (r for r in record if r.origin.via != "deadline" and type(r.act) is not Kept)
    return {ruling.origin.entry: ruling for ruling in own}


def _to_strike(race: Race, act: d.Strike) -> Ruling:
    target = _pointed_at(race, act)
    if target.struck_by:
        raise refusals.already_struck(wording.name_of(target))
    if _is_fixed(target, race):
        raise refusals.cannot_strike(wording.name_of(target))
    if not isinstance(target.act, d.Void):
        _check_not_void(race)
    return target


def _to_reinstate(race: Race, racer: str) -> Ruling:
    """The void, or that racer's disqualification."""
    if racer:
        _check_not_void(race)
    standing = [ruling for ruling in race.record if ruling.stands]
    wanted = d.Disqualify(racer) if racer else d.Void()
    if target := next((ruling for ruling in standing[::-1] if ruling.act == wanted), None):
        return target
    disqualified = [r.act.racer for r in standing if isinstance(r.act, d.Disqualify)]
    raise refusals.nothing_to_reinstate(race.title, racer, disqualified)


def _is_fixed(ruling: Ruling, race: Race) -> bool:
    """Whether it is the race's opening, or is of dice that can no longer be replayed."""
    if isinstance(race, ResultOnly):
        return not isinstance(ruling.act, Correction)
    return ruling is race.record[0]


class Retrial:
    """One race's entries, judged afresh under every correction that stands."""

    def __init__(self, race: Race, entries: Sequence[Entry], league: League, judge: Judge) -> None:
        self._old, self._race, self._league, self._judge = race, race.afresh(), league, judge
        self._race.record = [ruling for ruling in race.record if _is_fixed(ruling, race)]
        self._replaced = [ruling for ruling in race.record if not _is_fixed(ruling, race)]
        self._former = _by_entry(self._replaced)
        self._kept = {r.origin.entry: r for r in race.record if type(r.act) is Kept and r.stands}
        has_dice = not isinstance(race, ResultOnly)
        self._entries = [e for e in entries if has_dice or e.id in self._former]
        self._first_id = league.next_ruling_id
        self._struck: set[int] = set()
        self._rolls: dict[int, list[Entry]] = defaultdict(list)
        """The rolls that hosts have entered after each entry, the latest first."""

    def run(self, mend: d.AboutLine, entry: Entry) -> tuple[Race, events.RuledAgain]:
        """Takes one more correction. If it raises Refused, the league is as it was."""
        self._weigh(mend, entry)
        for earlier in self._entries[::-1]:
            ruling = self._former.get(earlier.id)
            if ruling and not ruling.reason and isinstance(ruling.act, d.AboutLine):
                self._weigh(ruling.act, earlier)
        for each in self._with_deadlines():
            self._take(each)
            self._enter_rolls_after(each.id, each.origin)
        rulings = [ruling for ruling in self._race.record if ruling.id >= self._first_id]
        roll = _by_entry(rulings).get(entry.id)
        if isinstance(mend, d.RolledAfter) and not (roll and roll.reason is None):
            self._league.unrecord(self._first_id, self._old)
            raise refusals.roll_does_not_fit(roll)
        for ruling in self._replaced:
            ruling.replaced_by = self._first_id
        self._league.changes.amended += self._replaced
        own = mend.entry if isinstance(mend, d.Strike) else 0
        return self._race, _compared(self._replaced, rulings, own)

    def _weigh(self, mend: d.AboutLine, entry: Entry) -> None:
        """The latest correction is weighed first, since it may take an earlier one back."""
        if entry.id in self._struck:
            return
        if isinstance(mend, d.RolledAfter):
            roll = d.Rolled(mend.racer, mend.value, mend.sides)
            host = replace(entry.speaker, is_host=True)
            self._rolls[mend.entry].append(replace(entry, act=roll, speaker=host, reason=""))
        else:
            self._struck.add(mend.entry)

    def _with_deadlines(self) -> Iterator[Entry]:
        """Copies of the entries. Once the race seemed to be over, nobody could be late."""
        played = (e for e in self._entries if e.has_counted and type(e.act) in (Throw, d.Start))
        late = {r.origin.entry for r in self._replaced if r.origin.via == "deadline"}
        last = {*late, *(entry.id for entry in played)}
        end = max((at for at, entry in enumerate(self._entries) if entry.id in last), default=0)
        for at, entry in enumerate(self._entries):
            yield replace(entry, is_dated=entry.is_dated and (at <= end or self._old.is_live))

    def _take(self, entry: Entry) -> None:
        former, is_struck = self._former.get(entry.id), entry.id in self._struck
        is_mend = isinstance(entry.act, Mend) or (former and isinstance(former.act, Mend))
        if is_struck or is_mend or not isinstance(entry.act, _JUDGED_AGAIN):
            self._race = self._judge(replace(entry, act=Waited()), self._race)
            if former:
                self._repeat(former, self._first_id if is_struck else None)
        # Whether a racer could enter was for their career at that time to say.
        elif not (former and type(former.act) is d.Join and former.stands and self._repeat(former)):
            self._race = self._judge(entry, self._race)
        if self._race.is_live and not is_struck and (kept := self._kept.get(entry.id)):
            self._repeat(kept)

    def _repeat(self, ruling: Ruling, struck_by: int | None = None) -> bool:
        """Records a ruling again as it was. False if its act is no longer legal."""
        ruling = replace(ruling, id=self._league.next_ruling_id, struck_by=struck_by, is_new=True)
        try:
            if ruling.stands and not isinstance(ruling.act, Mend):
                self._race.apply(ruling.act, ruling.who, ruling.origin)
        except Refused:
            return False
        self._league.record(ruling, self._race)
        return True

    def _enter_rolls_after(self, entry: int, place: Origin) -> None:
        for roll in self._rolls.pop(entry, ()):
            roll.via, roll.time, roll.log, roll.line = "terminal", place.at, place.log, place.line
            self._race = self._judge(roll, self._race)
            self._enter_rolls_after(roll.id, place)


def _compared(before: Sequence[Ruling], after: Sequence[Ruling], own: int) -> events.RuledAgain:
    """What has changed, but for the correction's `own` entry. What has not is not told again."""

    def by_act(rulings: Sequence[Ruling]) -> dict[object, Ruling]:
        return {
            (r.origin.entry, type(r.act), r.origin.via == "deadline" and r.act): r for r in rulings
        }

    was, now = by_act(before), by_act(after)
    revived, reworked = [], []
    for act, ruling in now.items():
        old = was.get(act)
        if old and _is_as_before(ruling, old):
            ruling.message, ruling.serial, ruling.is_new = old.message, old.serial, False
        if ruling.stands and not (old and old.stands):
            revived.append(ruling)
        elif old and old.stands and ruling.stands and ruling.is_new:
            reworked.append(ruling)
    dropped = [
        old for act, old in was.items() if old.stands and not (act in now and now[act].stands)
    ]
    listed = (
        tuple(r for r in rulings if r.origin.entry != own and type(r.act) is not Kept)
        for rulings in (revived, dropped, reworked)
    )
    return events.RuledAgain("G17", *listed)


def _is_as_before(ruling: Ruling, old: Ruling) -> bool:
    """One that ends or corrects a race went on to say what that gave, which is not given again."""
    is_an_ending = any(type(event) is events.RaceOver for event in ruling.events)
    if is_an_ending or isinstance(ruling.act, Correction | d.Abandon):
        return old.message.startswith(ruling.message)
    return old.message == ruling.message
