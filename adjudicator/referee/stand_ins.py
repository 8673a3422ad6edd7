"""Finds the roll that a host had missed when they stood in for it, so that it counts once (G9)."""

from collections.abc import Iterator

from adjudicator.journal.entries import Entry
from adjudicator.race.acts import Needless, StandIn, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d

_TURNS = Throw, d.Rolled, d.Skip, Needless


def needless(act: StandIn, entry: Entry, race: Race) -> Needless | None:
    """What a host's act comes to, if it surely was for a roll that has since come to light."""
    if isinstance(act, d.Rolled | d.RolledAfter) and (same := _same_roll(act, entry, race)):
        return Needless(act.racer, same, is_entered=True)
    # In chat, the log that lacks the roll may be a racer's, and the host may have seen it.
    is_for_last_turn = entry.via == "terminal" and not isinstance(act, d.RolledAfter)
    last = missed_turn(act.racer, entry, race) if is_for_last_turn else 0
    return Needless(act.racer, last) if last else None


def missed_turn(racer: str, entry: Entry, race: Race) -> int:
    """The entry of a racer's last roll, if it was missed and nothing has stood in for it."""
    last = next(_turns(racer, race), None)
    roll = last.origin.entry if last and type(last.act) is Throw else 0
    return roll if entry.has_missed(roll) else 0


def _same_roll(entered: d.Rolled | d.RolledAfter, entry: Entry, race: Race) -> int:
    wanted, claimed = ((entered.value,), f"d{entered.sides}"), set()
    for ruling in _turns(entered.racer, race):
        act, roll = ruling.act, ruling.origin.entry
        if type(act) is Needless and act.is_entered:
            claimed.add(act.roll)
        is_alike = type(act) is Throw and (act.values, act.die) == wanted
        if is_alike and roll not in claimed and entry.has_missed(roll):
            return roll
    return 0


def _turns(racer: str, race: Race) -> Iterator[Ruling]:
    """A racer's rolls, and what has stood in for them, the latest first."""
    latest = reversed(race.record)
    return (
        it for it in latest if isinstance(it.act, _TURNS) and it.act.racer == racer and it.stands
    )
