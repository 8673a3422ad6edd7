"""Finds the roll that a host had not seen when they stood in for it, so that it counts once (G9).

Entries are numbered as they reach the league. So a roll that comes before a host's act, and has a
higher number, is from a log that turned up afterwards.
"""

from collections.abc import Iterator
from itertools import takewhile

from adjudicator.journal.entries import Entry
from adjudicator.race.acts import Needless, StandIn, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d


def needless(
    act: StandIn, entry: Entry, race: Race, after: Ruling | None = None
) -> Needless | None:
    """What an act comes to, if its racer had rolled. It is for now, or for `after` a ruling."""
    unseen = _unseen_rolls(act.racer, entry, race, after or race.record[-1])
    if isinstance(act, d.Rolled | d.RolledAfter):
        found = (
            it for it, throw in unseen if (throw.value, throw.die) == (act.value, f"d{act.sides}")
        )
        return next((Needless(act.racer, it.origin.entry, is_entered=True) for it in found), None)
    # A host who is in chat may have had a better log than the league then did.
    is_new_round = race.play is not None and race.play.round > race.rolled_in
    rolls = [it.origin.entry for it, _ in unseen if entry.via == "terminal" or is_new_round]
    return Needless(act.racer, rolls[-1]) if rolls else None


def _unseen_rolls(
    racer: str, entry: Entry, race: Race, place: Ruling
) -> Iterator[tuple[Ruling, Throw]]:
    """A racer's rolls between the acts of theirs that the host knew of, around some place."""
    own = [
        ruling
        for ruling in race.record
        if ruling.stands and isinstance(ruling.act, Throw | StandIn | Needless)
        if ruling.act.racer == racer and not isinstance(ruling.act, d.RolledAfter)
    ]
    claims = [it.act for it in own if isinstance(it.act, Needless)]
    entered = {claim.roll for claim in claims if claim.is_entered}
    skipped = {claim.roll for claim in claims if not claim.is_entered}

    def is_unseen(it: Ruling) -> bool:
        is_late = isinstance(it.act, Throw) and it.origin.entry > entry.id
        return isinstance(it.act, Needless) or (is_late and it.origin.entry not in skipped)

    before = [*takewhile(is_unseen, (it for it in own[::-1] if it.id <= place.id))]
    for it in (*before[::-1], *takewhile(is_unseen, (it for it in own if it.id > place.id))):
        if isinstance(it.act, Throw) and it.origin.entry not in entered:
            yield it, it.act
