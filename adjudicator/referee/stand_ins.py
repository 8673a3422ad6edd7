"""Finds the roll that a host had not seen when they stood in for it, so that it counts once (G9).

Entries are numbered as they reach the league. So a roll that comes before a host's act, and has a
higher number, is from a log that turned up afterwards.
"""

from collections.abc import Iterable, Iterator

from adjudicator.journal.entries import Entry
from adjudicator.race.acts import Needless, StandIn, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d


def needless(
    act: StandIn, entry: Entry, race: Race, after: Ruling | None = None
) -> Needless | None:
    """What an act comes to, if its racer had rolled. It is for now, or for `after` a ruling."""
    place = race.record.index(after) + 1 if after else len(race.record)
    near = list(_unseen(act.racer, entry, reversed(race.record[:place])))[::-1]
    near += _unseen(act.racer, entry, race.record[place:])
    if not near:
        return None
    claims = [it.act for it in race.record if isinstance(it.act, Needless) and it.stands]
    for claim in claims:
        at = next((at for at, (roll, _) in enumerate(near) if roll == claim.roll), None)
        if at is not None:  # A skip stood in for a whole turn, and so for the rolls before too.
            del near[at if claim.is_entered else 0 : at + 1]
    if isinstance(act, d.Rolled | d.RolledAfter):
        alike = (roll for roll, it in near if (it.value, it.die) == (act.value, f"d{act.sides}"))
        return next((Needless(act.racer, roll, is_entered=True) for roll in alike), None)
    # A host who is in chat may have had a better log than the league then did.
    is_new_round = race.play is not None and race.play.round > race.rolled_in
    is_sure = entry.via == "terminal" or is_new_round
    return Needless(act.racer, near[-1][0]) if near and is_sure else None


def _unseen(racer: str, entry: Entry, rulings: Iterable[Ruling]) -> Iterator[tuple[int, Throw]]:
    """A racer's rolls by their entries, up to a turn of theirs that the host knew of."""
    for ruling in rulings:
        act = ruling.act
        if isinstance(act, Throw | d.Rolled | d.Skip) and act.racer == racer and ruling.stands:
            if not (isinstance(act, Throw) and ruling.origin.entry > entry.id):
                return
            yield ruling.origin.entry, act
