"""Rebuilds a race from its record: to carry on after a restart, and to undo (G8)."""

from collections.abc import Callable
from itertools import takewhile

from msgspec import Struct

from adjudicator.games.play import Position
from adjudicator.race import refusals
from adjudicator.race.acts import Act, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.race.sheet import Terms
from parsers import declarations as d


def replay(
    number: int,
    channel: str,
    terms: Terms,
    record: list[Ruling],
    after_each: Callable[[Ruling, str, Race], None] | None = None,
) -> Race:
    """The race that a record's standing rulings make."""
    return _played(number, channel, terms, record, None, after_each)[0]


def _played(
    number: int,
    channel: str,
    terms: Terms,
    record: list[Ruling],
    without: Ruling | None,
    after_each: Callable[[Ruling, str, Race], None] | None = None,
) -> tuple[Race, list[Ruling]]:
    """Gives the rulings that are no longer legal too."""
    opening, *later = record
    assert isinstance(opening.act, d.Open)
    race = Race(number, channel, opening.act, opening.who, opening.origin, terms)
    for ruling in record:
        race.add_to_record(ruling)
    fallen = []
    for ruling in later:
        act, stage = ruling.act, race.stage if after_each else ""
        if ruling.stands and ruling is not without and not _applies(race, ruling):
            fallen.append(ruling)
        if isinstance(act, Throw) and act.proxy and not ruling.reason:
            race.proxies.pop(act.racer, None)
        if after_each:
            after_each(ruling, stage, race)
    return race, fallen


class Leg(Struct):
    """One stage of a race: the rulings in it, and where they left everybody."""

    stage: str
    rulings: list[Ruling]
    order: list[tuple[int | None, Position]]


def legs_of(race: Race) -> list[Leg]:
    legs: list[Leg] = []

    def note(ruling: Ruling, stage: str, replayed: Race) -> None:
        if not legs or legs[-1].stage != stage:
            legs.append(Leg(stage, [], []))
        legs[-1].rulings.append(ruling)
        legs[-1].order = replayed.order()

    replay(race.number, race.channel, race.terms, race.record, after_each=note)
    return legs


def _applies(race: Race, ruling: Ruling) -> bool:
    try:
        race.apply(ruling.act, ruling.who, ruling.origin)
    except Refused:
        return False
    return True


def undo(race: Race, racer: str) -> tuple[Race, list[Ruling]]:
    """The race without its latest act, or that racer's latest roll, and all that this strikes."""
    standing = (ruling for ruling in reversed(race.steps) if ruling.stands)
    since_start = takewhile(lambda ruling: not isinstance(ruling.act, d.Start), standing)
    target = next((ruling for ruling in since_start if _is_target(race, ruling.act, racer)), None)
    if target is None:
        raise refusals.nothing_to_undo(racer)
    steps = [ruling for ruling in race.steps if ruling.is_step]
    rebuilt, fallen = _played(race.number, race.channel, race.terms, steps, target)
    rebuilt.record, rebuilt.rollers = race.record, race.rollers
    return rebuilt, [target, *fallen]


def _is_target(race: Race, act: Act, racer: str) -> bool:
    if racer:
        return isinstance(act, Throw | d.Rolled) and act.racer == racer
    if isinstance(act, d.Proxy):
        return act.racer in race.proxies
    return not isinstance(act, d.Open | d.Join | d.Resume)
