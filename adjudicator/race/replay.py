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

_STEPS_PER_COPY = 32


def replay(
    number: int,
    channel: str,
    terms: Terms,
    record: list[Ruling],
    after_each: Callable[[Ruling, str, Race], None] | None = None,
) -> Race:
    """The race that a record's standing rulings make."""
    race = _opened(number, channel, terms, record[0])
    for ruling in record:
        race.add_to_record(ruling)
    for ruling in record[1:]:
        stage = race.stage if after_each else ""
        _play(race, ruling, counts=ruling.stands)
        if after_each:
            after_each(ruling, stage, race)
    return race


def _opened(number: int, channel: str, terms: Terms, opening: Ruling) -> Race:
    assert isinstance(opening.act, d.Open)
    return Race(number, channel, opening.act, opening.who, opening.origin, terms)


def _play(race: Race, ruling: Ruling, *, counts: bool) -> bool:
    """False if it counts, and is no longer legal."""
    act = ruling.act
    try:
        if counts:
            race.apply(act, ruling.who, ruling.origin)
    except Refused:
        return False
    finally:
        if isinstance(act, Throw) and act.proxy and not ruling.reason:
            race.proxies.pop(act.racer, None)
    return True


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


def undo(race: Race, racer: str) -> tuple[Race, list[Ruling]]:
    """The race without its latest act, or that racer's latest roll, and all that this strikes."""
    earlier, steps = race.earlier, race.steps
    while (target := _target(race, steps, racer)) is None:
        if earlier is None:
            raise refusals.nothing_to_undo(racer)
        steps = earlier.steps + steps
        earlier = earlier.earlier
    rebuilt = (
        earlier.sequel()
        if earlier
        else _opened(race.number, race.channel, race.terms, race.record[0])
    )
    struck = [target]
    for step in (step for step in steps if step.is_step and step is not race.record[0]):
        if len(rebuilt.steps) >= _STEPS_PER_COPY and rebuilt.play and step.id < target.id:
            rebuilt = rebuilt.sequel()
        rebuilt.steps.append(step)
        if not _play(rebuilt, step, counts=step.stands and step is not target):
            struck.append(step)
    rebuilt.record, rebuilt.rollers = race.record, race.rollers
    return rebuilt, struck


def _target(race: Race, steps: list[Ruling], racer: str) -> Ruling | None:
    standing = (ruling for ruling in reversed(steps) if ruling.stands)
    since_start = takewhile(lambda ruling: not isinstance(ruling.act, d.Start), standing)
    return next((ruling for ruling in since_start if _is_target(race, ruling.act, racer)), None)


def _is_target(race: Race, act: Act, racer: str) -> bool:
    if racer:
        return isinstance(act, Throw | d.Rolled) and act.racer == racer
    if isinstance(act, d.Proxy):
        return act.racer in race.proxies
    return not isinstance(act, d.Open | d.Join | d.Resume)
