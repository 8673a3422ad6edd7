"""Works out what a host's correction is aimed at, and what it has done to a result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from adjudicator.games.play import Event, Result
from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.race import events, refusals, replay, wording
from adjudicator.race.acts import (
    Act,
    Confirmed,
    Correction,
    Kept,
    Mend,
    TakenBack,
)
from adjudicator.race.race import Race
from adjudicator.race.result_only import ResultOnly
from adjudicator.race.rulings import Ruling
from adjudicator.referee import listener, stand_ins
from parsers import declarations as d

_NEAREST = 3


def with_racers(act: Act, race: Race, league: League) -> Act:
    """A correction with each name in it put as that of the racer whom it fits."""
    named = partial(listener.named, league=league, race=race)
    match act:
        case d.StewardsResult(placings):
            placings = tuple(replace(it, racer=named(it.racer)) for it in placings)
            racer, times = Counter(it.racer for it in placings).most_common(1)[0]
            if times > 1:
                raise refusals.named_twice(racer)
            return d.StewardsResult(placings)
        case d.Undo(racer) | d.Reinstate(racer) | d.RolledAfter(racer=racer) if racer:
            return replace(act, racer=named(racer, or_host=type(act) is not d.Reinstate))
    return act


def resolved(act: Act, entry: Entry, race: Race, league: League) -> tuple[Act, list[Event]]:
    """A correction with the act that it is aimed at worked out, and words for that."""
    match act := with_racers(act, race, league):
        case d.Undo(racer):
            target = replay.undoable(race, racer, or_mend=True)
            if isinstance(target.act, Mend):
                return TakenBack(0, target.origin.entry), [events.Struck("G8", target, ())]
        case d.Reinstate(racer):
            target = _to_reinstate(race, racer)
            return d.Strike(0, target.origin.entry), [events.Reinstated("G19", target)]
        case d.StrikeDeadline():
            _check_not_void(race)
            return act, [events.Struck("G17", _late_before(race, act.entry), ())]
        case d.Strike():
            target = _to_strike(race, act, entry)
            return d.Strike(0, target.origin.entry), [events.Struck("G17", target, ())]
        case d.RolledAfter():
            if isinstance(race, ResultOnly):
                raise refusals.no_dice(race.title)
            _check_not_void(race)
            if needless := stand_ins.needless(act, entry, race):
                return needless, []
            after = _pointed_at(race, act, entry)
            return replace(act, line=0, entry=after.origin.entry), [events.Entered("G17", after)]
        case d.Resume() if race.unsettled and not league.is_latest(race):
            raise refusals.later_race(race.title)
    return act, []


def confirmation(race: Race, question: int) -> Ruling | None:
    """The yes that stands to a question about a race's dice."""
    standing = (ruling for ruling in race.record if ruling.stands)
    return next(
        (r for r in standing if type(r.act) is Confirmed and r.act.number == question), None
    )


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


def _pointed_at(race: Race, act: d.AboutLine, entry: Entry) -> Ruling:
    """The ruling that a correction names, by its entry, or by its line in the host's own log."""
    rulings = by_entry(race.record)
    if meant := [rulings[aim] for aim in entry.aims if aim in rulings]:
        return meant[0]
    own = rulings.values()
    found = [r for r in own if r.origin.entry == act.entry or r.line == act.line]
    found = [r for r in found if not entry.came_without(r.origin.entry)] or found
    if len(found) > 1:
        choices = [f"entry {r.origin.entry} for {wording.name_of(r)}" for r in found]
        raise refusals.which_act(act.line, choices)
    if not found and any(r.origin.entry == act.entry for r in race.record):
        raise refusals.is_a_deadline(act.entry)
    if not found:
        lines = {ruling.line for ruling in own if ruling.line and act.line}
        nearest = sorted(sorted(lines, key=lambda line: abs(line - act.line))[:_NEAREST])
        pointer = f"entry {act.entry}" if act.entry else f"line {act.line}"
        raise refusals.no_such_act(race.title, race.number, pointer, nearest)
    return found[0]


def by_entry(record: Sequence[Ruling]) -> dict[int, Ruling]:
    """Each entry's own ruling. It may have others, for a deadline or a result that is kept."""
    own = (r for r in record if r.origin.via != "deadline" and type(r.act) is not Kept)
    return {ruling.origin.entry: ruling for ruling in own}


def _to_strike(race: Race, act: d.Strike, entry: Entry) -> Ruling:
    target = _pointed_at(race, act, entry)
    if target.struck_by:
        raise refusals.already_struck(wording.name_of(target))
    if is_fixed(target, race):
        raise refusals.cannot_strike(wording.name_of(target))
    if not isinstance(target.act, d.Void):
        _check_not_void(race)
    return target


def _late_before(race: Race, entry: int) -> Ruling:
    skips = [r for r in race.record if r.origin.via == "deadline" and r.stands]
    if found := next((r for r in skips if r.origin.entry == entry), None):
        return found
    choices = [f"deadline {r.origin.entry} for {wording.name_of(r)}" for r in skips[-_NEAREST:]]
    raise refusals.no_such_deadline(race.title, entry, choices)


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


def is_fixed(ruling: Ruling, race: Race) -> bool:
    """Whether it is the race's opening, or is of dice that can no longer be replayed."""
    if isinstance(race, ResultOnly):
        return not isinstance(ruling.act, Correction)
    return ruling is race.record[0]
