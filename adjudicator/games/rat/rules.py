"""The rules of a rat race: rats, cups, obstacles, what can happen, and the race itself."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from adjudicator.games.play import (
    HOST,
    Course,
    Due,
    Event,
    Landmark,
    Play,
    Pose,
    Position,
    Racer,
    Refusal,
    RoundOpened,
    Scenery,
    Status,
    refusal,
)
from adjudicator.games.rat.rulebook import ATTRIBUTES, STANDARD, Attribute, Obstacle, Rulebook


class Switches(Struct, frozen=True):
    bonus: Annotated[
        Literal["attribute", "points_added"],
        Meta(
            description='R2. An attribute\'s bonus is its value ("attribute") or one less '
            '("points_added"), and never more than +4.'
        ),
    ] = "attribute"
    rolls: Annotated[
        Literal["owners", "host"],
        Meta(description='R12. Whether the "owners" roll for their rats, or the "host" for all.'),
    ] = "owners"
    retired_rat: Annotated[
        Literal["no_point", "earns_point"],
        Meta(description='R4. Whether a rat that retires gets "no_point", or "earns_point".'),
    ] = "no_point"


# Rats and cups (R1, R2, R7)


UNSANCTIONED = "unsanctioned"


class Rat(Struct, frozen=True):
    name: str
    zoomies: int = 1
    gumption: int = 1
    rotundity: int = 1
    guts: int = 1
    plus: int = 0
    """The points that it has earned, spent or not."""

    @property
    def spent(self) -> int:
        return sum(map(self.value, ATTRIBUTES)) - len(ATTRIBUTES)

    @property
    def unspent(self) -> int:
        return self.plus - self.spent

    def value(self, attribute: Attribute) -> int:
        return int(getattr(self, attribute))


class Cup(Course, frozen=True):
    cup: str = UNSANCTIONED
    book: Rulebook = STANDARD

    @property
    def division(self) -> str | None:
        return None if self.cup == UNSANCTIONED else self.cup


# Dice


class Bonus(Struct, frozen=True):
    amount: int
    attributes: tuple[Attribute, ...]
    """Where the amount comes from. The bonuses of two attributes are multiplied."""


class ObstacleDue(Due, frozen=True):
    distance: int


class RatDue(Due, frozen=True):
    """A die plus bonuses: for initiative, to advance, or for a check."""

    rat: str
    bonuses: tuple[Bonus, ...]
    obstacle: Obstacle | None = None

    def total(self, roll: int) -> int:
        for bonus in self.bonuses:
            roll += bonus.amount
        return roll


# What can happen


class SoundsLikeACup(Event, frozen=True):
    pass


class Preparing(Event, frozen=True):
    host_rolls: bool


class ObstacleSet(Event, frozen=True):
    roll: int
    distance: int
    obstacle: Obstacle


class Rolled(Event, frozen=True):
    due: RatDue
    roll: int


class Initiative(Rolled, frozen=True):
    pass


class Advanced(Rolled, frozen=True):
    start: int


class Passed(Rolled, frozen=True):
    pass


class Failed(Rolled, frozen=True):
    failures: int
    """How many failed checks there have been in this race, by all rats."""


class Blocked(Event, frozen=True):
    rat: str
    distance: int
    obstacle: Obstacle


class Finished(Event, frozen=True):
    rat: str


class GoesLast(Event, frozen=True):
    rat: str


class OrderSet(Event, frozen=True):
    rats: tuple[str, ...]


class UpNext(Event, frozen=True):
    racer: str
    due: RatDue


# The race


_SCENERY: dict[str, Scenery] = {
    "water": "water",
    "rocks": "rocks",
    "slick": "slick",
    "cheese trap": "cheese",
}


class Runner(Racer, kw_only=True):
    """A rat during a race. Its `name` is its owner's."""

    rat: str
    bonus: dict[Attribute, int]
    initiative: tuple[int, ...] = ()
    """Its sort key for the order of turns, in which lower goes first."""
    distance: int = 0
    advances: int = 0
    obstacles_passed: int = 0
    blocked: bool = False
    failures: int = 0
    """Its failed checks at the obstacle that blocks it."""
    finished_as: int = 0

    def adds(self, attribute: Attribute) -> Bonus:
        return Bonus(self.bonus[attribute], (attribute,))


