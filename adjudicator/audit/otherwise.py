"""How a race would have gone, if what only some of its logs say were not so."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from adjudicator.audit.witnesses import Unconfirmed
from adjudicator.race.acts import Act, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused
from parsers import declarations as d
from parsers.declarations import dice_in

Instead = Mapping[int, Act | None]
"""By the id of a ruling, the act to put in its place, if any."""


def decisive(
    race: Race, unconfirmed: Sequence[Unconfirmed], differs: Callable[[Race], bool]
) -> Iterator[Unconfirmed]:
    """Those that something turns on: each that does so alone, or else all that do so together."""
    refused = _replayed(race, {})[1]

    def fits(other: Race, refusals: int) -> bool:
        """Whether the other rolls bear it out as well as they do the race itself."""
        return refusals <= refused and (race.is_live or not other.is_live)

    def matters(each: Sequence[Unconfirmed]) -> bool:
        # They may be made up, and have taken the place of rolls that the first log does have.
        without, refusals = _replayed(race, {it.ruling.id: None for it in each if not it.otherwise})
        if differs(without) and (fits(without, refusals) or not without.is_live):
            return True
        return differs(_replayed(race, {it.ruling.id: _least(it) for it in each})[0])

    def could_matter(it: Unconfirmed) -> bool:
        others = (_replayed(race, {it.ruling.id: throw}) for throw in _other_values(it))
        return any(differs(other) and (it.otherwise or fits(other, n)) for other, n in others)

    is_found = False
    for it in unconfirmed:
        if matters([it]) or could_matter(it):
            is_found = True
            yield it
    if not is_found and len(unconfirmed) > 1 and matters(unconfirmed):
        yield from unconfirmed


def _least(it: Unconfirmed) -> Act | None:
    """What is left of an act if the log that has it is not believed. A turn is still taken."""
    act = it.ruling.act
    if it.otherwise:
        return next(_other_values(it))
    return d.Skip(act.racer) if isinstance(act, Throw | d.Rolled) and it.ruling.stands else None


def _other_values(it: Unconfirmed) -> Iterator[Throw]:
    """Those that the other logs give, or else the worst, the best and one between."""
    if isinstance(act := it.ruling.act, Throw):
        yield from (replace(act, value=throw.value, faces=throw.faces) for throw in it.otherwise)
        count, sides = dice_in(act.dice)
        for value in (1, sides // 2, sides) if it.ruling.stands and not it.otherwise else ():
            yield replace(act, value=count * value, faces=(value,) * len(act.faces))


def _replayed(race: Race, instead: Instead) -> tuple[Race, int]:
    """The race with each roll judged afresh, and how many acts it then refuses."""
    other, refusals = race.afresh(), 0
    struck_until = 0
    for ruling in race.record[1:]:
        if ruling.struck_by and instead.get(ruling.struck_by, ruling.act):
            struck_until = max(struck_until, ruling.struck_by)
            continue
        # An `!undo` revives nothing (G8).
        is_misroll = ruling.reason in ("not-due", "wrong-die") and ruling.id > struck_until
        if (act := instead.get(ruling.id, ruling.act)) and (is_misroll or not ruling.reason):
            refusals += 1
            with suppress(Refused):
                other.apply(act, ruling.who, ruling.origin)
                refusals -= 1
    return other, refusals
