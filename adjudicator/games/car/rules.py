"""The rules of a car race: what can happen, the racing line, and the race itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, cast

from msgspec.structs import astuple, replace

from adjudicator.games.car import track
from adjudicator.games.car.rulebook import SPEEDS, Accident, Dice, Speed
from adjudicator.games.car.track import Kind, Part, Ratings, Starter, Switches, Track
from adjudicator.games.play import (
    Due,
    Event,
    Play,
    Pose,
    Position,
    Racer,
    RacerEvent,
    Refusal,
    Scenery,
    Status,
    refusal,
)


class TurnDue(Due, frozen=True):
    part: Part
    trs: int
    penalty: int
    speeds: Dice

    @property
    def needed(self) -> int:
        return self.part.difficulty - self.trs + self.penalty


class AccidentDue(Due, frozen=True):
    kind: Kind


class Gained(Event, frozen=True):
    """Metres that need no dice: at the start, or on a straight."""

    part: int
    slowest: float
    gains: tuple[tuple[str, float, int], ...]
    """Each racer, with the rating that earned the metres."""


class Foregone(RacerEvent, frozen=True):
    cannot_pass: tuple[int, ...]
    cannot_fail: tuple[int, ...]


class TurnOpened(Event, frozen=True):
    number: int
    part: Part
    zones: tuple[tuple[str, ...], ...]
    dues: dict[str, TurnDue]


class LineRolled(RacerEvent, frozen=True):
    roll: int


class LineTied(Event, frozen=True):
    racers: tuple[str, ...]


class LineWon(RacerEvent, frozen=True):
    pass


class LineGained(RacerEvent, frozen=True):
    metres: int


class SpeedDeclared(RacerEvent, frozen=True):
    speed: Speed


class TurnTaken(RacerEvent, frozen=True):
    speed: Speed
    roll: int
    due: TurnDue
    start: int
    gain: int


class Crashed(RacerEvent, frozen=True):
    roll: int
    accident: Accident
    start: int
    lost: int


class Warned(RacerEvent, frozen=True):
    pass


class TimedOut(RacerEvent, frozen=True):
    pass


class SoundsLikeATrack(Event, frozen=True):
    name: str


class UnknownTrack(Event, frozen=True):
    name: str
    known: tuple[str, ...]


# The race


class Zone:
    """Cars that enter a turn together, and their contest for the racing line (P11, P12)."""

    def __init__(self, members: list[str]) -> None:
        self.members = members
        self.contenders = list(members)
        self.rolls: dict[str, int] = {}
        self.winner = ""
        self.is_open = False
        """Whether all may take the turn, since the line's winner has or never will."""

    def owes_roll(self, racer: str) -> bool:
        return not self.winner and racer in self.contenders and racer not in self.rolls

    def lets_through(self, racer: str) -> bool:
        return self.is_open or racer == self.winner

    def roll(self, racer: str, value: int) -> list[Event]:
        self.rolls[racer] = value
        return [LineRolled("P11", racer, value), *self._decide()]

    def leave(self, racer: str) -> list[Event]:
        if racer not in self.contenders:
            return []
        self.contenders.remove(racer)
        self.rolls.pop(racer, None)
        self.is_open |= not self.contenders
        return self._decide() if self.contenders else []

    def _decide(self) -> list[Event]:
        if len(self.rolls) < len(self.contenders):
            return []
        best = max(self.rolls.values())
        self.contenders = [racer for racer in self.contenders if self.rolls[racer] == best]
        self.rolls = {}
        if len(self.contenders) > 1:
            return [LineTied("P12", tuple(self.contenders))]
        [self.winner] = self.contenders
        return [LineWon("P11", self.winner)]


def zones_of(cars: Iterable["RacingCar"], within: int) -> list[Zone]:
    metres = {car.name: car.metres for car in cars}
    chains: list[list[str]] = []
    for racer in sorted(metres, key=lambda racer: -metres[racer]):
        if chains and metres[chains[-1][-1]] - metres[racer] <= within:
            chains[-1].append(racer)
        else:
            chains.append([racer])
    return [Zone(chain) for chain in chains if len(chain) > 1]


class RacingCar(Racer, kw_only=True):
    """A car during a race. Its `name` is its driver's."""

    skill: int
    ratings: Ratings
    metres: int = 0
    step: Literal["turn", "accident", "done"] = "done"
    zone: Zone | None = None
    declared: Speed | None = None
    levels: list[int] = []
    """The Fixcar level of each accident."""
    warned: bool = False
    """Whether it has missed a deadline, and not rolled since."""
    has_crashed: bool = False
    """Whether its latest roll was for an accident."""

    @property
    def pose(self) -> Pose:
        if self.status != "running":
            return "crashed" if self.has_crashed and self.status == "dnf" else ""
        if self.step == "accident":
            return "shaky"
        return "smoking" if self.has_crashed else "boost" if self.declared == "fast" else ""