class RatRace(Play):
    racers: Mapping[str, Runner]
    length: int

    def __init__(
        self, cup: Cup, racers: Sequence[str], switches: Switches, rats: Mapping[str, Rat]
    ) -> None:
        self.book, self.length, self.switches = cup.book, cup.book.length, switches
        super().__init__(self._runner(owner, rats[owner]) for owner in racers)
        self.host_rolls = switches.rolls == "host"
        self.obstacles: list[Obstacle] = []
        self.order: list[str] = []
        self.still_to_go: list[str] = []
        """The owners yet to go in this round, starting with whoever's turn it is."""
        self.failures = 0

    def _runner(self, owner: str, rat: Rat) -> Runner:
        top, less = self.book.career.top_bonus, self.switches.bonus == "points_added"
        bonus = {attribute: min(top, rat.value(attribute) - less) for attribute in ATTRIBUTES}
        return Runner(owner, rat=rat.name, bonus=bonus)

    # What is owed

    def why_waiting(self, racer: str) -> Event:
        return Refusal("R12", "not their turn" if self.round else "initiative in", {"racer": racer})

    def next_round(self) -> list[Event]:
        """Opens the race. Its rounds then follow one another by themselves."""
        self._owe_obstacle()
        self.update_owed(self.racers)
        return [Preparing("R12", self.host_rolls)]

    def _owe_obstacle(self) -> None:
        if unset := self.book.obstacles_at[len(self.obstacles) :]:
            self.owed[HOST] = ObstacleDue("R10", "obstacle", self.book.hosts_dice, unset[0])

    def turn(self, racer: str) -> RatDue:
        runner, dice = self.racers[racer], (self.book.die,)
        if not self.round:
            return RatDue("R11", "initiative", dice, runner.rat, (runner.adds("zoomies"),))
        if not runner.blocked:
            in_window = runner.advances < runner.bonus["guts"]
            zoomies = (runner.adds("zoomies"),) if in_window else ()
            return RatDue("R13", "advance", dice, runner.rat, zoomies)
        obstacle = self.obstacles[runner.obstacles_passed]
        bonuses = [runner.adds(obstacle.attribute)]
        if runner.failures + 1 >= self.book.gumption_from_try:
            product = runner.bonus["guts"] * runner.bonus["gumption"]
            bonuses.append(Bonus(product, ("guts", "gumption")))
        elif runner.failures + 1 >= self.book.guts_from_try:
            bonuses.append(runner.adds("guts"))
        rule = "R17" if len(bonuses) > 1 else "R16"
        return RatDue(rule, "check", dice, runner.rat, tuple(bonuses), obstacle)

    def _go_on(self) -> list[Event]:
        """Passes the turn on, once nothing is owed."""
        happened: list[Event] = []
        if not self.is_running:
            self.owed.clear()
            return happened
        if self.owed:
            return happened
        if not self.order:
            self.order = sorted(self.running, key=lambda owner: self.racers[owner].initiative)
            happened.append(OrderSet("R11", tuple(self.racers[o].rat for o in self.order)))
        self.still_to_go = list(filter(self.takes_part, self.still_to_go[1:]))
        if not self.still_to_go:
            self.round += 1
            self.still_to_go = list(filter(self.takes_part, self.order))
            happened.append(RoundOpened("G5", self.round))
        return [*happened, self._owe_turn(self.racers[self.still_to_go[0]])]

    def _owe_turn(self, runner: Runner) -> Event:
        due = self.owed[runner.name] = self.turn(runner.name)
        return UpNext("G5", runner.name, due)

    # What a roll does

    def roll(self, racer: str, value: int, sides: int) -> list[Event]:
        due = self.owed.pop(racer)
        if isinstance(due, ObstacleDue):
            self.obstacles.append(self.book.obstacles[value - 1])
            self._owe_obstacle()
            return [
                ObstacleSet("R10", value, due.distance, self.obstacles[-1]),
                *self._go_on(),
            ]
        assert isinstance(due, RatDue)
        act = {"initiative": self._initiative, "advance": self._advance, "check": self._check}
        return act[due.purpose](self.racers[racer], due, value) + self._go_on()

    def _initiative(self, runner: Runner, due: RatDue, roll: int) -> list[Event]:
        tie_breaks = -runner.bonus["guts"], runner.bonus["rotundity"], self._initiatives_in()
        runner.initiative = (-due.total(roll), *tie_breaks)
        return [Initiative("R11", due, roll)]

    def _initiatives_in(self) -> int:
        return sum(bool(runner.initiative) for runner in self.racers.values())

    def _advance(self, runner: Runner, due: RatDue, roll: int) -> list[Event]:
        advanced = Advanced("R13", due, roll, runner.distance)
        runner.advances += 1
        return [advanced, *self._run_to(runner, runner.distance + due.total(roll))]

    def _stop_after(self, obstacles_passed: int) -> int:
        return (*self.book.obstacles_at, self.length)[obstacles_passed]

    def _run_to(self, runner: Runner, distance: int) -> list[Event]:
        stop = self._stop_after(runner.obstacles_passed)
        runner.distance = min(distance, stop)
        if distance < stop:
            return []
        if stop < self.length:
            runner.blocked = True
            obstacle = self.obstacles[runner.obstacles_passed]
            return [Blocked("R14", runner.rat, stop, obstacle)]
        runner.status = "finished"
        runner.finished_as = max(other.finished_as for other in self.racers.values()) + 1
        return [Finished("R18", runner.rat)]

    def _check(self, runner: Runner, due: RatDue, roll: int) -> list[Event]:
        assert due.obstacle
        if due.total(roll) <= due.obstacle.above:
            runner.failures += 1
            self.failures += 1
            return [Failed(due.rule, due, roll, self.failures)]
        runner.blocked, runner.failures = False, 0
        runner.obstacles_passed += 1
        return [Passed(due.rule, due, roll), self._owe_turn(runner)]

    # What a correction does

    def enter(self, racer: str, stats: Rat) -> list[Event]:
        if racer in self.racers:
            raise refusal("R19", "already in", racer=racer)
        self.racers = {**self.racers, racer: self._runner(racer, stats)}
        if not self.round:
            self.update_owed([racer])
            return []
        self.order.append(racer)
        return [GoesLast("R19", stats.name)]

    def move(self, racer: str, distance: int) -> list[Event]:
        self.check_running(racer)
        runner = self.racers[racer]
        # During the line-up, the obstacles may not be rolled yet.
        last = self.length if self.round else self._stop_after(0) - 1
        if not 0 <= distance <= last:
            reason = "off the course" if self.round else "beyond the line-up"
            raise refusal("R20", reason, racer=racer, distance=distance, last=last)
        if distance == runner.distance:
            return []
        runner.blocked, runner.failures = False, 0
        runner.obstacles_passed = sum(at < distance for at in self.book.obstacles_at)
        happened = self._run_to(runner, distance)
        if racer in self.owed:
            self.update_owed([racer])
        return happened + self._go_on()

    def skip(self, racer: str) -> list[Event]:
        runner = self.racers[racer]
        del self.owed[racer]
        if self.round:
            return self._go_on()
        runner.initiative = (0, self._initiatives_in())
        return [GoesLast("G10", runner.rat), *self._go_on()]

    def put_out(self, racer: str, status: Status) -> list[Event]:
        return super().put_out(racer, status) + self._go_on()

    # Who is where

    def positions(self) -> list[Position]:
        return [self._position(runner) for runner in self.racers.values()]

    def _position(self, runner: Runner) -> Position:
        notes, details = [], []
        if runner.status == "running" and runner.blocked:
            notes.append(self.obstacles[runner.obstacles_passed].name)
            details.append(f"try {runner.failures + 1}")
        if runner.status == "running" and runner.advances < runner.bonus["guts"]:
            details.append(f"Zoomies for {runner.bonus['guts'] - runner.advances} more")
        rank = (runner.finished_as, -runner.distance)
        labels = tuple(notes), tuple(details)
        pose: Pose = "stuck" if notes else "boost" if details and runner.advances else ""
        return Position(runner.name, runner.status, runner.distance, rank, *labels, pose=pose)

    def landmarks(self) -> list[Landmark]:
        return [
            Landmark(distance, it.name, it.name[0].upper(), _SCENERY.get(it.name, "hurdle"))
            for distance, it in zip(self.book.obstacles_at, self.obstacles, strict=False)
        ]
