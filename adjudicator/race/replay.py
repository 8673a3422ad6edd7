"""Rebuilds a race from its record: to carry on after a restart, and to undo (G8)."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from msgspec import Struct

from adjudicator.games.play import Landmark, Position
from adjudicator.race import refusals
from adjudicator.race.acts import Act, Correction, Kept, Mend, TakenBack, Throw
from adjudicator.race.race import Race
from adjudicator.race.result_only import ResultOnly
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.race.sheet import Sheet, Terms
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
    race = _opened(number, channel, terms, record)
    for ruling in record[1:]:
        stage = race.stage if after_each else ""
        _play(race, ruling, counts=ruling.stands)
        if after_each:
            after_each(ruling, stage, race)
    return race


def _opened(number: int, channel: str, terms: Terms, record: list[Ruling]) -> Race:
    opening = record[0]
    assert isinstance(opening.act, d.Open)
    race = Race(number, channel, opening.act, opening.who, opening.origin, terms)
    for ruling in record:
        race.add_to_record(ruling)
    return race


def of_result(sheet: Sheet, record: list[Ruling]) -> Race:
    """A race that has no dice to replay, as its corrections have left it."""
    race = ResultOnly(sheet, next((r.act.times for r in record if type(r.act) is d.Open), 1))
    for ruling in record:
        race.add_to_record(ruling)
        _play(race, ruling, counts=ruling.stands and isinstance(ruling.act, Correction))
    race.steps = [step for step in race.steps if isinstance(step.act, Correction)]
    return race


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
    round: int = 0
    """0 before the first."""
    landmarks: list[Landmark] = []

    def end(self, race: Race) -> None:
        self.order, self.landmarks = race.order(), race.play.landmarks() if race.play else []


def legs_of(race: Race) -> list[Leg]:
    return replay_in_legs(race.number, race.channel, race.terms, race.record)[1]


def replay_in_legs(
    number: int, channel: str, terms: Terms, record: list[Ruling]
) -> tuple[Race, list[Leg]]:
    """The race that a record makes, and how it came to that."""
    race, legs, last_round = _opened(number, channel, terms, record), list[Leg](), None
    for ruling in record[1:]:
        if (now := race.play.round if race.play else -1) != last_round:
            if legs:
                legs[-1].end(race)
            legs.append(Leg(race.stage, [], [], max(0, last_round := now)))
        legs[-1].rulings.append(ruling)
        _play(race, ruling, counts=ruling.stands)
    if legs:
        legs[-1].end(race)
    return race, legs


def undoable(race: Race, racer: str, *, or_mend: bool) -> Ruling:
    """What an `!undo` strikes: the race's latest act, or that racer's latest roll."""
    standing = (ruling for part in _parts(race) for ruling in part.steps[::-1] if ruling.stands)
    for ruling in takewhile(lambda ruling: not isinstance(ruling.act, d.Start), standing):
        if _is_target(race, ruling.act, racer) and (or_mend or not isinstance(ruling.act, Mend)):
            return ruling
    raise refusals.nothing_to_undo(racer)


def _parts(race: Race | None) -> Iterator[Race]:
    while race:
        yield race
        race = race.earlier


def undo(race: Race, target: Ruling) -> tuple[Race, list[Ruling]]:
    """The race without one of its acts, and all that this strikes."""
    steps: list[Ruling] = []
    for part in _parts(race):
        steps = part.steps + steps
        if steps and steps[0].id <= target.id:
            break
    rebuilt = part.earlier.sequel() if part.earlier else race.afresh()
    rebuilt.terms, struck = race.terms, [target]
    for step in (step for step in steps if step.is_step and type(step.act) is not d.Open):
        if len(rebuilt.steps) >= _STEPS_PER_COPY and rebuilt.play and step.id < target.id:
            rebuilt = rebuilt.sequel()
        rebuilt.steps.append(step)
        if not _play(rebuilt, step, counts=step.stands and step is not target):
            struck.append(step)
    rebuilt.record, rebuilt.rollers, rebuilt.uncorrected = (
        race.record,
        race.rollers,
        race.uncorrected,
    )
    return rebuilt, struck


def _is_target(race: Race, act: Act, racer: str) -> bool:
    if racer:
        return isinstance(act, Throw | d.Rolled) and act.racer == racer
    if isinstance(act, d.Proxy):
        return act.racer in race.proxies
    if isinstance(act, d.Join):
        return race.play is not None
    return not isinstance(act, d.Open | d.Resume | Kept | TakenBack)