class CarRace(Play):
    racers: Mapping[str, RacingCar]
    takes_latecomers = False

    def __init__(
        self, course: Track, racers: Sequence[str], switches: Switches, grid: Mapping[str, Starter]
    ) -> None:
        super().__init__(RacingCar(r, skill=grid[r].skill, ratings=grid[r].ratings) for r in racers)
        self.book, self.switches = course.book, switches
        self.parts = [self._with_fixed_difficulty(part) for part in course.parts]
        self._rolled_in = 0
        """The latest part in which a die was rolled."""

    def _running_cars(self) -> list[RacingCar]:
        return [car for car in self.racers.values() if car.status == "running"]

    @property
    def part(self) -> Part:
        return self.parts[self.round - 1]

    def _with_fixed_difficulty(self, part: Part) -> Part:
        if not part.relative:
            return part
        ratings = sorted(self._trs(car, part.kind) for car in self.racers.values())
        median = ratings[(len(ratings) - 1) // 2]
        return replace(part, difficulty=median + part.difficulty, relative=False)

    def _trs(self, car: RacingCar, kind: Kind) -> int:
        rating = car.ratings.corner if kind == "corner" else car.ratings.grip
        return car.skill * (self.switches.trs != "car") + rating * (self.switches.trs != "driver")

    # What is owed

    def turn(self, racer: str) -> Due | None:
        car = self.racers[racer]
        if car.step == "done":
            return None
        if car.step == "accident":
            return AccidentDue("P16", "accident", (self.book.accident_die,), self.part.kind)
        if car.zone and not car.zone.lets_through(car.name):
            line = Due("P11", "line", (self.book.racing_line.die,))
            return line if car.zone.owes_roll(car.name) else None
        return self._turn_due(car, self.part)

    def _turn_due(self, car: RacingCar, part: Part) -> TurnDue:
        speeds = self.book.dice
        dice = (speeds.sides(car.declared),) if car.declared else astuple(speeds)
        penalty = self.switches.control_penalty if car.skill < car.ratings.control else 0
        return TurnDue("P13", "turn", dice, part, self._trs(car, part.kind), penalty, speeds)

    def update_owed(self, racers: Iterable[str]) -> None:
        super().update_owed(racers)
        if not self.owed and self.round == len(self.parts):
            for car in self._running_cars():
                car.status = "finished"

    def _acted(self, car: RacingCar) -> None:
        self.update_owed(car.zone.members if car.zone else [car.name])

    def why_waiting(self, racer: str) -> Event:
        car = self.racers[racer]
        if car.step == "turn" and car.zone:
            reason = "line won" if car.zone.winner else "line undecided"
            return Refusal("P11", reason, {"racer": racer, "winner": car.zone.winner})
        return Refusal("G3", "part done", {"racer": racer})

    def next_round(self) -> list[Event]:
        cars = self._running_cars()
        happened = [] if self.round else [self._pull_away(cars), *self._foregone(cars)]
        self.round += 1
        take = self._straight if self.part.kind == "straight" else self._open_turn
        happened.append(take(cars))
        self.update_owed(self.racers)
        return happened

    def _pull_away(self, cars: list[RacingCar]) -> Event:
        slowest, metres = max(car.ratings.accel for car in cars), self.book.metres_per_second
        # In hundredths of a second, so that 5 x (8.2 - 8) is 1 m and not a hair less.
        gains = [round(100 * (slowest - car.ratings.accel)) * metres // 100 for car in cars]
        return self._gain("P9", slowest, cars, [car.ratings.accel for car in cars], gains)

    def _straight(self, cars: list[RacingCar]) -> Event:
        tops = [car.ratings.top for car in cars]
        gains = [(top - min(tops)) // self.book.kph_per_metre for top in tops]
        return self._gain("P10", min(tops), cars, tops, gains)

    def _gain(
        self,
        rule: str,
        slowest: float,
        cars: list[RacingCar],
        ratings: Sequence[float],
        gains: list[int],
    ) -> Event:
        for car, gain in zip(cars, gains, strict=True):
            car.metres += gain
        working = zip((car.name for car in cars), ratings, gains, strict=True)
        return Gained(rule, self.round, slowest, tuple(each for each in working if each[2]))

    def _foregone(self, cars: list[RacingCar]) -> list[Event]:
        turns = {n: part for n, part in enumerate(self.parts, 1) if part.kind != "straight"}
        warnings: list[Event] = []
        for car in cars:
            needed = {n: self._turn_due(car, part).needed for n, part in turns.items()}
            hopeless = tuple(n for n, roll in needed.items() if roll > self.book.dice.best_roll)
            certain = tuple(n for n, roll in needed.items() if roll <= 1)
            if hopeless or certain:
                warnings.append(Foregone("P7", car.name, hopeless, certain))
        return warnings

    def _zones(self, cars: list[RacingCar]) -> list[Zone]:
        line = self.book.racing_line
        return zones_of(cars, line.within) if line.on else []

    def _open_turn(self, cars: list[RacingCar]) -> Event:
        zones = self._zones(cars)
        zone_of = {member: zone for zone in zones for member in zone.members}
        for car in cars:
            car.step, car.zone = "turn", zone_of.get(car.name)
        members = tuple(tuple(zone.members) for zone in zones)
        dues = {car.name: self._turn_due(car, self.part) for car in cars}
        return TurnOpened("G5", self.round, self.part, members, dues)

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        car, due = self.racers[racer], self.owed[racer]
        car.warned, self._rolled_in = False, self.round
        car.has_crashed = isinstance(due, AccidentDue)
        if isinstance(due, TurnDue):
            speed = SPEEDS[astuple(due.speeds).index(sides)]
            happened = self._take_turn(car, due, speed, value)
        elif isinstance(due, AccidentDue):
            happened = self._crash(car, value)
        else:
            assert car.zone
            happened = car.zone.roll(racer, value)
        if car.step == "done" and car.status == "running" and car.zone and car.zone.winner == racer:
            car.metres += self.book.racing_line.gain
            happened.append(LineGained("P11", racer, car.metres))
        self._acted(car)
        return happened

    def _take_turn(self, car: RacingCar, due: TurnDue, speed: Speed, roll: int) -> list[Event]:
        passed = roll >= due.needed
        keeps_gain = passed or self.switches.failed_turn == "keeps_gain"
        gain = self.book.turn(self.part.kind).gain(speed) if keeps_gain else 0
        taken = TurnTaken("P13", car.name, speed, roll, due, car.metres, gain)
        car.metres += gain
        car.step, car.declared = "done" if passed else "accident", None
        if car.zone:
            car.zone.is_open = True
        return [taken]

    def _crash(self, car: RacingCar, roll: int) -> list[Event]:
        accident = self.book.turn(self.part.kind).accident(roll)
        cost = self.book.cost(accident)
        crashed = Crashed("P16", car.name, roll, accident, car.metres, cost.metres)
        car.metres -= cost.metres
        car.levels.append(cost.level)
        car.step = "done"
        if accident == "serious_wreck":
            car.ratings += track.damage_of(self.book.serious_wreck)
        elif accident == "major_accident":
            car.status, car.left_in = "dnf", self.round
        return [crashed]

    # What a call or a correction does

    def call(self, racer: str, word: str) -> list[Event]:
        self.check_running(racer)
        car = self.racers[racer]
        car.declared = cast(Speed, word)
        self._acted(car)
        return [SpeedDeclared("P14", racer, car.declared)]

    def enter(self, racer: str, stats: object) -> list[Event]:
        raise refusal("P28", "no latecomers", racer=racer)

    def move(self, racer: str, distance: int) -> list[Event]:
        self.check_running(racer)
        if abs(distance) > track.FURTHEST:
            raise refusal("P29", "off the track", racer=racer, most=track.FURTHEST)
        zones = self._grouping()
        self.racers[racer].metres = distance
        if not self.owed or self._rolled_in == self.round or self._grouping() == zones:
            return []
        reopened = self._open_turn(self._running_cars())
        self.update_owed(self.racers)
        return [reopened]

    def _grouping(self) -> set[frozenset[str]]:
        """Who would share a zone, if a turn began now."""
        return {frozenset(zone.members) for zone in self._zones(self._running_cars())}

    def skip(self, racer: str) -> list[Event]:
        car = self.racers[racer]
        if car.warned:
            return [TimedOut("G12", racer), *self.put_out(racer, "dnf")]
        car.warned = True
        return [Warned("G12", racer)]

    def put_out(self, racer: str, status: Status) -> list[Event]:
        super().put_out(racer, status)
        car = self.racers[racer]
        happened = car.zone.leave(car.name) if car.zone else []
        self._acted(car)
        return happened

    # Who is where

    def positions(self) -> list[Position]:
        placed = (
            car.metres for car in self.racers.values() if car.status in ("running", "finished")
        )
        lead = max(placed, default=0)
        return [self._position(car, lead - car.metres) for car in self.racers.values()]

    def _position(self, car: RacingCar, gap: int) -> Position:
        bill = self.book.fixcar.bill(car.levels)
        is_running = car.status == "running"
        notes = (car.declared,) if car.declared and is_running else ()
        details = (f"{gap} m behind",) * bool(gap and is_running) + (f"bill {bill}",) * bool(bill)
        extras = {"metres": None if car.status in ("dnf", "dq") else car.metres, "fixcar": bill}
        rank = (-car.metres,)
        return Position(car.name, car.status, car.metres, rank, notes, details, extras, car.pose)

    def itinerary(self) -> list[Scenery | None]:
        return [None if part.kind == "straight" else part.kind for part in self.parts]
