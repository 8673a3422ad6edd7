"""A car race, one part of the track after another."""

from collections.abc import Mapping, Sequence
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.car import events, track
from adjudicator.games.car.ratings import Ratings, Starter
from adjudicator.games.car.switches import Switches
from adjudicator.games.car.track import DICE, Kind, Part, Speed, Track
from adjudicator.games.car.zones import Zone, zones_of
from adjudicator.games.play import Due, Event, Illegal, Landmark, OutOfTheRace, Position, Status

_RACING_LINE = Due("P11", "line", (20,))
_SPEEDS = {sides: speed for speed, sides in DICE.items()}


class Car(Struct):
    driver: str
    skill: int
    ratings: Ratings
    status: Status = "running"
    metres: int = 0
    step: Literal["turn", "accident", "done"] = "done"
    zone: Zone | None = None
    declared: Speed | None = None
    levels: list[int] = []
    """The Fixcar level of each accident."""
    warned: bool = False
    """It has missed a deadline, and not rolled since."""


class CarRace:
    length = None
    host_rolls = False

    def __init__(
        self, course: Track, racers: Sequence[str], switches: Switches, grid: Mapping[str, Starter]
    ) -> None:
        self.switches = switches
        self.cars = {name: Car(name, grid[name].skill, grid[name].ratings) for name in racers}
        self.parts = [self._with_fixed_difficulty(part) for part in course.parts]
        self.round = 0
        self.owed: dict[str, Due] = {}

    @property
    def running(self) -> list[str]:
        return [car.driver for car in self._running_cars()]

    def _running_cars(self) -> list[Car]:
        return [car for car in self.cars.values() if car.status == "running"]

    @property
    def part(self) -> Part:
        return self.parts[self.round - 1]

    def _with_fixed_difficulty(self, part: Part) -> Part:
        if not part.relative:
            return part
        ratings = sorted(self._trs(car, part.kind) for car in self.cars.values())
        median = ratings[(len(ratings) - 1) // 2]
        return replace(part, difficulty=median + part.difficulty, relative=False)

    def _trs(self, car: Car, kind: Kind) -> int:
        rating = car.ratings.corner if kind == "corner" else car.ratings.grip
        return car.skill * (self.switches.trs != "car") + rating * (self.switches.trs != "driver")

    # What is owed

    def takes_part(self, racer: str) -> bool:
        return self.cars[racer].status == "running"

    def due(self, racer: str) -> Due | None:
        return self.owed.get(racer)

    def _due(self, car: Car) -> Due | None:
        if car.status != "running" or car.step == "done":
            return None
        if car.step == "accident":
            return events.AccidentDue("P16", "accident", (10,), self.part.kind)
        if car.zone and not car.zone.lets_through(car.driver):
            return _RACING_LINE if car.zone.owes_roll(car.driver) else None
        return self._turn_due(car, self.part)

    def _turn_due(self, car: Car, part: Part) -> events.TurnDue:
        dice = (DICE[car.declared],) if car.declared else tuple(DICE.values())
        penalty = self.switches.control_penalty if car.skill < car.ratings.control else 0
        return events.TurnDue("P13", "turn", dice, part, self._trs(car, part.kind), penalty)

    def _update(self, cars: Sequence[Car]) -> None:
        for car in cars:
            if due := self._due(car):
                self.owed[car.driver] = due
            else:
                self.owed.pop(car.driver, None)
        if not self.owed and self.round == len(self.parts):
            for car in self._running_cars():
                car.status = "finished"

    def _acted(self, car: Car) -> None:
        self._update([self.cars[name] for name in car.zone.members] if car.zone else [car])

    def excuse(self, racer: str) -> Event:
        car = self.cars[racer]
        if car.status != "running":
            return OutOfTheRace("G3", racer, car.status)
        if car.step == "turn" and car.zone:
            return events.AwaitsLine("P11", racer, car.zone.winner)
        return events.PartDone("G3", racer)

    def next_round(self) -> list[Event]:
        cars = self._running_cars()
        happened = [] if self.round else [self._pull_away(cars), *self._foregone(cars)]
        self.round += 1
        happened.append(self._straight(cars) if self.part.kind == "straight" else self._enter(cars))
        self._update(cars)
        return happened

    def _pull_away(self, cars: list[Car]) -> Event:
        slowest = max(car.ratings.accel for car in cars)
        # In hundredths of a second, so that 5 x (8.2 - 8) is 1 m and not a hair less.
        gains = [round(100 * (slowest - car.ratings.accel)) * 5 // 100 for car in cars]
        return self._gain("P9", slowest, cars, [car.ratings.accel for car in cars], gains)

    def _straight(self, cars: list[Car]) -> Event:
        tops = [car.ratings.top for car in cars]
        return self._gain("P10", min(tops), cars, tops, [(top - min(tops)) // 3 for top in tops])

    def _gain(
        self, rule: str, slowest: float, cars: list[Car], ratings: Sequence[float], gains: list[int]
    ) -> Event:
        for car, gain in zip(cars, gains, strict=True):
            car.metres += gain
        working = zip((car.driver for car in cars), ratings, gains, strict=True)
        return events.Gained(rule, self.round, slowest, tuple(each for each in working if each[2]))

    def _foregone(self, cars: list[Car]) -> list[Event]:
        turns = {n: part for n, part in enumerate(self.parts, 1) if part.kind != "straight"}
        warnings: list[Event] = []
        for car in cars:
            needed = {n: self._turn_due(car, part).needed for n, part in turns.items()}
            hopeless = tuple(n for n, roll in needed.items() if roll > DICE["slow"])
            certain = tuple(n for n, roll in needed.items() if roll <= 1)
            if hopeless or certain:
                warnings.append(events.Foregone("P7", car.driver, hopeless, certain))
        return warnings

    def _enter(self, cars: list[Car]) -> Event:
        zones = zones_of({car.driver: car.metres for car in cars})
        zone_of = {member: zone for zone in zones for member in zone.members}
        for car in cars:
            car.step, car.zone = "turn", zone_of.get(car.driver)
        members = tuple(tuple(zone.members) for zone in zones)
        dues = {car.driver: self._turn_due(car, self.part) for car in cars}
        return events.TurnOpened("G5", self.round, self.part, members, dues)

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        car, due = self.cars[racer], self.owed[racer]
        car.warned = False
        if isinstance(due, events.TurnDue):
            happened = self._take_turn(car, due, _SPEEDS[sides], value)
        elif isinstance(due, events.AccidentDue):
            happened = self._crash(car, value)
        else:
            assert car.zone
            happened = car.zone.roll(racer, value)
        if car.step == "done" and car.status == "running" and car.zone and car.zone.winner == racer:
            car.metres += track.LINE_GAIN
            happened.append(events.LineGained("P11", racer, car.metres))
        self._acted(car)
        return happened

    def _take_turn(self, car: Car, due: events.TurnDue, speed: Speed, roll: int) -> list[Event]:
        passed = roll >= due.needed
        keeps_gain = passed or self.switches.failed_turn == "keeps_gain"
        gain = track.GAINS[self.part.kind][speed] if keeps_gain else 0
        taken = events.TurnTaken("P13", car.driver, speed, roll, due, car.metres, gain)
        car.metres += gain
        car.step, car.declared = "done" if passed else "accident", None
        if car.zone:
            car.zone.is_open = True
        return [taken]

    def _crash(self, car: Car, roll: int) -> list[Event]:
        accident = track.ACCIDENTS[self.part.kind][roll - 1]
        crashed = events.Crashed("P16", car.driver, roll, accident, car.metres)
        car.metres += accident.metres
        car.levels.append(accident.level)
        car.step = "done"
        if accident is track.WRECK:
            car.ratings += track.WRECK_DAMAGE
        elif accident is track.MAJOR:
            car.status = "dnf"
        return [crashed]

    # What a call or a correction does

    def call(self, racer: str, word: str) -> list[Event]:
        car = self._car(racer, unless=not self.takes_part(racer))
        car.declared = cast(Speed, word)
        self._acted(car)
        return [events.SpeedDeclared("P14", racer, car.declared)]

    def skip(self, racer: str) -> list[Event]:
        car = self.cars[racer]
        if car.warned:
            return [events.TimedOut("G12", racer), *self._withdraw(car, "dnf")]
        car.warned = True
        return [events.Warned("G12", racer)]

    def retire(self, racer: str, *, by_host: bool) -> list[Event]:
        return self._withdraw(self._car(racer, unless=not self.takes_part(racer)), "dnf")

    def disqualify(self, racer: str) -> list[Event]:
        return self._withdraw(self._car(racer, unless=self.cars[racer].status == "dq"), "dq")

    def _car(self, racer: str, *, unless: bool) -> Car:
        if unless:
            raise Illegal(OutOfTheRace("G7", racer, self.cars[racer].status))
        return self.cars[racer]

    def _withdraw(self, car: Car, status: Status) -> list[Event]:
        car.status = status
        happened = car.zone.leave(car.driver) if car.zone else []
        self._acted(car)
        return happened

    # Who is where

    def positions(self) -> list[Position]:
        placed = (car.metres for car in self.cars.values() if car.status in ("running", "finished"))
        lead = max(placed, default=0)
        return [self._position(car, lead - car.metres) for car in self.cars.values()]

    def _position(self, car: Car, gap: int) -> Position:
        bill = track.BILLS[track.fixcar_level(car.levels)]
        is_running = car.status == "running"
        notes = (car.declared,) if car.declared and is_running else ()
        details = (f"{gap} m behind",) * bool(gap and is_running) + (f"bill {bill}",) * bool(bill)
        extras = {"metres": None if car.status in ("dnf", "dq") else car.metres, "fixcar": bill}
        return Position(car.driver, car.status, car.metres, (-car.metres,), notes, details, extras)

    def landmarks(self) -> list[Landmark]:
        return []
